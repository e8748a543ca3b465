import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

/** Whole small streams take a path of their own, which must be indistinguishable from zlib's. */
public class Inflating {
    static byte[] text(int length) {
        byte[] bytes = new byte[length];
        Random random = new Random(length);
        for (int i = 0; i < length; i++) bytes[i] = (byte) ('a' + random.nextInt(7));
        return bytes;
    }

    static byte[] deflate(byte[] text, boolean raw) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(packed, new Deflater(6, raw))) {
            out.write(text);
        }
        return packed.toByteArray();
    }

    static String read(byte[] packed, Inflater inflater, int inputSize, int pieceSize) {
        inflater.reset();
        InputStream in = new InflaterInputStream(new ByteArrayInputStream(packed), inflater, inputSize);
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        byte[] piece = new byte[pieceSize];
        try {
            for (int count; (count = in.read(piece)) >= 0;) all.write(piece, 0, count);
            return Arrays.hashCode(all.toByteArray()) + " " + in.read() + " " + inflater.finished() + " "
                    + inflater.getBytesRead() + " " + inflater.getBytesWritten() + " " + inflater.getRemaining();
        } catch (IOException e) {
            return all.size() + " " + e;
        }
    }

    public static void main(String[] args) throws Exception {
        for (boolean raw : new boolean[] {true, false}) {
            Inflater inflater = new Inflater(raw);
            for (int length : new int[] {0, 1, 5000, 65536, 65537}) {
                byte[] packed = deflate(text(length), raw), padded = Arrays.copyOf(packed, packed.length + 3);
                System.out.println(read(padded, inflater, 100_000, 1000));
                System.out.println(read(padded, inflater, 100_000, 100_000));
                System.out.println(read(padded, inflater, 512, 77));
                System.out.println(read(Arrays.copyOf(packed, packed.length / 2), inflater, 100_000, 1000));
                padded[0] |= 7;
                System.out.println(read(padded, inflater, 100_000, 1000));
            }
        }
        // Large direct buffers are cleared lazily, also when their memory was used before.
        for (int round = 0; round < 3; round++) {
            ByteBuffer buffer = ByteBuffer.allocateDirect((2 << 20) + 13);
            System.out.println(buffer.mismatch(ByteBuffer.allocate(buffer.capacity())));
            buffer.put(text(buffer.capacity()));
            buffer = null;
            System.gc();
        }
    }
}
