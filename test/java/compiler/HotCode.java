// skip: int gc
// Those two ways would take minutes, and make no hot code.
import java.util.*;
import java.util.function.*;

/** Code that is set aside, surveyed and replaced while several threads run it, and whose callers keep old addresses. */
public class HotCode {
    static int leaf(int[] values, int seed) {
        for (int value : values) seed = seed * 31 + value;
        return seed;
    }

    static int recursive(int depth) {
        return depth < 2 ? depth : recursive(depth - 1) + recursive(depth - 2);
    }

    static synchronized int locked(int value) {
        return leaf(new int[] {value, 2, 3}, value);
    }

    static int library(int round) {
        Map<String, Integer> map = round % 3 == 0 ? new TreeMap<>() : new HashMap<>();
        for (int i = 0; i < 20; i++) map.merge(Integer.toString(round + i % 7), i, Integer::sum);
        return map.hashCode();
    }

    /** Each phase takes branches and meets receivers that the ones before it did not. */
    static long work(int thread) {
        List<IntUnaryOperator> phases = List.of(x -> x + 1, x -> x ^ 0x55, x -> 100 / (x & 1023), Integer::reverse);
        int[] values = new Random(thread).ints(200).toArray();
        long sum = 0;
        for (int round = 0; round < 24_000; round++) {
            sum += leaf(values, round) + recursive(12) + locked(round) + library(round);
            try {
                sum += phases.get(round / 6_000).applyAsInt(round);
            } catch (ArithmeticException e) {
                sum--;
            }
            if (thread == 0 && round % 8_000 == 0) System.gc();
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        long[] sums = new long[3];
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < sums.length; i++) {
            int index = i;
            threads.add(new Thread(() -> sums[index] = work(index)));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        System.out.println(Arrays.toString(sums));
    }
}
