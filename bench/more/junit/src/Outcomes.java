import org.junit.jupiter.api.extension.*;

/** Prints how each test ended, as the launcher's own report has times in it. */
public class Outcomes implements AfterEachCallback {
    @Override public void afterEach(ExtensionContext test) {
        System.out.println(test.getDisplayName() + ": " + test.getExecutionException().map(String::valueOf).orElse("ok"));
    }
}
