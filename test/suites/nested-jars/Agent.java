import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;

/** Gives the handler another Canonicalizer, from the file that its option names, once the application asks. */
public class Agent {
    static Instrumentation instrumentation;
    static Path file;

    public static void premain(String option, Instrumentation given) {
        instrumentation = given;
        file = Path.of(option);
    }

    public static boolean redefine() throws Exception {
        if (instrumentation == null) return false;
        Class<?> old = Class.forName("org.springframework.boot.loader.net.protocol.jar.Canonicalizer");
        instrumentation.redefineClasses(new ClassDefinition(old, Files.readAllBytes(file)));
        return true;
    }
}
