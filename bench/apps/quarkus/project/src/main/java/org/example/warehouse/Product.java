package org.example.warehouse;

import jakarta.persistence.*;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.ws.rs.NotFoundException;
import java.math.BigDecimal;

@Entity
public class Product extends Stored {
    @Column(unique = true) public String sku;
    public String name;
    @Column(precision = 8, scale = 2) public BigDecimal price;
    @PositiveOrZero public int stock;
    @ManyToOne(fetch = FetchType.LAZY, optional = false) public Supplier supplier;

    static Product withSku(String sku) {
        return Product.<Product>find("sku", sku).firstResultOptional().orElseThrow(() -> new NotFoundException("No product " + sku));
    }
}
