import java.lang.management.ManagementFactory;
import java.util.stream.Collectors;

/** Runs Gradle in this process. It forks a daemon for one build unless its settings ask for just this VM's options. */
public class NoDaemon {
    public static void main(String[] args) throws Exception {
        System.setProperty("org.gradle.jvmargs", ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(option -> !option.startsWith("-javaagent:") && !option.startsWith("-D")).collect(Collectors.joining(" ")));
        org.gradle.launcher.GradleMain.main(args);
    }
}
