package org.example.rooms;

import io.micronaut.data.model.*;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.annotation.*;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.micronaut.serde.annotation.Serdeable;
import jakarta.validation.Valid;
import jakarta.validation.constraints.*;
import java.math.BigDecimal;
import java.util.*;

@Controller("/rooms")
@ExecuteOn(TaskExecutors.BLOCKING)
public class RoomApi {
    private static final int PAGE_SIZE = 10;

    @Serdeable
    public record Draft(@NotBlank String name, @Positive int seats, @NotNull BigDecimal hourlyRate, long building) {}

    @Serdeable
    public record Listing(long found, List<Room> rooms) {}

    private final Rooms rooms;
    private final Buildings buildings;

    RoomApi(Rooms rooms, Buildings buildings) {
        this.rooms = rooms;
        this.buildings = buildings;
    }

    @Get
    public Listing search(@QueryValue(defaultValue = "1") @Positive int seats, @QueryValue(defaultValue = "0") int page) {
        Page<Room> found = rooms.findBySeatsGreaterThanEquals(seats, Pageable.from(page, PAGE_SIZE, Sort.of(Sort.Order.asc("name"))));
        return new Listing(found.getTotalSize(), found.getContent());
    }

    @Get("/{id}")
    public Optional<Room> show(long id) { return rooms.findById(id); }

    @Post
    @Status(HttpStatus.CREATED)
    public Optional<Room> add(@Body @Valid Draft draft) {
        return buildings.findById(draft.building())
            .map(building -> rooms.save(new Room(null, draft.name(), draft.seats(), draft.hourlyRate(), building)));
    }
}
