package org.example.shop.orders;

import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.example.shop.money.Money;
import org.example.shop.pricing.Line;
import org.example.shop.pricing.Pricer;
import org.example.shop.pricing.Quote;
import org.example.shop.stock.Warehouse;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mockito.ArgumentCaptor;
import org.mockito.InOrder;
import org.mockito.Mock;
import org.mockito.MockedConstruction;
import org.mockito.junit.jupiter.MockitoExtension;

@ExtendWith(MockitoExtension.class)
class CheckoutTest {
    static final Money TOTAL = Money.parse("27 EUR");
    static final Order ORDER = new Order("c-17", "DE", TOTAL.currency(),
            List.of(new Line("tea", 2, Money.parse("4 EUR")), new Line("pot", 1, Money.parse("15 EUR"))), Status.NEW);

    final Warehouse warehouse = spy(new Warehouse(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC)));
    @Mock Pricer pricer;
    @Mock Payments payments;
    @Mock Mailer mailer;
    Checkout checkout;

    @BeforeEach
    void open() {
        warehouse.receive("tea", 2);
        checkout = new Checkout(warehouse, pricer, payments, mailer);
    }

    @Test
    void holdsNothingIfAnItemIsMissing() throws IOException {
        assertEquals(Status.OUT_OF_STOCK, checkout.place(ORDER).status());
        assertEquals(2, warehouse.available("tea"));
        verifyNoInteractions(payments);
    }

    @Nested
    class InStock {
        @BeforeEach
        void receive() {
            warehouse.receive("pot", 1);
            when(pricer.quote(any(), eq("DE"), any())).thenReturn(new Quote(Money.parse("23 EUR"), Money.parse("4 EUR")));
        }

        @Test
        void shipsAfterPayment() throws IOException {
            when(payments.charge("c-17", TOTAL)).thenThrow(IOException.class).thenReturn(true);
            assertEquals(Status.SHIPPED, checkout.place(ORDER).status());
            ArgumentCaptor<String> receipt = ArgumentCaptor.forClass(String.class);
            InOrder steps = inOrder(payments, warehouse, mailer);
            steps.verify(payments, times(2)).charge("c-17", TOTAL);
            steps.verify(warehouse, times(2)).ship(any());
            steps.verify(mailer).send(eq("c-17"), receipt.capture());
            assertEquals(" 2 tea    8.00 EUR\n 1 pot    15.00 EUR\nTotal 27.00 EUR", receipt.getValue());
        }

        @Test
        void mailsOneReceipt() throws IOException {
            when(payments.charge(any(), any())).thenReturn(true);
            try (MockedConstruction<Receipt> receipts = mockConstruction(Receipt.class, (receipt, context) -> when(receipt.text()).thenReturn("thanks"))) {
                checkout.place(ORDER);
                assertEquals(1, receipts.constructed().size());
            }
            verify(mailer).send("c-17", "thanks");
        }

        @Test
        void releasesTheStockIfDeclined() throws IOException {
            assertEquals(Status.DECLINED, checkout.place(ORDER).status());
            verify(warehouse, times(2)).release(any());
        }

        @Test
        void givesUpOnABankThatIsDown() throws IOException {
            when(payments.charge(any(), any())).thenThrow(IOException.class);
            assertThrows(IOException.class, () -> checkout.place(ORDER));
            verify(payments, times(3)).charge(any(), any());
            assertEquals(1, warehouse.available("pot"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"OUT_OF_STOCK", "DECLINED", "SHIPPED"})
    void cannotPayTwiceOrLate(Status status) {
        assertFalse(status.mayBecome(Status.PAID));
    }
}
