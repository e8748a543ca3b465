package org.example.warehouse;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.*;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import jakarta.validation.Valid;
import jakarta.validation.constraints.*;
import jakarta.ws.rs.ClientErrorException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.jboss.logging.Logger;

@ApplicationScoped
public class Ordering {
    public record Wanted(@NotBlank String sku, @Positive int quantity) {}

    public record Request(@NotBlank String customer, @NotNull LocalDate placed, @NotEmpty List<@Valid Wanted> lines) {}

    public record Invoice(long id, String customer, LocalDate placed, Purchase.State state, List<String> lines, BigDecimal total) {}

    @Inject Terms terms;
    @Inject Event<Invoice> placed;
    @Inject Logger log;

    @Transactional
    public Invoice place(Request request) {
        var purchase = new Purchase();
        purchase.customer = request.customer();
        purchase.placed = request.placed();
        for (Wanted wanted : request.lines()) {
            var line = new Line();
            line.purchase = purchase;
            line.product = Product.withSku(wanted.sku());
            line.quantity = wanted.quantity();
            if (line.product.stock < line.quantity) throw new ClientErrorException("Too few of " + wanted.sku(), 409);
            line.product.stock -= line.quantity;
            purchase.lines.add(line);
        }
        purchase.persist();
        Invoice invoice = invoice(purchase);
        placed.fire(invoice);
        return invoice;
    }

    public Invoice invoice(Purchase purchase) {
        BigDecimal total = purchase.lines.stream().map(Line::amount).reduce(BigDecimal.ZERO, BigDecimal::add);
        if (total.compareTo(terms.freeDeliveryFrom()) < 0) total = total.add(terms.delivery());
        return new Invoice(purchase.id, purchase.customer, purchase.placed, purchase.state,
                           purchase.lines.stream().map(line -> line.quantity + " x " + line.product.name).toList(), total);
    }

    void announce(@Observes(during = TransactionPhase.AFTER_SUCCESS) Invoice invoice) {
        log.infof("Order %d comes to %s", invoice.id(), invoice.total());
    }
}
