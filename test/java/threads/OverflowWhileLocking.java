import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A StackOverflowError never leaves a lock taken but without an owner. */
public class OverflowWhileLocking {
    static final ReentrantReadWriteLock[] locks = new ReentrantReadWriteLock[400];
    static int used;

    /** Takes a lock at each level on the way back from the overflow, and so with every small amount of stack left. */
    static void descend() {
        try {
            descend();
        } catch (StackOverflowError expected) {
        }
        if (used < locks.length) locks[used++].readLock().lock();
    }

    public static void main(String[] args) throws InterruptedException {
        ReentrantReadWriteLock warm = new ReentrantReadWriteLock();
        warm.readLock().lock();
        /* A second reader notes its hold in a ThreadLocal, which takes more stack than taking the lock did. */
        for (int i = 0; i < locks.length; i++) (locks[i] = new ReentrantReadWriteLock()).readLock().lock();
        Thread thread = new Thread(null, () -> {
            warm.readLock().lock();
            descend();
            int ownerless = 0;
            for (ReentrantReadWriteLock lock : locks) ownerless += lock.getReadLockCount() - 1 - lock.getReadHoldCount();
            System.out.println(ownerless + " of " + used + " have no owner");
        }, "descending", 200_000);
        thread.start();
        thread.join();
    }
}
