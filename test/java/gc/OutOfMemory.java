// options: -Xmx12m
// skip: gc
// Filling the heap takes too long with a collection every few allocations.
import java.lang.ref.SoftReference;
import java.util.*;

/** A full heap clears soft references, then throws, and the program can carry on. */
public class OutOfMemory {
    static Object held;

    static void attempt(String what, Runnable action) {
        try {
            action.run();
            System.out.println(what + ": fits");
        } catch (OutOfMemoryError e) {
            held = null;
            System.out.println(what + ": " + e.getMessage());
        }
    }

    static void fill(int length) {
        while (true) {
            Object[] link = new Object[length];
            link[0] = held;
            held = link;
        }
    }

    public static void main(String[] args) {
        attempt("larger than the heap", () -> held = new long[100 << 20]);
        attempt("longest array", () -> held = new byte[Integer.MAX_VALUE]);
        attempt("matrix", () -> held = new int[4000][4000]);
        SoftReference<Object> soft = new SoftReference<>(new int[1000]);
        for (int length : new int[] {4, 200, 30_000}) attempt("links of " + length, () -> fill(length));
        System.out.println("soft reference: " + soft.get());
        attempt("soft cache of four heaps", () -> {
            List<Object> cache = new ArrayList<>();
            for (int i = 0; i < 200; i++) cache.add(new SoftReference<>(new byte[250_000]));
        });
        attempt("afterwards", () -> held = new byte[4 << 20]);

        Runtime runtime = Runtime.getRuntime();
        long total = runtime.totalMemory(), used = total - runtime.freeMemory();
        System.out.println("figures: " + (used >= 4 << 20) + " " + (total <= runtime.maxMemory()) + " "
                + (runtime.maxMemory() <= 12 << 20));
    }
}
