package org.example.shop.pricing;

import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import java.math.BigDecimal;
import java.util.Currency;
import java.util.List;
import org.example.shop.money.Exchange;
import org.example.shop.money.Money;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mockito.Mock;
import org.mockito.MockedStatic;
import org.mockito.junit.jupiter.MockitoExtension;

@ExtendWith(MockitoExtension.class)
class PricerTest {
    static final Currency EUR = Currency.getInstance("EUR");

    @Mock Exchange exchange;
    Pricer pricer;

    @BeforeEach
    void convertAtPar() {
        when(exchange.convert(any(), eq(EUR))).thenAnswer(call -> new Money(call.<Money>getArgument(0).cents(), EUR));
        pricer = new Pricer(exchange, List.of(new Promotion.PercentOff(30, 4), new Promotion.EveryNthFree("tea", 3)));
    }

    Quote quote(String item, int quantity, String country) {
        return pricer.quote(List.of(new Line(item, quantity, Money.parse("10 USD"))), country, EUR);
    }

    @ParameterizedTest
    @CsvSource({"tea, 2, 20 EUR", "tea, 3, 20 EUR", "tea, 4, 28 EUR", "tea, 6, 40 EUR", "pot, 3, 30 EUR"})
    void takesTheBestPromotion(String item, int quantity, String net) {
        assertEquals(Money.parse(net), quote(item, quantity, "CH").net());
    }

    @ParameterizedTest
    @CsvSource({"DE, tea, 10.70 EUR", "DE, pot, 11.90 EUR", "FR, rice, 10.55 EUR"})
    void taxesFoodLess(String country, String item, String total) {
        assertEquals(Money.parse(total), quote(item, 1, country).total());
    }

    @Test
    void taxesWhatIsLeftAfterTheDiscount() {
        try (MockedStatic<TaxTable> table = mockStatic(TaxTable.class)) {
            table.when(() -> TaxTable.rate("XX", "tea")).thenReturn(new BigDecimal("0.5"));
            assertEquals(Money.parse("10 EUR"), quote("tea", 3, "XX").tax());
        }
        verify(exchange).convert(Money.parse("20 USD"), EUR);
    }
}
