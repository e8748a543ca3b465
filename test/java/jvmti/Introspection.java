// javac: -g
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.function.Supplier;

/** What an agent is told of classes, members and modules. */
public class Introspection {
    static native void describe(Class<?> cls);
    static native String signature(Class<?> cls);
    static native void misuse(Object noClass);
    static native int callAnswer(Class<?> cls);
    static native void remember(Class<?> cls);
    static native String askRemembered();
    static native Module[] modules();
    static native Module namedModule(ClassLoader loader, String name);
    static native String open(Object module, String name, Module to);

    interface Shape<T> extends Comparable<T> {
        int SIDES = 3;
        String NAME = "shape";
        double area();
    }

    protected abstract class Sample<T extends Number> implements Shape<T>, Cloneable {
        private volatile List<T> items;
        static final long LIMIT = 1L << 40;

        native void outside(long wide);

        synchronized <U> Supplier<String> work(Map<U, T> map, double... rest) {
            for (U key : map.keySet()) {
                long hash = key.hashCode();
                if (hash > LIMIT) return () -> "large " + hash;
            }
            return null;
        }
    }

    static class Broken {
        static int value = 1 / Integer.parseInt("0");
    }

    static class Untouched {
        static { System.out.println("initialized"); }
        static int answer() { return 42; }
    }

    public static class Brief {}

    static WeakReference<Class<?>> rememberBrief() throws Exception {
        Class<?> cls = new Copier().copy("Introspection$Brief");
        remember(cls);
        System.out.println("while loaded: " + askRemembered());
        return new WeakReference<>(cls);
    }

    public static void main(String[] args) throws Exception {
        Class.forName(Sample.class.getName());
        try {
            Broken.value++;
        } catch (ExceptionInInitializerError expected) {
            describe(Broken.class);
        }
        for (Class<?> cls : List.of(Sample.class, Shape.class, Brief.class, int.class, void.class, long[][].class, Sample[].class))
            describe(cls);
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(Copier.file("Introspection$Brief"), true).lookupClass();
        for (Class<?> cls : List.of(hidden, hidden.arrayType()))
            System.out.println(signature(cls).replaceAll("0x\\w+", "0x") + " " + signature(cls).equals(cls.descriptorString()));
        misuse("text");
        Untouched.class.getDeclaredMethods(); // Links it.
        System.out.println(callAnswer(Untouched.class));

        // So many calls get an adapter, a VM-made class that belongs to no call site.
        var length = String.class.getMethod("length");
        int total = 0;
        for (int i = 0; i < 2100; i++) total += (int) length.invoke("text");
        System.out.println(total);

        for (WeakReference<Class<?>> brief = rememberBrief(); brief.get() != null;) System.gc();
        System.gc();
        System.out.println("unloaded: " + askRemembered());

        Module base = Object.class.getModule(), own = Introspection.class.getModule();
        List<Module> all = List.of(modules());
        System.out.println(all.containsAll(ModuleLayer.boot().modules()) + " " + all.contains(own) + " " + (Set.copyOf(all).size() == all.size()));
        System.out.println(namedModule(null, "java/util") + " " + namedModule(null, "java/none") + " " + namedModule(own.getClassLoader(), ""));
        System.out.println(open(base, "java.none", own) + " " + open("text", "java.util", own) + " " + open(own, "any", base));
        System.out.println(base.isOpen("java.util", own) + " " + open(base, "java.util", own) + " " + base.isOpen("java.util", own));
    }
}
