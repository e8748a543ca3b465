// options: -Xmx16m
/** More live values than registers, across calls, collections, loops and long argument lists. */
public class Registers {
    static final class Box {
        final int value;
        Box(int value) { this.value = value; }
    }

    static double many(int a, long b, float c, double d, Box e, byte f, char g, long h, float i, Box j, double k, int l) {
        if (l > 0) return many(f, h, i, k, j, (byte) a, g, b, c, e, d, l - 1) + a + e.value;
        return a + 2 * b + 3 * c + 5 * d + 7 * e.value + 11 * f + 13 * g + 17 * h + 19 * i + 23 * j.value + 29 * k;
    }

    /** Each turn moves every variable into the next, which makes cycles among registers and slots. */
    static long rotate(int turns) {
        int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10, k = 11, l = 12, m = 13;
        long p = 14, q = 1L << 40;
        double x = 0.5, y = 1.5, z = 2.5;
        for (int turn = 0; turn < turns; turn++) {
            int first = a;
            a = b; b = c; c = d; d = e; e = f; f = g; g = h; h = i; i = j; j = k; k = l; l = m; m = first;
            long wide = p; p = q; q = wide;
            double real = x; x = y; y = z; z = real;
            if (turn % 7 == 0) a += new Box(turn).value;
        }
        return a + 2L * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l + 13 * m + p - q
            + (long) (x * 100 + y * 10 + z);
    }

    /** The boxes are reachable only from registers and slots while the garbage forces collections. */
    static int survive(int n) {
        Box a = new Box(n), b = new Box(n + 1), c = new Box(n + 2), d = new Box(n + 3), e = new Box(n + 4), f = new Box(n + 5),
            g = new Box(n + 6), h = new Box(n + 7), i = new Box(n + 8), j = new Box(n + 9), k = new Box(n + 10), l = new Box(n + 11);
        double real = n * 0.25;
        int sum = 0;
        for (int turn = 0; turn < 8; turn++) {
            int[] garbage = new int[500 + turn];
            java.util.Arrays.fill(garbage, -1);
            sum += garbage.length + new Box(turn).value + a.value + l.value;
        }
        return sum + a.value + b.value + c.value + d.value + e.value + f.value + g.value + h.value + i.value + j.value + k.value
            + l.value + (int) real;
    }

    /** Only rare paths call, so each stores the values for itself. One collects, and one throws to a handler that reads them. */
    static long rarelyCalls(int n) {
        Box a = new Box(n), b = new Box(-n);
        long wide = n * 0x1_0000_0001L;
        double real = n * 0.5;
        for (int turn = n; turn < n + 30; turn++) {
            int mixed = turn * 31 ^ a.value;
            try {
                if (turn % 97 == 0) survive(turn);
                if (turn % 101 == 0) a = new Box(survive(mixed) / (turn % 2));
                if (turn % 103 == 0) wide += new int[-2].length;
            } catch (ArithmeticException | NegativeArraySizeException e) {
                b = new Box(mixed + b.value);
            }
            wide = wide * 3 + mixed + b.value;
            real += mixed;
        }
        return wide + a.value + (long) real;
    }

    public static void main(String[] args) {
        double total = 0;
        long rotated = 0, survived = 0;
        for (int n = 0; n < 3000; n++) {
            total += many(n, -n * (1L << 33), n / 4f, n / 8.0, new Box(n), (byte) n, (char) -n, n, 1.5f, new Box(3), -2.5, n % 4);
            rotated = rotated * 31 + rotate(n % 40);
            survived = survived * 31 + survive(n) + rarelyCalls(n);
        }
        System.out.println("arguments " + total);
        System.out.println("rotated " + rotated);
        System.out.println("survived " + survived);
    }
}
