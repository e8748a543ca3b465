import java.util.*;

/** A map whose entries are replaced at random. Each step also reads three, and leaves their copies as garbage. */
final class Cache extends Heap.Steps {
    private static final int ENTRY_BYTES = 608; // On average, with its node, its key and its place in the table.

    record Entry(byte[] payload, long version) {}

    private final Map<Long, Entry> entries = new HashMap<>();
    private final int size;
    private long version;
    static byte[] reply;

    Cache(long bytes) {
        size = (int) (bytes / ENTRY_BYTES);
        for (long key = 0; key < size; key++) put(key);
    }

    private void put(long key) {
        byte[] payload = new byte[random.nextInt(64, 960)];
        payload[0] = (byte) version;
        entries.put(key, new Entry(payload, version++));
    }

    @Override long stepCount() { return (long) (size * Heap.TURNOVER); }

    @Override void step() {
        for (int i = 0; i < 3; i++) {
            reply = entries.get(random.nextLong(size)).payload().clone();
            checksum += reply[0] + reply.length;
        }
        long key = random.nextLong(size);
        checksum += entries.remove(key).version();
        put(key);
    }

    /** 98% of the entries expire, and nothing happens for ten seconds. */
    Heap.Job idleAfterExpiry() {
        return stalls -> {
            entries.values().removeIf(entry -> entry.version() % 50 != 0);
            Thread.sleep(10_000);
            return entries.size();
        };
    }
}
