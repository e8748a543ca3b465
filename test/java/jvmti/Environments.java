// options: -Dgiven=before
/** An agent's phases, capabilities, properties and raw monitors, from Agent_OnLoad to Agent_OnUnload. */
public class Environments {
    static native void inLivePhase(Thread unstarted);
    static native void count(int times);
    static native int counted();
    static native String await(long millis);
    static native boolean notifyWaiter();

    public static void main(String[] args) throws Exception {
        System.out.println("given=" + System.getProperty("given"));
        inLivePhase(new Thread());

        Thread other = new Thread(() -> count(20000));
        other.start();
        count(20000);
        other.join();
        System.out.println("counted " + counted());

        System.out.println("timed out: " + await(1));
        Thread notified = new Thread(() -> System.out.println("notified: " + await(0)));
        notified.start();
        while (!notifyWaiter()) Thread.yield();
        notified.join();
        Thread interrupted = new Thread(() -> System.out.println("interrupted: " + await(0) + " " + Thread.interrupted()));
        interrupted.start();
        interrupted.interrupt();
        interrupted.join();

        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        System.exit(7);
    }
}
