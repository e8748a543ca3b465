package org.example.rooms;

import io.micronaut.http.HttpStatus;
import io.micronaut.http.annotation.*;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.micronaut.serde.annotation.Serdeable;
import jakarta.validation.Valid;
import jakarta.validation.constraints.*;
import java.time.*;
import java.util.List;

@Controller("/bookings")
@ExecuteOn(TaskExecutors.BLOCKING)
public class BookingApi {
    @Serdeable
    public record Request(long room, @NotBlank String team, @NotNull LocalDateTime starts, @Min(1) @Max(10) int hours) {}

    private final Diary diary;
    private final Bookings bookings;

    BookingApi(Diary diary, Bookings bookings) {
        this.diary = diary;
        this.bookings = bookings;
    }

    @Post
    @Status(HttpStatus.CREATED)
    public Booking book(@Body @Valid Request request) {
        return diary.book(request.room(), request.team(), request.starts(), request.hours());
    }

    @Get
    public List<Booking> onDay(@QueryValue LocalDate day) {
        return bookings.findByStartsBetweenOrderByStarts(day.atStartOfDay(), day.plusDays(1).atStartOfDay());
    }

    @Get("/usage")
    public List<Usage> usage(@QueryValue LocalDate since) { return bookings.usageSince(since.atStartOfDay()); }
}
