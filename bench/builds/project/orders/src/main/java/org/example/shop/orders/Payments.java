package org.example.shop.orders;

import java.io.IOException;
import org.example.shop.money.Money;

public interface Payments {
    /** False if the bank declines. */
    boolean charge(String customer, Money amount) throws IOException;
}
