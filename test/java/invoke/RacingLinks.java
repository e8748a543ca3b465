import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;

/** Threads that reach an unlinked site together all get the same result. */
public class RacingLinks {
    static int count;

    public static void main(String[] args) throws Exception {
        VarHandle counter = MethodHandles.lookup().findStaticVarHandle(RacingLinks.class, "count", int.class);
        MethodHandle same = MethodHandles.identity(Object.class);
        Set<Object> results = ConcurrentHashMap.newKeySet();
        Thread[] threads = new Thread[4];
        CyclicBarrier start = new CyclicBarrier(threads.length);
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                try {
                    start.await();
                    results.add((Runnable) () -> {});
                    results.add(same.invoke("threads: " + threads.length));
                    for (int k = 0; k < 1000; k++) counter.getAndAdd(1);
                } catch (Throwable e) {
                    results.add(e);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(results.size() + " results, count " + count);
    }
}
