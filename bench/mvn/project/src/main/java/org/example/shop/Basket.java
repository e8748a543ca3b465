package org.example.shop;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

public final class Basket {
    private final List<Item> items = new ArrayList<>();

    public void add(Item item) {
        if (item.price().signum() < 0) throw new IllegalArgumentException("negative price of " + item.name());
        items.add(item);
    }

    public Map<Item.Kind, BigDecimal> taxByKind() {
        return items.stream().collect(Collectors.toMap(Item::kind, Item::tax, BigDecimal::add));
    }
}
