import java.lang.management.*;

/** Each locked monitor is reported with the frame that locked it, however that frame runs. */
public class HeldMonitors {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static HeldMonitors shared; // Neither VM need lock an object that no other thread can reach.

    static void show(int maxDepth) {
        ThreadInfo info = THREADS.getThreadInfo(new long[] {Thread.currentThread().getId()}, true, false, maxDepth)[0];
        System.out.println(java.util.Arrays.stream(info.getLockedMonitors())
            .filter(monitor -> monitor.getLockedStackDepth() >= 0 || maxDepth == Integer.MAX_VALUE)
            .map(monitor -> monitor.getLockedStackFrame().getMethodName() + " has " + monitor.getClassName()).sorted().toList());
    }

    static synchronized void inner(Object passedOn, boolean shows) {
        if (shows) {
            show(Integer.MAX_VALUE);
            show(4);
        }
    }

    synchronized void outer(Object first, Object second, boolean shows) {
        synchronized (first) {
            synchronized (new int[0]) {}
            try {
                synchronized (second) {
                    inner(first, shows);
                }
            } catch (IllegalStateException e) {
                System.out.println(e);
            }
        }
    }

    public static void main(String[] args) {
        StringBuilder twice = new StringBuilder();
        synchronized (twice) {
            for (int i = 0; i <= 2000; i++) (shared = new HeldMonitors()).outer(twice, new long[0], i % 1000 == 0);
        }
        show(Integer.MAX_VALUE);
    }
}
