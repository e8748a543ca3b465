package org.example.shop.stock;

import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import java.util.List;
import java.util.Optional;
import org.example.shop.money.Money;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.mockito.Mock;
import org.mockito.junit.jupiter.MockitoExtension;

@ExtendWith(MockitoExtension.class)
class RestockerTest {
    @Mock Warehouse warehouse;
    @Mock Supplier near, far;

    @BeforeEach
    void runLowOnTea() {
        when(warehouse.items()).thenReturn(List.of("rice", "tea"));
        when(warehouse.available(anyString())).thenAnswer(call -> call.getArgument(0).equals("tea") ? 2 : 9);
    }

    @Test
    void ordersFromTheCheapest() {
        when(near.offer("tea")).thenReturn(Optional.of(Money.parse("3 EUR")));
        when(far.offer("tea")).thenReturn(Optional.of(Money.parse("2.50 EUR")));
        assertEquals(List.of(), new Restocker(warehouse, List.of(near, far)).fillUpTo(10));
        verify(far).order("tea", 8);
        verify(near, never()).order(any(), anyInt());
    }

    @Test
    void reportsWhatNobodyOffers() {
        assertEquals(List.of("tea"), new Restocker(warehouse, List.of(near, far)).fillUpTo(10));
    }
}
