package driver;

import java.io.*;
import java.nio.file.*;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.*;

/** Carries out the steps in a file, one a line, and prints what each has seen. Only they search the class path. */
public class Driver {
    static final ClassLoader loader = ClassLoader.getSystemClassLoader();

    static String describe(Class<?> cls) throws Exception {
        Package pack = cls.getPackage();
        var source = cls.getProtectionDomain().getCodeSource();
        return cls.getConstructor().newInstance() + " " + cls.getModule().getName() + " "
                + (source == null ? null : source.getLocation()) + " " + pack.isSealed() + " " + pack.getImplementationVersion();
    }

    static Object perform(String[] step) throws Exception {
        switch (step[0]) {
            case "load": return describe(Class.forName(step[1]));
            case "ask": return describe(loader.loadClass(step[1]));
            case "unnamed": return describe(Class.forName(loader.getUnnamedModule(), step[1]));
            case "call": return ((java.util.concurrent.Callable<?>) Class.forName(step[1]).getConstructor().newInstance()).call();
            case "find": return loader.getResource(step[1]);
            case "list": return Collections.list(loader.getResources(step[1]));
            case "set": return System.setProperty(step[1], step[2]);
            default: return change(step);
        }
    }

    /** The generator makes the same changes before a run. A name has its bytes escaped, so that any locale can say it. */
    public static boolean change(String[] step) throws IOException {
        Path path = Path.of(java.net.URI.create(step[1]));
        Path other = step.length > 2 && step[2].startsWith("file:") ? Path.of(java.net.URI.create(step[2])) : null;
        switch (step[0]) {
            case "move": Files.move(other, path, StandardCopyOption.REPLACE_EXISTING); break;
            case "write": Files.write(path, Files.readAllBytes(other)); break;
            case "delete": Files.delete(path); break;
            case "mode": Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(step[2])); break;
            case "link": Files.deleteIfExists(path); Files.createSymbolicLink(path, other); break;
            default: throw new AssertionError(step[0]);
        }
        return true;
    }

    public static void main(String[] args) throws IOException {
        for (String line : Files.readAllLines(Path.of(args[0]))) {
            Object seen;
            try {
                seen = perform(line.split(" "));
            } catch (Exception | LinkageError e) {
                seen = e.getClass();
            }
            System.out.println(line + ": " + seen);
        }
    }
}
