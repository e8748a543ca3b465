import java.lang.management.*;
import java.util.Arrays;

/** ThreadMXBean sees who holds what, who waits for whom, and the time that threads use. */
public class Deadlocks {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final StringBuilder MONITOR = new StringBuilder();

    public static void main(String[] args) throws Exception {
        System.out.println("at first " + Arrays.toString(THREADS.findDeadlockedThreads()));
        long started = THREADS.getTotalStartedThreadCount();
        Thread[] cycle = Threads.deadlock(MONITOR);
        Thread a = cycle[0], b = cycle[1];
        // These wait behind the cycle, and are no part of it.
        for (int i = 0; i < 20; i++) Threads.start("follower", Thread.State.BLOCKED, () -> { synchronized (MONITOR) {} });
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
