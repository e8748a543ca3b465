import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.concurrent.Callable;

/** Class.forName's names, and each way to define a class. */
public class DefiningClasses {
    static class Loader extends ClassLoader {
        Loader() { super("own", null); }
        Class<?> define(String name, byte[] bytes, int offset, int length) { return defineClass(name, bytes, offset, length); }
        Class<?> define(ByteBuffer buffer, ProtectionDomain domain) { return defineClass(null, buffer, domain); }
        Class<?> loaded(String name) { return findLoadedClass(name); }
        void sign(Class<?> c, Object... signers) { setSigners(c, signers); }
    }

    static void attempt(Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Throwable e) {
            System.out.println(e.toString().replaceAll("@\\p{XDigit}+", "@"));
        }
    }

    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"java.util.Map$Entry", "[I", "[[Ljava.lang.String;", "int", "", "[", "[V", "[II", "[L;",
                 "[Ljava.lang.String", "Ljava.lang.String;", "java/lang/String", "java..lang", ".a", "a.", "no.Such", "[Lno.Such;",
                 "[".repeat(256) + "I"}) {
            attempt(() -> Class.forName(name));
            attempt(() -> Class.forName(name, false, null));
        }
        attempt(() -> Class.forName(null));
        try {
            Class.forName("x".repeat(70000));
        } catch (ClassNotFoundException e) {
            System.out.println("too long");
        }

        byte[] bytes;
        try (InputStream in = DefiningClasses.class.getResourceAsStream("DefinedSample.class")) {
            bytes = in.readAllBytes();
        }
        Loader loader = new Loader();
        attempt(() -> loader.loaded("DefinedSample"));
        attempt(() -> loader.define("Other", bytes, 0, bytes.length));
        attempt(() -> loader.define(null, bytes, 0, -1));
        attempt(() -> loader.define(null, bytes, 1, bytes.length));
        attempt(() -> loader.define(null, bytes, 0, 20));
        Class<?> defined = loader.define("DefinedSample", bytes, 0, bytes.length);
        attempt(() -> loader.loaded("DefinedSample") == defined && defined.getClassLoader() == loader);
        attempt(() -> loader.define(null, bytes, 0, bytes.length));
        attempt(() -> Class.forName("DefinedSample", true, loader) == defined);
        attempt(() -> loader.loaded("java.lang.Object"));
        loader.sign(defined, "signer");
        attempt(() -> defined.getSigners()[0] + " " + (defined.getSigners() != defined.getSigners()));

        ProtectionDomain domain = new ProtectionDomain(null, null);
        Class<?> direct = new Loader().define(ByteBuffer.allocateDirect(bytes.length + 3).position(3).put(bytes).position(3), domain);
        attempt(() -> direct != defined && direct.getProtectionDomain() == domain);
        attempt(() -> direct.arrayType().getProtectionDomain() == domain);

        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Class<?> hidden = lookup.defineHiddenClass(bytes, false).lookupClass();
        attempt(() -> hidden.isHidden() + " " + hidden.getName().matches("DefinedSample/0x\\p{XDigit}+") + " " + (hidden.getNestHost() == hidden));
        attempt(() -> hidden.arrayType().getName().equals("[L" + hidden.getName() + ";"));
        attempt(() -> lookup.defineHiddenClass(bytes, true, ClassOption.NESTMATE).lookupClass().getNestHost());
        attempt(() -> MethodHandles.classData(lookup.defineHiddenClassWithClassData(bytes, "data", false), "_", String.class));
        attempt(() -> lookup.defineClass(bytes) == DefinedSample.class);
    }
}

class DefinedSample {
    static { System.out.println("initialized by " + DefinedSample.class.getClassLoader().getName()); }
}
