package org.example.warehouse;

import io.quarkus.panache.common.Sort;
import jakarta.transaction.Transactional;
import jakarta.validation.Valid;
import jakarta.validation.constraints.*;
import jakarta.ws.rs.*;
import java.math.BigDecimal;
import java.util.List;
import org.jboss.resteasy.reactive.*;

@Path("/products")
public class Products {
    private static final int PAGE_SIZE = 10;

    public record Draft(@Pattern(regexp = "SKU-\\d+") String sku, @NotBlank String name, @NotNull @Positive BigDecimal price,
                        @PositiveOrZero int stock, long supplier) {}

    public record View(String sku, String name, BigDecimal price, int stock, String supplier) {
        static View of(Product product) {
            return new View(product.sku, product.name, product.price, product.stock, product.supplier.name);
        }
    }

    public record Listing(long found, List<View> products) {}

    @GET
    public Listing search(@RestQuery @DefaultValue("") String name, @RestQuery @PositiveOrZero int page) {
        var query = Product.<Product>find("lower(name) like ?1", Sort.by("name").and("id"), "%" + name + "%");
        return new Listing(query.count(), query.page(page, PAGE_SIZE).list().stream().map(View::of).toList());
    }

    @GET
    @Path("{sku}")
    public View show(String sku) { return View.of(Product.withSku(sku)); }

    @POST
    @Transactional
    @ResponseStatus(201)
    public View add(@Valid Draft draft) {
        var product = new Product();
        product.sku = draft.sku();
        product.name = draft.name();
        product.price = draft.price();
        product.stock = draft.stock();
        product.supplier = Supplier.<Supplier>findByIdOptional(draft.supplier()).orElseThrow(() -> new NotFoundException("No such supplier"));
        product.persist();
        return View.of(product);
    }
}
