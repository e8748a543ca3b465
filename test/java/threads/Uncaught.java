/** Uncaught exceptions reach the thread's handler, then the group's, then the default one; main's gives status 1. */
public class Uncaught {
    static void fail() { throw new IllegalStateException(Thread.currentThread().getName()); }

    static void run(ThreadGroup group, String name, Thread.UncaughtExceptionHandler handler) throws Exception {
        Thread thread = new Thread(group, Uncaught::fail, name);
        thread.setUncaughtExceptionHandler(handler);
        thread.start();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((t, e) -> System.out.println("default: " + e + ", alive " + t.isAlive()));
        ThreadGroup group = new ThreadGroup("group") {
            @Override public void uncaughtException(Thread t, Throwable e) { System.out.println("group: " + e); }
        };
        run(group, "own", (t, e) -> System.out.println("own: " + e));
        run(group, "grouped", null);
        run(null, "plain", null);
        run(null, "failing handler", (t, e) -> fail());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("the hook runs after main threw")));
        fail();
    }
}
