package org.example.shop.pricing;

import java.math.BigDecimal;
import org.example.shop.money.Money;

public sealed interface Promotion {
    Money discount(Line line);

    record PercentOff(int percent, int fromQuantity) implements Promotion {
        @Override
        public Money discount(Line line) {
            return line.price().times(BigDecimal.valueOf(line.quantity() < fromQuantity ? 0 : percent, 2));
        }
    }

    record EveryNthFree(String item, int n) implements Promotion {
        @Override
        public Money discount(Line line) {
            return line.unitPrice().times(line.item().equals(item) ? line.quantity() / n : 0);
        }
    }
}
