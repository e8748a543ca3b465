/** A failed initializer runs once; the first use sees its exception and later ones NoClassDefFoundError. */
public class InitializationFailure {
    static int fail(String name) {
        System.out.println("initializing " + name);
        throw new IllegalStateException(name);
    }

    static class Broken { static int field = fail("Broken"); static void call() {} }
    static class ChildOfBroken extends Broken { static { System.out.println("never"); } }
    static class BrokenParent { static int field = fail("BrokenParent"); }
    static class Child extends BrokenParent {}
    static class ThrowsError { static { if (true) throw new AssertionError("an Error is not wrapped"); } }
    interface BrokenInterface { int FIELD = fail("BrokenInterface"); default void method() {} }
    static class Implementer implements BrokenInterface {}
    static class Dependency { static int field = fail("Dependency"); }
    static class Dependent { static int field = Dependency.field; }

    static Escaping escaped;

    /** An instance outlives the failure. Its methods run, but its class's statics stay out of reach. */
    static class Escaping {
        static int field = 1;

        static {
            escaped = new Escaping();
            escaped.read();
            fail("Escaping");
        }

        int read() { return field; }

        int harmless() { return 7; }
    }

    static void twice(String name, Runnable use) {
        for (int i = 0; i < 2; i++) {
            try {
                use.run();
                System.out.println(name + ": fine");
            } catch (Error e) {
                System.out.println(name + ": " + e + ", caused by " + e.getCause());
            }
        }
    }

    public static void main(String[] args) {
        twice("getstatic", () -> System.out.println(Broken.field));
        twice("putstatic", () -> Broken.field = 1);
        twice("invokestatic", () -> Broken.call());
        twice("new", () -> new Broken());
        twice("array", () -> System.out.println(new Broken[1].length));
        twice("subclass afterwards", () -> new ChildOfBroken());
        twice("subclass first", () -> new Child());
        twice("its parent", () -> new BrokenParent());
        twice("error", () -> new ThrowsError());
        twice("interface", () -> new Implementer());
        twice("dependency", () -> Dependent.field++);
        twice("escaping", () -> new Escaping());
        twice("escaped instance", () -> System.out.println(escaped.harmless()));
        twice("escaped read", () -> System.out.println(escaped.read()));
    }
}
