import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.ref.*;
import java.net.*;

/** Loaders come and go, the first with the stored classes, while the application loader's copies stay frozen. */
public class Unloading {
    static final int LOADERS = 4;

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < LOADERS; i++) {
            Reference<Class<?>> leaf = useAndDropLoader();
            if (!Probe.COLLECTS) continue;
            for (int tries = 0; tries < 20 && !leaf.refersTo(null); tries++) {
                System.gc();
                Thread.sleep(tries);
            }
            Probe.require(leaf.refersTo(null), "a dropped loader's classes are collected");
        }
        long unloaded = ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount();
        Probe.require(Probe.COLLECTS ? unloaded >= LOADERS * Hierarchy.DEPTH : unloaded == 0, "they count as unloaded");
        Probe.require(Hierarchy.loadedCount() == 0, "the application loader's hierarchy is still frozen");
        Hierarchy.print();
    }

    static Reference<Class<?>> useAndDropLoader() throws Exception {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {new File("app.jar").toURI().toURL()}, null)) {
            Class<?> leaf = loader.loadClass(Hierarchy.LEAF);
            System.out.println(Hierarchy.describe(leaf));
            return new WeakReference<>(leaf);
        }
    }
}
