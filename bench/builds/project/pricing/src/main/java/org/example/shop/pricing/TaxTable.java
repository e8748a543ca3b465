package org.example.shop.pricing;

import java.math.BigDecimal;
import java.util.Set;

public final class TaxTable {
    private static final Set<String> FOOD = Set.of("rice", "tea");

    private TaxTable() {}

    public static BigDecimal rate(String country, String item) {
        int perMille = switch (country) {
            case "DE" -> FOOD.contains(item) ? 70 : 190;
            case "FR" -> FOOD.contains(item) ? 55 : 200;
            case "DK" -> 250;
            default -> 0;
        };
        return BigDecimal.valueOf(perMille, 3);
    }
}
