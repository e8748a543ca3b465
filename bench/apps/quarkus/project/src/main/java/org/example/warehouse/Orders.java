package org.example.warehouse;

import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.ws.rs.*;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.jboss.resteasy.reactive.*;

@Path("/orders")
public class Orders {
    public record Sales(String supplier, Long items, BigDecimal amount) {}

    @Inject Ordering ordering;
    @Inject EntityManager store;

    @POST
    @ResponseStatus(201)
    public Ordering.Invoice place(@Valid Ordering.Request request) { return ordering.place(request); }

    @GET
    @Path("{id}")
    public Ordering.Invoice show(long id) {
        return ordering.invoice(Purchase.<Purchase>findByIdOptional(id).orElseThrow(() -> new NotFoundException("No order " + id)));
    }

    @GET
    @Path("sales")
    public List<Sales> sales(@RestQuery @NotNull LocalDate since) {
        return store.createQuery("""
            select s.name, sum(l.quantity), sum(l.quantity * p.price) from Line l join l.product p join p.supplier s
            where l.purchase.placed >= :since group by s.name order by s.name""", Sales.class)
            .setParameter("since", since).getResultList();
    }
}
