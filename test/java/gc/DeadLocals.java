// -Xcomp makes hot code of every method, which keeps only the locals that it reads.
// skip: comp deopt
import java.lang.ref.*;

/** In a method that seldom runs, a local keeps its object alive where it holds a reference on every path. */
public class DeadLocals {
    static WeakReference<Object> watch;

    static Object watched() {
        Object object = new int[] {42};
        watch = new WeakReference<>(object);
        return object;
    }

    static void report(String what) {
        System.gc();
        System.out.println(what + ": " + (watch.refersTo(null) ? "freed" : "kept"));
    }

    static void outOfScope() {
        for (int i = 0; i < 1; i++) {
            Object inner = watched();
        }
        report("out of scope");
    }

    static void inOneBranch(boolean taken) {
        if (taken) {
            Object inner = watched();
        }
        report("set in one branch");
    }

    static void inTryBlock() {
        try {
            Object inner = watched();
            throw new IllegalStateException();
        } catch (IllegalStateException e) {
            report("set in a try block");
        }
    }

    static void inNextTurn() {
        for (int i = 0; i < 2; i++) {
            if (i > 0) report("set in the turn before");
            Object inner = watched();
        }
    }

    static void dropped(long before, Object argument, String what) {
        argument = null;
        report(what);
    }

    static void neverRead(boolean taken) {
        Object local = watched();
        report("never read");
        for (int i = 0; i < 3; i++) taken = !taken;
        try {
            Integer.parseInt(taken ? "one" : "two");
        } catch (NumberFormatException e) {
            report("never read, in a handler");
        }
    }

    /** The pauses give a compiler the time to make code for the loop. */
    static void neverReadAfterLoop() throws InterruptedException {
        Object local = watched();
        for (int i = 0; i < 20_000; i++) if (i % 2000 == 0) Thread.sleep(2);
        report("never read, after a loop");
    }

    static void unusedArgument(double before, Object argument) { report("an unused argument"); }

    static void locked() {
        synchronized (watched()) {
            report("locked");
        }
    }

    /** The loop is compiled, and leaves its code for the call that has never run. */
    static long fenced() {
        Object local = watched();
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum += i;
        report("before a fence");
        Reference.reachabilityFence(local);
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        outOfScope();
        inOneBranch(args.length == 0);
        inTryBlock();
        inNextTurn();
        dropped(0, watched(), "a dropped argument");
        locked();
        fenced();
        neverRead(args.length == 0);
        neverReadAfterLoop();
        unusedArgument(0, watched());
    }
}
