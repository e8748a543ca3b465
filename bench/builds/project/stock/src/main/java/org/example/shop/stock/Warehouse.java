package org.example.shop.stock;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** Counts items. A reservation holds some for a quarter of an hour. */
public final class Warehouse {
    private final Clock clock;
    private final Map<String, Integer> onShelf = new TreeMap<>();
    private final Map<UUID, Reservation> reservations = new HashMap<>();

    public Warehouse(Clock clock) {
        this.clock = clock;
    }

    public synchronized void receive(String item, int quantity) {
        if (quantity <= 0) throw new IllegalArgumentException("nothing to receive");
        onShelf.merge(item, quantity, Integer::sum);
    }

    public synchronized List<String> items() {
        return List.copyOf(onShelf.keySet());
    }

    public synchronized int available(String item) {
        Instant now = clock.instant();
        reservations.values().removeIf(held -> !held.expires().isAfter(now));
        return onShelf.getOrDefault(item, 0)
                - reservations.values().stream().filter(held -> held.item().equals(item)).mapToInt(Reservation::quantity).sum();
    }

    public synchronized Optional<Reservation> reserve(String item, int quantity) {
        if (available(item) < quantity) return Optional.empty();
        var reservation = new Reservation(UUID.randomUUID(), item, quantity, clock.instant().plus(Duration.ofMinutes(15)));
        reservations.put(reservation.id(), reservation);
        return Optional.of(reservation);
    }

    public synchronized void release(Reservation reservation) {
        reservations.remove(reservation.id());
    }

    public synchronized void ship(Reservation reservation) {
        if (reservations.remove(reservation.id()) == null) throw new IllegalStateException("not reserved");
        onShelf.merge(reservation.item(), -reservation.quantity(), Integer::sum);
    }
}
