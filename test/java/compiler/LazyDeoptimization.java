import java.lang.invoke.*;
import java.util.*;

/**
 * A call site changes its target while frames that have folded the old one wait for a call. They carry on with their
 * locals, operands, locks and removed objects, whether the call returns or throws.
 */
public class LazyDeoptimization {
    static final int CALLS = 12_000;

    static MutableCallSite site() { return new MutableCallSite(MethodHandles.constant(int.class, 1)); }

    // A site that has changed often is no longer folded, so each case has its own.
    static final MutableCallSite WIDE = site(), OBJECTS = site(), LOCKED = site(), CAUGHT = site(), DEEP = site(),
            SPUN = site(), BUSY = site();
    static final MethodHandle wide = WIDE.dynamicInvoker(), objects = OBJECTS.dynamicInvoker(),
            locked = LOCKED.dynamicInvoker(), caught = CAUGHT.dynamicInvoker(), deep = DEEP.dynamicInvoker(),
            spun = SPUN.dynamicInvoker(), busy = BUSY.dynamicInvoker();

    static MutableCallSite due;
    static String stack;

    /** Reached through a handle that is no constant, so it is never inlined. */
    static double change(boolean throwing) {
        if (due != null) {
            due.setTarget(MethodHandles.constant(int.class, 100));
            due = null;
            System.gc();
            stack = Arrays.stream(new Throwable().getStackTrace()).map(each -> each.getMethodName() + ":" + each.getLineNumber())
                    .skip(1).limit(3).toList().toString();
            if (throwing) throw new IllegalStateException("thrown");
        }
        return 0.5;
    }

    static MethodHandle changer;

    static double call(boolean throwing) throws Throwable { return (double) changer.invokeExact(throwing); }

    static String wide(int n) throws Throwable {
        long big = n * 0x1_0000_0001L;
        float small = n / 4f;
        double sum = big + (small + ((int) wide.invokeExact() + call(false) + (int) wide.invokeExact()));
        return n < CALLS ? null : sum + " " + big + " " + small;
    }

    record Pair(int first, Object second) {}

    static String objects(int n) throws Throwable {
        Pair inner = new Pair((int) objects.invokeExact(), new int[] {n}), outer = new Pair(n, inner);
        call(false);
        int sum = outer.first + ((Pair) outer.second).first + ((int[]) inner.second)[0] + (int) objects.invokeExact();
        return n < CALLS ? null : sum + " " + (outer.second == inner);
    }

    static final Object LOCK = new Object();

    static synchronized int holding() throws Throwable {
        synchronized (LOCK) {
            int before = (int) locked.invokeExact();
            call(false);
            return Thread.holdsLock(LOCK) && Thread.holdsLock(LazyDeoptimization.class) ? before + (int) locked.invokeExact() : -1;
        }
    }

    static String locked(int n) throws Throwable {
        int sum = holding();
        return n < CALLS ? null : sum + " " + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(LazyDeoptimization.class);
    }

    static int passing() throws Throwable { return (int) caught.invokeExact() + (int) call(true); }

    static String caught(int n) throws Throwable {
        int before = n + (int) caught.invokeExact();
        try {
            passing();
            return null;
        } catch (IllegalStateException e) {
            return e.getMessage() + " " + before + " " + (int) caught.invokeExact();
        }
    }

    static int recurse(int depth) throws Throwable {
        return (int) deep.invokeExact() + (depth == 0 ? (int) call(false) : recurse(depth - 1)) + (int) deep.invokeExact();
    }

    static String deep(int n) throws Throwable { return n < CALLS ? recurse(2) > 0 ? null : "" : "" + recurse(300); }

    interface Case { String run(int n) throws Throwable; }

    static void check(String name, MutableCallSite site, Case each) throws Throwable {
        for (int n = 0; n < CALLS; n++) each.run(n);
        due = site;
        System.out.println(name + ": " + each.run(CALLS) + " " + stack);
    }

    static volatile int turns;

    static void spin() {
        try {
            while ((int) spun.invokeExact() == 1) turns++;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Throwable {
        changer = MethodHandles.lookup().findStatic(LazyDeoptimization.class, "change", MethodType.methodType(double.class, boolean.class));
        check("wide values", WIDE, LazyDeoptimization::wide);
        check("removed objects", OBJECTS, LazyDeoptimization::objects);
        check("locks", LOCKED, LazyDeoptimization::locked);
        check("an exception", CAUGHT, LazyDeoptimization::caught);
        check("recursion", DEEP, LazyDeoptimization::deep);

        Thread spinner = new Thread(LazyDeoptimization::spin);
        spinner.setDaemon(true);
        spinner.start();
        while (turns < 300_000) Thread.sleep(1);
        SPUN.setTarget(MethodHandles.constant(int.class, 2));
        MutableCallSite.syncAll(new MutableCallSite[] {SPUN});
        spinner.join(20_000);
        System.out.println("still spinning: " + spinner.isAlive());

        // Some of these changes come while the loop is being compiled.
        MethodHandle[] targets = {MethodHandles.constant(int.class, 0), MethodHandles.constant(int.class, 1)};
        int wrong = 0;
        for (int i = 0; i < 400_000; i++) {
            if (i % 1024 == 0) BUSY.setTarget(targets[i >> 10 & 1]);
            if ((int) busy.invokeExact() != (i >> 10 & 1)) wrong++;
        }
        System.out.println("stale targets: " + wrong);
    }
}
