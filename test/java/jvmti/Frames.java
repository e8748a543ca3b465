// javac: -g
/** An agent reads, changes and ends frames that have been compiled, inlined or replaced on the stack. */
public class Frames {
    enum Action { NOTHING, SHOW, CHANGE, NOTIFY, MISUSE }

    static native void act(int action);
    static native void popFrame(Thread thread);
    static native void returnEarly(Thread thread, long value);
    static native void popAtBreakpoint(String method, int times);

    static final int WARM = 30_000;
    static final Object LOCK = new Object();
    static volatile boolean spins, isSpinning;
    static int calls;

    long inner(Action action, long wide, String text) {
        float unread = 1.5f;
        int zero = 0;
        Object nothing = null;
        act(action.ordinal());
        return wide + text.length();
    }

    static long outer(Action action, int count) {
        double ratio = count / 4.0;
        int[] unescaped = {count};
        {
            long gone = count * 3L;
            calls += (int) gone;
        }
        int reused = 7;
        long result = new Frames().inner(action, 1L << 40, "abc");
        return result + reused + unescaped[0];
    }

    static long loop(Action action) {
        String before = "set before the loop";
        long last = -1, sum = 0;
        for (int i = 0; i < 20 * WARM; i++) {
            last = i;
            act(i == 20 * WARM - 1 ? action.ordinal() : 0);
            sum += i;
        }
        return sum;
    }

    static void failing(Action action) {
        act(action.ordinal());
        throw new IllegalStateException();
    }

    static void passing(Action action) { failing(action); }

    static boolean catching(Action action) {
        try {
            passing(action);
            return false;
        } catch (IllegalStateException e) {
            return true;
        }
    }

    static synchronized long spin(int depth, long wide, String text) {
        calls++;
        depth++;
        synchronized (LOCK) {
            do isSpinning = true;
            while (spins);
        }
        return depth + wide + text.length();
    }

    static long callSpin() { return 1000 + spin(1, 1L << 33, "four"); }

    static void endSpinning(boolean pops) throws InterruptedException {
        spins = true;
        isSpinning = false;
        calls = 0;
        Thread spinner = new Thread(() -> {
            long result = callSpin();
            System.out.println(result + " after " + calls + " calls, holding "
                    + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(Frames.class));
        });
        spinner.start();
        while (!isSpinning) Thread.sleep(1);
        Thread.sleep(30);
        if (pops) {
            popFrame(spinner);
            while (calls < 2) Thread.sleep(1);
            spins = false;
        } else {
            returnEarly(spinner, 5);
        }
        spinner.join();
    }

    static int counted(int x, double y) { return ++calls + x + (int) y; }

    static int callCounted(int x) { return x * 100 + counted(x, 2.5); }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < WARM; i++) {
            outer(Action.NOTHING, i);
            callSpin();
            callCounted(i);
            if (i < WARM / 10) catching(Action.NOTHING);
        }
        for (Action action : Action.values()) System.out.println(action + " " + outer(action, 10));
        System.out.println(loop(Action.SHOW));
        System.out.println(catching(Action.NOTIFY));
        endSpinning(true);
        endSpinning(false);
        calls = 0;
        popAtBreakpoint("counted", 2);
        System.out.println(callCounted(4));
    }
}
