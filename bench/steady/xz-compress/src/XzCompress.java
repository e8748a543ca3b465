import java.io.*;
import java.util.*;
import org.tukaani.xz.*;

/** Compresses generated text with LZMA2 and expands it again: byte loops with branches that depend on the data. */
public class XzCompress {
    static final int ROUNDS = 2 * Integer.getInteger("length", 1), SIZE = 1 << 20;

    public static void main(String[] args) throws IOException {
        Random random = new Random(13);
        String[] words = new String[4000];
        Arrays.setAll(words, i -> Long.toString(random.nextLong() >>> 20 + random.nextInt(35), 36));
        for (int round = 0; round < ROUNDS; round++) {
            StringBuilder text = new StringBuilder();
            while (text.length() < SIZE) text.append(words[random.nextInt(1 + random.nextInt(words.length))]).append(random.nextInt(9) == 0 ? ".\n" : " ");
            byte[] plain = text.toString().getBytes("US-ASCII");
            StringJoiner line = new StringJoiner(", ");
            for (int preset : new int[] {1, 5}) {
                ByteArrayOutputStream packed = new ByteArrayOutputStream();
                try (OutputStream out = new XZOutputStream(packed, new LZMA2Options(preset))) {
                    out.write(plain);
                }
                byte[] expanded = new XZInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes();
                line.add(packed.size() + " " + Arrays.hashCode(packed.toByteArray()) + " " + Arrays.equals(plain, expanded));
            }
            System.out.println(line);
        }
    }
}
