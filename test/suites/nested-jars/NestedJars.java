import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Packs Search with each release of Spring Boot's loader, and compares what it finds on a second VM and on HotSpot. */
public class NestedJars {
    static final String CANONICALIZER = "org/springframework/boot/loader/net/protocol/jar/Canonicalizer.class";
    static final String MANIFEST = "META-INF/MANIFEST.MF";
    static Path work;
    static int passed, failed;

    /** Entries in order. Their contents differ, so that the output shows which one was read. */
    static class Jar extends LinkedHashMap<String, byte[]> {
        static int serial;

        Jar files(String... names) {
            for (String name : names) text(name, name.endsWith("/") ? "" : name + serial++);
            return this;
        }

        Jar text(String name, String text) {
            put(name, text.getBytes(StandardCharsets.UTF_8));
            return this;
        }

        Jar compiled(String folder, String file) throws Exception {
            put(folder + file, Files.readAllBytes(work.resolve(file)));
            return this;
        }

        byte[] bytes() throws Exception {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ZipOutputStream out = new ZipOutputStream(bytes)) {
                for (Map.Entry<String, byte[]> file : entrySet()) {
                    ZipEntry entry = new ZipEntry(file.getKey());
                    CRC32 checksum = new CRC32();
                    checksum.update(file.getValue());
                    entry.setMethod(ZipEntry.STORED);
                    entry.setSize(file.getValue().length);
                    entry.setCrc(checksum.getValue());
                    out.putNextEntry(entry);
                    out.write(file.getValue());
                }
            }
            return bytes.toByteArray();
        }
    }

    static Jar fatJar(Path loader) throws Exception {
        Jar fat = new Jar().text(MANIFEST, """
            Main-Class: org.springframework.boot.loader.launch.JarLauncher
            Start-Class: Search
            Premain-Class: Agent
            Can-Redefine-Classes: true
            """);
        try (ZipFile zip = new ZipFile(loader.toFile())) {
            for (ZipEntry entry : zip.stream().toList()) fat.putIfAbsent(entry.getName(), zip.getInputStream(entry).readAllBytes());
        }
        fat.compiled("", "Agent.class").files("BOOT-INF/classes/", "BOOT-INF/classes/own.txt").compiled("BOOT-INF/classes/", "Search.class");
        Jar crowded = new Jar();
        for (int i = 0; i < 3000; i++) crowded.files("many/" + i);
        List<Jar> libraries = List.of(
            new Jar(),
            new Jar().files("a/twice.txt"),
            crowded.files("implied/only.txt", "META-INF/services/a.b"),
            new Jar().text(MANIFEST, "Multi-Release: true\n").files("new/both.txt", "META-INF/versions/11/new/",
                "META-INF/versions/11/new/only11.txt", "META-INF/versions/17/new/only17.txt", "META-INF/versions/17/new/both.txt",
                "META-INF/versions/99/new/only99.txt", "META-INF/versions/11/META-INF/hidden.txt")
                .compiled("META-INF/versions/17/", "Versioned.class"),
            new Jar().text(MANIFEST, "Manifest-Version: 1.0\n").files("META-INF/versions/11/inert/only11.txt"),
            new Jar().files("a/", "a/plain.txt", "a/twice.txt", "a/Aa.txt", "a/C#.txt", "a/two words.txt", "a/na\u00efve.txt",
                "a/\u2603.txt", "a/$_-9.txt", "a/dot.", "a/" + "x".repeat(2000), "META-INF/services/a.b").compiled("", "Late.class"));
        for (int i = 0; i < libraries.size(); i++) fat.put("BOOT-INF/lib/" + i + ".jar", libraries.get(i).bytes());
        return fat;
    }

    static List<String> run(String java, List<String> options) throws Exception {
        List<String> command = new ArrayList<>(List.of(java, "-Dfile.encoding=UTF-8"));
        command.addAll(options);
        command.addAll(List.of("-jar", "fat.jar"));
        Process process = new ProcessBuilder(command).directory(work.toFile()).redirectErrorStream(true).start();
        List<String> lines = new ArrayList<>(process.inputReader().lines().toList());
        lines.add("status " + process.waitFor());
        return lines;
    }

    static void check(String name, boolean holds) {
        if (holds) passed++;
        else failed++;
        if (!holds) System.out.println("FAIL " + name);
    }

    static boolean says(List<String> lines, String verdict) {
        return lines.stream().anyMatch(line -> line.matches("\\[substitutions] " + verdict + " .*/jar/Handler"));
    }

    static void compare(String name, String verdict, String... options) throws Exception {
        String thaw = ProcessHandle.current().info().command().orElseThrow();
        List<String> expected = run(System.getProperty("java.home") + "/bin/java", List.of(options));
        check(name + ":HotSpot", expected.contains("status 0"));
        for (String way : List.of("-Xsnapshot:off", "-Xsnapshot:write=fat.snapshot", "-Xsnapshot:restore=fat.snapshot")) {
            List<String> all = new ArrayList<>(List.of(way, "-verbose:substitutions"));
            all.addAll(List.of(options));
            List<String> lines = run(thaw, all);
            check(name + ":" + way + ":" + verdict, says(lines, verdict));
            lines.removeIf(line -> line.startsWith("[substitutions]"));
            check(name + ":" + way + ":output", lines.equals(expected));
        }
    }

    public static void main(String[] args) throws Exception {
        work = Path.of(args[1]);
        for (Path loader : Files.list(work.resolve("lib")).sorted().toList()) {
            String name = loader.getFileName().toString();
            Jar fat = fatJar(loader);
            Files.write(work.resolve("fat.jar"), fat.bytes());
            compare(name, "attached");
            compare(name + ":redefined", "attached", "-javaagent:fat.jar=" + CANONICALIZER);
            check(name + ":logged", says(run(ProcessHandle.current().info().command().orElseThrow(),
                List.of("-verbose:substitutions", "-Dloader.debug=true")), "unknown"));
            Files.write(work.resolve("fat.jar"), fat.compiled("", CANONICALIZER).bytes());
            compare(name + ":patched", "unknown");
        }
        System.out.println(passed + " passed, " + failed + " failed");
    }
}
