// thaw-options: -Xbatch
import java.lang.invoke.*;

/** The functions that hot code does in a few instructions give the library's results, at the edges too. */
public class ScalarMath {
    static final double[] DOUBLES = {0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 0.1, 1e-320, 4503599627370495.5, -1e300, 1e300,
        Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 3, -1, -0x1p63, 0x1p62};
    static final long[] LONGS = {0, 1, -1, 2, 3037000499L, 3037000500L, -3037000500L, 1L << 32, -1L << 31, 1L << 62, Long.MIN_VALUE,
        Long.MAX_VALUE, 0x0123456789abcdefL};
    static final MethodHandle COMPRESS_INT = bits(Integer.class, int.class, "compress"), EXPAND_INT = bits(Integer.class, int.class, "expand"),
        COMPRESS_LONG = bits(Long.class, long.class, "compress"), EXPAND_LONG = bits(Long.class, long.class, "expand");

    /** JDK 17 has none of these. */
    static MethodHandle bits(Class<?> owner, Class<?> type, String name) {
        MethodType signature = MethodType.methodType(type, type, type);
        try {
            return MethodHandles.lookup().findStatic(owner, name, signature);
        } catch (ReflectiveOperationException e) {
            return MethodHandles.empty(signature);
        }
    }

    static long mix(long hash, double value) { return hash * 31 + Double.doubleToLongBits(value); }

    static long floats(double a, double b, double c) {
        float x = (float) a, y = (float) b, z = (float) c;
        long hash = mix(mix(mix(0, Math.floor(a)), Math.ceil(a)), Math.rint(a));
        hash = mix(mix(mix(hash, Math.min(a, b)), Math.max(a, b)), Math.max(a, a));
        hash = mix(mix(mix(hash, Math.min(x, y)), Math.max(x, y)), Math.min(0f, z));
        hash = mix(mix(mix(hash, Math.fma(a, b, c)), Math.fma(a, b, -c)), Math.fma(c, c, c));
        hash = mix(mix(mix(hash, a % b), x % y), Math.rint(a * 8) % Math.rint(c * 2));
        return mix(mix(mix(hash, Math.fma(x, y, z)), Math.fma(0.1f, z, y)), Math.pow(b, 2));
    }

    static long integers(long a, long b) throws Throwable {
        long hash = (int) COMPRESS_INT.invokeExact((int) a, (int) b) * 31L + (int) EXPAND_INT.invokeExact((int) a, (int) b);
        hash = (hash * 31 + (long) COMPRESS_LONG.invokeExact(a, b)) * 31 + (long) EXPAND_LONG.invokeExact(a, b);
        hash += (long) COMPRESS_LONG.invokeExact(a, 0xff00ffL) + (long) EXPAND_LONG.invokeExact(a, 0L) + (int) EXPAND_INT.invokeExact(5, 0xf0);
        try {
            return hash + Math.multiplyExact(a, b);
        } catch (ArithmeticException e) {
            return hash + e.getMessage().length();
        }
    }

    public static void main(String[] args) throws Throwable {
        long hash = 0;
        for (double a : DOUBLES) for (double b : DOUBLES) for (double c : DOUBLES) hash = hash * 31 + floats(a, b, c);
        System.out.println(hash);
        for (int i = 0; i < 1000; i++) hash = hash * 31 + integers(i * 77777L, -i);
        for (long a : LONGS) for (long b : LONGS) hash = hash * 31 + integers(a, b);
        System.out.println(hash);
    }
}
