import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.util.Collections;
import java.util.List;

/** The application in the fat jar: prints what its loader finds under each name, as that loader's state changes. */
public class Search {
    static final List<String> NAMES = List.of(
        "a/plain.txt", "b/plain.txt", "a/twice.txt", "a/absent.txt", "a", "a/", "a//", "implied", "implied/", "implied/only.txt", "own.txt",
        "a/Aa.txt", "a/BB.txt", "a/C#.txt", "a/two words.txt", "a/two%20words.txt", "a/na\u00efve.txt", "a/\u2603.txt",
        "a/$_-9.txt", "/a/plain.txt", "a/../a/plain.txt", "./a/plain.txt", "a/./plain.txt", "a/.", "a/..", "a/dot.", "",
        " a/plain.txt", "url:a/plain.txt", "a/plain.txt?", "a/plain.txt#runtime", "a!/plain.txt", "a/" + "x".repeat(2000),
        "new/only11.txt", "new/only17.txt", "new/only99.txt", "new/both.txt", "new/", "inert/only11.txt",
        "META-INF/versions/11/new/only11.txt", "META-INF/hidden.txt", "META-INF/MANIFEST.MF", "META-INF/services/a.b");

    static String describe(URL url) {
        if (url == null) return "none";
        String place = url.toString().replaceFirst(".*\\.jar/!", "");
        try (InputStream in = url.openStream()) {
            return place + " " + java.util.Arrays.hashCode(in.readAllBytes());
        } catch (Exception e) {
            return place + " " + e.getClass();
        }
    }

    static void searchAll(String when, URLClassLoader loader) throws Exception {
        for (String name : NAMES) {
            StringBuilder line = new StringBuilder(when + " '" + name + "': " + describe(loader.findResource(name)));
            for (URL url : Collections.list(loader.findResources(name))) line.append(", ").append(describe(url));
            System.out.println(line);
        }
        for (String name : List.of("Late", "Versioned", "Absent", "a.Absent")) {
            try {
                Class<?> found = loader.loadClass(name);
                System.out.println(when + " " + found + " " + found.getProtectionDomain().getCodeSource().getLocation());
            } catch (ClassNotFoundException e) {
                System.out.println(when + " " + e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        URLClassLoader loader = (URLClassLoader) Search.class.getClassLoader();
        searchAll("first", loader);
        searchAll("again", loader);
        loader.getClass().getMethod("clearCache").invoke(loader);
        searchAll("cleared", loader);
        URLConnection.setDefaultUseCaches("jar", false);
        try (URLClassLoader second = new URLClassLoader(loader.getURLs(), null)) {
            searchAll("second", second);
            searchAll("second again", second);
        }
        searchAll("closed", loader);
        if (Agent.redefine()) searchAll("redefined", loader);
    }
}

class Late {}

class Versioned {}
