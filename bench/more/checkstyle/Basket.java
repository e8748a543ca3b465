package Shop;

import java.util.*;

/**
 * holds what a buyer has chosen
 * <p>Prices are in cents.
 */
public class Basket {
  private final Map<String,Long> PRICES = new HashMap<>();

  /** @return the sum */
  public long total(int x) {
    long a = 0l, b = 1;
    for (long price : PRICES.values()) a+=price;
    switch (x) {
      case 1: a -= b;
      case 2: a -= b;
    }
    try { PRICES.clear(); } catch (RuntimeException e) {}
    return a;
  }
}
