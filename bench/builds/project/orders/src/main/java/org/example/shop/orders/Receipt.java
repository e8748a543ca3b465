package org.example.shop.orders;

import org.example.shop.pricing.Line;
import org.example.shop.pricing.Quote;

public final class Receipt {
    private final Order order;
    private final Quote quote;

    public Receipt(Order order, Quote quote) {
        this.order = order;
        this.quote = quote;
    }

    public String text() {
        var text = new StringBuilder();
        for (Line line : order.lines()) text.append("%2d %-6s %s\n".formatted(line.quantity(), line.item(), line.price()));
        return text + "Total " + quote.total();
    }
}
