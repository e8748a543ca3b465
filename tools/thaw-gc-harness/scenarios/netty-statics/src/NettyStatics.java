import io.netty.buffer.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/**
 * EmptyByteBuf keeps a direct buffer, its Cleaner and its address in statics, and each run must get its own. Threads
 * allocate direct buffers until the process ends, so also when the snapshot is written.
 */
public class NettyStatics {
    static final int ALLOCATORS = 3;
    static final AtomicLongArray ALLOCATED = new AtomicLongArray(ALLOCATORS);

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < ALLOCATORS; i++) {
            int allocator = i;
            Probe.start(() -> allocateForEver(allocator));
        }
        awaitProgress();
        System.gc();

        ByteBuf empty = Unpooled.EMPTY_BUFFER;
        ByteBuffer buffer = empty.nioBuffer();
        Object address = Probe.call(Probe.method(buffer.getClass(), "address"), buffer);
        Probe.require(Probe.call(Probe.method(buffer.getClass(), "cleaner"), buffer) != null, "the buffer has a Cleaner");
        Probe.require(address.equals(empty.memoryAddress()), "the static address is the static buffer's");
        Probe.require(isWritable(empty.memoryAddress()), "that is memory of this process");
        Probe.requireThawed("io.netty.buffer.EmptyByteBuf");
        System.out.println(empty.getClass().getSimpleName() + " direct=" + buffer.isDirect() + " size=" + buffer.capacity());
        // The hooks are the last Java code to be waited for before the write.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            awaitProgress();
            System.out.println("all are still allocating");
        }));
    }

    static void allocateForEver(int allocator) {
        for (;;) {
            long count = ALLOCATED.get(allocator);
            ByteBuffer collected = ByteBuffer.allocateDirect(Long.BYTES).putLong(0, count);
            ByteBuf released = Unpooled.directBuffer(Long.BYTES).writeBytes(collected);
            Probe.require(released.readLong() == count && released.release(), "a direct buffer holds what was written");
            ALLOCATED.incrementAndGet(allocator);
            LockSupport.parkNanos(200_000);
        }
    }

    static void awaitProgress() {
        for (int i = 0; i < ALLOCATORS; i++)
            for (long start = ALLOCATED.get(i); ALLOCATED.get(i) < start + 10;) LockSupport.parkNanos(200_000);
    }

    static boolean isWritable(long address) throws Exception {
        for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
            String[] fields = line.split("[- ]");
            long start = Long.parseUnsignedLong(fields[0], 16), end = Long.parseUnsignedLong(fields[1], 16);
            if (start <= address && address < end) return fields[2].startsWith("rw");
        }
        return false;
    }
}
