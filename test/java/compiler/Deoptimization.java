import java.util.Arrays;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Hot, inlined code meets what it has not seen: exceptions of each kind, new branches, new classes and new receivers. */
public class Deoptimization {
    static final Object LOCK = new Object();
    static final int WARM = 2000;

    static class Shape { int sides() { return 0; } }
    static class Square extends Shape { @Override int sides() { return 4; } }
    static class Late { static int value = announce(); static int announce() { System.out.println("Late is initialized"); return 7; } }
    static class Broken { static int value = 1 / Integer.parseInt("0"); }

    int field = 1;
    Object[] cells = new String[2];
    Object text = "text";
    int divisor = 1, index, length;
    Shape shape = new Shape();
    Deoptimization self = this;

    int risky() {
        cells[index] = text;
        return self.field / divisor + ((String) text).length() + new int[length].length + shape.sides();
    }

    synchronized int locked() { return risky() + 1; }

    int guarded(long wide, double real) {
        synchronized (LOCK) {
            return (int) (wide + real) + locked();
        }
    }

    /** The caller holds operands and locals of every width while this one catches. */
    int catching(int n) {
        long before = n * 3L << 32;
        try {
            before++;
            return guarded(n, 0.5);
        } catch (ArithmeticException e) {
            return (int) (before >> 32) + (int) before;
        }
    }

    String outer(int n) {
        double real = n / 2.0;
        try {
            return "sum " + (((long) n << 33) + real * catching(n));
        } catch (RuntimeException e) {
            return real + " " + e + " at " + Arrays.stream(e.getStackTrace()).limit(5)
                .map(frame -> frame.getMethodName() + ":" + frame.getLineNumber()).collect(Collectors.joining(" "));
        }
    }

    static void after(String name, java.util.function.Consumer<Deoptimization> change) {
        Deoptimization subject = new Deoptimization();
        for (int n = 0; n < WARM; n++) subject.outer(n);
        change.accept(subject);
        System.out.println(name + ": " + subject.outer(5) + ", locked " + (Thread.holdsLock(LOCK) || Thread.holdsLock(subject)));
    }

    static int rare(int n, float real) {
        if (n < WARM) return n;
        if (real > 1e9f || n == WARM + 50) return Broken.value;
        return Late.value + (int) real;
    }

    public static void main(String[] args) {
        after("nothing", subject -> {});
        after("null", subject -> subject.self = null);
        after("null receiver", subject -> subject.shape = null);
        after("bounds", subject -> subject.index = -1);
        after("store", subject -> subject.text = 1);
        after("cast", subject -> { subject.cells = new Object[1]; subject.text = 1; });
        after("division", subject -> subject.divisor = 0);
        after("length", subject -> subject.length = -2);
        after("receiver", subject -> subject.shape = new Square());

        TreeMap<String, Long> outcomes = new TreeMap<>();
        for (int n = 0; n < 3 * WARM; n++) {
            try {
                outcomes.merge("returned", (long) rare(n, n % 1000 == 999 ? 2e9f : n), Long::sum);
            } catch (LinkageError e) {
                outcomes.merge(e.getClass().getName(), 1L, Long::sum);
            }
        }
        System.out.println(outcomes);
    }
}
