package org.example.shop.money;

import static org.junit.jupiter.api.Assertions.*;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MoneyTest {
    @ParameterizedTest
    @CsvSource({"1 EUR, 100", "0.5 EUR, 50", "-12.34 USD, -1234"})
    void parses(String text, long cents) {
        assertEquals(cents, Money.parse(text).cents());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1.234 EUR", "EUR 1", "1 ABC"})
    void refusesOtherText(String text) {
        assertThrows(IllegalArgumentException.class, () -> Money.parse(text));
    }

    @Test
    void roundsHalfToEven() {
        assertEquals("0.02 EUR", Money.parse("0.05 EUR").times(new BigDecimal("0.5")).toString());
    }

    @Test
    void splitsWithoutLoss() {
        Money whole = Money.parse("1 EUR");
        assertEquals("[0.34 EUR, 0.33 EUR, 0.33 EUR]", whole.split(3).toString());
        assertEquals(whole, whole.split(7).stream().reduce(Money::plus).orElseThrow());
    }

    @Test
    void doesNotMixCurrencies() {
        assertThrows(IllegalArgumentException.class, () -> Money.parse("1 EUR").minus(Money.parse("1 USD")));
    }
}
