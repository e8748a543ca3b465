// releases: 21 25
// options: -Xmx48m -Djdk.virtualThreadScheduler.parallelism=1
// skip: gc
// It fills the heap, which takes too long with a collection every few objects.
import java.lang.management.ManagementFactory;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/** A virtual thread's stack is its own, whether it is mounted or not, and is limited like any other. */
public class VirtualStacks {
    static volatile boolean spins;
    static volatile Object[] ballast;

    static List<String> names(StackTraceElement[] trace) {
        return Arrays.stream(trace).map(each -> each.getClassName() + "." + each.getMethodName())
            .filter(name -> name.startsWith("VirtualStacks") || name.contains("ForkJoin") || name.endsWith("Thread.run"))
            .map(name -> name.replaceAll("\\$.*", "")).toList();
    }

    static void inner() {
        System.out.println(names(new Throwable().getStackTrace()));
        LockSupport.park();
        System.out.println(names(new Throwable().getStackTrace()));
        System.out.println(StackWalker.getInstance().<Long>walk(frames -> frames.count()));
        spins = true;
        while (spins) Thread.onSpinWait();
    }

    static void traces() throws Exception {
        Thread thread = Thread.ofVirtual().start(() -> inner());
        while (thread.getState() != Thread.State.WAITING) Thread.yield();
        System.out.println("parked " + names(thread.getStackTrace()));
        LockSupport.unpark(thread);
        while (!spins) Thread.yield();
        System.out.println("mounted " + names(thread.getStackTrace()));
        Thread.getAllStackTraces().forEach((carrier, trace) -> {
            if (!thread.toString().endsWith("@" + carrier.getName())) return;
            long awaited = ManagementFactory.getThreadMXBean().getThreadInfo(carrier.threadId()).getLockOwnerId();
            System.out.println("carrier " + names(trace).contains("VirtualStacks.inner") + " " + (trace.length > 3) + " "
                + (awaited == thread.threadId()));
        });
        spins = false;
        thread.join();
        System.out.println("ended " + thread.getStackTrace().length);
    }

    static int recurse(int depth, int period) {
        if (depth % period == 0) Thread.yield();
        return recurse(depth + 1, period) + 1;
    }

    static void overflow(int period) throws Exception {
        Thread.ofVirtual().start(() -> {
            try {
                recurse(1, period);
            } catch (StackOverflowError | OutOfMemoryError e) { // HotSpot limits only the frames that are mounted.
                Thread.yield();
                System.out.println("overflow");
            }
        }).join();
    }

    static int parkBelow(int depth, Runnable action) {
        if (depth > 0) return parkBelow(depth - 1, action) + 1;
        action.run();
        return 0;
    }

    /** With no room for its frames a thread throws or stays on its carrier. Either way it can go on. */
    static void fullHeap() throws Exception {
        Runnable fillAndYield = () -> {
            try {
                for (;;) ballast = new Object[] {ballast, new byte[4000]};
            } catch (OutOfMemoryError e) {
                try {
                    Thread.yield();
                } catch (OutOfMemoryError again) {
                    // Freed below.
                }
                ballast = null;
            }
        };
        Thread.ofVirtual().start(() -> System.out.println(parkBelow(2000, fillAndYield))).join();
    }

    static void manyParked() throws Exception {
        int count = 10_000;
        CountDownLatch parked = new CountDownLatch(count), release = new CountDownLatch(1);
        List<Future<Integer>> results = new ArrayList<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < count; i++) {
                String own = "" + i;
                results.add(executor.submit(() -> {
                    parked.countDown();
                    release.await();
                    return Integer.parseInt(own);
                }));
            }
            parked.await();
            System.gc();
            System.out.println("few OS threads: " + (new java.io.File("/proc/self/task").list().length < 100));
            release.countDown();
        }
        System.out.println(results.stream().mapToLong(Future::resultNow).sum());
    }

    public static void main(String[] args) throws Exception {
        traces();
        overflow(Integer.MAX_VALUE);
        overflow(1000);
        manyParked();
        fullHeap();
    }
}
