/** The VM's end stops every thread, however long a snapshot's writer or a library's exit handler takes. */
public class Halting {
    static native void registerExitHandler();
    static native void tick();

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("Halting");
        registerExitHandler();
        Thread ticker = new Thread(() -> { for (;;) tick(); });
        ticker.setDaemon(true);
        ticker.start();
        System.out.println("main ends");
    }
}
