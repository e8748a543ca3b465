// thaw-options: -Xgc:stress=move
/** A native thread that ends without detaching stays alive to Java, and no collection reads its stack. */
public class Undetached {
    static native void runThread();

    public static void main(String[] args) {
        System.loadLibrary("Undetached");
        int before = Thread.activeCount();
        runThread();
        System.gc();
        System.out.println("more threads: " + (Thread.activeCount() - before));
    }
}
