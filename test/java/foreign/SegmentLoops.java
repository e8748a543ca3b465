// releases: 25
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.nio.ByteOrder;
import java.util.*;

/** Hot loops over segments lose their checks and run as vectors, yet fail at the turn where the library says. */
public class SegmentLoops {
    interface Loop { long run(MemorySegment from, MemorySegment to, long count); }
    static final OfLong BIG_LONG = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    static final int SIZE = 1024, WARM_ROUNDS = 300;

    static final List<Loop> LOOPS = List.of(
            (from, to, count) -> {
                long sum = 0;
                for (long i = 0; i < count; i++) sum += from.getAtIndex(JAVA_INT, i);
                return sum;
            },
            (from, to, count) -> {
                for (int i = 0; i < (int) count; i++) to.set(JAVA_INT_UNALIGNED, 4L * i, from.get(JAVA_INT_UNALIGNED, 4L * i) + i);
                return 0;
            },
            (from, to, count) -> {
                for (long at = 4 * count - 8; at >= 0; at -= 8) to.set(BIG_LONG, at, ~from.get(JAVA_LONG_UNALIGNED, at));
                return 0;
            },
            (from, to, count) -> {
                int sum = 0;
                for (long at = 0; at < 4 * count; at += 2) sum += from.get(JAVA_INT, at & -4) + from.get(JAVA_SHORT, at);
                return sum;
            });

    static String attempt(Loop loop, MemorySegment whole, MemorySegment from, MemorySegment to, long count) {
        whole.copyFrom(MemorySegment.ofArray(new Random(count).ints(SIZE / 4).toArray()));
        String outcome;
        try {
            outcome = "" + loop.run(from, to, count);
        } catch (RuntimeException e) {
            outcome = e.getClass().getSimpleName();
        }
        return outcome + " " + Arrays.hashCode(whole.toArray(JAVA_BYTE));
    }

    public static void main(String[] args) throws Exception {
        for (Loop loop : LOOPS) {
            MemorySegment whole = Arena.global().allocate(SIZE, 8), source = whole.asSlice(64);
            Arena arena = Arena.ofConfined();
            MemorySegment confined = whole.reinterpret(arena, null);
            for (int round = 0; round < WARM_ROUNDS; round++) loop.run(round % 2 == 0 ? whole : confined, whole, 200);
            for (int shift : new int[] {0, 31, 32, 33, 60, 63, 64, 65, 68, 95, 96, 97})
                System.out.println(attempt(loop, whole, source, whole.asSlice(shift), 200 - shift));
            System.out.println(attempt(loop, whole, confined, confined, 99));
            System.out.println(attempt(loop, whole, whole.asSlice(2), whole, 99));
            System.out.println(attempt(loop, whole, whole.asSlice(0, 333), whole.asSlice(512), 99));
            System.out.println(attempt(loop, whole, whole, whole.asReadOnly(), 99));
            System.out.println(attempt(loop, whole, whole, whole, 1L << 50 | 300));
            System.out.println(attempt(loop, whole, whole, whole, -7));
            System.out.println(attempt(loop, whole, whole.reinterpret(Long.MAX_VALUE), whole, 99));
            System.out.println(attempt(loop, whole, MemorySegment.ofArray(new long[99]), whole, 99));
            Thread.ofVirtual().start(() -> System.out.println(attempt(loop, whole, confined, whole, 99))).join();
            arena.close();
            System.out.println(attempt(loop, whole, confined, whole, 99));
        }
    }
}
