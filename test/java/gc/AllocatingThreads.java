// options: -Xmx16m
import java.util.Arrays;

/** Threads allocate several heaps' worth while storing young objects into old ones; nothing is lost or shared. */
public class AllocatingThreads {
    static final int THREADS = 12, STEPS = 6000, KEPT = 200;

    static long work(int seed) {
        int[][] kept = new int[KEPT][], copies = new int[KEPT][];
        long sum = 0;
        for (int i = 0; i < STEPS; i++) {
            seed = seed * 1103515245 + 12345;
            int[] fresh = new int[2 + (seed >>> 8) % (i % 100 == 0 ? 20_000 : i % 4 == 0 ? 500 : 30)];
            int slot = (seed >>> 4) % KEPT, last = fresh.length - 1;
            if (fresh[0] != 0 || fresh[last] != 0) throw new AssertionError("not zero");
            fresh[0] = fresh[last] = seed;
            for (int[] old : new int[][] {kept[slot], copies[slot]}) {
                if (old == null) continue;
                if (old[0] != old[old.length - 1]) throw new AssertionError("overwritten");
                sum += old[0] + old.length;
            }
            kept[slot] = fresh;
            if (i % 500 == 0) System.arraycopy(kept, 0, copies, 0, KEPT);
        }
        return sum;
    }

    public static void main(String[] args) throws InterruptedException {
        long[] sums = new long[THREADS];
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int index = i;
            threads[i] = new Thread(() -> sums[index] = work(index));
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(Arrays.toString(sums));
    }
}
