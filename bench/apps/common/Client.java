package org.example.client;

import java.io.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;

/** Sends requests to the server in this process and prints the responses. */
public class Client {
    /** Each line of the file is a method, a target and perhaps a body, which is JSON or a form. */
    public static void send(int port, String file) throws IOException {
        for (String line : Files.readAllLines(Path.of(file))) {
            String[] words = line.split(" ", 3);
            URL url = URI.create("http://127.0.0.1:" + port + words[1]).toURL();
            var http = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
            http.setRequestMethod(words[0]);
            http.setInstanceFollowRedirects(false);
            http.setRequestProperty("Accept", "*/*");
            http.setRequestProperty("Connection", "close");
            if (words.length == 3) write(http, words[2]);
            int status = http.getResponseCode();
            try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
                String body = in == null ? "" : new String(in.readAllBytes(), StandardCharsets.UTF_8);
                System.out.println(status + " " + words[0] + " " + words[1] + " " + http.getContentType() + "\n" + body);
            }
            if (status >= 500) throw new IOException("the server failed at " + line);
        }
    }

    private static void write(HttpURLConnection http, String body) throws IOException {
        http.setDoOutput(true);
        http.setRequestProperty("Content-Type",
                                body.startsWith("{") ? "application/json" : "application/x-www-form-urlencoded");
        try (OutputStream out = http.getOutputStream()) {
            out.write(body.getBytes(StandardCharsets.UTF_8));
        }
    }
}
