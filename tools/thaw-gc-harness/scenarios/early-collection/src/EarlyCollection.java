import java.io.*;
import java.util.*;

/** A collection before any application class has thawed. Only the VM's logs show that, so this runs itself again. */
public class EarlyCollection {
    public static void main(String[] args) throws Exception {
        Hierarchy.print();
        if (args.length == 0 && Probe.RESTORED) watchAnotherRun();
    }

    static void watchAnotherRun() throws Exception {
        List<String> command = new ArrayList<>(List.of(new File("/proc/self/exe").getCanonicalPath()));
        for (String option : Probe.OPTIONS)
            if (!option.startsWith("-Xgc:log=")) command.add(option);
        command.addAll(List.of("-verbose:class", "-verbose:gc", "-cp", "app.jar", "EarlyCollection", "watched"));
        Process run = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        String log = new String(run.getInputStream().readAllBytes());
        Probe.require(run.waitFor() == 0, "the watched run ends well");
        int collection = log.indexOf("[gc] GC("), thaw = log.indexOf("[class,load] EarlyCollection source: snapshot");
        Probe.require(collection >= 0 && collection < thaw, "a collection comes before the main class thaws");
    }
}
