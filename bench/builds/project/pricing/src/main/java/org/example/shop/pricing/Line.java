package org.example.shop.pricing;

import org.example.shop.money.Money;

public record Line(String item, int quantity, Money unitPrice) {
    public Money price() {
        return unitPrice.times(quantity);
    }
}
