package org.example.warehouse;

import jakarta.persistence.*;
import java.math.BigDecimal;

@Entity
public class Line extends Stored {
    @ManyToOne(fetch = FetchType.LAZY, optional = false) public Purchase purchase;
    @ManyToOne(optional = false) public Product product;
    public int quantity;

    BigDecimal amount() { return product.price.multiply(BigDecimal.valueOf(quantity)); }
}
