package org.example.shop.orders;

import java.util.Currency;
import java.util.List;
import org.example.shop.pricing.Line;

public record Order(String customer, String country, Currency currency, List<Line> lines, Status status) {
    public Order become(Status next) {
        if (!status.mayBecome(next)) throw new IllegalStateException(status + " cannot become " + next);
        return new Order(customer, country, currency, lines, next);
    }
}
