// thaw-options: -Xgc:stress=2000000000
import static java.nio.charset.StandardCharsets.*;

import java.lang.management.*;
import java.math.BigInteger;
import java.nio.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/**
 * C code lets safepoints in while it works through a large input, and its results survive a collection at each. Under
 * stress Thaw collects at every one, and this test allocates too little to cause any other, so they can be counted.
 */
public class LongWork {
    static final int SIZE = (1 << 20) + 4104, SLICES = 5;
    static final boolean COUNTS = System.getProperty("java.vm.name").startsWith("Thaw");
    static final List<GarbageCollectorMXBean> COLLECTORS = ManagementFactory.getGarbageCollectorMXBeans();

    static native void copyRegion(byte[] from, byte[] to);
    static native void negateLast(byte[] array);
    static native String throughChars(String text);
    static native String throughUtf8(String text);
    static native Object[] newFilled(int length);

    static long collections() {
        long sum = 0;
        for (GarbageCollectorMXBean collector : COLLECTORS) sum += collector.getCollectionCount();
        return sum;
    }

    static Object summary(Object result) {
        if (result instanceof byte[] bytes) return Arrays.hashCode(bytes);
        if (result instanceof char[] chars) return Arrays.hashCode(chars);
        if (result instanceof int[] ints) return Arrays.hashCode(ints);
        if (result instanceof String text) return text.hashCode();
        if (result instanceof BigInteger n) return n.bitLength() + " " + n.longValue() + " " + n.shiftRight(n.bitLength() - 60);
        if (!(result instanceof Object[] objects)) return result;
        StringBuilder samples = new StringBuilder();
        for (int i = objects.length - 1; i >= 0; i -= 65_536) samples.append(objects[i]).append(' ');
        return samples;
    }

    /** Each new array of this size takes one safepoint too. Compiled code takes another way the second time. */
    static void run(String name, int safepoints, Callable<Object> work) throws Exception {
        for (int round = 0; round < 2; round++) {
            long before = collections();
            Object result = work.call();
            long count = collections() - before;
            if (COUNTS && count < safepoints) System.out.println(name + " had " + count + " safepoints of " + safepoints);
            System.out.println(name + ": " + summary(result));
        }
    }

    /** Repeats a start whose length no slice is a multiple of. */
    static <A> A spread(A array, int start, int length) {
        for (int done = start; done < length; done *= 2) System.arraycopy(array, 0, array, done, Math.min(done, length - done));
        return array;
    }

    static byte[] letters() {
        byte[] bytes = new byte[SIZE];
        for (int i = 0; i < 1009; i++) bytes[i] = (byte) ('a' + i * i % 23);
        return spread(bytes, 1009, SIZE);
    }

    /** The elements are young, so a card that was not marked loses one. */
    static Object[] numbers() {
        Object[] objects = new Object[SIZE / 4];
        for (int i = 0; i < 101; i++) objects[i] = 1000 + i;
        return spread(objects, 101, objects.length);
    }

    static <A> A move(A array, int from, int to, int length) {
        System.arraycopy(array, from, array, to, length);
        return array;
    }

    static void arrays() throws Exception {
        byte[] bytes = letters(), same = letters();
        Object[] objects = numbers();
        run("new", 1, () -> new byte[SIZE]);
        run("new references", 1, () -> new String[SIZE / 4]);
        run("new rows", 3, () -> (new int[3][SIZE / 4])[2]);
        run("clone", 2, bytes::clone);
        run("clone references", 1 + SLICES, objects::clone);
        run("hash", 1, () -> Arrays.hashCode(bytes));
        run("equal", SLICES - 1, () -> Arrays.equals(bytes, same));
        for (int place : new int[] {SIZE - 1, 4096 + (1 << 18), 4096, 4095}) {
            same[place]++;
            run("mismatch", place < 4096 ? 0 : 1, () -> Arrays.mismatch(bytes, same));
        }
        run("move up", 1, () -> move(bytes, 0, 3, SIZE - 3));
        run("move references up", SLICES, () -> move(objects, 0, 7, objects.length - 7));
        run("move references down", SLICES, () -> move(objects, 5, 0, objects.length - 5));
        Integer[] integers = new Integer[objects.length];
        objects[200_000] = "misfit";
        run("copy with tests", 4, () -> {
            try {
                System.arraycopy(objects, 0, integers, 0, integers.length);
                return integers;
            } catch (ArrayStoreException e) {
                return integers[199_999] + " " + integers[200_000];
            }
        });
        run("fill", 1, () -> { Arrays.fill(same, 1, SIZE, (byte) 7); return same; });
        run("fill references", SLICES, () -> { Arrays.fill(objects, new StringBuilder("young")); return objects; });
        Random random = new Random(5);
        run("random bytes", 1, () -> { random.nextBytes(same); return same; });
    }

    static void strings() throws Exception {
        byte[] bytes = letters();
        String latin = new String(bytes, ISO_8859_1), ended = latin + "Z", wide = "\u20ac" + ended, twin = "\u20ac" + ended;
        char[] chars = latin.toCharArray(), wideChars = wide.toCharArray();
        byte[] utf8 = wide.getBytes(UTF_8);
        run("equals", SLICES, () -> wide.equals(twin));
        run("compareTo", SLICES - 1, () -> latin.compareTo(ended));
        run("indexOf", 2, () -> ended.indexOf('Z') + " " + wide.indexOf('Z'));
        run("indexOf early", 0, () -> ended.indexOf('e') + " " + ended.lastIndexOf('e') + " " + wide.indexOf("ej"));
        run("lastIndexOf", 1, () -> ended.lastIndexOf('Y'));
        run("indexOf text", 3, () -> ended.indexOf(ended.substring(SIZE - 9)) + " " + wide.indexOf("aZZ") + " " + wide.indexOf("a\u20ac"));
        run("inflate", 2, latin::toCharArray);
        run("getChars", 2, wide::toCharArray);
        run("compress", 2, () -> new String(chars));
        run("from chars", 4, () -> new String(wideChars));
        run("ASCII", 3, () -> new String(bytes, US_ASCII));
        run("encode", 3, () -> wide.getBytes(UTF_8));
        run("decode", 2, () -> new String(utf8, UTF_8));
        run("intern", 2, () -> (wide.intern() == wide) + " " + (twin.intern() == wide));
        run("JNI chars", 4, () -> throughChars(latin) + throughChars(wide));
        run("JNI UTF-8", 6, () -> throughUtf8(latin) + throughUtf8(wide));
        byte[] target = new byte[SIZE];
        run("JNI regions", 2, () -> { copyRegion(bytes, target); return target; });
        run("JNI elements", 2, () -> { negateLast(target); return target; });
        run("JNI new array", 1, () -> newFilled(SIZE / 4));
    }

    static long sum(Checksum checksum, ByteBuffer buffer) {
        checksum.update(buffer.clear());
        return checksum.getValue();
    }

    static void buffers() throws Exception {
        byte[] bytes = letters();
        int[] ints = new int[SIZE / 4];
        run("setMemory", 0, () -> ByteBuffer.allocateDirect(SIZE).get(SIZE - 1));
        ByteBuffer direct = ByteBuffer.allocateDirect(SIZE), heap = ByteBuffer.wrap(bytes);
        // Later releases copy in pieces themselves.
        run("copyMemory", 0, () -> direct.clear().put(bytes).get(SIZE - 1));
        run("compact", SLICES, () -> direct.clear().position(9).compact().get(SIZE - 10));
        run("copyMemory up", 0, () -> direct.put(9, direct.clear(), 0, SIZE - 9).mismatch(heap));
        run("copySwapMemory", 0, () -> { direct.clear().asIntBuffer().get(ints); return ints; });
        for (ByteBuffer buffer : List.of(direct, heap)) {
            run("CRC32", SLICES, () -> sum(new CRC32(), buffer));
            run("CRC32C", SLICES, () -> sum(new CRC32C(), buffer));
            run("Adler32", SLICES, () -> sum(new Adler32(), buffer));
        }
    }

    static void codes() throws Exception {
        byte[] bytes = letters(), out = new byte[2 * SIZE], encoded = Base64.getEncoder().encode(bytes);
        run("Base64", 1, () -> Base64.getEncoder().encode(bytes, out) + " " + Arrays.hashCode(out));
        run("from Base64", 1, () -> Base64.getDecoder().decode(encoded));
        for (String mode : List.of("ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding")) {
            Cipher cipher = Cipher.getInstance("AES/" + mode);
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(bytes, 0, 16, "AES"), mode.startsWith("ECB") ? null : new IvParameterSpec(bytes, 16, 16));
            // JDK 25 gives its counter mode short pieces.
            run(mode, mode.startsWith("CTR") ? 0 : 1, () -> { cipher.doFinal(bytes, 0, SIZE, out); return out; });
        }
        BigInteger large = BigInteger.valueOf(0x12345678_9abcdefL).shiftLeft(8 * SIZE), small = BigInteger.TEN.pow(40);
        run("multiply", 2, () -> large.multiply(small));
        run("shift", 4, () -> large.shiftLeft(3).shiftRight(5));
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("LongWork");
        arrays();
        strings();
        buffers();
        codes();
    }
}
