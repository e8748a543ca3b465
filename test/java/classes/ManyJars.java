import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;

/** A loader finds the same in a long class path however often it has searched it, and as the path changes. */
public class ManyJars {
    static final List<String> NAMES = List.of("a/first", "a/twice", "a/absent", "a", "a/", "a//", "implied", "implied/only",
        "a/Aa", "a/BB", "a/two words", "a/na\u00efve", "a/\u2603", "a/dot.", "/a/first", "a/../a/first", "", "many/2999",
        "new/only8", "new/only9", "new/only17", "new/only99", "new/both", "new", "inert/only11", "META-INF/hidden",
        "META-INF/versions/9/new/only9", "linked/file", "indexed/file", "in/folder", "added/file", "Late.class");
    static Path folder;

    static URL jar(String name, String... entries) throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(folder.resolve(name)))) {
            for (String entry : entries) {
                String[] parts = entry.split("=");
                out.putNextEntry(new ZipEntry(parts[0]));
                out.write(parts[parts.length - 1].getBytes());
            }
        }
        return folder.resolve(name).toUri().toURL();
    }

    static class Loader extends URLClassLoader {
        Loader(URL... urls) { super(urls, null); }

        void add(URL url) { addURL(url); }

        String search(String name) {
            String found = String.valueOf(findResource(name)).replace(folder.toString(), "");
            if (!name.endsWith(".class")) return found;
            try {
                return found + " " + findClass(name.replace(".class", ""));
            } catch (ClassNotFoundException | LinkageError e) {
                return found + " " + e.getClass();
            }
        }

        /** Prints each answer that is not the one before. */
        void searchAll(String when, Map<String, String> answers) {
            for (int round = 0; round < 3; round++) {
                for (String name : NAMES) {
                    String answer = search(name);
                    if (!answer.equals(answers.put(name, answer))) System.out.println(when + " " + round + " " + ascii(name) + ": " + answer);
                }
            }
        }
    }

    static String ascii(String text) { return text.replaceAll("[^ -~]", "?"); }

    @SuppressWarnings("deprecation")
    public static void main(String[] args) throws Exception {
        folder = Files.createTempDirectory(Path.of("").toAbsolutePath(), "jars");
        String[] many = new String[3000];
        Arrays.setAll(many, i -> "many/" + i);
        jar("linked.jar", "linked/file");
        jar("indexed.jar", "indexed/file");
        Loader loader = new Loader(
            jar("empty.jar"),
            jar("index.jar", "META-INF/INDEX.LIST=JarIndex-Version: 1.0\n\nindex.jar\n\nindexed.jar\nindexed\n\n"),
            Files.createDirectories(folder.resolve("classes/in")).getParent().toUri().toURL(),
            jar("many.jar", many),
            folder.resolve("missing.jar").toUri().toURL(),
            jar("links.jar", "META-INF/MANIFEST.MF=Class-Path: linked.jar\n", "a/twice", "implied/only"),
            jar("versions.jar", "META-INF/MANIFEST.MF=Multi-Release: true\n", "new/both", "META-INF/versions/8/new/only8",
                "META-INF/versions/9/new/only9", "META-INF/versions/17/new/only17", "META-INF/versions/17/new/both",
                "META-INF/versions/99/new/only99", "META-INF/versions/11/new/", "META-INF/versions/11/META-INF/hidden"),
            jar("inert.jar", "META-INF/versions/11/inert/only11"),
            new URL("jar:" + jar("inner.jar", "a/first") + "!/"),
            jar("last.jar", "a/", "a/first", "a/twice", "a/Aa", "a/two words", "a/na\u00efve", "a/\u2603", "a/dot."));
        Map<String, String> answers = new HashMap<>();
        loader.searchAll("first", answers);
        Files.createFile(folder.resolve("classes/in/folder"));
        loader.searchAll("with a new file", answers);
        loader.add(jar("added.jar", "added/file", "Late.class"));
        loader.searchAll("with a new jar", answers);
        loader.close();
        loader.searchAll("closed", answers);
    }
}
