import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/** Every int and long operation over all pairs of edge values, and with the constants that compilers rewrite. */
public class IntegerArithmetic {
    static final int[] INTS = {0, 1, -1, 2, -2, 7, -7, 31, 32, 33, 63, 64, 127, 128, -129, 255, 32767, 32768, 65535,
        0x12345678, Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE + 1};
    static final long[] LONGS = {0, 1, -1, 2, -7, 31, 32, 63, 64, 65, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 31,
        0xffffffffL, 1L << 32, 0x123456789abcdef0L, Long.MAX_VALUE, Long.MIN_VALUE, Long.MIN_VALUE + 1};

    static void row(String name, long[] operands, LongUnaryOperator operation) {
        StringBuilder line = new StringBuilder(name);
        for (long operand : operands) {
            try {
                line.append(' ').append(operation.applyAsLong(operand));
            } catch (ArithmeticException e) {
                line.append(" (").append(e.getMessage()).append(')');
            }
        }
        System.out.println(line);
    }

    static void ints(String name, IntUnaryOperator operation) {
        long[] operands = new long[INTS.length];
        for (int i = 0; i < INTS.length; i++) operands[i] = INTS[i];
        row(name, operands, a -> operation.applyAsInt((int) a));
    }

    static void intPairs(String name, IntBinaryOperator operation) {
        for (int a : INTS) ints(name + " " + a + ":", b -> operation.applyAsInt(a, b));
    }

    static void longs(String name, LongUnaryOperator operation) {
        row(name, LONGS, operation);
    }

    static void longPairs(String name, LongBinaryOperator operation) {
        for (long a : LONGS) longs(name + " " + a + ":", b -> operation.applyAsLong(a, b));
    }

    public static void main(String[] args) {
        intPairs("iadd", (a, b) -> a + b);
        intPairs("isub", (a, b) -> a - b);
        intPairs("imul", (a, b) -> a * b);
        intPairs("idiv", (a, b) -> a / b);
        intPairs("irem", (a, b) -> a % b);
        intPairs("ishl", (a, b) -> a << b);
        intPairs("ishr", (a, b) -> a >> b);
        intPairs("iushr", (a, b) -> a >>> b);
        intPairs("iand", (a, b) -> a & b);
        intPairs("ior", (a, b) -> a | b);
        intPairs("ixor", (a, b) -> a ^ b);
        intPairs("if_icmp", (a, b) -> (a == b ? 1 : 0) | (a != b ? 2 : 0) | (a < b ? 4 : 0) | (a >= b ? 8 : 0)
            | (a > b ? 16 : 0) | (a <= b ? 32 : 0));
        ints("if", a -> (a == 0 ? 1 : 0) | (a != 0 ? 2 : 0) | (a < 0 ? 4 : 0) | (a >= 0 ? 8 : 0) | (a > 0 ? 16 : 0)
            | (a <= 0 ? 32 : 0));
        ints("ineg", a -> -a);
        ints("i2b", a -> (byte) a);
        ints("i2c", a -> (char) a);
        ints("i2s", a -> (short) a);
        ints("iinc", a -> { a += 127; a -= 128; a -= 128; return a; });
        ints("wide iinc", a -> { a += 32767; a += 128; a -= 32768; return a; });
        ints("/ 1", a -> a / 1);
        ints("/ -1", a -> a / -1);
        ints("/ 2", a -> a / 2);
        ints("/ -8", a -> a / -8);
        ints("/ 7", a -> a / 7);
        ints("/ 10", a -> a / 10);
        ints("/ MIN", a -> a / Integer.MIN_VALUE);
        ints("% -1", a -> a % -1);
        ints("% 16", a -> a % 16);
        ints("% -7", a -> a % -7);
        ints("% MIN", a -> a % Integer.MIN_VALUE);
        ints("* constants", a -> a * 0 + a * 3 ^ a * 8 ^ a * -1 ^ a * 31 ^ a * Integer.MIN_VALUE);
        ints("shift by 32 and more", a -> (a << 32) + (a >> 33) + (a >>> -1));
        ints("a + 1 > a", a -> a + 1 > a ? 1 : 0);
        ints("unused division", a -> { int unused = 1 / a; return 0; });

        longPairs("ladd", (a, b) -> a + b);
        longPairs("lsub", (a, b) -> a - b);
        longPairs("lmul", (a, b) -> a * b);
        longPairs("ldiv", (a, b) -> a / b);
        longPairs("lrem", (a, b) -> a % b);
        longPairs("lshl", (a, b) -> a << b);
        longPairs("lshr", (a, b) -> a >> b);
        longPairs("lushr", (a, b) -> a >>> b);
        longPairs("land", (a, b) -> a & b);
        longPairs("lor", (a, b) -> a | b);
        longPairs("lxor", (a, b) -> a ^ b);
        longPairs("lcmp", (a, b) -> (a == b ? 1 : 0) | (a < b ? 2 : 0) | (a > b ? 4 : 0) | (a <= b ? 8 : 0));
        longs("lneg", a -> -a);
        longs("l2i i2l", a -> (int) a);
        longs("unsigned i2l", a -> (int) a & 0xffffffffL);
        longs("/ -1L", a -> a / -1L);
        longs("/ 4L", a -> a / 4L);
        longs("/ 1000L", a -> a / 1000L);
        longs("/ MIN", a -> a / Long.MIN_VALUE);
        longs("% 2^32", a -> a % (1L << 32));
        longs("% -1L", a -> a % -1L);
        longs("wide constants", a -> (a + 0x80000000L ^ a - 0x80000000L) + (a & -0x80000001L) + a * 0x100000001L);
        longs("shift by 64 and more", a -> (a << 64) + (a >> 65) + (a >>> -1));
    }
}
