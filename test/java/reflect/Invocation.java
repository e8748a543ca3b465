import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.util.concurrent.Callable;

/** Method.invoke and Constructor.newInstance: selection, conversion of arguments, and every way to fail. */
public class Invocation {
    interface Greeter {
        default String greet() { return "default"; }
        private String secret() { return "private"; }
        static String create() { return "static"; }
    }

    static class Base implements Greeter {
        Base() {}
        Base(long value) { throw new ArithmeticException("from " + value); }
        String name() { return "base"; }
        private String own() { return "base's own"; }
    }

    static class Derived extends Base {
        @Override String name() { return "derived"; }
        @Override public String greet() { return "overridden"; }
        String own() { return "derived's own"; }
    }

    static abstract class Abstract {}

    static class Broken {
        static { if (true) throw new IllegalStateException("initializer"); }
        static void run() {}
    }

    static boolean take(boolean v) { return v; }
    static byte take(byte v) { return v; }
    static char take(char v) { return v; }
    static short take(short v) { return v; }
    static int take(int v) { return v; }
    static long take(long v) { return v; }
    static float take(float v) { return v; }
    static double take(double v) { return v; }
    static Number take(Number v) { return v; }
    static String mixed(long a, int b, double c, String d, float e) { return a + " " + b + " " + c + " " + d + " " + e; }
    static void fail() throws Exception { throw new Exception("thrown"); }

    static void attempt(Callable<?> action) {
        try {
            Object result = action.call();
            System.out.println(result + (result == null ? "" : " " + result.getClass().getSimpleName()));
        } catch (Throwable e) {
            System.out.println(e + (e instanceof NoClassDefFoundError ? "" : " <- " + e.getCause()));
        }
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> type : new Class<?>[] {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class, Number.class}) {
            Method take = Invocation.class.getDeclaredMethod("take", type);
            for (Object value : new Object[] {true, (byte) -1, 'A', (short) -300, 16777217, -1L << 40, 1.5f, 2.5, "text", null})
                attempt(() -> take.invoke(null, value));
        }
        Method mixed = Invocation.class.getDeclaredMethod("mixed", long.class, int.class, double.class, String.class, float.class);
        attempt(() -> mixed.invoke("ignored", 1, 'b', 3f, "d", 5L));
        attempt(() -> mixed.invoke(null, 1));
        attempt(() -> mixed.invoke(null, (Object[]) null));
        attempt(() -> Invocation.class.getDeclaredMethod("fail").invoke(null));
        for (Object receiver : new Object[] {new Base(), new Derived(), "wrong", null}) {
            for (String name : new String[] {"name", "own"}) attempt(() -> Base.class.getDeclaredMethod(name).invoke(receiver));
            for (String name : new String[] {"greet", "secret", "create"}) attempt(() -> Greeter.class.getDeclaredMethod(name).invoke(receiver));
        }
        attempt(() -> Object.class.getMethod("getClass").invoke(new int[0]));
        for (String name : new String[] {"invoke", "invokeExact"})
            attempt(() -> MethodHandle.class.getMethod(name, Object[].class).invoke(MethodHandles.zero(int.class), (Object) args));
        attempt(() -> Broken.class.getDeclaredMethod("run").invoke(null));
        attempt(() -> Broken.class.getDeclaredConstructor().newInstance());
        attempt(() -> Derived.class.getDeclaredConstructor().newInstance().name());
        attempt(() -> Base.class.getDeclaredConstructor(long.class).newInstance(7));
        attempt(() -> Base.class.getDeclaredConstructor(long.class).newInstance(7.0));
        attempt(() -> Abstract.class.getDeclaredConstructor().newInstance());

        Greeter proxy = (Greeter) Proxy.newProxyInstance(Invocation.class.getClassLoader(), new Class<?>[] {Greeter.class},
            (self, method, arguments) -> method.isDefault() ? "proxied " + InvocationHandler.invokeDefault(self, method) : null);
        attempt(proxy::greet);
        attempt(() -> Greeter.class.getMethod("greet").invoke(proxy));
    }
}
