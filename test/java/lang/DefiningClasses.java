import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;

/** Class.forName's names, and each way to define a class. */
public class DefiningClasses {
    static class Loader extends ClassLoader {
        Loader() { super("own", null); }
        Class<?> define(String name, byte[] bytes, int offset, int length) { return defineClass(name, bytes, offset, length); }
        Class<?> define(ByteBuffer buffer, ProtectionDomain domain) { return defineClass(null, buffer, domain); }
        Class<?> loaded(String name) { return findLoadedClass(name); }
        void sign(Class<?> c, Object... signers) { setSigners(c, signers); }
    }

    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"java.util.Map$Entry", "[I", "[[Ljava.lang.String;", "int", "", "[", "[V", "[II", "[L;",
                 "[Ljava.lang.String", "Ljava.lang.String;", "java/lang/String", "java..lang", ".a", "a.", "no.Such", "[Lno.Such;",
                 "[".repeat(256) + "I"}) {
            Attempt.show(() -> Class.forName(name));
            Attempt.show(() -> Class.forName(name, false, null));
        }
        Attempt.show(() -> Class.forName(null));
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
        Attempt.show(() -> loader.loaded("DefinedSample"));
        Attempt.show(() -> loader.define("Other", bytes, 0, bytes.length));
        Attempt.show(() -> loader.define(null, bytes, 0, -1));
        Attempt.show(() -> loader.define(null, bytes, 1, bytes.length));
        Attempt.show(() -> loader.define(null, bytes, 0, 20));
        Class<?> defined = loader.define("DefinedSample", bytes, 0, bytes.length);
        Attempt.show(() -> loader.loaded("DefinedSample") == defined && defined.getClassLoader() == loader);
        Attempt.show(() -> loader.define(null, bytes, 0, bytes.length));
        Attempt.show(() -> Class.forName("DefinedSample", true, loader) == defined);
        Attempt.show(() -> loader.loaded("java.lang.Object"));
        loader.sign(defined, "signer");
        Attempt.show(() -> defined.getSigners()[0] + " " + (defined.getSigners() != defined.getSigners()));

        ProtectionDomain domain = new ProtectionDomain(null, null);
        Class<?> direct = new Loader().define(ByteBuffer.allocateDirect(bytes.length + 3).position(3).put(bytes).position(3), domain);
        Attempt.show(() -> direct != defined && direct.getProtectionDomain() == domain);
        Attempt.show(() -> direct.arrayType().getProtectionDomain() == domain);

        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Class<?> hidden = lookup.defineHiddenClass(bytes, false).lookupClass();
        Attempt.show(() -> hidden.isHidden() + " " + hidden.getName().matches("DefinedSample/0x\\p{XDigit}+") + " " + (hidden.getNestHost() == hidden));
        Attempt.show(() -> hidden.arrayType().getName().equals("[L" + hidden.getName() + ";"));
        Attempt.show(() -> lookup.defineHiddenClass(bytes, true, ClassOption.NESTMATE).lookupClass().getNestHost());
        Attempt.show(() -> MethodHandles.classData(lookup.defineHiddenClassWithClassData(bytes, "data", false), "_", String.class));
        Attempt.show(() -> lookup.defineClass(bytes) == DefinedSample.class);
    }
}

class DefinedSample {
    static { System.out.println("initialized by " + DefinedSample.class.getClassLoader().getName()); }
}
