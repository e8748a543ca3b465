import java.util.*;
import java.util.function.IntUnaryOperator;

/** Compiled code, inlining, intrinsics and the VM's own linkers hide no breakpoint, step, call, exception or access. */
public class Execution {
    static native void setBreakpoint(Class<?> owner, String method, String descriptor, int location, boolean isSet);
    static native void watch(boolean isOn);
    /** "steps", "calls" or "exceptions". */
    static native void report(String what, boolean isOn);
    static native long touch(Execution object);

    static int total;
    long count;
    String label = "";

    static class Lazy {
        static int value = twice(21);
        static int get() { return value; }
    }

    record Pair(Execution first, int second) {}

    @Override public String toString() { return "shown"; }

    static int twice(int x) { return 2 * x; }

    long getCount() { return count; }

    static int work(Execution object, int x) {
        IntUnaryOperator lambda = y -> twice(y) + x;
        object.count += lambda.applyAsInt(x);
        total = (int) object.getCount();
        object.label = x == 1 ? "one" : null;
        return Integer.bitCount(x);
    }

    static int element(int[] array, int index) { return array[index]; }

    static int faults(int[] array, int index) {
        try {
            try {
                return element(array, index);
            } finally {
                total++;
            }
        } catch (NullPointerException | ArrayIndexOutOfBoundsException e) {
            return -1;
        }
    }

    static void failInNative() {
        try {
            new Object().notify();
        } catch (IllegalMonitorStateException e) {
            total++;
        }
    }

    static void warm(Execution object) {
        int[] array = new int[2];
        for (int i = 0; i < 20_000; i++) {
            work(object, i);
            faults(i % 64 == 0 ? null : array, i % 3);
            Arrays.fill(array, i);
        }
        object.count = 0;
    }

    public static void main(String[] args) {
        Execution object = new Execution();
        warm(object);
        System.out.println("-- breakpoints");
        setBreakpoint(Execution.class, "twice", "(I)I", 2, true);
        setBreakpoint(Execution.class, "twice", "(I)I", 2, true);
        setBreakpoint(Execution.class, "twice", "(I)I", 99, true);
        setBreakpoint(Integer.class, "bitCount", "(I)I", 0, true);
        setBreakpoint(Arrays.class, "fill", "([II)V", 0, true);
        work(object, 1);
        Arrays.fill(new int[3], 1);
        setBreakpoint(Arrays.class, "fill", "([II)V", 0, false);
        setBreakpoint(Integer.class, "bitCount", "(I)I", 0, false);
        setBreakpoint(Execution.class, "twice", "(I)I", 2, false);
        setBreakpoint(Execution.class, "twice", "(I)I", 2, false);
        warm(object);

        System.out.println("-- fields");
        watch(true);
        work(object, 1);
        touch(object);
        watch(false);
        warm(object);

        System.out.println("-- exceptions");
        report("exceptions", true);
        faults(null, 0);
        faults(new int[1], 1);
        failInNative();
        report("exceptions", false);

        System.out.println("-- calls");
        report("calls", true);
        work(object, 2);
        faults(null, 0);
        touch(object);
        String text = "" + new Pair(object, 1).second() + new Pair(object, 2).toString();
        report("calls", false);

        System.out.println("-- steps");
        report("steps", true);
        work(object, Lazy.get());
        faults(null, 0);
        report("steps", false);
        System.out.println(text);
    }
}
