package org.example.warehouse;

import io.smallrye.config.ConfigMapping;
import java.math.BigDecimal;

@ConfigMapping(prefix = "warehouse")
public interface Terms {
    BigDecimal freeDeliveryFrom();

    BigDecimal delivery();
}
