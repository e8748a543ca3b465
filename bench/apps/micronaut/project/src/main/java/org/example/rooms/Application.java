package org.example.rooms;

import io.micronaut.runtime.Micronaut;
import io.micronaut.runtime.server.EmbeddedServer;
import java.io.IOException;
import org.example.client.Client;

/** An API for booking meeting rooms. Given a file of requests, it answers those and stops. */
public class Application {
    public static void main(String[] args) throws IOException {
        var context = Micronaut.build(new String[0]).mainClass(Application.class).banner(false).deduceEnvironment(false).start();
        if (args.length == 0) return;
        try (context) {
            Client.send(context.getBean(EmbeddedServer.class).getPort(), args[0]);
        }
        System.exit(0); // One of Netty's threads would idle for a second first.
    }
}
