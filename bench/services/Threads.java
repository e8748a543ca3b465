import java.lang.Thread.State;
import java.util.*;
import java.util.concurrent.locks.*;

/** Locks, identity hashes, and starting and waking threads. */
class Threads extends Rows {
    static long inThreads(int threads, Runnable work) throws InterruptedException {
        Thread[] all = new Thread[threads];
        for (int i = 0; i < threads; i++) (all[i] = new Thread(work)).start();
        for (Thread thread : all) thread.join();
        return threads;
    }

    static void run() throws Throwable {
        Object lock = new Object();
        time("lock, 1 thread", n -> { for (int i = 0; i < n; i++) synchronized (lock) { sink++; } return n; });
        time("lock, 4 threads", n -> inThreads(4, () -> { for (int i = 0; i < n; i++) synchronized (lock) { sink++; } }));
        time("lock, once contended", n -> { for (int i = 0; i < n; i++) synchronized (lock) { sink++; } return n; });
        Object hashed = new Object();
        sink += hashed.hashCode();
        time("lock, hashed", n -> { for (int i = 0; i < n; i++) synchronized (hashed) { sink++; } return n; });
        time("hash, locked", n -> { for (int i = 0; i < n; i++) synchronized (hashed) { sink += hashed.hashCode(); } return n; });
        time("hash, first", n -> { for (int i = 0; i < n; i++) sink += (escaped = new Object()).hashCode(); return n; });
        Object[] keys = {hashed, new int[0], State.NEW, String.class, Thread.currentThread(), State.BLOCKED, int.class, new Rows()};
        time("hash, again", n -> { long s = 0; for (int i = 0; i < n; i++) s += System.identityHashCode(keys[i & 7]); return s; });
        for (Map<Object, Object> map : List.<Map<Object, Object>>of(new HashMap<>(), new IdentityHashMap<>())) {
            for (Object key : keys) map.put(key, key);
            time("hash, " + map.getClass().getSimpleName(), n -> { for (int i = 0; i < n; i++) if (map.get(keys[i & 7]) == null) sink++; return n; });
        }
        time("thread start", n -> { for (int i = 0; i < n; i++) inThreads(1, () -> {}); return n; });
        ThreadLocal<Integer> local = ThreadLocal.withInitial(() -> 1);
        time("ThreadLocal", n -> { long s = 0; for (int i = 0; i < n; i++) s += local.get(); return s; });
        time("wait and notify", n -> inThreads(2, () -> takeTurns(lock, n)));
        Lock explicit = new ReentrantLock();
        time("ReentrantLock", n -> { for (int i = 0; i < n; i++) { explicit.lock(); sink++; explicit.unlock(); } return n; });
        time("Thread.currentThread", n -> { long s = 0; for (int i = 0; i < n; i++) s += Thread.currentThread().isInterrupted() ? 1 : 0; return s; });
    }

    static void takeTurns(Object lock, int count) {
        synchronized (lock) {
            try {
                for (int i = 0; i < count; i++) {
                    lock.notify();
                    lock.wait(1);
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            lock.notify();
        }
    }
}
