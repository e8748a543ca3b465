package org.example.shop.orders;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.example.shop.money.Money;
import org.example.shop.pricing.Line;
import org.example.shop.pricing.Pricer;
import org.example.shop.pricing.Quote;
import org.example.shop.stock.Reservation;
import org.example.shop.stock.Warehouse;

/** Reserves, charges and ships an order, or leaves the stock as it was. */
public final class Checkout {
    private static final int ATTEMPTS = 3;

    private final Warehouse warehouse;
    private final Pricer pricer;
    private final Payments payments;
    private final Mailer mailer;

    public Checkout(Warehouse warehouse, Pricer pricer, Payments payments, Mailer mailer) {
        this.warehouse = warehouse;
        this.pricer = pricer;
        this.payments = payments;
        this.mailer = mailer;
    }

    public Order place(Order order) throws IOException {
        Deque<Reservation> held = new ArrayDeque<>();
        try {
            for (Line line : order.lines()) {
                Optional<Reservation> reservation = warehouse.reserve(line.item(), line.quantity());
                if (reservation.isEmpty()) return order.become(Status.OUT_OF_STOCK);
                held.add(reservation.get());
            }
            Quote quote = pricer.quote(order.lines(), order.country(), order.currency());
            if (!charge(order.customer(), quote.total())) return order.become(Status.DECLINED);
            while (!held.isEmpty()) warehouse.ship(held.remove());
            mailer.send(order.customer(), new Receipt(order, quote).text());
            return order.become(Status.PAID).become(Status.SHIPPED);
        } finally {
            held.forEach(warehouse::release);
        }
    }

    private boolean charge(String customer, Money amount) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                return payments.charge(customer, amount);
            } catch (IOException e) {
                if (attempt == ATTEMPTS) throw e;
            }
        }
    }
}
