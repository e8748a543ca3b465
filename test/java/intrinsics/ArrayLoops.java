import java.nio.ByteBuffer;
import java.util.*;
import java.util.function.IntFunction;

/** Filling, comparing, hashing, copying and cloning arrays, at each length and start, and with bad arguments. */
public class ArrayLoops {
    interface Case { Object run(int length, int start); }

    static final byte[] BYTES = new byte[20000];

    static void each(String name, Case body) {
        long hash = 0;
        for (int length = -1; length < 2000; length += length < 36 ? 1 : length / 2 + 1) {
            for (int start = -1; start < 7; start++) {
                Object result;
                try {
                    result = body.run(length, start);
                } catch (RuntimeException e) {
                    result = e.getClass().getName();
                }
                hash = hash * 1000003 + Arrays.deepHashCode(new Object[] {result});
            }
        }
        System.out.println(name + " " + hash);
    }

    static ByteBuffer data() { return ByteBuffer.wrap(BYTES); }
    static byte[] bytes(int n) { return Arrays.copyOf(BYTES, n); }
    static char[] chars(int n) { char[] a = new char[n]; data().asCharBuffer().get(a); return a; }
    static short[] shorts(int n) { short[] a = new short[n]; data().asShortBuffer().get(a); return a; }
    static int[] ints(int n) { int[] a = new int[n]; data().asIntBuffer().get(a); return a; }
    static long[] longs(int n) { long[] a = new long[n]; data().asLongBuffer().get(a); return a; }

    static void copy(String name, IntFunction<Object> make) {
        each("copy " + name, (n, start) -> {
            Object up = make.apply(n + 5), down = make.apply(n + 5);
            System.arraycopy(up, 0, up, start, n);
            System.arraycopy(down, start, down, 0, n);
            return new Object[] {up, down};
        });
    }

    /** With few distinct values too, and with every kind of float. */
    static void sort() {
        for (int n : new int[] {4999, 0, 1, 17, 43, 64, 129, 700, 4999}) {
            for (int mask : new int[] {-1, 7}) {
                int[] ints = Arrays.stream(ints(n)).map(value -> value & mask).toArray();
                long[] longs = Arrays.stream(ints).mapToLong(value -> value * 0x100000001L - 3).toArray();
                double[] doubles = Arrays.stream(ints).mapToDouble(value -> value % 9 == 0 ? 1e-300 / -1e300 : value % 7 / (value % 3 - 1.0) * value).toArray();
                float[] floats = new float[n];
                for (int i = 0; i < n; i++) floats[i] = (float) doubles[i];
                Arrays.sort(ints, n / 9, n - n / 7);
                Arrays.sort(longs);
                Arrays.sort(doubles);
                Arrays.sort(floats, n / 9, n);
                System.out.println("sort " + Arrays.deepHashCode(new Object[] {ints, longs, doubles, floats}));
            }
        }
    }

    public static void main(String[] args) {
        new Random(1).nextBytes(BYTES);
        sort();
        each("fill bytes", (n, at) -> { byte[] a = new byte[n + 5]; Arrays.fill(a, at, at + n, (byte) -n); return a; });
        each("fill booleans", (n, at) -> { boolean[] a = new boolean[n + 5]; Arrays.fill(a, at, at + n, true); return a; });
        each("fill chars", (n, at) -> { char[] a = new char[n + 5]; Arrays.fill(a, at, at + n, '\uf123'); return a; });
        each("fill shorts", (n, at) -> { short[] a = new short[n + 5]; Arrays.fill(a, at, at + n, (short) -300); return a; });
        each("fill ints", (n, at) -> { int[] a = new int[n + 5]; Arrays.fill(a, at, at + n, -123456789); return a; });
        each("fill floats", (n, at) -> { float[] a = new float[n + 5]; Arrays.fill(a, at, at + n, -1.1f * n); return a; });
        each("fill longs", (n, at) -> { long[] a = at == 0 ? null : new long[n]; Arrays.fill(a, -12345678987654321L); return a; });
        each("fill doubles", (n, at) -> { double[] a = new double[n]; Arrays.fill(a, at / 7.0); return a; });
        each("fill references", (n, at) -> {
            Object[] a = new String[n + 5];
            Arrays.fill(a, "old");
            Arrays.fill(a, at, at + n, at == 2 ? null : at == 3 ? (Object) n : "new" + n);
            return a;
        });
        each("hash", (n, at) -> new int[] {Arrays.hashCode(bytes(n)), Arrays.hashCode(chars(n)), Arrays.hashCode(shorts(n)),
            Arrays.hashCode(at == 0 ? null : ints(n)), ByteBuffer.wrap(BYTES, at, n).hashCode()});
        each("mismatch", (n, at) -> {
            byte[] a = bytes(n + 6), b = a.clone();
            int[] x = ints(n), y = x.clone();
            if (at < 6) b[at + n * at / 5]++;
            if (at < 5) y[n * at / 5] ^= 1 << 8 * at;
            ByteBuffer direct = ByteBuffer.allocateDirect(n + 6).put(b).position(at).limit(at + n);
            return new int[] {Arrays.mismatch(a, at, at + n, b, at, at + n), Arrays.compare(a, b), Arrays.mismatch(x, y),
                direct.mismatch(ByteBuffer.wrap(a, at, n))};
        });
        copy("bytes", ArrayLoops::bytes);
        copy("chars", ArrayLoops::chars);
        copy("ints", ArrayLoops::ints);
        copy("longs", ArrayLoops::longs);
        each("clone", (n, at) -> new Object[] {bytes(n).clone(), longs(n).clone(), new ArrayList<>(List.of(n, at)).clone()});
    }
}
