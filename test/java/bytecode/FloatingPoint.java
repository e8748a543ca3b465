import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleToLongFunction;

/** Every float and double operation and conversion over NaN, infinities, zeros, subnormals and rounding edges. */
public class FloatingPoint {
    static final double[] VALUES = {0.0, -0.0, 1, -1, 0.1, -0.5, 2.5, -7, 16777217, 2147483647.5, 2147483648.0,
        -2147483649.0, 0x1p63, -0x1p63, 0x1.fffffffffffffp62, 1e30, Float.MIN_VALUE, Float.MAX_VALUE, Double.MIN_VALUE,
        Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};
    static final long[] INTEGERS = {0, -1, 16777217, -16777219, Integer.MAX_VALUE, Integer.MIN_VALUE, (1L << 53) + 1,
        (1L << 62) + (1L << 38) + 1, Long.MAX_VALUE, Long.MIN_VALUE};

    interface FloatOperator {
        float apply(float a, float b);
    }

    static long bits(double value) { return Double.doubleToLongBits(value); }

    static long bits(float value) { return Float.floatToIntBits(value); }

    static void row(String name, DoubleToLongFunction operation) {
        StringBuilder line = new StringBuilder(name);
        for (double value : VALUES) line.append(' ').append(Long.toHexString(operation.applyAsLong(value)));
        System.out.println(line);
    }

    static void doubles(String name, DoubleBinaryOperator operation) {
        for (double a : VALUES) row(name + " " + a + ":", b -> bits(operation.applyAsDouble(a, b)));
    }

    static void floats(String name, FloatOperator operation) {
        for (double a : VALUES) row(name + " " + (float) a + ":", b -> bits(operation.apply((float) a, (float) b)));
    }

    static double manyArguments(double a, float b, int c, double d, long e, float f, double g, double h, float i,
                                double j, int k, double l, float m, long n, int o, int p, long q) {
        return a - b * 2 + c * 3 - d * 4 + e * 5 - f * 6 + g * 7 - h * 8 + i * 9 - j * 10 + k * 11 - l * 12 + m * 13
            - n * 14 + o * 15 - p * 16 + q * 17;
    }

    public static void main(String[] args) {
        doubles("dadd", (a, b) -> a + b);
        doubles("dsub", (a, b) -> a - b);
        doubles("dmul", (a, b) -> a * b);
        doubles("ddiv", (a, b) -> a / b);
        doubles("drem", (a, b) -> a % b);
        doubles("dcmp", (a, b) -> (a == b ? 1 : 0) | (a != b ? 2 : 0) | (a < b ? 4 : 0) | (a >= b ? 8 : 0)
            | (a > b ? 16 : 0) | (a <= b ? 32 : 0) | (!(a < b) ? 64 : 0) | (!(a > b) ? 128 : 0));
        doubles("not fused", (a, b) -> a * b - 0.010000000000000002);
        doubles("min", Math::min);
        doubles("max", Math::max);
        floats("fadd", (a, b) -> a + b);
        floats("fsub", (a, b) -> a - b);
        floats("fmul", (a, b) -> a * b);
        floats("fdiv", (a, b) -> a / b);
        floats("frem", (a, b) -> a % b);
        floats("fcmp", (a, b) -> (a == b ? 1 : 0) | (a != b ? 2 : 0) | (a < b ? 4 : 0) | (a >= b ? 8 : 0)
            | (a > b ? 16 : 0) | (a <= b ? 32 : 0) | (!(a < b) ? 64 : 0) | (!(a > b) ? 128 : 0));
        row("dneg", a -> bits(-a));
        row("fneg", a -> bits(-(float) a));
        row("+ 0.0", a -> bits(a + 0.0));
        row("0.0 -", a -> bits(0.0 - a));
        row("* 0.0", a -> bits(a * 0.0));
        row("a - a", a -> bits(a - a));
        row("a == a", a -> a == a ? 1 : 0);
        row("abs", a -> bits(Math.abs(a)));
        row("sqrt", a -> bits(Math.sqrt(a)));
        row("d2i", a -> (int) a);
        row("d2l", a -> (long) a);
        row("d2f", a -> bits((float) a));
        row("f2i", a -> (int) (float) a);
        row("f2l", a -> (long) (float) a);
        row("f2d", a -> bits((double) (float) a));
        for (long n : INTEGERS)
            System.out.println("i2f i2d l2f l2d " + n + ": " + bits((float) (int) n) + " " + bits((double) (int) n) + " "
                + bits((float) n) + " " + bits((double) n));
        System.out.println("arguments " + manyArguments(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17));
    }
}
