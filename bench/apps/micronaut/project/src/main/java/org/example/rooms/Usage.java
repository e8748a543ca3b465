package org.example.rooms;

import io.micronaut.serde.annotation.Serdeable;
import java.math.BigDecimal;

@Serdeable
public record Usage(String team, long bookings, BigDecimal cost) {}
