import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.*;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.*;
import shapes.Shapes;

/** Compare THAW LENGTH [PATTERN...]: runs each shape in a fork of this HotSpot and in one of Thaw, and prints their speeds. */
public class Compare {
    static final String HOTSPOT = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    static final int ROUNDS = 20, ROUND_MILLIS = 50, ATTEMPTS = 3;

    /** Or HotSpot would spend its first seconds on page faults in a growing heap, at a speed that looks level. */
    static final String[] FORK_OPTIONS = {"-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch",
        "--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"};

    record Row(String name, double speed) {}

    public static void main(String[] args) throws ReflectiveOperationException {
        String thaw = args[0];
        int millis = ROUND_MILLIS * Integer.parseInt(args[1]);
        List<String> benchmarks = benchmarks(List.of(args).subList(2, args.length));
        List<Row> rows = new ArrayList<>();
        System.out.printf("%-36s %12s %12s %8s%n", "shape", "Thaw ns", "HotSpot ns", "speed");
        for (String benchmark : benchmarks) {
            String name = benchmark.substring(benchmark.indexOf('.') + 1);
            Method shape = Shapes.named(benchmark);
            long expected = (long) shape.invoke(shape.getDeclaringClass().getConstructor().newInstance());
            try {
                Rounds theirs = warmRun(HOTSPOT, benchmark, expected, millis), ours = warmRun(thaw, benchmark, expected, millis);
                double theirTime = warmTime(theirs), ourTime = warmTime(ours);
                rows.add(new Row(name, theirTime / ourTime));
                System.out.printf("%-36s %12.0f %12.0f %7.3fx%s%s%n", name, ourTime, theirTime, theirTime / ourTime,
                        ours.hasLevelledOff() ? "" : "  Thaw not level", theirs.hasLevelledOff() ? "" : "  HotSpot not level");
            } catch (RunnerException e) {
                System.out.printf("%-36s %s%n", name, e.getMessage());
            }
        }
        if (rows.size() < benchmarks.size()) fail(benchmarks.size() - rows.size() + " of the shapes failed", 1);
        summarize(rows);
    }

    static List<String> benchmarks(List<String> patterns) {
        var silent = OutputFormatFactory.createFormatInstance(System.out, VerboseMode.SILENT);
        var found = BenchmarkList.defaultList().find(silent, patterns.isEmpty() ? List.of(".") : patterns, List.of());
        if (found.isEmpty()) fail("no shape's name matches " + String.join(" or ", patterns), 2);
        return found.stream().map(BenchmarkListEntry::getUsername).toList();
    }

    /** Starts again with rounds twice as long while the VM has not levelled off. */
    static Rounds warmRun(String vm, String benchmark, long expected, int millis) throws RunnerException {
        Rounds rounds = run(vm, benchmark, expected, millis);
        for (int attempt = 1; attempt < ATTEMPTS && !rounds.hasLevelledOff(); attempt++)
            rounds = run(vm, benchmark, expected, millis << attempt);
        return rounds;
    }

    /** Only the shapes that need the incubating module get it. */
    static String[] ownOptions(String benchmark, long expected) {
        String check = "-Dexpected=" + expected;
        return benchmark.startsWith("shapes.Vectors.") ? new String[] {check, "--add-modules=jdk.incubator.vector"} : new String[] {check};
    }

    /** JMH is told of no warm-up, as the times themselves show where that ends. */
    static Rounds run(String vm, String benchmark, long expected, int millis) throws RunnerException {
        Options options = new OptionsBuilder().include("^\\Q" + benchmark + "\\E$").jvm(vm).forks(1)
                .jvmArgs(FORK_OPTIONS).jvmArgsAppend(ownOptions(benchmark, expected))
                .mode(Mode.AverageTime).timeUnit(TimeUnit.NANOSECONDS).warmupIterations(0).measurementIterations(ROUNDS)
                .measurementTime(TimeValue.milliseconds(millis)).shouldFailOnError(true).verbosity(VerboseMode.SILENT).build();
        try {
            return new Rounds(new Runner(options).runSingle().getAggregatedResult().getIterationResults().stream()
                    .mapToDouble(round -> round.getPrimaryResult().getScore()).toArray());
        } catch (RunnerException e) {
            Throwable[] thrown = e.getCause() == null ? new Throwable[] {e} : e.getCause().getSuppressed();
            throw new RunnerException("failed on " + vm + ": " + Arrays.toString(thrown), e);
        }
    }

    /** The median of the best quarter of a run that lies in its second half. Other work on the machine only adds time. */
    static double warmTime(Rounds rounds) {
        return IntStream.rangeClosed(ROUNDS / 2, ROUNDS - ROUNDS / 4).mapToDouble(first -> rounds.median(first, first + ROUNDS / 4))
                .min().orElseThrow();
    }

    static void summarize(List<Row> rows) {
        double mean = Math.exp(rows.stream().mapToDouble(row -> Math.log(row.speed)).average().orElseThrow());
        Row worst = Collections.min(rows, Comparator.comparingDouble(Row::speed));
        System.out.printf("%-62s %7.3fx%n", "geometric mean of " + rows.size(), mean);
        System.out.printf("%-62s %7.3fx%n", "worst: " + worst.name, worst.speed);
    }

    static void fail(String message, int status) {
        System.err.println(message);
        System.exit(status);
    }
}
