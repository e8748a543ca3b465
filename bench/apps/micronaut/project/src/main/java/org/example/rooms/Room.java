package org.example.rooms;

import io.micronaut.core.annotation.Nullable;
import io.micronaut.data.annotation.*;
import io.micronaut.serde.annotation.Serdeable;
import java.math.BigDecimal;

@Serdeable
@MappedEntity
public record Room(@Id @GeneratedValue @Nullable Long id, String name, int seats, BigDecimal hourlyRate,
                   @Nullable @Relation(Relation.Kind.MANY_TO_ONE) Building building) {}
