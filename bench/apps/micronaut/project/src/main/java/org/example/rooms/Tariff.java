package org.example.rooms;

import io.micronaut.context.annotation.ConfigurationProperties;
import jakarta.validation.constraints.*;
import java.math.BigDecimal;

@ConfigurationProperties("rooms")
public record Tariff(@Min(0) @Max(23) int eveningFrom, @NotNull BigDecimal eveningDiscount) {}
