import java.net.URL;
import java.net.URLClassLoader;

class NewLoader {
    /** Runs one of the test's Runnables in a loader that shares none of the test's classes, and gives that loader. */
    static ClassLoader run(String name) throws ReflectiveOperationException {
        URL classes = NewLoader.class.getProtectionDomain().getCodeSource().getLocation();
        ClassLoader loader = new URLClassLoader(new URL[] {classes}, null);
        ((Runnable) loader.loadClass(name).getConstructor().newInstance()).run();
        return loader;
    }
}
