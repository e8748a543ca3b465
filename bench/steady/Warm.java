import java.io.*;
import java.nio.file.Path;
import java.util.*;
import java.util.function.ToDoubleFunction;

/** Warm THAW RUNS MOST_SECONDS JOB...: runs the jobs, whose folders are here, on this HotSpot and on Thaw until each has levelled off. */
public class Warm {
    static final String HOTSPOT = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    static final int WARM_UP_SECONDS = 10, ENDLESS = 1_000_000;

    /** `lines` has one for each round. */
    record Run(List<String> lines, Rounds rounds, double earlyRoundsPerCpuSecond) {
        double warmSeconds() {
            double[] times = rounds.times();
            return Arrays.stream(times, times.length / 2, times.length).average().orElseThrow();
        }
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        List<String> jobs = List.of(args).subList(3, args.length);
        int runs = Integer.parseInt(args[1]), mostSeconds = Integer.parseInt(args[2]);
        double warmProduct = 1, warmUpProduct = 1;
        System.out.printf("%-20s %10s %12s %8s %9s%n", "job", "Thaw ms", "HotSpot ms", "warm", "warm-up");
        for (String job : jobs) {
            List<Run> theirs = new ArrayList<>(), ours = new ArrayList<>();
            for (int i = 0; i < runs; i++) {
                theirs.add(run(HOTSPOT, job, mostSeconds));
                ours.add(run(args[0], job, mostSeconds));
                List<String> right = theirs.getLast().lines, given = ours.getLast().lines;
                int common = Math.min(right.size(), given.size());
                if (!right.subList(0, common).equals(given.subList(0, common))) throw new IOException(job + " gave the wrong output on Thaw");
            }
            double ourTime = median(ours, Run::warmSeconds), theirTime = median(theirs, Run::warmSeconds);
            double warmUp = median(ours, Run::earlyRoundsPerCpuSecond) / median(theirs, Run::earlyRoundsPerCpuSecond);
            System.out.printf("%-20s %10.1f %12.1f %7.2fx %8.2fx%s%s%n", job, ourTime * 1e3, theirTime * 1e3, theirTime / ourTime, warmUp,
                    remark("Thaw", ours), remark("HotSpot", theirs));
            warmProduct *= theirTime / ourTime;
            warmUpProduct *= warmUp;
        }
        System.out.printf("%-44s %7.2fx %8.2fx%n", "geometric mean", Math.pow(warmProduct, 1.0 / jobs.size()), Math.pow(warmUpProduct, 1.0 / jobs.size()));
    }

    static double median(List<Run> runs, ToDoubleFunction<Run> measure) {
        return Rounds.median(runs.stream().mapToDouble(measure).toArray());
    }

    static String remark(String vm, List<Run> runs) {
        long count = runs.stream().filter(run -> !run.rounds.hasLevelledOff()).count();
        return count == 0 ? "" : "  " + vm + " not level in " + count + " of " + runs.size();
    }

    static Run run(String vm, String job, int mostSeconds) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(vm, "-Dlength=" + ENDLESS, "@run.args").directory(new File(job))
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        long start = System.nanoTime();
        Process process = command.start();
        try {
            List<String> lines = new ArrayList<>();
            List<Double> times = new ArrayList<>();
            double elapsed = 0, earlyRate = 0, nextCheck = WARM_UP_SECONDS;
            for (String line; (line = process.inputReader().readLine()) != null;) {
                double now = (System.nanoTime() - start) / 1e9;
                lines.add(line);
                times.add(now - elapsed);
                elapsed = now;
                if (now < nextCheck) continue;
                if (earlyRate == 0) earlyRate = lines.size() / (process.info().totalCpuDuration().orElseThrow().toNanos() / 1e9);
                Rounds rounds = new Rounds(times.stream().mapToDouble(time -> time).toArray());
                if (rounds.hasLevelledOff() || now >= mostSeconds) return new Run(lines, rounds, earlyRate);
                nextCheck = Math.min(2 * nextCheck, mostSeconds);
            }
            throw new IOException(job + " ended early on " + vm + ", with status " + process.waitFor());
        } finally {
            process.destroyForcibly().waitFor();
        }
    }
}
