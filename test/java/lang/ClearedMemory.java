// javac: -XDignore.symbol.file
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import sun.misc.Unsafe;

/** Clearing megabytes gives zeros and spares the neighbours, whatever backs the memory. */
public class ClearedMemory {
    static final int SIZE = 3 << 20, MARGIN = 1001;
    static Unsafe unsafe;

    static void clear(String what, ByteBuffer buffer) throws Exception {
        buffer.put(MARGIN - 1, (byte) 1).put(MARGIN, (byte) 1).put(SIZE - MARGIN - 1, (byte) 1).put(SIZE - MARGIN, (byte) 1);
        long address = unsafe.getLong(buffer, unsafe.objectFieldOffset(Buffer.class.getDeclaredField("address")));
        unsafe.setMemory(address + MARGIN, SIZE - 2 * MARGIN, (byte) 0);
        int mismatch = buffer.slice(MARGIN, SIZE - 2 * MARGIN).mismatch(ByteBuffer.allocate(SIZE - 2 * MARGIN));
        System.out.println(what + ": " + mismatch + " " + buffer.get(MARGIN - 1) + " " + buffer.get(SIZE - MARGIN));
    }

    /** A large buffer is cleared lazily, even where a freed one has left its bytes. */
    static void reuse(byte[] ones, int size) {
        for (int round = 0; round < 3; round++) {
            ByteBuffer buffer = ByteBuffer.allocateDirect(size);
            System.out.println("a new buffer of " + size + ": " + buffer.mismatch(ByteBuffer.allocate(size)));
            buffer.put(ones, 0, size);
            buffer = null;
            System.gc();
        }
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        byte[] ones = new byte[SIZE];
        Arrays.fill(ones, (byte) 1);
        reuse(ones, SIZE);
        reuse(ones, (2 << 20) + 13);
        clear("fresh", ByteBuffer.allocateDirect(SIZE));
        clear("written", ByteBuffer.allocateDirect(SIZE).put(ones));
        clear("one page written", ByteBuffer.allocateDirect(SIZE).put(SIZE / 2, (byte) 1));
        for (FileChannel.MapMode mode : new FileChannel.MapMode[] {FileChannel.MapMode.PRIVATE, FileChannel.MapMode.READ_WRITE}) {
            Path file = Files.write(Path.of("ones"), ones);
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                clear(mode.toString(), channel.map(mode, 0, SIZE));
            }
            System.out.println("in the file: " + Files.readAllBytes(file)[SIZE / 2]);
        }
    }
}
