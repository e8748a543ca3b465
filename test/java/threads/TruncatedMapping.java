import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicInteger;

/** Touching a mapped file beyond its end is an InternalError, and leaves the mapping intact. */
public class TruncatedMapping {
    static final int SIZE = 1 << 16;

    static void touch(String what, Runnable access) throws Exception {
        try {
            access.run();
            Thread.sleep(1); // The error may come a little later.
            System.out.println(what + ": no error");
        } catch (InternalError e) {
            System.out.println(what + ": " + e.getClass().getName());
        }
    }

    /** Each thread's faults are its own, though all are on one page. */
    static void race(MappedByteBuffer buffer) throws InterruptedException {
        AtomicInteger errors = new AtomicInteger();
        Thread[] threads = new Thread[200];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                buffer.put(SIZE - 1, (byte) 1);
                buffer.get(0, new byte[SIZE]);
                for (;;) Thread.yield();
            });
            threads[i].setUncaughtExceptionHandler((thread, e) -> errors.addAndGet(e instanceof InternalError ? 1 : 0));
        }
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println("racing threads with an error: " + errors);
    }

    public static void main(String[] args) throws Exception {
        try (FileChannel file = FileChannel.open(Files.createTempFile("mapping", null), StandardOpenOption.READ,
                                                 StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            MappedByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            file.truncate(0);
            touch("read", () -> buffer.getLong(4092));
            touch("write", () -> buffer.put(SIZE - 1, (byte) 1));
            touch("copy", () -> buffer.get(0, new byte[SIZE]));
            touch("compare", () -> buffer.mismatch(java.nio.ByteBuffer.allocate(SIZE)));
            race(buffer);
            file.write(java.nio.ByteBuffer.wrap(new byte[] {42}), SIZE - 1);
            System.out.println("after growing again: " + buffer.get(SIZE - 1));
        }
    }
}
