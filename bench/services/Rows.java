import java.util.Locale;
import java.util.regex.Pattern;

/** What each group of rows extends. */
public class Rows {
    interface Job { long run(int count) throws Throwable; }

    private static Pattern selection;
    private static long rowNanos;
    static volatile Object escaped;
    static long sink;

    static void select(String pattern, int millis) {
        selection = Pattern.compile(pattern);
        rowNanos = millis * 1_000_000L;
    }

    /** Doubles the count until a round is long enough, and reports the best round. */
    static void time(String name, Job job) throws Throwable {
        if (!selection.matcher(name).find()) return;
        double best = Double.MAX_VALUE;
        long end = System.nanoTime() + rowNanos;
        for (int count = 1; System.nanoTime() < end;) {
            long start = System.nanoTime();
            sink += job.run(count);
            long nanos = System.nanoTime() - start;
            best = Math.min(best, (double) nanos / count);
            if (nanos < rowNanos / 30 && count < 1 << 30) count *= 2;
        }
        System.out.printf(Locale.ROOT, "%s\t%.2f%n", name, best);
    }
}
