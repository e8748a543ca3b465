import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Loaders die while their methods wait for the compiler or are in it, and while their statics are still being set. */
public class UnloadingWhileCompiling {
    static final int THREADS = 3, ROUNDS = 8;

    public static class Plugin implements IntToLongFunction {
        interface Step { long next(long value); }
        record Scale(int factor) implements Step { public long next(long value) { return value * factor + 1; } }

        static final long OFFSET;
        static final Object MARK;
        static final MethodHandle MIX;

        static long offset() { return OFFSET + (MARK == null ? 0 : 1); }
        static long mix(long value) { return value * 3 + offset(); }

        static {
            long early = 0;
            for (int i = 0; i < 300; i++) early += offset();
            OFFSET = early + 7;
            MARK = new Object();
            try {
                MIX = MethodHandles.lookup().findStatic(Plugin.class, "mix", MethodType.methodType(long.class, long.class));
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }

        public long applyAsLong(int turns) {
            Step[] steps = {new Scale(5), value -> value ^ offset()};
            long value = 0;
            try {
                for (int i = 0; i < turns; i++) value = (long) MIX.invokeExact(steps[i % 2].next(value));
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
            return value;
        }
    }

    static class PluginLoader extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("UnloadingWhileCompiling$Plugin")) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            try (InputStream file = getResourceAsStream(name + ".class")) {
                byte[] bytes = file.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static long runAndDrop(int round) {
        try {
            Class<?> plugin = new PluginLoader().loadClass("UnloadingWhileCompiling$Plugin");
            return ((IntToLongFunction) plugin.getConstructor().newInstance()).applyAsLong(50 << round);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        long[][] results = new long[THREADS][ROUNDS];
        Thread[] threads = IntStream.range(0, THREADS).mapToObj(index -> new Thread(() -> {
            for (int round = 0; round < ROUNDS; round++) {
                results[index][round] = runAndDrop(round);
                System.gc();
            }
        })).toArray(Thread[]::new);
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        for (long[] row : results) System.out.println(Arrays.toString(row));
    }
}
