import jakarta.servlet.http.*;
import java.io.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;
import java.util.logging.LogManager;
import org.apache.catalina.startup.Tomcat;

/** Tomcat serves a page to several connections at once, over the loopback interface. The clients are threads that do little. */
public class TomcatLoad {
    static final int ROUNDS = 6 * Integer.getInteger("length", 1), CLIENTS = 8, REQUESTS = 500;
    static final String END = "</html>";

    static class Catalogue extends HttpServlet {
        @Override protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            int page = Integer.parseInt(request.getParameter("page"));
            response.setContentType("text/html;charset=UTF-8");
            response.addCookie(new Cookie("page", Integer.toString(page)));
            PrintWriter out = response.getWriter();
            out.println("<html><h1>" + request.getPathInfo() + " for " + request.getCookies()[0].getValue() + "</h1>");
            for (int row = 0; row < 20; row++) out.println("<p>" + request.getParameter("q") + " " + (page * 20 + row) + "</p>");
            out.println(END);
        }
    }

    /** The checksum leaves out the headers, which have the date. */
    static long visit(int port, int number) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(60_000);
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.ISO_8859_1));
            long checksum = 0;
            for (int page = 0; page < REQUESTS; page++) {
                socket.getOutputStream().write(("GET /shop/aisle" + number % 7 + "?q=green%20tea&page=" + page + " HTTP/1.1\r\nHost: localhost\r\n"
                        + "Accept: text/html\r\nCookie: user=client" + number + "\r\n\r\n").getBytes(StandardCharsets.ISO_8859_1));
                for (String line; !(line = in.readLine()).equals(END);)
                    if (line.startsWith("<")) checksum = checksum * 31 + line.hashCode();
            }
            return checksum;
        }
    }

    public static void main(String[] args) throws Exception {
        LogManager.getLogManager().reset();
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("tomcat");
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", InetAddress.getLoopbackAddress().getHostAddress());
        tomcat.getConnector().setProperty("maxKeepAliveRequests", "-1");
        Tomcat.addServlet(tomcat.addContext("", null), "catalogue", new Catalogue()).addMapping("/shop/*");
        tomcat.start();
        int port = tomcat.getConnector().getLocalPort();
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        try {
            for (int round = 0; round < ROUNDS; round++) {
                List<Future<Long>> visits = new ArrayList<>();
                for (int client = 0; client < CLIENTS; client++) {
                    int number = round * CLIENTS + client;
                    visits.add(clients.submit(() -> visit(port, number)));
                }
                long checksum = 0;
                for (Future<Long> visit : visits) checksum = checksum * 31 + visit.get();
                System.out.println("round " + round + ": " + checksum);
            }
        } finally {
            clients.shutdownNow();
            tomcat.stop();
        }
    }
}
