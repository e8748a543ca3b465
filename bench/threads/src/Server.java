import jakarta.servlet.http.*;
import java.io.IOException;
import java.nio.file.*;
import java.util.concurrent.*;
import java.util.logging.*;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/** Tomcat with a virtual thread for each request, which waits a little as if for a database. */
final class Server {
    static final class Prices extends HttpServlet {
        @Override protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            int item = Integer.parseInt(request.getParameter("item"));
            try {
                Thread.sleep(5);
            } catch (InterruptedException e) {
                throw new IOException(e);
            }
            String body = "{\"item\": " + item + ", \"cents\": " + item * 7919L % 10_000 + "}";
            response.setContentType("application/json");
            response.setContentLength(body.length());
            response.getWriter().write(body);
        }
    }

    /** The client is the same for every VM: a process of the `java` that the property names. Gives its checksum. */
    static long serveOneClient() throws Exception {
        Logger.getLogger("").setLevel(Level.SEVERE);
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(Files.createTempDirectory(Path.of("."), "tomcat").toString());
        tomcat.setPort(0);
        Connector connector = tomcat.getConnector();
        connector.setProperty("address", "127.0.0.1");
        for (String limit : new String[] {"maxConnections", "maxKeepAliveRequests", "processorCache"})
            connector.setProperty(limit, "-1");
        connector.setProperty("acceptCount", "4096");
        connector.getProtocolHandler().setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "prices", new Prices());
        context.addServletMappingDecoded("/", "prices");
        tomcat.start();
        Process client = new ProcessBuilder(System.getProperty("client.java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC",
            "-cp", System.getProperty("java.class.path"), "Client", "" + connector.getLocalPort())
            .redirectError(ProcessBuilder.Redirect.INHERIT).start();
        long checksum = Long.parseLong(new String(client.getInputStream().readAllBytes()).trim());
        tomcat.stop();
        tomcat.destroy();
        return checksum;
    }
}
