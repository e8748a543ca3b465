package org.example.shop.pricing;

import org.example.shop.money.Money;

public record Quote(Money net, Money tax) {
    public Money total() {
        return net.plus(tax);
    }
}
