import java.io.*;
import java.net.*;
import java.util.*;

/** A handler that the VM does not know sees every search of a URLClassLoader, from the library's own frames. */
public class UrlHandlers {
    static class Counting extends URLStreamHandler {
        final Set<String> callers = new TreeSet<>();
        int searches;

        @Override
        protected URLConnection openConnection(URL url) {
            callers.add(new Throwable().getStackTrace()[2].toString());
            boolean isThere = ++searches % 25 == 0;
            return new URLConnection(url) {
                @Override
                public void connect() {}

                @Override
                public InputStream getInputStream() throws IOException {
                    if (!isThere) throw new FileNotFoundException();
                    return InputStream.nullInputStream();
                }
            };
        }
    }

    @SuppressWarnings("deprecation")
    public static void main(String[] args) throws Exception {
        Counting handler = new Counting();
        URL base = new URL("jar", "", -1, "nested:/app.jar/!lib/a.jar!/", handler);
        try (URLClassLoader loader = new URLClassLoader(new URL[] {base}, null)) {
            for (int i = 0; i < 60; i++)
                if (loader.findResource("a/b.txt") != null) System.out.println("found in search " + i);
            for (int i = 0; i < 20; i++) {
                try {
                    loader.loadClass("a.B");
                } catch (ClassNotFoundException | ClassFormatError e) {
                    System.out.println(e.getClass());
                }
            }
        }
        System.out.println(handler.searches + " " + handler.callers);
    }
}
