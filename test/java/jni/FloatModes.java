/** Java keeps its subnormals and its rounding, though native code changes the processor's mode. */
public class FloatModes {
    static volatile double smallest = Double.MIN_NORMAL, one = 1, three = 3;

    static native boolean callInOwnMode(boolean onNewThread);

    static void show() { System.out.println(smallest / 4 + " " + one / three + " " + -one / three); }

    static void showOnNewThread() throws InterruptedException {
        Thread thread = new Thread(FloatModes::show);
        thread.start();
        thread.join();
    }

    /** HotSpot mends the mode as an initializer returns. */
    static class Library {
        static { System.loadLibrary("FloatModes"); }
        static void load() {}
    }

    static class Careless {
        static { leaveOwnMode(); }
        static void run() {}
    }

    static native void leaveOwnMode();

    public static void main(String[] args) throws InterruptedException {
        Library.load();
        show();
        System.out.println("native code has its mode back: " + callInOwnMode(false) + " " + callInOwnMode(true));
        Careless.run();
        show();
        showOnNewThread();
    }
}
