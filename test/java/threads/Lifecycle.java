import java.util.concurrent.atomic.AtomicInteger;

/** States, groups, joins, other threads' stacks, and what keeps the VM alive. */
public class Lifecycle {
    static final Object gate = new Object();

    static void passGate() {
        synchronized (gate) {
            System.out.println("through the gate");
        }
    }

    static void states() throws Exception {
        Thread thread = new Thread(Lifecycle::passGate, "walker");
        System.out.println(thread.getState() + " " + thread.isAlive() + " " + thread.getStackTrace().length);
        synchronized (gate) {
            thread.start();
            Await.state(thread, Thread.State.BLOCKED);
            thread.join(5);
            System.out.println(thread.getState() + " " + thread.isAlive() + " in " + thread.getStackTrace()[0].getMethodName());
            System.out.println("listed: " + Thread.getAllStackTraces().containsKey(thread));
        }
        thread.join();
        System.out.println(thread.getState() + " " + thread.isAlive() + " " + thread.getThreadGroup());
        try {
            thread.start();
        } catch (IllegalThreadStateException e) {
            System.out.println("second start: " + e);
        }
    }

    static void manyShortThreads() throws Exception {
        AtomicInteger ran = new AtomicInteger();
        for (int round = 0; round < 10; round++) {
            Thread[] threads = new Thread[20];
            for (int i = 0; i < threads.length; i++) (threads[i] = new Thread(ran::incrementAndGet)).start();
            System.gc();
            for (Thread thread : threads) thread.join();
        }
        System.out.println("ran " + ran);
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        System.out.println(main + " " + main.getId() + " " + main.getThreadGroup().getParent() + " " + Thread.activeCount());
        states();
        manyShortThreads();
        Thread daemon = new Thread(() -> { while (true) Thread.onSpinWait(); });
        daemon.setDaemon(true);
        daemon.start();
        System.gc();
        new Thread(() -> {
            while (main.isAlive()) Thread.yield();
            System.out.println("outlived main, which is " + main.getState());
        }).start();
    }
}
