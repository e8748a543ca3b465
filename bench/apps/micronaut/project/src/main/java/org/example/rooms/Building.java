package org.example.rooms;

import io.micronaut.data.annotation.*;
import io.micronaut.serde.annotation.Serdeable;

@Serdeable
@MappedEntity
public record Building(@Id @GeneratedValue Long id, String name, String city) {}
