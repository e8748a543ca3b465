import java.io.IOException;
import java.io.InputStream;

/** A loader for copies of the test's own classes. Those are given by name, so that the original stays unloaded. */
class Copier extends ClassLoader {
    static byte[] file(String name) throws IOException {
        try (InputStream in = getSystemResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        }
    }

    Class<?> copy(String name) throws IOException {
        byte[] bytes = file(name);
        return defineClass(null, bytes, 0, bytes.length);
    }
}
