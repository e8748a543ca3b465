import java.util.function.UnaryOperator;

/**
 * JVMTI's redefinition, through the natives of agent.h, which give its error codes. In the tests, a class whose name
 * ends in another digit is a version of the one that ends in 0.
 */
class Agent {
    static { System.loadLibrary(System.getProperty("sun.java.command")); }

    /** Gets the class file of a retransformation, and gives another or null. */
    static UnaryOperator<byte[]> transformer;

    static native int redefine(Class<?>[] classes, byte[][] files);
    static native int retransform(Class<?> cls);
    static native boolean isModifiable(Class<?> cls);
    static native boolean callerIsObsolete();

    static byte[] transform(byte[] file) { return transformer.apply(file); }

    /** The class file of `version` under the name of `target`, which must be as long. */
    static byte[] file(Class<?> target, Class<?> version) throws Exception {
        byte[] file = Agent.class.getResourceAsStream(version.getName() + ".class").readAllBytes();
        return new String(file, "ISO-8859-1").replace(version.getName(), target.getName()).getBytes("ISO-8859-1");
    }

    static int redefine(Class<?> target, Class<?> version) throws Exception {
        return redefine(new Class<?>[] {target}, new byte[][] {file(target, version)});
    }
}
