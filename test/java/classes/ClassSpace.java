// options: -XX:MaxMetaspaceSize=12m -XX:+DisableExplicitGC
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Class space is reused without being asked to, running out of it is survivable, and so is a deep hierarchy. */
public class ClassSpace {
    /** Makes up the class C<n>, which extends C<n - 1> if `chained`. */
    static class Generator extends ClassLoader {
        final int constants;
        final boolean chained;

        Generator(int constants, boolean chained) {
            this.constants = constants;
            this.chained = chained;
        }

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.startsWith("C")) return super.loadClass(name);
            int number = Integer.parseInt(name.substring(1));
            byte[] bytes = classFile(name, chained && number > 0 ? "C" + (number - 1) : "java/lang/Object", constants);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static byte[] classFile(String name, String superName, int constants) {
        final int utf8 = 1, integer = 3, classTag = 7;
        var bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            out.writeLong(0xCAFEBABE_0000_003DL);
            out.writeShort(5 + constants);
            for (int i = 0; i < 2; i++) {
                out.write(utf8);
                out.writeUTF(i == 0 ? name : superName);
                out.write(classTag);
                out.writeShort(2 * i + 1);
            }
            byte[] pool = new byte[5 * constants];
            for (int i = 0; i < pool.length; i += 5) pool[i] = integer;
            out.write(pool);
            for (int word : new int[] {0x21, 2, 4, 0, 0, 0, 0}) out.writeShort(word);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
        return bytes.toByteArray();
    }

    /** A snapshot's classes take no class space, so each run has names of its own. */
    static final int RUN = new java.util.Random().nextInt(1_000_000_000);

    static Class<?> large(int number) throws ClassNotFoundException {
        return new Generator(10_000, false).loadClass("C" + (RUN + number));
    }

    static void churn() throws ClassNotFoundException {
        var first = new WeakReference<>(large(0));
        for (int i = 0; i < 200; i++) large(i);
        System.out.println("the first of many was unloaded: " + first.refersTo(null));
    }

    static void fill() throws ClassNotFoundException {
        List<Class<?>> held = new ArrayList<>();
        try {
            while (held.size() < 1000) held.add(large(held.size()));
        } catch (OutOfMemoryError e) {
            held.clear();
            System.out.println(e);
        }
    }

    static void fillWithArrays() throws ClassNotFoundException {
        List<Class<?>> elements = new ArrayList<>();
        for (int i = 0; i < 300; i++) elements.add(new Generator(0, false).loadClass("C" + (RUN + i)));
        try {
            for (Class<?> type : elements) for (int i = 0; i < 255; i++) type = type.arrayType();
        } catch (OutOfMemoryError e) {
            elements.clear();
            System.out.println(e);
        }
    }

    static void overflow(String what, ClassLoader loader, String name) throws InterruptedException {
        Thread thread = new Thread(null, () -> {
            try {
                System.out.println(what + ": " + Class.forName(name, true, loader));
            } catch (StackOverflowError | ClassNotFoundException e) {
                System.out.println(what + ": " + e);
            }
        }, "small", 256 * 1024);
        thread.start();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        var garbage = new WeakReference<>(new Object());
        System.gc();
        boolean survived = !garbage.refersTo(null);
        System.out.println("System.gc did nothing: " + survived);

        overflow("10,000 superclasses", new Generator(0, true), "C10000");
        overflow("10 superclasses", new Generator(0, true), "C10");
        overflow("a loader that asks itself", new ClassLoader() {
            @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
                return Class.forName("A" + (Integer.parseInt(name.substring(1)) + 1), false, this);
            }
        }, "A0");
        churn();
        fill();
        fillWithArrays();
        System.out.println("afterwards, a class that extends " + large(1).getSuperclass());
    }
}
