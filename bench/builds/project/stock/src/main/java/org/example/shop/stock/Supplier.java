package org.example.shop.stock;

import java.util.Optional;
import org.example.shop.money.Money;

public interface Supplier {
    Optional<Money> offer(String item);

    void order(String item, int quantity);
}
