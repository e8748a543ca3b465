package org.example.rooms;

import io.micronaut.core.annotation.Nullable;
import io.micronaut.data.annotation.*;
import io.micronaut.serde.annotation.Serdeable;
import java.math.BigDecimal;
import java.time.LocalDateTime;

@Serdeable
@MappedEntity
public record Booking(@Id @GeneratedValue @Nullable Long id, @Nullable @Relation(Relation.Kind.MANY_TO_ONE) Room room, String team,
                      LocalDateTime starts, LocalDateTime ends, BigDecimal price) {}
