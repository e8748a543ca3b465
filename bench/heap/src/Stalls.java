import java.util.*;

/** The times for which one thread of the program made no progress. Recording them allocates nothing. */
final class Stalls {
    /** A shorter gap between two steps is the step's own work. */
    private static final long SHORTEST_NANOS = 50_000;

    private final long[] gaps = new long[1 << 17];
    private int count;
    private long shortest = SHORTEST_NANOS, start, last;

    void start() { start = last = System.nanoTime(); }

    void step() {
        long now = System.nanoTime(), gap = now - last;
        last = now;
        if (gap < shortest) return;
        while (count == gaps.length) dropShortest();
        gaps[count++] = gap;
    }

    private void dropShortest() {
        shortest *= 2;
        int kept = 0;
        for (long gap : gaps) if (gap >= shortest) gaps[kept++] = gap;
        count = kept;
    }

    static double longestMillis(List<Stalls> all) {
        return all.stream().flatMapToLong(each -> Arrays.stream(each.gaps, 0, each.count)).max().orElse(0) / 1e6;
    }

    /** The wait that one request in a hundred exceeds, if requests come at random moments. */
    static double percentile99Millis(List<Stalls> all) {
        double allowed = all.stream().mapToLong(each -> each.last - each.start).sum() / 100.0;
        double low = 0, high = longestMillis(all) * 1e6;
        while (high - low > 1000) {
            double wait = (low + high) / 2, longer = 0;
            for (Stalls each : all) for (int i = 0; i < each.count; i++) longer += Math.max(0, each.gaps[i] - wait);
            if (longer > allowed) low = wait;
            else high = wait;
        }
        return low / 1e6;
    }
}
