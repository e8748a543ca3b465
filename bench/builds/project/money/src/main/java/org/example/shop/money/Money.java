package org.example.shop.money;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Currency;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

public record Money(long cents, Currency currency) implements Comparable<Money> {
    private static final Pattern FORMAT = Pattern.compile("(-?\\d+(?:\\.\\d{1,2})?) ([A-Z]{3})");

    public static Money parse(String text) {
        Matcher parts = FORMAT.matcher(text);
        if (!parts.matches()) throw new IllegalArgumentException("not an amount: " + text);
        return new Money(new BigDecimal(parts.group(1)).movePointRight(2).longValueExact(), Currency.getInstance(parts.group(2)));
    }

    public Money plus(Money other) {
        return new Money(Math.addExact(cents, centsOf(other)), currency);
    }

    public Money minus(Money other) {
        return new Money(Math.subtractExact(cents, centsOf(other)), currency);
    }

    public Money times(long factor) {
        return new Money(Math.multiplyExact(cents, factor), currency);
    }

    public Money times(BigDecimal factor) {
        return new Money(factor.multiply(BigDecimal.valueOf(cents)).setScale(0, RoundingMode.HALF_EVEN).longValueExact(), currency);
    }

    /** Shares that add up to this amount. The first ones get the cents that are left over. */
    public List<Money> split(int ways) {
        if (ways < 1) throw new IllegalArgumentException("no shares");
        long share = Math.floorDiv(cents, ways), rest = Math.floorMod(cents, ways);
        return IntStream.range(0, ways).mapToObj(i -> new Money(i < rest ? share + 1 : share, currency)).toList();
    }

    private long centsOf(Money other) {
        if (other.currency != currency) throw new IllegalArgumentException(other + " is not in " + currency);
        return other.cents;
    }

    @Override
    public int compareTo(Money other) {
        return Long.compare(cents, centsOf(other));
    }

    @Override
    public String toString() {
        return BigDecimal.valueOf(cents, 2) + " " + currency;
    }
}
