package org.example.shop.money;

import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.util.Currency;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.mockito.InjectMocks;
import org.mockito.Mock;
import org.mockito.junit.jupiter.MockitoExtension;

@ExtendWith(MockitoExtension.class)
class ExchangeTest {
    static final Currency EUR = Currency.getInstance("EUR"), USD = Currency.getInstance("USD");
    static final Instant NOON = Instant.parse("2024-05-01T12:00:00Z");
    static final Money TEN = Money.parse("10 EUR");

    @Mock RateSource source;
    @Mock Clock clock;
    @InjectMocks Exchange exchange;

    @Test
    void needsNoRateForTheSameCurrency() {
        assertSame(TEN, exchange.convert(TEN, EUR));
        verifyNoInteractions(source);
    }

    @Test
    void keepsARateForAnHour() throws IOException {
        when(clock.instant()).thenReturn(NOON, NOON.plusSeconds(3599), NOON.plusSeconds(3600));
        when(source.rate(EUR, USD)).thenReturn(new BigDecimal("1.1"), new BigDecimal("1.2"));
        assertEquals(Money.parse("11 USD"), exchange.convert(TEN, USD));
        assertEquals(Money.parse("11 USD"), exchange.convert(TEN, USD));
        assertEquals(Money.parse("12 USD"), exchange.convert(TEN, USD));
        verify(source, times(2)).rate(EUR, USD);
    }

    @Test
    void failsWithoutAnyRate() throws IOException {
        when(source.rate(any(), any())).thenThrow(new IOException("down"));
        assertEquals("down", assertThrows(IllegalStateException.class, () -> exchange.convert(TEN, USD)).getCause().getMessage());
    }
}
