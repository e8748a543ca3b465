import java.io.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** Linking a site resolves every class in its descriptors, once: all uses see the same outcome. */
public class SiteClasses {
    public static class Extra {}
    public record Holder(Extra extra, int count) {}
    public record Fancy(Formattable part) {}

    public static class Sites {
        static final VarHandle SLOTS = MethodHandles.arrayElementVarHandle(Object[].class);
        static Object lambda() { return (Consumer<Extra>) extra -> {}; }
        static Object arrayLambda() { return (Consumer<Extra[]>) extras -> {}; }
        static Object reference() { return (Supplier<Object>) Maker::make; }
        static Object capture() { Extra none = null; return (Supplier<Object>) () -> none; }
        static Object hash() { return new Holder(null, 3).hashCode(); }
        static Object text() { return new Holder(null, 3).toString(); }
        static Object varHandle() { return SLOTS.getAndSet(new Object[] {"old"}, 0, (Extra) null); }
        static Object handle() throws Throwable { return MethodHandles.identity(Object.class).invoke((Extra) null); }
    }
    public static class Maker { static Extra make() { return null; } }

    interface Gate { void pass() throws ClassNotFoundException; }

    /** Asks its gate before it gives Extra. */
    static class Gated extends ClassLoader {
        static { registerAsParallelCapable(); }
        final Gate gate;
        Gated(Gate gate) { this.gate = gate; }
        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("SiteClasses")) return super.loadClass(name, resolve);
            if (name.endsWith("$Extra")) gate.pass();
            try (InputStream in = getSystemResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                Class<?> known = findLoadedClass(name);
                return known != null ? known : defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        }
    }

    static String show(Object result) {
        if (result instanceof Throwable e) return e + (e.getCause() == null ? "" : " <- " + e.getCause());
        return result != null && result.getClass().isHidden() ? "lambda" : String.valueOf(result);
    }

    /** Reflection loads the classes that the methods of Sites name, so those go through a handle. */
    static Callable<Object> site(Gated loader, String name) throws Exception {
        Class<?> sites = Class.forName("SiteClasses$Sites", true, loader);
        MethodHandle handle = MethodHandles.privateLookupIn(sites, MethodHandles.lookup())
            .findStatic(sites, name, MethodType.methodType(Object.class));
        return () -> {
            try {
                return handle.invoke();
            } catch (Throwable e) {
                return e;
            }
        };
    }

    static void failOnce(String name, Gate failure, boolean isFinal) throws Exception {
        int[] asked = {0};
        Callable<Object> site = site(new Gated(() -> { if (asked[0]++ == 0) failure.pass(); }), name);
        Object first = site.call();
        System.out.println(name + ": " + show(first));
        if (!isFinal) return;
        Object second = site.call();
        System.out.println("  again: " + show(second) + ", same " + (first == second) + ", asked " + asked[0]);
    }

    /** One thread waits in the loader while another links the site. Exactly one of them is refused. */
    static void race(String name, boolean slowOneFails) throws Exception {
        CountDownLatch entered = new CountDownLatch(1);
        Semaphore finished = new Semaphore(0);
        Callable<Object> site = site(new Gated(() -> {
            boolean isSlow = entered.getCount() > 0;
            entered.countDown();
            if (isSlow) finished.acquireUninterruptibly();
            if (isSlow == slowOneFails) throw new ClassFormatError("refused");
        }), name);
        FutureTask<Object> slow = new FutureTask<>(site);
        new Thread(slow).start();
        entered.await();
        Object fast = site.call();
        finished.release();
        System.out.println(name + " race: " + show(fast) + ", later " + (slow.get() == null) + " " + show(site.call()));
        if (!slowOneFails) System.out.println("  slow: " + show(slow.get()));
    }

    public static void main(String[] args) throws Exception {
        for (String name : List.of("lambda", "arrayLambda", "reference", "capture", "hash", "text", "varHandle", "handle")) {
            boolean isDynamic = !name.endsWith("andle");
            failOnce(name, () -> { throw new ClassNotFoundException("absent"); }, isDynamic);
            failOnce(name, () -> { throw new IllegalStateException("broken"); }, isDynamic);
            failOnce(name, () -> { throw new AssertionError("passing"); }, true);
            if (isDynamic) race(name, true);
            if (isDynamic) race(name, false);
        }
        System.out.println(new Fancy(new Formattable() {
            public void formatTo(Formatter out, int flags, int width, int precision) { out.format("formatted"); }
            @Override public String toString() { return "plain"; }
        }));
    }
}
