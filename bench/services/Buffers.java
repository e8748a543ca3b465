import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** NIO. */
class Buffers extends Rows {
    static void run(int size) throws Throwable {
        byte[] bytes = new byte[size];
        ByteBuffer direct = ByteBuffer.allocateDirect(size);
        time("direct buffer, " + size, n -> { for (int i = 0; i < n; i++) direct.clear().put(bytes).putLong(0, i); return n; });
        try (FileChannel zeros = FileChannel.open(Path.of("/dev/zero"))) {
            time("channel read, " + size, n -> { for (int i = 0; i < n; i++) zeros.read(direct.clear()); return n; });
        }
    }
}
