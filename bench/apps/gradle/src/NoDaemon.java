import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.Collectors;

/** Runs Gradle in this process. It forks a daemon for one build unless its settings ask for just this VM's options. */
public class NoDaemon {
    public static void main(String[] args) throws Exception {
        List<String> options = ManagementFactory.getRuntimeMXBean().getInputArguments();
        // HotSpot trains without the agent.
        if (options.stream().noneMatch(option -> option.startsWith("-javaagent:")))
            System.setProperty("org.gradle.internal.instrumentation.agent", "false");
        System.setProperty("org.gradle.jvmargs", options.stream()
            .filter(option -> !option.startsWith("-javaagent:") && !option.startsWith("-D")).collect(Collectors.joining(" ")));
        org.gradle.launcher.GradleMain.main(args);
    }
}
