package org.example.shop.stock;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.example.shop.money.Money;

/** Orders what has run low from whoever offers it for least. */
public record Restocker(Warehouse warehouse, List<Supplier> suppliers) {
    private record Offer(Supplier supplier, Money price) {}

    /** Gives the items that nobody offers. */
    public List<String> fillUpTo(int level) {
        List<String> unobtainable = new ArrayList<>();
        for (String item : warehouse.items()) {
            int missing = level - warehouse.available(item);
            if (missing <= level / 2) continue;
            suppliers.stream()
                    .flatMap(supplier -> supplier.offer(item).map(price -> new Offer(supplier, price)).stream())
                    .min(Comparator.comparing(Offer::price))
                    .ifPresentOrElse(best -> best.supplier.order(item, missing), () -> unobtainable.add(item));
        }
        return unobtainable;
    }
}
