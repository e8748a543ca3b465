package org.example.shop.money;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.Currency;

public interface RateSource {
    BigDecimal rate(Currency from, Currency to) throws IOException;
}
