package org.example.library;

import java.io.IOException;
import org.example.client.Client;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;

/** A lending library's site and API. With --requests=FILE it answers those requests and stops. */
@SpringBootApplication
@ConfigurationPropertiesScan
public class Library {
    public static void main(String[] args) throws IOException {
        var context = SpringApplication.run(Library.class, args);
        String requests = context.getEnvironment().getProperty("requests");
        if (requests == null) return;
        try (context) {
            Client.send(context.getEnvironment().getRequiredProperty("local.server.port", Integer.class), requests);
        }
    }
}
