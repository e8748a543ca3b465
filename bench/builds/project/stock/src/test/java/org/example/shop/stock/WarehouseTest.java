package org.example.shop.stock;

import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import java.time.Clock;
import java.time.Instant;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.mockito.MockedStatic;

class WarehouseTest {
    final Clock clock = mock(Clock.class);
    final Warehouse warehouse = new Warehouse(clock);

    @BeforeEach
    void fill() {
        when(clock.instant()).thenReturn(Instant.EPOCH);
        warehouse.receive("tea", 5);
    }

    @Test
    void reservesNoMoreThanItHas() {
        assertTrue(warehouse.reserve("tea", 3).isPresent());
        assertTrue(warehouse.reserve("tea", 3).isEmpty());
        assertEquals(2, warehouse.available("tea"));
    }

    @Test
    void letsReservationsExpire() {
        warehouse.reserve("tea", 5);
        when(clock.instant()).thenReturn(Instant.EPOCH.plusSeconds(900));
        assertEquals(5, warehouse.available("tea"));
    }

    @Test
    void shipsOnce() {
        Reservation reservation = warehouse.reserve("tea", 2).orElseThrow();
        warehouse.ship(reservation);
        assertThrows(IllegalStateException.class, () -> warehouse.ship(reservation));
        assertEquals(3, warehouse.available("tea"));
    }

    @Test
    void namesReservationsAtRandom() {
        UUID id = new UUID(1, 2);
        try (MockedStatic<UUID> ids = mockStatic(UUID.class)) {
            ids.when(UUID::randomUUID).thenReturn(id);
            assertSame(id, warehouse.reserve("tea", 1).orElseThrow().id());
        }
        assertNotEquals(id, warehouse.reserve("tea", 1).orElseThrow().id());
    }
}
