// Agents see each class's file, load and preparation when the program first needs it, and never a frozen class.
import java.io.*;
import java.lang.invoke.MethodHandles;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;

public class ClassLoading {
    static native boolean isPreparing();
    static native Class<?>[] classes(boolean all, ClassLoader loader);
    static native void append();

    interface WatchedInterface {}
    static class WatchedBase { static String text() { return "marks:--"; } }
    static class WatchedHeir extends WatchedBase implements WatchedInterface { static int value = 7; }
    static class WatchedInCast {}
    static class WatchedSlowly { static { System.out.println("initialize WatchedSlowly"); } }
    public static class WatchedCopy { public String toString() { return "marks:--"; } }

    public static class Shared {}
    public static class Taker { public static void take(Shared shared) {} }
    static class Giver { static void give() { Taker.take(new Shared()); } }

    static void list(String title, Class<?>[] classes) {
        List<String> names = new ArrayList<>();
        for (Class<?> each : classes)
            // HotSpot makes the array classes of an element's supertypes too.
            if (each.getName().matches("Class.*Watched.*|.*Heir;") || each == String.class || each == int[].class || each.isPrimitive())
                names.add(each.getName().split("/")[0]);
        Collections.sort(names);
        System.out.println(title + ": " + names);
    }

    static void writeJar(String file, Map<String, byte[]> entries) throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(new FileOutputStream(file))) {
            for (var entry : entries.entrySet()) {
                out.putNextEntry(new ZipEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        list("at first", classes(true, null));
        Class<?> literal = WatchedHeir[].class;
        System.out.println("named");
        System.out.println(WatchedHeir.value + " " + WatchedBase.text());
        System.out.println((Object) literal instanceof WatchedInCast);

        Copier own = new Copier();
        System.out.println(own.copy("ClassLoading$WatchedCopy").getConstructor().newInstance());
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(Copier.file("ClassLoading$WatchedCopy"), true).lookupClass();
        System.out.println(hidden.getConstructor().newInstance());
        list("all", classes(true, null));
        list("application", classes(false, ClassLoading.class.getClassLoader()));
        list("boot", classes(false, null));
        list("unused", classes(false, new ClassLoader() {}));
        java.lang.ref.Reference.reachabilityFence(List.of(own, hidden));

        Thread rival = new Thread(() -> {
            while (!isPreparing()) Thread.yield();
            new WatchedSlowly();
        });
        rival.start();
        new WatchedSlowly();
        rival.join();

        // The boot loader gains a class that the application's loader has already.
        new Shared();
        writeJar("boot.jar", Map.of("ClassLoading$Shared.class", Copier.file("ClassLoading$Shared"), "ClassLoading$Taker.class", Copier.file("ClassLoading$Taker")));
        writeJar("system.jar", Map.of("resource.txt", new byte[3]));
        Files.writeString(Path.of("no.jar"), "no jar");
        append();
        System.out.println(System.getProperty("java.class.path").endsWith(":appended.jar") + " "
                           + ClassLoader.getSystemResourceAsStream("resource.txt").available());
        System.out.println(Taker.class.getClassLoader() + " " + (Class.forName("ClassLoading$Shared", false, null) == Shared.class));
        try {
            Giver.give();
        } catch (LinkageError e) {
            System.out.println(e.getMessage().startsWith("loader constraint violation"));
        }
    }
}
