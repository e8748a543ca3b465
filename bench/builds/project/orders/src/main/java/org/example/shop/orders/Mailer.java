package org.example.shop.orders;

public interface Mailer {
    void send(String customer, String text);
}
