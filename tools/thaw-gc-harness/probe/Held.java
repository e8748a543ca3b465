import java.util.Arrays;

/**
 * Objects that C holds while a scenario runs, in each way that JNI offers. Java refers to them only from the heap, so
 * nothing but C's hold on them keeps them in place.
 */
final class Held {
    private static final String TEXT = "\u03b1\u03b2\u03b3 ";
    private static final int LENGTH = 1000, COUNT = 16; // The count is held.c's too.

    static { System.loadLibrary("app"); }

    /** C has a pointer into each of these, in a critical section. */
    private byte[][] arrays = new byte[COUNT][LENGTH];
    private String text = TEXT.repeat(LENGTH / TEXT.length());
    /** C has a weak reference to each of these. */
    private int[][] weak = new int[COUNT][1];
    /** Only C has these, by a local and by a global reference. */
    private int[] local = {1}, global = {2};

    private Thread holder;
    private volatile int sum;

    private native int hold();
    /** Takes away the references through which C reached the arrays, and so leaves it only the pointers. */
    private static native void awaitHolding();
    private native void release();
    /** Loads and initializes a class from C, which has references of its own meanwhile. */
    static native Class<?> findClass(String name);

    /** Returns once another thread is in the critical sections. */
    static Held begin() {
        Held held = new Held();
        for (int i = 0; i < COUNT; i++) {
            held.weak[i][0] = i + 1;
            Arrays.fill(held.arrays[i], (byte) (i + 1));
        }
        held.holder = Probe.start(() -> held.sum = held.hold());
        awaitHolding();
        return held;
    }

    /** C copies the text's low bytes into the arrays that it finds unchanged, and adds up what its references lead to. */
    void end() throws InterruptedException {
        release();
        holder.join();
        byte[] expected = new byte[LENGTH];
        for (int i = 0; i < LENGTH; i++) expected[i] = (byte) text.charAt(i);
        for (byte[] array : arrays) Probe.require(Arrays.equals(array, expected), "C's pointers stay right in a critical section");
        Probe.require(sum == 100 * COUNT + 21, "C's references stay right");
    }
}
