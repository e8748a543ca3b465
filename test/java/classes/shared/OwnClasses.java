import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

class OwnClasses {
    /** The class file of one of the test's classes. */
    static byte[] file(String name) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
