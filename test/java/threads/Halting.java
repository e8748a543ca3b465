/** The VM's end stops every thread, however long a snapshot's writer or a library's exit handler takes. */
public class Halting {
    static native void registerExitHandler();
    static native void tick();
    static volatile boolean hasTicked;

    public static void main(String[] args) {
        System.loadLibrary("Halting");
        registerExitHandler();
        Thread ticker = new Thread(() -> { for (;; hasTicked = true) tick(); });
        ticker.setDaemon(true);
        ticker.start();
        while (!hasTicked) Thread.yield();
        System.out.println("main ends");
    }
}
