// releases: 21 25
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads behave as on HotSpot. */
public class VirtualThreads {
    static void parkUntilInterrupted() {
        while (!Thread.currentThread().isInterrupted()) LockSupport.park();
    }

    public static void main(String[] args) throws Exception {
        Thread parked = Thread.ofVirtual().name("parked").unstarted(VirtualThreads::parkUntilInterrupted);
        System.out.println(parked.isVirtual() + " " + parked.isDaemon() + " " + parked.getState() + " "
            + parked.getThreadGroup().getName() + " " + Thread.currentThread().threadId());
        parked.start();
        Await.state(parked, Thread.State.WAITING);
        for (StackTraceElement frame : parked.getStackTrace())
            if (frame.getClassName().startsWith("VirtualThreads")) System.out.println(frame);
        System.out.println("listed: " + Thread.getAllStackTraces().containsKey(parked) + " "
            + ManagementFactory.getThreadMXBean().getThreadInfo(parked.threadId()));
        System.out.println("joined early: " + parked.join(Duration.ofMillis(1)));
        parked.interrupt();
        parked.join();
        System.out.println(parked.getState() + " " + parked.getStackTrace().length);

        Thread sleeper = Thread.startVirtualThread(() -> {
            try {
                Thread.sleep(Duration.ofDays(1));
            } catch (InterruptedException e) {
                System.out.println("woken, flag " + Thread.interrupted());
            }
        });
        Await.state(sleeper, Thread.State.TIMED_WAITING);
        sleeper.interrupt();
        sleeper.join();

        InheritableThreadLocal<Integer> inherited = new InheritableThreadLocal<>();
        inherited.set(3);
        Set<Long> ids = ConcurrentHashMap.newKeySet();
        CountDownLatch together = new CountDownLatch(300);
        List<Future<Integer>> results = new ArrayList<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 300; i++) {
                results.add(executor.submit(() -> {
                    ids.add(Thread.currentThread().threadId());
                    together.countDown();
                    together.await();
                    return inherited.get();
                }));
            }
        }
        System.out.println(ids.size() + " threads gave " + results.stream().mapToInt(Future::resultNow).sum());
        System.out.println("few counted: " + (ManagementFactory.getThreadMXBean().getPeakThreadCount() < 300));

        Thread.ofVirtual().uncaughtExceptionHandler((thread, e) -> System.out.println(thread.isVirtual() + " " + e))
            .start(() -> { throw new IllegalStateException("uncaught"); }).join();
        Thread.startVirtualThread(VirtualThreads::parkUntilInterrupted); // Does not keep the VM alive.
    }
}
