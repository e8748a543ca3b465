package org.example.shop.money;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Currency;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Converts at rates that it keeps for an hour, and for longer while their source is down. */
public final class Exchange {
    private static final Duration LIFETIME = Duration.ofHours(1);

    private record Rate(BigDecimal value, Instant fetched) {}

    private final RateSource source;
    private final Clock clock;
    private final Map<List<Currency>, Rate> rates = new HashMap<>();

    public Exchange(RateSource source, Clock clock) {
        this.source = source;
        this.clock = clock;
    }

    public Money convert(Money amount, Currency to) {
        if (amount.currency() == to) return amount;
        return new Money(amount.times(rate(amount.currency(), to)).cents(), to);
    }

    private BigDecimal rate(Currency from, Currency to) {
        Rate known = rates.get(List.of(from, to));
        Instant now = clock.instant();
        if (known != null && now.isBefore(known.fetched.plus(LIFETIME))) return known.value;
        try {
            BigDecimal value = source.rate(from, to);
            rates.put(List.of(from, to), new Rate(value, now));
            return value;
        } catch (IOException e) {
            if (known == null) throw new IllegalStateException("no rate for " + from + " in " + to, e);
            return known.value;
        }
    }
}
