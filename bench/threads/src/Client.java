import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.*;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.*;

/** Client PORT: opens 10,000 loopback connections, sends 15 requests in turn on each, and prints a checksum. */
public class Client {
    static final int CONNECTIONS = 10_000, REQUESTS = 15;

    static final class Conversation {
        final SocketChannel channel;
        final StringBuilder response = new StringBuilder();
        int nextItem, left = REQUESTS;

        Conversation(SocketChannel channel, int firstItem) {
            this.channel = channel;
            nextItem = firstItem;
        }

        void ask() throws IOException {
            left--;
            response.setLength(0);
            channel.write(US_ASCII.encode("GET /?item=" + nextItem++ + " HTTP/1.1\r\nHost: localhost\r\n\r\n"));
        }
    }

    public static void main(String[] args) throws IOException {
        Selector selector = Selector.open();
        for (int i = 0; i < CONNECTIONS; i++) {
            SocketChannel channel = SocketChannel.open(new InetSocketAddress("127.0.0.1", Integer.parseInt(args[0])));
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, new Conversation(channel, i * REQUESTS));
        }
        for (SelectionKey key : selector.keys()) ((Conversation) key.attachment()).ask();
        ByteBuffer buffer = ByteBuffer.allocate(1024);
        long checksum = 0;
        for (int open = CONNECTIONS; open > 0; selector.selectedKeys().clear()) {
            selector.select();
            for (SelectionKey key : selector.selectedKeys()) {
                Conversation each = (Conversation) key.attachment();
                if (each.channel.read(buffer.clear()) < 0) throw new EOFException();
                each.response.append(new String(buffer.array(), 0, buffer.position(), US_ASCII));
                if (each.response.charAt(each.response.length() - 1) != '}') continue;
                checksum += each.response.substring(each.response.indexOf("{")).hashCode();
                if (each.left > 0) each.ask();
                else open--;
            }
        }
        System.out.println(checksum);
    }
}
