package org.example.rooms;

import io.micronaut.http.HttpStatus;
import io.micronaut.http.exceptions.HttpStatusException;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import java.math.*;
import java.time.LocalDateTime;

@Singleton
public class Diary {
    private final Rooms rooms;
    private final Bookings bookings;
    private final Tariff tariff;

    Diary(Rooms rooms, Bookings bookings, Tariff tariff) {
        this.rooms = rooms;
        this.bookings = bookings;
        this.tariff = tariff;
    }

    @Transactional
    public Booking book(long roomId, String team, LocalDateTime starts, int hours) {
        Room room = rooms.findById(roomId).orElseThrow(() -> new HttpStatusException(HttpStatus.NOT_FOUND, "No room " + roomId));
        LocalDateTime ends = starts.plusHours(hours);
        if (bookings.countClashes(roomId, starts, ends) > 0) throw new HttpStatusException(HttpStatus.CONFLICT, room.name() + " is taken");
        BigDecimal price = room.hourlyRate().multiply(BigDecimal.valueOf(hours));
        if (starts.getHour() >= tariff.eveningFrom()) price = price.subtract(price.multiply(tariff.eveningDiscount()));
        return bookings.save(new Booking(null, room, team, starts, ends, price.setScale(2, RoundingMode.HALF_UP)));
    }
}
