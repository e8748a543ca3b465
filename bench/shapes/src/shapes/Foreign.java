package shapes;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import org.openjdk.jmh.annotations.Benchmark;

/** Native memory and native functions. */
@SuppressWarnings("restricted")
public class Foreign extends Shapes {
    static final MethodHandle ABS = Linker.nativeLinker().downcallHandle(
            Linker.nativeLinker().defaultLookup().findOrThrow("abs"), FunctionDescriptor.of(JAVA_INT, JAVA_INT));

    final MemorySegment segment = Arena.ofAuto().allocateFrom(JAVA_INT, ints);

    @Benchmark
    public long segmentLoop() {
        long sum = 0;
        for (long i = 0; i < SIZE; i++) sum += segment.getAtIndex(JAVA_INT, i);
        return sum;
    }

    @Benchmark
    public long downcall() throws Throwable {
        long sum = 0;
        for (int n : ints) sum += (int) ABS.invokeExact(n - 500_000);
        return sum;
    }
}
