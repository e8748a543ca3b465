import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.zip.*;

/** The JDK's own JNI libraries: sockets on loopback, NIO, zip and child processes. */
public class JdkLibraries {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static void sockets() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, ANY_PORT.getAddress());
             Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
             Socket accepted = server.accept()) {
            client.getOutputStream().write("stream".getBytes());
            System.out.println(new String(accepted.getInputStream().readNBytes(6)));
            accepted.setSoTimeout(5);
            accepted.getInputStream().read();
        } catch (SocketTimeoutException e) {
            System.out.println(e);
        }
        System.out.println(NetworkInterface.getByInetAddress(ANY_PORT.getAddress()).isLoopback());
    }

    static void selector() throws IOException {
        try (DatagramChannel channel = DatagramChannel.open().bind(ANY_PORT); Selector selector = Selector.open()) {
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            channel.send(ByteBuffer.wrap(new byte[9]), channel.getLocalAddress());
            ByteBuffer received = ByteBuffer.allocateDirect(20);
            System.out.println(selector.select() + " " + (channel.receive(received) != null) + " " + received.position());
        }
    }

    static void interruptedRead() throws Exception {
        Pipe pipe = Pipe.open();
        Thread reader = new Thread(() -> {
            try {
                pipe.source().read(ByteBuffer.allocate(1));
            } catch (IOException e) {
                System.out.println(e);
            }
        });
        reader.start();
        Thread.sleep(30);
        System.gc();
        reader.interrupt();
        reader.join();
    }

    static void files() throws IOException {
        Path path = Files.createTempFile("libraries", ".zip");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(path))) {
            out.putNextEntry(new ZipEntry("text"));
            out.write("deflated ".repeat(100).getBytes());
        }
        try (ZipFile zip = new ZipFile(path.toFile()); FileChannel channel = FileChannel.open(path)) {
            ZipEntry entry = zip.getEntry("text");
            System.out.println(zip.getInputStream(entry).readAllBytes().length + " " + entry.getCrc());
            System.out.println((char) channel.map(FileChannel.MapMode.READ_ONLY, 0, 2).get(1));
        }
        Files.delete(path);
        try {
            Files.size(path);
        } catch (NoSuchFileException e) {
            System.out.println("deleted");
        }
    }

    static void child() throws Exception {
        Process shell = new ProcessBuilder("sh", "-c", "read word; echo got $word; exit 3").start();
        try (OutputStream in = shell.getOutputStream()) {
            in.write("it\n".getBytes());
        }
        System.out.println(new String(shell.getInputStream().readAllBytes()).trim() + " " + shell.waitFor());
    }

    public static void main(String[] args) throws Exception {
        sockets();
        selector();
        interruptedRead();
        files();
        child();
    }
}
