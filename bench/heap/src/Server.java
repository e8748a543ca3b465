import jakarta.servlet.http.*;
import java.io.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.*;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/**
 * Tomcat, whose live set is its sessions. Two clients in this process call it over the loopback, one request after
 * another. Every third request ends a session and fills a new one, and the others show a page of one.
 */
final class Server implements Heap.Job {
    private static final int CLIENTS = 2, ROWS = 512, ROW_BYTES = 252, PAGE_ROWS = 16;

    record Row(String text, long price) {}

    static final class Shop extends HttpServlet {
        @Override protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
            HttpSession old = request.getSession(false);
            if (old != null) old.invalidate();
            SplittableRandom random = new SplittableRandom(Long.parseLong(request.getParameter("seed")));
            List<Row> rows = new ArrayList<>(ROWS);
            while (rows.size() < ROWS) rows.add(new Row("ab".repeat(random.nextInt(16, 164)), random.nextInt(1000)));
            request.getSession().setAttribute("rows", rows);
            reply(response, request.getSession().getId());
        }

        @Override protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            List<?> rows = (List<?>) request.getSession(false).getAttribute("rows");
            int first = Integer.parseInt(request.getParameter("page")) * PAGE_ROWS;
            StringBuilder page = new StringBuilder();
            for (Object each : rows.subList(first, first + PAGE_ROWS))
                page.append(((Row) each).text()).append(',').append(((Row) each).price()).append('\n');
            reply(response, page.toString());
        }

        private static void reply(HttpServletResponse response, String text) throws IOException {
            response.setContentLength(text.length());
            response.getWriter().write(text);
        }
    }

    private static final class Client {
        private final InputStream in;
        private final OutputStream out;
        private final String[] sessions;
        private final SplittableRandom random;

        Client(int port, int sessionCount, int seed) throws IOException {
            Socket socket = new Socket(Proxy.NO_PROXY);
            socket.connect(new InetSocketAddress("127.0.0.1", port));
            socket.setTcpNoDelay(true);
            in = new BufferedInputStream(socket.getInputStream());
            out = socket.getOutputStream();
            sessions = new String[sessionCount];
            random = new SplittableRandom(seed);
            for (int i = 0; i < sessionCount; i++) renew(i);
        }

        private String line() throws IOException {
            StringBuilder line = new StringBuilder();
            for (int c; (c = in.read()) != '\n'; line.append((char) c)) if (c < 0) throw new EOFException();
            return line.toString().trim();
        }

        private String call(String request, int session) throws IOException {
            String cookie = sessions[session] == null ? "" : "Cookie: JSESSIONID=" + sessions[session] + "\r\n";
            out.write((request + " HTTP/1.1\r\nHost: localhost\r\n" + cookie + "\r\n").getBytes(StandardCharsets.US_ASCII));
            String status = line();
            if (!status.startsWith("HTTP/1.1 200")) throw new IOException(status);
            int length = 0;
            for (String header; !(header = line()).isEmpty();)
                if (header.startsWith("Content-Length: ")) length = Integer.parseInt(header.substring(16));
            return new String(in.readNBytes(length), StandardCharsets.US_ASCII);
        }

        private void renew(int session) throws IOException { sessions[session] = call("POST /?seed=" + random.nextLong(), session); }

        long run(Stalls stalls) throws IOException {
            long checksum = 0;
            stalls.start();
            for (int request = 0; request < 3 * Heap.TURNOVER * sessions.length; request++) {
                int session = random.nextInt(sessions.length);
                if (request % 3 == 0) renew(session);
                else checksum += call("GET /?page=" + random.nextInt(ROWS / PAGE_ROWS), session).hashCode();
                stalls.step();
            }
            return checksum;
        }
    }

    private final List<Client> clients = new ArrayList<>();

    @SuppressWarnings("deprecation")
    Server(long bytes) throws Exception {
        Logger.getLogger("").setLevel(Level.WARNING);
        String base = new File("tomcat").getAbsolutePath();
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(base);
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.getConnector().setProperty("maxKeepAliveRequests", "-1");
        tomcat.getConnector().setProperty("keepAliveTimeout", "-1");
        Context context = tomcat.addContext("", base);
        Tomcat.addServlet(context, "shop", new Shop());
        context.addServletMappingDecoded("/", "shop");
        tomcat.start();
        int sessions = (int) (bytes / ROWS / ROW_BYTES / CLIENTS);
        for (int i = 0; i < CLIENTS; i++) clients.add(new Client(tomcat.getConnector().getLocalPort(), sessions, i));
    }

    @Override public long run(List<Stalls> all) throws InterruptedException {
        AtomicLong checksum = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (Client client : clients) {
            Stalls stalls = new Stalls();
            all.add(stalls);
            threads.add(new Thread(() -> {
                try {
                    checksum.addAndGet(client.run(stalls));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        return checksum.get();
    }
}
