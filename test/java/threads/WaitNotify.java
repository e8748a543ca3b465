import java.util.ArrayDeque;

/** Object.wait and notify: hand-over, recursion, time limits, misuse, and a race with an interrupt. */
public class WaitNotify {
    static final Object lock = new Object();
    static final ArrayDeque<Integer> queue = new ArrayDeque<>();
    static long consumed;

    static Thread start(Action action) {
        Thread thread = new Thread(() -> attempt(null, action));
        thread.start();
        return thread;
    }

    static void attempt(String what, Action action) {
        try {
            action.run();
        } catch (Throwable e) {
            System.out.println(what + ": " + e);
        }
    }

    static void boundedQueue() throws Exception {
        Thread[] threads = new Thread[6];
        for (int i = 0; i < threads.length; i++) {
            boolean producer = i % 2 == 0;
            threads[i] = start(() -> {
                for (int n = 1; n <= 300; n++)
                    synchronized (lock) {
                        while (queue.size() == (producer ? 2 : 0)) lock.wait();
                        if (producer) queue.add(n);
                        else consumed += queue.remove();
                        lock.notifyAll();
                    }
            });
        }
        for (Thread thread : threads) thread.join();
        System.out.println("consumed " + consumed);
    }

    /** Deeper than a thin lock can count. */
    static void nested(Object monitor, int depth) throws Exception {
        synchronized (monitor) {
            if (depth > 0) nested(monitor, depth - 1);
            else {
                start(() -> {
                    synchronized (monitor) {
                        System.gc();
                        monitor.notify();
                    }
                });
                monitor.wait();
            }
            if (!Thread.holdsLock(monitor)) System.out.println("lost the lock at depth " + depth);
        }
    }

    static void notifyWakesOne() throws Exception {
        Action waitOnce = () -> {
            synchronized (lock) {
                lock.wait();
            }
        };
        Thread first = start(waitOnce);
        Await.state(first, Thread.State.WAITING);
        Thread second = start(waitOnce);
        Await.state(second, Thread.State.WAITING);
        synchronized (lock) {
            lock.notify();
            System.out.println("after notify: " + first.getState() + " " + second.getState());
        }
        first.join();
        synchronized (lock) {
            lock.notify();
            second.interrupt();
        }
        second.join();
        System.out.println("a notified thread returns normally though interrupted");
    }

    public static void main(String[] args) throws Exception {
        boundedQueue();
        Object monitor = new Object();
        nested(monitor, 600);
        System.out.println("held after nesting: " + Thread.holdsLock(monitor));
        notifyWakesOne();
        long start = System.nanoTime();
        synchronized (lock) {
            lock.wait(20);
        }
        System.out.println("waited long enough: " + (System.nanoTime() - start >= 20_000_000));
        attempt("wait", lock::wait);
        attempt("notify", lock::notify);
        attempt("notifyAll", new Object()::notifyAll);
        attempt("negative", () -> lock.wait(-1));
        attempt("holdsLock", () -> Thread.holdsLock(null));
    }
}
