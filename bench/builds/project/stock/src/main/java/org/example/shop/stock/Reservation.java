package org.example.shop.stock;

import java.time.Instant;
import java.util.UUID;

public record Reservation(UUID id, String item, int quantity, Instant expires) {}
