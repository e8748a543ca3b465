// releases: 17
/** The deprecated ways of controlling another thread, which Java 17 still has. */
@SuppressWarnings({"deprecation", "removal"})
public class StopAndSuspend {
    static volatile long progress;

    static void spin() {
        while (true) progress++;
    }

    static Thread start(String what, Action action) {
        progress = 0;
        Thread thread = new Thread(() -> {
            try {
                progress++;
                action.run();
            } catch (Throwable e) {
                System.out.println(what + ": " + e);
            }
        });
        thread.start();
        while (progress == 0) Thread.yield();
        return thread;
    }

    static void stop(Thread thread, Thread.State state) throws Exception {
        Await.state(thread, state);
        thread.stop();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        stop(start("sleeping", () -> Thread.sleep(100_000)), Thread.State.TIMED_WAITING);
        stop(start("waiting", () -> Thread.currentThread().join()), Thread.State.WAITING);
        Thread spinner = start("spinning", StopAndSuspend::spin);
        spinner.suspend();
        long before = progress;
        Thread.sleep(20);
        System.out.println("stands still: " + (progress == before));
        spinner.resume();
        while (progress == before) Thread.yield();
        stop(spinner, Thread.State.RUNNABLE);
    }
}
