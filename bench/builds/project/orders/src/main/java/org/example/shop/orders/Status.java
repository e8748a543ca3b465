package org.example.shop.orders;

import java.util.EnumSet;

public enum Status {
    NEW, OUT_OF_STOCK, DECLINED, PAID, SHIPPED;

    public boolean mayBecome(Status next) {
        return switch (this) {
            case NEW -> EnumSet.of(OUT_OF_STOCK, DECLINED, PAID).contains(next);
            case PAID -> next == SHIPPED;
            default -> false;
        };
    }
}
