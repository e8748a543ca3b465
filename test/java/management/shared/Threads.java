import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/** Daemon threads that stay where a test wants to see them. */
class Threads {
    /** Returns once the thread has the awaited state. */
    static Thread start(String name, Thread.State awaited, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        await(thread, awaited);
        return thread;
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
    }

    /** "one" has the monitor and waits for a ReentrantLock. "two" has that, and is blocked on the monitor. */
    static Thread[] deadlock(Object monitor) {
        ReentrantLock lock = new ReentrantLock();
        AtomicInteger holders = new AtomicInteger();
        Runnable meet = () -> {
            for (holders.incrementAndGet(); holders.get() < 2;) Thread.yield();
        };
        Thread one = start("one", Thread.State.RUNNABLE, () -> {
            synchronized (monitor) {
                meet.run();
                lock.lock();
            }
        });
        Thread two = start("two", Thread.State.BLOCKED, () -> {
            lock.lock();
            meet.run();
            synchronized (monitor) { lock.unlock(); } // On one line, as HotSpot's interpreter shows the next bytecode's.
        });
        while (!lock.hasQueuedThreads()) Thread.yield();
        await(one, Thread.State.WAITING);
        await(two, Thread.State.BLOCKED);
        return new Thread[] {one, two};
    }
}
