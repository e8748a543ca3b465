package shapes;

import java.util.Arrays;
import org.openjdk.jmh.annotations.Benchmark;

/** Exceptions that are caught nearby. About one operation in eight throws. */
public class Exceptions extends Shapes {
    final String[] someNull = Arrays.stream(ints).mapToObj(n -> n % 8 == 0 ? null : "n" + n).toArray(String[]::new);
    final Object[] mostlyStrings = Arrays.stream(ints).mapToObj(n -> n % 8 == 0 ? (Object) n : "n" + n).toArray();
    final int[] seven = Arrays.copyOf(ints, 7);

    @Benchmark
    public long nullPointer() {
        long sum = 0;
        for (String text : someNull)
            try {
                sum += text.length();
            } catch (NullPointerException e) {
                sum--;
            }
        return sum;
    }

    @Benchmark
    public long indexOutOfBounds() {
        long sum = 0;
        for (int n : ints)
            try {
                sum += seven[n & 7];
            } catch (ArrayIndexOutOfBoundsException e) {
                sum--;
            }
        return sum;
    }

    @Benchmark
    public long failedCast() {
        long sum = 0;
        for (Object value : mostlyStrings)
            try {
                sum += ((String) value).length();
            } catch (ClassCastException e) {
                sum--;
            }
        return sum;
    }

    @Benchmark
    public long divisionByZero() {
        long sum = 0;
        for (int n : ints)
            try {
                sum += n / (n & 7);
            } catch (ArithmeticException e) {
                sum--;
            }
        return sum;
    }

    static int validated(int n) {
        if (n % 8 == 0) throw new IllegalArgumentException("a multiple of eight");
        return n;
    }

    @Benchmark
    public long thrown() {
        long sum = 0;
        for (int n : ints)
            try {
                sum += validated(n);
            } catch (IllegalArgumentException e) {
                sum -= e.getMessage().length();
            }
        return sum;
    }
}
