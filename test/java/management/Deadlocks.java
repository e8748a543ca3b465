// skip: gc
import java.lang.management.*;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** ThreadMXBean sees who holds what, who waits for whom, and the time that threads use. */
public class Deadlocks {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final StringBuilder MONITOR = new StringBuilder();
    static final CountDownLatch BOTH_HOLD = new CountDownLatch(2);

    static void meet() {
        BOTH_HOLD.countDown();
        while (BOTH_HOLD.getCount() > 0) Thread.yield();
    }

    static Thread start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        System.out.println("at first " + Arrays.toString(THREADS.findDeadlockedThreads()));
        long started = THREADS.getTotalStartedThreadCount();
        Thread a = start("a", () -> {
            synchronized (MONITOR) {
                meet();
                LOCK.lock();
            }
        });
        Thread b = start("b", () -> {
            LOCK.lock();
            meet();
            synchronized (MONITOR) {}
        });
        while (THREADS.findDeadlockedThreads() == null) Thread.sleep(5);
        for (int i = 0; i < 20; i++) { // These wait behind the cycle, and are no part of it.
            Thread follower = start("follower", () -> { synchronized (MONITOR) {} });
            while (follower.getState() != Thread.State.BLOCKED) Thread.yield();
        }
        System.out.println("deadlocked " + THREADS.findDeadlockedThreads().length + ", by monitors alone " + THREADS.findMonitorDeadlockedThreads());
        for (ThreadInfo info : THREADS.getThreadInfo(new long[] {a.getId(), b.getId()}, true, true))
            System.out.println(Arrays.asList(info.getThreadName(), info.getThreadState(), info.getLockInfo().getClassName(),
                info.getLockOwnerName(), info.getLockedMonitors().length, info.getLockedSynchronizers().length, info.getStackTrace()[0].getMethodName()));
        System.out.println("depth " + THREADS.getThreadInfo(a.getId(), 2).getStackTrace().length + " " + THREADS.getThreadInfo(a.getId()).getStackTrace().length);
        System.out.println("unknown " + THREADS.getThreadInfo(1L << 40) + " " + THREADS.getThreadCpuTime(1L << 40));
        System.out.println("counted " + (THREADS.getTotalStartedThreadCount() >= started + 2) + " "
            + (THREADS.dumpAllThreads(false, false).length == THREADS.getAllThreadIds().length));
        long before = THREADS.getCurrentThreadCpuTime();
        while (THREADS.getCurrentThreadUserTime() == 0 || THREADS.getCurrentThreadCpuTime() == before) Thread.onSpinWait();
        System.out.println("time " + (THREADS.getThreadCpuTime(a.getId()) > 0));
    }
}
