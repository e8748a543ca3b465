import java.io.IOException;
import java.nio.file.*;
import java.util.*;

/**
 * Heap JOB MEGABYTES builds a live set of that size, and then replaces it one and a half times over. For that second
 * part it prints a checksum, the longest and the 99th-percentile stall in ms, and the CPU and wall seconds; then the
 * peak and the last RSS in MB. Sizes assume 32-bit references.
 */
public class Heap {
    static final double TURNOVER = 1.5;

    interface Job {
        /** Gives a checksum. Each thread that works adds its Stalls. */
        long run(List<Stalls> stalls) throws Exception;
    }

    /** A job of one thread, in steps of some microseconds. */
    abstract static class Steps implements Job {
        final SplittableRandom random = new SplittableRandom(1);
        long checksum;

        abstract long stepCount();
        abstract void step();

        @Override public long run(List<Stalls> all) {
            Stalls stalls = new Stalls();
            all.add(stalls);
            stalls.start();
            for (long left = stepCount(); left > 0; left--) {
                step();
                stalls.step();
            }
            return checksum;
        }
    }

    static double cpuSeconds() { return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis() / 1e3; }

    static long megabytes(String figure) throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status")))
            if (line.startsWith(figure)) return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
        throw new IOException("no " + figure + " in /proc/self/status");
    }

    static Job job;

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, problem) -> {
            try {
                problem.printStackTrace();
            } finally {
                Runtime.getRuntime().halt(1);
            }
        });
        long bytes = Long.parseLong(args[1]) << 20;
        job = switch (args[0]) {
            case "cache" -> new Cache(bytes);
            case "buffers" -> new Buffers(bytes);
            case "trees" -> new Trees(bytes);
            case "server" -> new Server(bytes);
            case "idle" -> new Cache(bytes).idleAfterExpiry();
            default -> throw new IllegalArgumentException("there is no job " + args[0]);
        };
        List<Stalls> stalls = new ArrayList<>();
        double cpu = cpuSeconds();
        long start = System.nanoTime(), checksum = job.run(stalls), nanos = System.nanoTime() - start;
        cpu = cpuSeconds() - cpu;
        long peak = megabytes("VmHWM"), last = megabytes("VmRSS");
        System.out.printf(Locale.ROOT, "%d %.1f %.1f %.2f %.2f %d %d%n", checksum, Stalls.longestMillis(stalls),
                          Stalls.percentile99Millis(stalls), cpu, nanos / 1e9, peak, last);
        Runtime.getRuntime().halt(0);
    }
}
