import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;

/** Arguments: Thaw, the first seed and a count. Trains on each scenario, and compares HotSpot, no snapshot and the snapshot. */
public class Compare {
    static final int RUNS = 3;
    static final Path here = Path.of("").toAbsolutePath(), snapshot = here.resolve("a.snap"), steps = here.resolve("steps");
    static int thawed;

    record Result(int status, List<String> out, List<String> err) {}

    static Result run(Scenario scenario, String... vm) throws Exception {
        scenario.lay();
        var command = new ArrayList<>(List.of(vm));
        command.addAll(scenario.arguments());
        command.add(steps.toString());
        File out = here.resolve("out").toFile(), err = here.resolve("err").toFile();
        var builder = new ProcessBuilder(command).directory(scenario.root.toFile()).redirectOutput(out).redirectError(err);
        builder.environment().put("LC_ALL", scenario.locale);
        Process process = builder.start();
        if (!process.waitFor(1, java.util.concurrent.TimeUnit.MINUTES)) process.destroyForcibly(); // The status shows it.
        int status = process.waitFor();
        var printed = new ArrayList<>(Files.readAllLines(out.toPath(), StandardCharsets.ISO_8859_1));
        for (String name : Scenario.CLASSES) if (printed.contains("[class,load] " + name + " source: snapshot")) thawed++;
        printed.removeIf(line -> line.startsWith("[class,load]"));
        printed.replaceAll(line -> line.replaceAll("(ResolutionException):.*", "$1")); // Chance decides which clash it names.
        var warnings = new ArrayList<>(Files.readAllLines(err.toPath(), StandardCharsets.ISO_8859_1));
        warnings.removeIf(line -> line.contains("java.util.jar.Attributes read") || line.contains("VM warning")); // The first has the time.
        return new Result(status, printed, warnings);
    }

    static boolean agree(Result expected, Result actual, String what) {
        if (expected.equals(actual)) return true;
        System.out.println(what + ": status " + actual.status + " for " + expected.status);
        for (var pair : List.of(List.of(expected.out, actual.out), List.of(expected.err, actual.err))) {
            int line = Arrays.mismatch(pair.get(0).toArray(), pair.get(1).toArray());
            for (var lines : pair) if (line >= 0) System.out.println("    " + (line < lines.size() ? lines.get(line) : "(no more)"));
        }
        return false;
    }

    /** A run that finds the snapshot stale writes it anew, so later ones also check what that has kept. */
    static boolean check(String thaw, long seed) throws Exception {
        var scenario = new Scenario(seed, here.resolve("root"), here.resolve("classes"));
        Files.deleteIfExists(snapshot);
        Files.write(steps, scenario.script(true));
        run(scenario, thaw, "-Xsnapshot=" + snapshot);
        for (int i = 0; i < RUNS; i++) {
            scenario.drift();
            Files.write(steps, scenario.script(false));
            String what = "seed " + seed + ", run " + i + ", " + scenario.locale + " " + scenario.arguments();
            Result hotSpot = run(scenario, System.getProperty("java.home") + "/bin/java", "-Xint", "-XX:+UseSerialGC", "-XX:-UsePerfData");
            if (!agree(hotSpot, run(scenario, thaw, "-Xsnapshot:off"), what + " with no snapshot")
                    || !agree(hotSpot, run(scenario, thaw, "-Xsnapshot=" + snapshot, "-verbose:class"), what + " restored"))
                return false;
        }
        return true;
    }

    public static void main(String[] args) throws Exception {
        long first = Long.parseLong(args[1]), count = Long.parseLong(args[2]);
        int failures = 0;
        for (long seed = first; seed < first + count; seed++) if (!check(args[0], seed)) failures++;
        System.out.println(count + " scenarios, " + failures + " failed, " + thawed + " of their classes thawed");
        System.exit(failures == 0 && thawed > 0 ? 0 : 1);
    }
}
