// releases: 21 25
// javac: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED
// options: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.util.*;
import java.util.concurrent.Callable;
import jdk.internal.vm.*;

/** Frames of every kind are saved at a yield, and carry on as they were. */
public class Continuations {
    static final ContinuationScope SCOPE = new ContinuationScope("outer"), INNER = new ContinuationScope("inner");
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle FOLDED = SITE.dynamicInvoker();

    static void pause() {
        Continuation.yield(SCOPE);
    }

    /** Runs it to its end, with `between` after each yield. */
    static void drive(String name, Callable<Object> body, Runnable between) {
        Object[] outcome = {null};
        Continuation continuation = new Continuation(SCOPE, () -> {
            try {
                outcome[0] = body.call();
            } catch (Throwable e) {
                outcome[0] = e;
            }
        });
        int yields = 0;
        for (continuation.run(); !continuation.isDone(); continuation.run()) {
            yields++;
            between.run();
        }
        System.out.println(name + ": " + outcome[0] + " after " + yields);
    }

    static void drive(String name, Callable<Object> body) {
        drive(name, body, () -> {});
    }

    static String many(int a, long b, double c, String d, float e, int[] f, long g, String h, double i, int j, Object k) {
        pause();
        return "" + a + b + c + d + e + f[0] + g + h + i + j + k;
    }

    static boolean flag() { pause(); return true; }
    static byte narrow() { pause(); return -3; }
    static long wide() { pause(); return -1L << 40; }
    static float single() { pause(); return 1.5f; }
    static double twice() { pause(); return -2.25; }
    static int[] array() { pause(); return new int[] {7}; }

    static long descend(int depth, String text) {
        if (depth % 7 == 0) pause();
        long below = depth == 0 ? 0 : descend(depth - 1, depth % 3 == 0 ? "level " + depth : text);
        if (depth % 11 == 0) pause();
        return below * 31 + text.hashCode() + depth;
    }

    static int fail(int depth) {
        try {
            if (depth > 0) return fail(depth - 1);
            pause();
            throw new IllegalStateException("from below");
        } finally {
            if (depth % 20 == 0) pause();
        }
    }

    /** Long enough for on-stack replacement, with an address in an array that outlives the yields. */
    static long loop(int turns, int period) throws Throwable {
        long[] sums = new long[8];
        StringBuilder text = new StringBuilder();
        for (int i = 1; i <= turns; i++) {
            sums[i & 7] += i * (int) FOLDED.invokeExact();
            if (i % period == 0) {
                pause();
                text.append(sums[1] % 10);
            }
        }
        return Arrays.hashCode(sums) + text.toString().hashCode();
    }

    static long looped(int turns, int period) {
        try {
            return loop(turns, period);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    public static long reflected(int value) {
        pause();
        if (value < 0) throw new ArithmeticException("negative");
        return value + 1L;
    }

    public static void nothing() { pause(); }

    public record Made(String name) {
        public Made { pause(); }
    }

    static class Initialized {
        static final String OUTCOME = tryToPause();
    }

    static String tryToPause() {
        try {
            pause();
            return "yielded";
        } catch (IllegalStateException e) {
            return e.getMessage();
        }
    }

    static void results() {
        for (int round = 0; round < 2; round++)
            drive("arguments", () -> {
                String last = "";
                for (int i = 0; i < 600; i++) last = many(i, 2, 3, "4", 5, new int[] {6}, 7, "8", 9, 10, List.of(i));
                return last;
            });
        drive("results", () -> {
            String last = "";
            for (int i = 0; i < 600; i++) last = "" + flag() + narrow() + wide() + single() + twice() + array()[0];
            return last;
        });
        drive("deep", () -> descend(900, "top") + descend(900, "again"));
        drive("exception", () -> fail(60));
        drive("reflection", () -> {
            List<Object> all = new ArrayList<>();
            all.add(Continuations.class.getMethod("reflected", int.class).invoke(null, 4));
            all.add(Continuations.class.getMethod("nothing").invoke(null));
            all.add(Made.class.getConstructor(String.class).newInstance("made"));
            try {
                Continuations.class.getMethod("reflected", int.class).invoke(null, -1);
            } catch (InvocationTargetException e) {
                all.add(e.getCause());
            }
            return all;
        });
        drive("handle", () -> {
            try {
                MethodHandle handle = MethodHandles.lookup()
                    .findStatic(Continuations.class, "reflected", MethodType.methodType(long.class, int.class));
                return (long) handle.invokeExact(8) + "/" + handle.invoke((short) 2);
            } catch (Throwable e) {
                return e;
            }
        });
    }

    static void changesWhileParked() {
        int[] count = {0};
        drive("collected", () -> descend(40, "top") + looped(200_000, 20_000), System::gc);
        drive("invalidated", () -> looped(400_000, 50_000),
            () -> SITE.setTarget(MethodHandles.constant(int.class, ++count[0] + 1)));

        Continuation moving = new Continuation(SCOPE, () -> System.out.println("moved: " + descend(30, "top")));
        while (!moving.isDone()) {
            Thread thread = new Thread(moving::run);
            thread.start();
            try {
                thread.join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static void pins() {
        drive("initializer", () -> Initialized.OUTCOME);
        drive("monitor", () -> {
            synchronized (SCOPE) {
                return Continuation.isPinned(SCOPE) + (Runtime.version().feature() == 21 ? tryToPause() : "");
            }
        });
        synchronized (SCOPE) {
            drive("monitor outside", Continuations::tryToPause);
        }
        drive("request", () -> {
            Continuation.pin();
            String pinned = tryToPause();
            Continuation.unpin();
            return pinned + ", " + tryToPause();
        });
    }

    static List<String> ownMethods(StackTraceElement[] trace) {
        return Arrays.stream(trace).filter(each -> each.getClassName().equals("Continuations"))
            .map(each -> each.getMethodName().replaceAll("\\$.*", "")).toList();
    }

    static void nestingAndWalks() {
        Continuation parked = new Continuation(SCOPE, () -> descend(2, "top"));
        parked.run();
        System.out.println(ownMethods(parked.getStackTrace()));
        drive("trace", () -> {
            pause();
            return ownMethods(new Throwable().getStackTrace());
        });
        drive("walk", () -> StackWalker.getInstance().walk(all -> all.map(each -> each.getMethodName()).toList()));
        drive("nested", () -> {
            List<String> steps = new ArrayList<>();
            Continuation inner = new Continuation(INNER, () -> {
                steps.add("a");
                pause();
                steps.add("b");
                Continuation.yield(INNER);
                steps.add("d");
            });
            inner.run();
            steps.add("c");
            pause();
            inner.run();
            return steps;
        });
    }

    static void lifetime() {
        WeakReference<?>[] held = {null};
        Continuation[] owner = {new Continuation(SCOPE, () -> {
            Object local = new Object();
            held[0] = new WeakReference<>(local);
            pause();
            System.out.println(local);
        })};
        owner[0].run();
        System.gc();
        System.out.println("kept while parked: " + !held[0].refersTo(null));
        owner[0] = null;
        System.gc();
        System.out.println("freed with its continuation: " + held[0].refersTo(null));
    }

    public static void main(String[] args) {
        results();
        changesWhileParked();
        pins();
        nestingAndWalks();
        lifetime();
    }
}
