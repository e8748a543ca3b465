package org.example.shop.pricing;

import java.util.Comparator;
import java.util.Currency;
import java.util.List;
import org.example.shop.money.Exchange;
import org.example.shop.money.Money;

/** Gives each line its best promotion, and then converts and taxes it. */
public final class Pricer {
    private final Exchange exchange;
    private final List<Promotion> promotions;

    public Pricer(Exchange exchange, List<Promotion> promotions) {
        this.exchange = exchange;
        this.promotions = List.copyOf(promotions);
    }

    public Quote quote(List<Line> lines, String country, Currency currency) {
        Money net = new Money(0, currency), tax = net;
        for (Line line : lines) {
            Money price = promotions.stream().map(promotion -> line.price().minus(promotion.discount(line)))
                    .min(Comparator.naturalOrder()).orElseGet(line::price);
            price = exchange.convert(price, currency);
            net = net.plus(price);
            tax = tax.plus(price.times(TaxTable.rate(country, line.item())));
        }
        return new Quote(net, tax);
    }
}
