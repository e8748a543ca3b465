import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.ref.*;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.concurrent.Semaphore;
import java.util.function.*;

/** What keeps a class loader alive, and that nothing else does. */
public class Unloading {
    /** Defines the named classes itself, and asks `other` for the rest. It has no parent. */
    static class Isolated extends ClassLoader {
        final List<String> own;
        ClassLoader other = Unloading.class.getClassLoader();

        Isolated(String... own) {
            super(null);
            this.own = List.of(own);
        }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.endsWith("$Missing")) throw new ClassNotFoundException(name);
            if (!own.contains(name.substring(name.indexOf('$') + 1))) return other.loadClass(name);
            byte[] bytes = OwnClasses.file(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    public static class Missing {}

    public static class Plugin implements IntSupplier {
        static final List<Object> STATE = new ArrayList<>(List.of("state"));

        @Override public int getAsInt() { return STATE.size(); }
        public static int answer() { return 42; }
        public static Throwable thrown() { return new Exception(); }

        public static void callBack(Runnable runnable) {
            runnable.run();
            System.out.println("  the frame still has its " + STATE);
        }

        public static void work() throws Throwable {
            IntUnaryOperator lambda = i -> ("" + i + STATE).length();
            MethodHandle handle = MethodHandles.lookup().findStatic(Plugin.class, "answer", MethodType.methodType(int.class));
            int sum = (int) handle.invokeExact();
            for (int i = 0; i < 600; i++) sum += lambda.applyAsInt(i);
            try {
                new Missing();
            } catch (NoClassDefFoundError e) {
                System.out.println("  " + sum + " " + e);
            }
        }
    }

    public static class User {
        public static void take(Plugin plugin) {}
        public static int use() { return Plugin.answer(); }
    }

    public static class Taker {
        public static void take(Plugin plugin) {}
    }

    public static class Passer {
        public static void pass() {
            User.take(null);
            Taker.take(null);
        }
    }

    public static class Reviving {
        @Override @SuppressWarnings("deprecation") protected void finalize() {
            held = this;
            FINALIZED.release();
        }
    }

    public static volatile Object held;
    public static final Semaphore FINALIZED = new Semaphore(0);
    static Reference<Object> watched;

    interface Step {
        Object apply(Class<?> plugin) throws Throwable;
    }

    static boolean survives() {
        System.gc();
        return watched.get() != null;
    }

    static Class<?> fresh(String name) throws ClassNotFoundException {
        ClassLoader loader = new Isolated(name);
        watched = new WeakReference<>(loader);
        return Class.forName("Unloading$" + name, true, loader);
    }

    static void hold(String name, Step step) throws Throwable { held = step.apply(fresh(name)); }

    static void check(String what, Step step) throws Throwable {
        hold("Plugin", step);
        boolean survived = survives();
        if (held instanceof Throwable) System.out.println("  " + ((Throwable) held).getStackTrace()[0]);
        held = null;
        System.out.println(what + ": survives " + survived + ", then " + survives());
    }

    static Object make(Class<?> cls) throws ReflectiveOperationException { return cls.getConstructor().newInstance(); }
    static int call(IntSupplier supplier) { return supplier.getAsInt(); }
    static MethodHandle answer(Class<?> plugin) throws ReflectiveOperationException {
        return MethodHandles.lookup().findStatic(plugin, "answer", MethodType.methodType(int.class));
    }

    static void whatKeepsIt() throws Throwable {
        check("nothing", plugin -> null);
        check("the loader", Class::getClassLoader);
        check("a class", plugin -> plugin);
        check("an instance", Unloading::make);
        check("an array", plugin -> Array.newInstance(plugin, 0, 0));
        check("a method handle", Unloading::answer);
        check("a backtrace", plugin -> plugin.getMethod("thrown").invoke(null));
        check("a soft reference", plugin -> new SoftReference<>(make(plugin)));
        check("a weak reference", plugin -> new WeakReference<>(make(plugin)));
        check("a loader that links to it", plugin -> {
            Isolated user = new Isolated("User");
            user.other = plugin.getClassLoader();
            Class<?> cls = user.loadClass("Unloading$User");
            cls.getMethod("use").invoke(null);
            user.other = null;
            return cls;
        });
    }

    /** HotSpot keeps a class while one of its methods waits to be compiled, so this is patient. */
    static void checkDies(String what, Step step) throws Throwable {
        hold("Plugin", step);
        for (int tries = 0; tries < 250 && survives(); tries++) Thread.sleep(20);
        System.out.println(what + ": survives " + survives());
    }

    static void whatDoesNot() throws Throwable {
        checkDies("its own call sites, code and failures", plugin -> plugin.getMethod("work").invoke(null));
        checkDies("a hot caller", plugin -> {
            IntSupplier supplier = (IntSupplier) make(plugin);
            for (int i = 0; i < 20_000; i++) call(supplier);
            return null;
        });
        checkDies("hot reflection", plugin -> {
            Method method = plugin.getMethod("answer");
            for (int i = 0; i < 50; i++) method.invoke(null);
            return null;
        });
        checkDies("a hot method handle", plugin -> {
            MethodHandle handle = answer(plugin);
            for (int i = 0, sum = 0; i < 1000; i++) sum += (int) handle.invokeExact();
            return null;
        });
        checkDies("a proxy's module", plugin -> Proxy.newProxyInstance(plugin.getClassLoader(), new Class<?>[] {IntSupplier.class},
                                                                   (proxy, method, args) -> 1).hashCode());
    }

    /** Nothing but the frame refers to the class once it runs. */
    static void frame() throws Throwable {
        Runnable inside = () -> System.out.println("a frame: survives " + survives());
        MethodHandles.lookup().findStatic(fresh("Plugin"), "callBack", MethodType.methodType(void.class, Runnable.class))
            .invokeExact(inside);
        System.out.println("after it: survives " + survives());
    }

    static void finalizer() throws Throwable {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        List<Reference<?>> phantom = new ArrayList<>();
        hold("Reviving", cls -> phantom.add(new PhantomReference<>(make(cls).getClass(), queue)));
        System.gc();
        FINALIZED.acquire();
        System.gc();
        System.out.println("revived " + held.getClass().getName() + ", phantom cleared " + phantom.get(0).refersTo(null));
        held = null;
        do System.gc();
        while (queue.remove(50) == null);
        System.out.println("then phantom cleared " + phantom.get(0).refersTo(null));
    }

    static void defineHidden(MethodHandles.Lookup.ClassOption... options) throws Throwable {
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(OwnClasses.file("Unloading$Plugin"), true, options).lookupClass();
        watched = new WeakReference<>(hidden);
        held = Array.newInstance(hidden, call((IntSupplier) make(hidden)));
    }

    static void hidden(MethodHandles.Lookup.ClassOption... options) throws Throwable {
        defineHidden(options);
        boolean survived = survives();
        held = null;
        System.out.println("hidden " + List.of(options) + ": survives " + survived + ", then " + survives());
    }

    /** Two loaders that a third has bound to one Plugin stay bound when it dies. */
    static void constraints() throws Throwable {
        Isolated first = new Isolated("User", "Plugin"), second = new Isolated("Taker", "Plugin");
        first.other = second;
        hold("Passer", passer -> {
            ((Isolated) passer.getClassLoader()).other = first;
            return passer.getMethod("pass").invoke(null);
        });
        System.out.println("the loader between: survives " + survives());
        first.loadClass("Unloading$Plugin");
        try {
            System.out.println(second.loadClass("Unloading$Plugin"));
        } catch (LinkageError e) {
            System.out.println(e.getMessage().split(":")[0]);
        }
    }

    static void counts() throws Throwable {
        var bean = ManagementFactory.getClassLoadingMXBean();
        hold("Plugin", plugin -> Array.newInstance(plugin, 0));
        System.gc();
        long unloaded = bean.getUnloadedClassCount(), total = bean.getTotalLoadedClassCount();
        held = null;
        System.gc();
        System.out.println("unloaded " + (bean.getUnloadedClassCount() - unloaded) + ", total kept "
                           + (bean.getTotalLoadedClassCount() >= total));
    }

    public static void main(String[] args) throws Throwable {
        counts();
        whatKeepsIt();
        whatDoesNot();
        hidden();
        hidden(MethodHandles.Lookup.ClassOption.STRONG);
        constraints();
        frame();
        finalizer();
    }
}
