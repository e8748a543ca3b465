package org.example.shop;

import java.math.BigDecimal;

public record Item(String name, Kind kind, BigDecimal price) {
    public enum Kind { BOOK, FOOD, TOOL }

    public BigDecimal tax() {
        return price.multiply(switch (kind) {
            case BOOK, FOOD -> new BigDecimal("0.07");
            case TOOL -> new BigDecimal("0.19");
        });
    }
}
