import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;

/** A seed's jars, folders, modules and options, and changes to them. All files lie under `root`. */
class Scenario {
    static final List<String> CLASSES = List.of("p.A", "p.B", "p.Sub", "q.C", "q.D", "Top", "m.M", "m.N", "n.O");
    static final List<String> JARS = List.of("a.jar", "b.jar", "c.jar", "lib/d.jar", "lib/e.jar", "lib/deep/f.jar", "sp ace/g.jar", "dé/h.jar");
    static final List<String> FOLDERS = List.of("one", "lib/two");
    static final List<String> MODULES = List.of("m", "n");
    static final String TAG = "@@@@";

    final Random random;
    final Path root, templates;
    /** What `lay` makes, by path. */
    final Map<String, byte[]> files = new TreeMap<>();
    final Map<String, String> links = new TreeMap<>(Map.of("link", "lib/deep", "alias.jar", "lib/d.jar", "current", "one"));
    final List<String[]> changes = new ArrayList<>();
    final List<String> classPath = new ArrayList<>(), options = new ArrayList<>();
    /** One in this many choices is an unusual one, so that some scenarios have only what most programs do. */
    final int oddity;
    String modulePath, locale = "C.UTF-8";
    boolean runsJar;
    int serial;

    Scenario(long seed, Path root, Path templates) throws IOException {
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
        this.root = root;
        this.templates = templates;
        oddity = pick(List.of(4, 12, 1000));
        for (String jar : JARS) if (!oneIn(8)) files.put(jar, jar(jar));
        for (String folder : FOLDERS) fillFolder(folder);
        for (String module : MODULES) files.put("mods/" + module + ".jar", module(module));
        for (int i = 1 + random.nextInt(5); i > 0; i--) classPath.add(element());
        classPath.add(oneIn(4) ? random.nextInt(classPath.size()) : 0, "driver.jar");
        runsJar = oneIn(5);
        files.put("driver.jar", driver());
        if (oneIn(3)) modulePath = modulePath();
        if (isOdd()) addOption();
    }

    boolean oneIn(int count) { return random.nextInt(count) == 0; }
    boolean isOdd() { return oneIn(oddity); }
    <T> T pick(List<T> items) { return items.get(random.nextInt(items.size())); }
    static String fileOf(String name) { return name.replace('.', '/') + ".class"; }
    String uri(String path) { return root.resolve(path).toUri().toString(); }

    /** Each copy of a class has a tag of its own, of one length. */
    byte[] version(String name) throws IOException {
        String text = Files.readString(templates.resolve(fileOf(name)), StandardCharsets.ISO_8859_1);
        return text.replace(TAG, String.format("%04d", ++serial)).getBytes(StandardCharsets.ISO_8859_1);
    }

    void fillFolder(String folder) throws IOException {
        files.put(folder + "/note", new byte[1]);
        for (String name : CLASSES) if (oneIn(4)) files.put(folder + "/" + fileOf(name), version(name));
    }

    byte[] zip(Map<String, byte[]> entries) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ZipOutputStream(bytes)) {
            if (oneIn(2)) out.setLevel(0);
            for (var entry : entries.entrySet()) {
                var header = new ZipEntry(entry.getKey());
                header.setTime(1L << 40);
                out.putNextEntry(header);
                out.write(entry.getValue());
            }
        }
        return bytes.toByteArray();
    }

    /** A way for the manifest of `from` to name a jar or folder, which need not lead there. */
    String url(String from) {
        String target = oneIn(6) ? pick(FOLDERS) + "/" : oneIn(8) ? pick(List.of("alias.jar", "link/f.jar", "current/")) : pick(JARS);
        String escaped = target.replace(" ", "%20"), relative = "../".repeat(from.split("/").length - 1) + escaped;
        if (!isOdd()) return oneIn(4) ? root + "/" + escaped : relative;
        return pick(List.of("file:" + relative, "FILE:" + root + "/" + escaped, uri(target), "file://localhost" + root + "/" + escaped,
                "./" + relative, "link/../" + relative, root + "/link/../" + escaped, root + "//" + escaped, root + "/./" + escaped,
                relative.replace(".jar", "%2ejar"), relative + "#part", relative + "?query", relative + "%", relative + "%00",
                relative.replaceAll("/$", ""), relative + "/", "../".repeat(20) + root + "/" + escaped, "other:" + relative, ".", ".."));
    }

    byte[] manifest(String jar, String extra) {
        var lines = new ArrayList<>(List.of("Manifest-Version: 1.0", "Implementation-Version: " + ++serial));
        if (!extra.isEmpty()) lines.add(extra);
        if (isOdd()) lines.add("Sealed: true");
        // Only one jar repeats an attribute: the library's logger can deadlock if a second warning comes while it starts.
        int count = jar.equals("driver.jar") ? isOdd() ? 2 : runsJar || oneIn(2) ? 1 : 0 : random.nextInt(2);
        for (int i = 0; i < count; i++) {
            var line = new StringBuilder(isOdd() ? "class-PATH: " : "Class-Path: ").append(url(jar));
            while (oneIn(2)) line.append(isOdd() ? "\t " : " ").append(url(jar));
            if (oneIn(3)) line.insert(line.length() - 1 - random.nextInt(Math.min(4, line.length() - 12)), "\n ");
            lines.add(line.toString());
        }
        if (isOdd() && !jar.equals("driver.jar"))
            lines.add(pick(List.of("no colon", "\nName: p/\nSealed: true", "\nName: q/\nClass-Path: a.jar", "Long: " + "x".repeat(600))));
        String text = String.join("\n", lines) + (isOdd() && !jar.equals("driver.jar") ? "" : "\n");
        return text.replace("\n", isOdd() ? "\r" : oneIn(2) ? "\r\n" : "\n").getBytes(StandardCharsets.UTF_8);
    }

    byte[] jar(String path) throws IOException {
        var entries = new LinkedHashMap<String, byte[]>();
        boolean hasVersions = oneIn(5);
        if (!oneIn(5)) entries.put(isOdd() ? "meta-inf/manifest.mf" : "META-INF/MANIFEST.MF", manifest(path, hasVersions ? "Multi-Release: true" : ""));
        for (String name : CLASSES) {
            if (oneIn(3)) entries.put(fileOf(name), version(name));
            if (hasVersions && oneIn(3)) entries.put("META-INF/versions/" + pick(List.of(9, 11, 99)) + "/" + fileOf(name), version(name));
        }
        entries.put(oneIn(2) ? "note" : "other", new byte[1]);
        if (isOdd()) {
            String listed = oneIn(2) ? Path.of(path).getFileName().toString() : pick(JARS);
            entries.put("META-INF/INDEX.LIST", ("JarIndex-Version: 1.0\n\n" + listed + "\nunused\n\n").getBytes());
        }
        byte[] bytes = zip(entries);
        if (!isOdd()) return bytes;
        return switch (random.nextInt(3)) {
            case 0 -> ("#!/bin/sh\n" + new String(bytes, StandardCharsets.ISO_8859_1)).getBytes(StandardCharsets.ISO_8859_1);
            case 1 -> Arrays.copyOf(bytes, random.nextInt(bytes.length));
            default -> flipInDirectory(bytes);
        };
    }

    /** Marks the last entry as encrypted, which the library refuses. */
    static byte[] flipInDirectory(byte[] jar) {
        jar[new String(jar, StandardCharsets.ISO_8859_1).lastIndexOf("PK\1\2") + 8] ^= 1;
        return jar;
    }

    /** Other data under an equal directory: a tag where the jar has them in the clear, else the first local header. */
    byte[] tampered(byte[] jar) {
        String text = new String(jar, StandardCharsets.ISO_8859_1), changed = text.replace("<0", "<9");
        return (changed.equals(text) ? text.replace("PK\3\4", "PK\3\5") : changed).getBytes(StandardCharsets.ISO_8859_1);
    }

    byte[] driver() throws IOException {
        return zip(new TreeMap<>(Map.of("META-INF/MANIFEST.MF", manifest("driver.jar", "Main-Class: driver.Driver"),
                "driver/Driver.class", Files.readAllBytes(templates.resolve("driver/Driver.class")))));
    }

    /** An automatic module, which its file names. */
    byte[] module(String module) throws IOException {
        var entries = new TreeMap<String, byte[]>(Map.of("note", new byte[1]));
        for (String name : CLASSES) if (name.startsWith(module + ".") && !oneIn(6)) entries.put(fileOf(name), version(name));
        return zip(entries);
    }

    String element() {
        String name = oneIn(5) ? pick(FOLDERS) : oneIn(8) ? pick(List.of("alias.jar", "link/f.jar", "current")) : pick(JARS);
        if (!isOdd()) return oneIn(3) ? root + "/" + name : name;
        return pick(List.of("", ".", "lib/*", "./" + name, name + "/", "link/../../" + name, "absent/../" + name, root + "//" + name, "x".repeat(300)));
    }

    String modulePath() {
        return pick(List.of("mods", root + "/mods", "mods/n.jar:mods/m.jar", "./mods//", "link/../../mods", "mods/m.jar", "mods/m.jar:mods"));
    }

    void addOption() {
        options.add(pick(List.of("-Duser.dir=" + root + "/lib", "-Duser.dir=" + root, "-Djdk.util.jar.enableMultiRelease=false",
                "-Djdk.util.jar.version=9", "-Djdk.net.URLClassPath.disableClassPathURLCheck=true",
                "-Djdk.net.URLClassPath.showIgnoredClassPathEntries=true", "-Dsun.misc.URLClassPath.disableJarChecking=false",
                "-Xbootclasspath/a:" + pick(List.of("b.jar", "one")), "--patch-module=m=one", "--enable-preview", "-Xint")));
    }

    /** Makes a file that a change can move into place. */
    String spare(byte[] content) {
        String path = "spare/" + ++serial;
        files.put(path, content);
        return uri(path);
    }

    List<String[]> change() throws IOException {
        String module = pick(MODULES), folder = pick(FOLDERS), name = pick(CLASSES);
        boolean isModule = modulePath != null && oneIn(3);
        List<String> used = JARS.stream().filter(jar -> classPath.stream().anyMatch(element -> element.endsWith(jar))).toList();
        String jar = isModule ? "mods/" + module + ".jar" : pick(used.isEmpty() || oneIn(3) ? JARS : used);
        byte[] other = isModule ? module(module) : jar(jar), own = files.getOrDefault(jar, other);
        String[] away = {"move", uri("spare/gone" + ++serial), uri(folder)};
        return switch (random.nextInt(13)) {
            case 0, 1, 2 -> steps("move", uri(jar), spare(other));
            case 3 -> steps("move", uri(jar), spare(own));
            case 4 -> steps("delete", uri(jar));
            case 5 -> steps("write", uri(jar), spare(pick(List.of(own, tampered(own), other))));
            case 6 -> steps("mode", uri(oneIn(3) ? folder + "/" + fileOf(name) : jar), pick(List.of("---------", "rw-------")));
            case 7 -> steps("link", uri("alias.jar"), uri(pick(JARS)));
            case 8 -> oneIn(2) ? steps("link", uri("current"), uri(folder)) : steps("link", uri("link"), uri("lib"));
            case 9 -> steps(oneIn(2) ? "move" : "write", uri(folder + "/" + fileOf(name)), spare(version(name)));
            case 10 -> steps("delete", uri(folder + "/" + fileOf(name)));
            case 11 -> steps("delete", uri("driver.jar"));
            default -> {
                String fresh = "spare/folder" + serial;
                fillFolder(fresh);
                yield List.of(away, new String[] {"move", uri(folder), uri(fresh)});
            }
        };
    }

    static List<String[]> steps(String... words) { return List.<String[]>of(words); }

    /** What happens between two runs. */
    void drift() throws IOException {
        switch (random.nextInt(12)) {
            case 0 -> classPath.add(random.nextInt(classPath.size() + 1), element());
            case 1 -> Collections.swap(classPath, random.nextInt(classPath.size()), random.nextInt(classPath.size()));
            case 2 -> { if (options.isEmpty()) addOption(); else options.clear(); }
            case 3 -> locale = locale.equals("C") ? "C.UTF-8" : "C";
            case 4 -> { if (modulePath != null) modulePath = modulePath(); else files.put("driver.jar", driver()); }
            case 5, 6 -> change().stream().filter(step -> !step[1].endsWith("driver.jar")).forEach(changes::add);
            default -> {}
        }
    }

    /** A training run mostly loads, so that much is stored. */
    List<String> script(boolean isTraining) throws IOException {
        var lines = new ArrayList<String>();
        if (isOdd()) lines.add("set jdk.util.jar.enableMultiRelease false");
        var names = new ArrayList<>(CLASSES);
        Collections.shuffle(names, random);
        for (String name : names) {
            while (oneIn(isTraining ? 20 : 3)) for (String[] step : change()) lines.add(String.join(" ", step));
            if (oneIn(12)) lines.add(pick(List.of("find note", "list note", "find absent")));
            if (!oneIn(8)) lines.add(pick(List.of("load", "load", "ask", "call", "unnamed")) + " " + name);
        }
        lines.add("list note");
        return lines;
    }

    List<String> arguments() {
        var words = new ArrayList<>(options);
        if (modulePath != null) words.addAll(List.of("-p", modulePath, "--add-modules", "ALL-MODULE-PATH"));
        if (runsJar) words.addAll(List.of("-jar", "driver.jar"));
        else words.addAll(List.of("-cp", String.join(":", classPath).replace("driver.jar", root + "/driver.jar"), "driver.Driver"));
        return words;
    }

    /** Makes the files anew. */
    void lay() throws IOException {
        if (Files.exists(root)) try (var old = Files.walk(root)) {
            for (Path path : old.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
        }
        Files.createDirectories(root.resolve("lib/deep"));
        for (var file : files.entrySet()) {
            Path path = root.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.write(path, file.getValue());
        }
        for (var link : links.entrySet()) Files.createSymbolicLink(root.resolve(link.getKey()), Path.of(link.getValue()));
        for (String[] step : changes) {
            try {
                driver.Driver.change(step);
            } catch (IOException absent) {
                // An earlier change has taken the file away.
            }
        }
    }
}
