package org.example.warehouse;

import io.quarkus.runtime.*;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.IOException;
import org.eclipse.microprofile.config.ConfigProvider;
import org.example.client.Client;

/** A warehouse's API. Given a file of requests, it answers those and stops. */
@QuarkusMain
public class Warehouse implements QuarkusApplication {
    @Override
    public int run(String... args) throws IOException {
        if (args.length == 0) Quarkus.waitForExit();
        else Client.send(ConfigProvider.getConfig().getValue("quarkus.http.port", Integer.class), args[0]);
        return 0;
    }
}
