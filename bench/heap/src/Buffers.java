import java.util.Arrays;

/** Buffers that double as they are filled, and start anew at 4 MB. The small objects between them stay longer. */
final class Buffers extends Heap.Steps {
    private static final int CHUNK = 4096, LARGEST = 4 << 20;
    /** A buffer spends half its time at the largest size, a quarter at half that, and so on. */
    private static final int AVERAGE = LARGEST / 3 * 2;

    private final byte[][] buffers;
    private final int[] lengths;
    private final String[] labels;
    private final long bytes;

    Buffers(long bytes) {
        this.bytes = bytes;
        buffers = new byte[(int) (bytes / AVERAGE)][];
        lengths = new int[buffers.length];
        labels = new String[buffers.length * 256];
        for (int i = 0; i < buffers.length; i++) {
            buffers[i] = new byte[CHUNK];
            for (long chunks = (long) i * (LARGEST / CHUNK) / buffers.length; chunks > 0; chunks--) append(i);
        }
    }

    private void append(int i) {
        if (lengths[i] == LARGEST) {
            checksum += buffers[i][random.nextInt(LARGEST)];
            buffers[i] = new byte[CHUNK];
            lengths[i] = 0;
        }
        if (lengths[i] == buffers[i].length) buffers[i] = Arrays.copyOf(buffers[i], 2 * lengths[i]);
        Arrays.fill(buffers[i], lengths[i], lengths[i] += CHUNK, (byte) random.nextInt());
        labels[random.nextInt(labels.length)] = Integer.toString(lengths[i]);
    }

    @Override long stepCount() { return (long) (bytes * Heap.TURNOVER / CHUNK); }
    @Override void step() { append(random.nextInt(buffers.length)); }
}
