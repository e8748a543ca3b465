import java.io.*;
import java.net.*;
import java.util.*;
import javax.servlet.http.*;
import org.eclipse.jetty.server.*;
import org.eclipse.jetty.servlet.ServletContextHandler;

/** Jetty answers four clients on loopback, and collects in the middle of each one's requests. */
public class JettyServer {
    static final int CLIENTS = 4, REQUESTS = 5;

    public static class Squares extends HttpServlet {
        @Override protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            int number = Integer.parseInt(request.getParameter("n"));
            response.getWriter().print(number + "^2=");
            if (number % REQUESTS == 1) System.gc();
            response.getWriter().print(number * number);
        }
    }

    public static void main(String[] args) throws Exception {
        Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
        new ServletContextHandler(server, "/").addServlet(Squares.class, "/square");
        server.start();
        int port = server.getURI().getPort(), before = Probe.collections();
        String[] answers = new String[CLIENTS * REQUESTS];
        List<Thread> clients = new ArrayList<>();
        for (int client = 0; client < CLIENTS; client++) {
            int first = client * REQUESTS;
            clients.add(Probe.start(() -> {
                for (int n = first; n < first + REQUESTS; n++) answers[n] = get(port, "/square?n=" + n);
            }));
        }
        for (Thread client : clients) client.join();
        if (Probe.COLLECTS) Probe.require(Probe.collections() - before >= CLIENTS, "collections ran during requests");
        server.stop();
        for (int n = 0; n < answers.length; n++) Probe.require(answers[n].equals(n + "^2=" + n * n), "each answer is right");
        Probe.requireThawed("org.eclipse.jetty.server.HttpChannel");
        System.out.println(String.join(" ", answers) + " " + server.getState());
    }

    static String get(int port, String target) {
        try (InputStream in = new URL("http", "127.0.0.1", port, target).openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
