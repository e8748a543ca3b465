import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;

/** Folded, strength-reduced and intrinsic arithmetic gives what the plain instructions do, at every edge. */
public class Arithmetic {
    static final long[] EDGES = {0, 1, -1, 2, -2, 3, 6, 7, -7, 8, 9, 10, 31, 32, 63, 64, 65, 127, 128, -129, 1000, 65535,
        65536, Integer.MAX_VALUE, Integer.MAX_VALUE - 1, Integer.MIN_VALUE, Integer.MIN_VALUE + 1, 1L << 31, 1L << 32,
        0x123456789abcdefL, Long.MAX_VALUE, Long.MAX_VALUE - 1, Long.MIN_VALUE, Long.MIN_VALUE + 1};
    static final double[] REALS = {0.0, -0.0, 0.5, -1.5, 3, 2147483647.5, -2147483648.0, -2147483649.0, 1e19, -1e19,
        Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    static final int ROUNDS = 20;

    static long mix(long... values) {
        long hash = 0;
        for (long value : values) hash = hash * 1000003 + value;
        return hash;
    }

    static void ints(String name, IntUnaryOperator operation) { longs(name, x -> operation.applyAsInt((int) x)); }

    static void longs(String name, LongUnaryOperator operation) {
        long hash = 0;
        for (int round = 0; round < ROUNDS; round++)
            for (long x : EDGES) hash = mix(hash, operation.applyAsLong(x));
        System.out.println(name + " " + hash);
    }

    static long pair(long x, long y) {
        int a = (int) x, b = (int) y;
        return mix(a << b, a >> b, a >>> b, x << b, x >> b, x >>> b, b == 0 ? 0 : a / b, b == 0 ? 0 : a % b,
            y == 0 ? 0 : x / y, y == 0 ? 0 : x % y, Math.min(a, b), Math.max(a, b), Math.min(x, y), Math.max(x, y),
            Math.multiplyHigh(x, y), Integer.rotateLeft(a, b), Long.rotateRight(x, b), 5 - a, 1L << b);
    }

    static long pair(double x, double y) {
        float a = (float) x, b = (float) y;
        int order = (x < y ? 1 : 0) | (x <= y ? 2 : 0) | (x > y ? 4 : 0) | (x >= y ? 8 : 0) | (x == y ? 16 : 0)
            | (!(a < b) ? 32 : 0) | (!(a >= b) ? 64 : 0) | (a != b ? 128 : 0) | (x == x ? 256 : 0);
        return mix(order, (int) x, (long) x, (int) a, (long) a, Double.doubleToLongBits(x % y), Float.floatToIntBits(a % b),
            Double.doubleToLongBits(y / x - -x), Float.floatToIntBits(Math.abs(a) * -b), Double.doubleToLongBits(Math.sqrt(x)));
    }

    public static void main(String[] args) {
        ints("int by constants", x -> (int) mix(x / 2, x / 3, x / 7, x / 10, x / 64, x / -1, x / -7, x / 1,
            x / Integer.MAX_VALUE, x / Integer.MIN_VALUE, x % 2, x % 3, x % 7, x % 64, x % -1, x % 1000003, x * 8, x * 31));
        longs("long by constants", x -> mix(x / 2, x / 3, x / 7, x / 10, x / (1L << 40), x / -1, x / Long.MAX_VALUE,
            x / Long.MIN_VALUE, x % 2, x % 7, x % 1000000007, x % -1, x * 8, x - Long.MIN_VALUE, x & 0xffffffffL));
        ints("int bits", x -> (int) mix(Integer.bitCount(x), Integer.numberOfLeadingZeros(x), Integer.numberOfTrailingZeros(x),
            Integer.reverseBytes(x), Math.abs(x), x << 7 | x >>> 25, Integer.rotateRight(x, 32), x << 33, (byte) x, (char) x, (short) x));
        longs("long bits", x -> mix(Long.bitCount(x), Long.numberOfLeadingZeros(x), Long.numberOfTrailingZeros(x),
            Long.reverseBytes(x), Math.abs(x), Long.rotateLeft(x, 13), x >>> 65, Float.floatToRawIntBits(x), (long) (double) x));
        long hash = 0;
        for (long x : EDGES) for (long y : EDGES) hash = mix(hash, pair(x, y));
        System.out.println("integer pairs " + hash);
        for (int round = 0; round < 3; round++)
            for (double x : REALS) for (double y : REALS) hash = mix(hash, pair(x, y));
        System.out.println("real pairs " + hash);
    }
}
