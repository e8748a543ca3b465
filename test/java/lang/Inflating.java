import java.io.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;

/** A ZipFile's small entries take a path of their own, which must be indistinguishable from zlib's. */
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

    /** After a stream has read a little, the inflater's owner looks at it and goes on in other ways. */
    static void takeOver() throws Exception {
        byte[] packed = deflate(text(5000), true), out = new byte[5000];
        Inflater inflater = new Inflater(true);
        new InflaterInputStream(new ByteArrayInputStream(packed), inflater, 10_000).read(out, 0, 700);
        System.out.println(inflater.getBytesRead() + " " + inflater.getRemaining() + " " + inflater.getAdler());
        System.out.println(inflater.inflate(ByteBuffer.allocateDirect(300)) + " " + inflater.inflate(out) + " "
                + Arrays.hashCode(out) + " " + inflater.finished());

        inflater.reset();
        packed = deflate(text(4000), true);
        inflater.setInput(ByteBuffer.allocateDirect(900).put(packed, 0, 900).flip());
        int count = inflater.inflate(out);
        inflater.setInput(packed, 900, packed.length - 900);
        System.out.println(count + " " + inflater.inflate(out, count, out.length - count) + " " + Arrays.hashCode(out));
    }

    /** A zip file whose entries claim to be these deflated streams. */
    static ZipFile zipOf(List<byte[]> streams) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(bytes)) {
            for (int i = 0; i < streams.size(); i++) {
                CRC32 crc = new CRC32();
                crc.update(streams.get(i));
                ZipEntry entry = new ZipEntry("e" + i);
                entry.setMethod(ZipEntry.STORED);
                entry.setSize(streams.get(i).length);
                entry.setCrc(crc.getValue());
                out.putNextEntry(entry);
                out.write(streams.get(i));
            }
        }
        ByteBuffer zip = ByteBuffer.wrap(bytes.toByteArray()).order(java.nio.ByteOrder.LITTLE_ENDIAN);
        for (int i = 0, at = zip.getInt(zip.limit() - 6); i < streams.size(); i++) {
            zip.putShort(at + 10, (short) ZipEntry.DEFLATED);
            at += 46 + zip.getShort(at + 28) + zip.getShort(at + 30);
        }
        return new ZipFile(Files.write(Path.of("damaged.zip"), zip.array()).toFile());
    }

    /** Every bit of a short stream and of a longer one's header is flipped in turn, and ends are cut off or added. */
    static void damagedEntries() throws IOException {
        List<byte[]> streams = new ArrayList<>();
        for (int length : new int[] {12, 400, 65536, 65537}) {
            byte[] packed = deflate(text(length), true);
            for (int change = -3; change <= 2; change++) streams.add(Arrays.copyOf(packed, packed.length + change));
            for (int bit = 0; length < 1000 && bit < 8 * Math.min(packed.length, 40); bit++) {
                byte[] damaged = packed.clone();
                damaged[bit / 8] ^= 1 << bit % 8;
                streams.add(damaged);
            }
        }
        byte[] piece = new byte[3000];
        try (ZipFile zip = zipOf(streams)) {
            for (int i = 0; i < streams.size(); i++) {
                CRC32 seen = new CRC32();
                try (InputStream in = zip.getInputStream(zip.getEntry("e" + i))) {
                    for (int size = 100, count; (count = in.read(piece, 0, size)) >= 0; size = piece.length) {
                        seen.update(piece, 0, count);
                        seen.update(count + in.available());
                    }
                    System.out.println(seen.getValue());
                } catch (IOException e) {
                    System.out.println(seen.getValue() + " " + e);
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        takeOver();
        damagedEntries();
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
    }
}
