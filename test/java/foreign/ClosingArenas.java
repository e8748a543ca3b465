// HotSpot 25 sometimes crashes here in compiled code, so its interpreter gives the expected output.
// options: -XX:-UseCompiler
// options-17: --add-modules jdk.incubator.foreign
// options-21: --enable-preview
import java.io.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;

/**
 * A shared arena is closed, and its file unmapped, under readers that are interpreted, that have inlined its liveness
 * check, or that have hoisted that out of a loop. Reflection spans the releases' APIs.
 */
public class ClosingArenas {
    static final int SIZE = 1 << 16;
    static final Path FILE = Path.of("mapped");

    record Mapping(AutoCloseable arena, ByteBuffer bytes) {
        static Mapping open() throws Exception {
            boolean incubates = Runtime.version().feature() == 17;
            Class<?> arenas = Class.forName(incubates ? "jdk.incubator.foreign.ResourceScope" : "java.lang.foreign.Arena");
            Class<?> segments = Class.forName(arenas.getPackageName() + ".MemorySegment");
            Object arena = arenas.getMethod(incubates ? "newSharedScope" : "ofShared").invoke(null), segment;
            FileChannel.MapMode mode = FileChannel.MapMode.READ_ONLY;
            try (FileChannel channel = FileChannel.open(FILE)) {
                segment = incubates
                        ? segments.getMethod("mapFile", Path.class, long.class, long.class, FileChannel.MapMode.class, arenas)
                                .invoke(null, FILE, 0, SIZE, mode, arena)
                        : FileChannel.class.getMethod("map", FileChannel.MapMode.class, long.class, long.class, arenas)
                                .invoke(channel, mode, 0, SIZE, arena);
            }
            return new Mapping((AutoCloseable) arena, (ByteBuffer) segments.getMethod("asByteBuffer").invoke(segment));
        }

        /** Before release 22, HotSpot refuses while an access is under way. */
        void close() throws Exception {
            for (;;) {
                try {
                    arena.close();
                    return;
                } catch (IllegalStateException busy) {
                    Thread.yield();
                }
            }
        }
    }

    interface Reading { long of(ByteBuffer bytes); }

    static Object kept;

    static long inLoop(ByteBuffer bytes) {
        long sum = 0;
        for (long i = 0; sum >= 0; i++) sum += bytes.get((int) i & SIZE - 1);
        return sum;
    }

    static long allocating(ByteBuffer bytes) {
        long sum = 0;
        for (int i = 0; sum >= 0; i++) {
            kept = new int[2];
            sum += bytes.getInt(i & SIZE - 4);
        }
        return sum;
    }

    static long inBulk(ByteBuffer bytes) {
        for (byte[] copy = new byte[SIZE];;) bytes.get(0, copy);
    }

    static class Reader extends Thread {
        final Reading reading;
        final ByteBuffer bytes;
        String outcome = "still reading";

        Reader(Reading reading, ByteBuffer bytes) {
            this.reading = reading;
            this.bytes = bytes;
            setDaemon(true);
            start();
        }

        @Override public void run() {
            try {
                outcome = "read " + reading.of(bytes);
            } catch (IllegalStateException closed) {
                outcome = "closed";
            }
        }

        String outcome() throws InterruptedException {
            join(20_000);
            return outcome;
        }
    }

    static void closeAfter(int millis) throws Exception {
        Mapping mapping = Mapping.open();
        Reader[] readers = {new Reader(ClosingArenas::inLoop, mapping.bytes), new Reader(ClosingArenas::allocating, mapping.bytes),
                new Reader(ClosingArenas::inBulk, mapping.bytes)};
        Thread.sleep(millis);
        mapping.close();
        for (Reader reader : readers) System.out.println("after " + millis + " ms: " + reader.outcome());
    }

    public static void main(String[] args) throws Exception {
        // No other buffer is used first, as a test for a missing arena would keep the check in its loop too.
        try (OutputStream out = new FileOutputStream(FILE.toFile())) {
            out.write(new byte[SIZE]);
        }
        // The longest comes first, as a check that has ever failed stays in its loop.
        for (int millis : new int[] {200, 5, 0}) closeAfter(millis);

        Mapping lasting = Mapping.open();
        Reader bystander = new Reader(ClosingArenas::inLoop, lasting.bytes);
        for (int i = 0; i < 20; i++) Mapping.open().close();
        System.out.println("a reader of another arena goes on: " + bystander.isAlive());
        lasting.close();
        System.out.println("until that is " + bystander.outcome());
    }
}
