import java.util.*;
import java.util.concurrent.*;

/**
 * Virtual threads take turns to thaw a hierarchy, while the others are parked with objects that only their frames hold.
 * JDK 17 has no virtual threads, so there they are platform ones.
 */
public class Parking {
    static final int THREADS = 2 * Hierarchy.DEPTH, FRAMES = 6;
    static final Semaphore[] TURNS = new Semaphore[THREADS + 1];
    static final CountDownLatch STARTED = new CountDownLatch(THREADS);

    static String below(int frames, int index) throws Exception {
        int[] own = {frames, index};
        String text = new StringBuilder("frame ").append(frames).toString();
        int hash = System.identityHashCode(own);
        String found;
        if (frames == 0) {
            found = takeTurn(index);
        } else if (Runtime.version().feature() == 21) { // There a monitor would keep the thread on its carrier.
            found = below(frames - 1, index);
        } else {
            synchronized (own) {
                found = below(frames - 1, index);
            }
        }
        Probe.require(own[0] == frames && own[1] == index && System.identityHashCode(own) == hash &&
            text.endsWith(Integer.toString(frames)), "a parked frame keeps its objects");
        return found;
    }

    static String takeTurn(int index) throws Exception {
        STARTED.countDown();
        TURNS[index].acquire();
        String name = Hierarchy.NAMES[index / 2];
        String found = Class.forName(name).getName();
        Probe.requireThawed(name);
        Thread.yield();
        TURNS[index + 1].release();
        return found;
    }

    public static void main(String[] args) throws Exception {
        Arrays.setAll(TURNS, index -> new Semaphore(0));
        ExecutorService executor = Runtime.version().feature() < 21 ? Executors.newCachedThreadPool()
            : (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        List<Future<String>> results = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            int index = i;
            results.add(executor.submit(() -> below(FRAMES, index)));
        }
        STARTED.await();
        int before = Probe.RESTORED ? Probe.collections() : 0;
        TURNS[0].release();
        for (Future<String> result : results) System.out.println(result.get());
        if (Probe.RESTORED && Probe.option("-Xgc:stress=thaw") != null)
            Probe.require(Probe.collections() >= before + Hierarchy.DEPTH, "each thaw collected while threads were parked");
        executor.shutdown();
        Hierarchy.print();
    }
}
