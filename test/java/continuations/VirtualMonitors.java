// releases: 25
// options: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/** With two carriers, none of this ends unless a thread that is blocked, waits or holds a monitor leaves its carrier. */
public class VirtualMonitors {
    static final int THREADS = 50;
    static int total, turn;

    interface Body {
        void run(int index) throws Exception;
    }

    static Thread start(boolean isVirtual, int index, Body body) {
        return (isVirtual ? Thread.ofVirtual() : Thread.ofPlatform()).start(() -> {
            try {
                body.run(index);
            } catch (Exception e) {
                System.out.println(e);
            }
        });
    }

    /** Every tenth is a platform thread. */
    static void runAll(Body body) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) threads.add(start(i % 10 != 0, i, body));
        for (Thread thread : threads) thread.join();
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
    }

    static synchronized void addSlowly(long unused, double spare) {
        int seen = total;
        Thread.yield();
        total = seen + (int) (unused + spare);
    }

    static void exclusion() throws Exception {
        Object hashed = new Object();
        int hash = hashed.hashCode();
        runAll(index -> {
            for (int i = 0; i < 40; i++) addSlowly(0, 1);
            for (int i = 0; i < 40; i++) {
                synchronized (hashed) {
                    synchronized (hashed) {
                        int seen = turn;
                        Thread.yield();
                        turn = seen + (Thread.holdsLock(hashed) && hashed.hashCode() == hash ? 1 : 0);
                    }
                }
                if (Thread.holdsLock(hashed)) System.out.println("still held");
            }
        });
        System.out.println(total + " " + turn);
    }

    static void ownMonitors() throws Exception {
        CyclicBarrier all = new CyclicBarrier(THREADS);
        Object[] locks = new Object[THREADS];
        Arrays.setAll(locks, i -> new Object());
        int[] right = new int[THREADS];
        runAll(index -> {
            int hash = locks[index].hashCode();
            synchronized (locks[index]) {
                all.await();
                if (index == 1) System.gc();
                if (Thread.holdsLock(locks[index]) && !Thread.holdsLock(locks[(index + 1) % THREADS])) right[index]++;
                all.await();
            }
            if (locks[index].hashCode() == hash) right[index]++;
        });
        System.out.println(Arrays.stream(right).sum());
    }

    static void turns() throws Exception {
        Object lock = new Object();
        List<Integer> order = new ArrayList<>();
        runAll(index -> {
            synchronized (lock) {
                synchronized (lock) {
                    while (order.size() != THREADS - 1 - index) lock.wait(index % 2 * 60_000);
                }
                order.add(index);
                lock.notifyAll();
            }
        });
        System.out.println(order);
    }

    static void statesAndInterrupts() throws Exception {
        Object lock = new Object();
        Thread thread;
        synchronized (lock) {
            thread = start(true, 0, index -> {
                synchronized (lock) {
                    lock.wait(1);
                    try {
                        lock.wait();
                    } catch (InterruptedException e) {
                        System.out.println(e.getStackTrace()[0].getMethodName() + " " + Thread.holdsLock(lock) + " "
                            + Thread.currentThread().isInterrupted());
                    }
                }
            });
            await(thread, Thread.State.BLOCKED);
            System.out.println(thread.getStackTrace()[0].getMethodName());
        }
        await(thread, Thread.State.WAITING);
        System.out.println(thread.getStackTrace()[0].getMethodName());
        synchronized (lock) {
            thread.interrupt();
            await(thread, Thread.State.BLOCKED);
        }
        thread.join();
    }

    static final Object CONTENDED = new Object();

    static class Pinned {
        static {
            synchronized (CONTENDED) {
                LockSupport.parkNanos(1000);
            }
        }
    }

    static void pinnedEntrant() throws Exception {
        Thread pinned, unmounted;
        synchronized (CONTENDED) {
            unmounted = start(true, 0, index -> { synchronized (CONTENDED) { total = 1; } });
            pinned = start(true, 0, index -> new Pinned());
            await(unmounted, Thread.State.BLOCKED);
            await(pinned, Thread.State.BLOCKED);
        }
        pinned.join();
        unmounted.join();
        System.out.println(total);
    }

    public static void main(String[] args) throws Exception {
        exclusion();
        ownMonitors();
        turns();
        statesAndInterrupts();
        pinnedEntrant();
    }
}
