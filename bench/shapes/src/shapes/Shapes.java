package shapes;

import java.lang.reflect.Method;
import java.util.Random;
import org.openjdk.jmh.annotations.*;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * A group of shapes, and their inputs. A shape works through a batch, so that JMH's own cost is lost in it, and returns
 * a checksum that is the same at every call. The inputs are in instance fields, which no compiler takes for constants.
 */
@State(Scope.Thread)
public abstract class Shapes {
    static final int SIZE = 1024;

    final int[] ints = new Random(1).ints(SIZE, 0, 1_000_000).toArray();
    final double[] doubles = new Random(2).doubles(SIZE).toArray();
    final String[] words = new Random(3).ints(SIZE, 1, 400).mapToObj(n -> Long.toString(n * 7919L * n, 36)).toArray(String[]::new);
    final byte[] bytes = new byte[4 * SIZE];

    Shapes() {
        new Random(4).nextBytes(bytes);
    }

    public static Method named(String benchmark) throws ReflectiveOperationException {
        int dot = benchmark.lastIndexOf('.');
        return Class.forName(benchmark.substring(0, dot)).getMethod(benchmark.substring(dot + 1));
    }

    /** The warm VM must compute what the shape's first call gave on HotSpot. */
    @TearDown(Level.Trial)
    public void check(BenchmarkParams params) throws ReflectiveOperationException {
        long value = (long) named(params.getBenchmark()).invoke(this), expected = Long.getLong("expected");
        if (value != expected) throw new IllegalStateException("computed " + value + " in place of " + expected);
    }
}
