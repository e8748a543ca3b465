import java.io.Serializable;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.ArrayList;
import java.util.concurrent.ConcurrentHashMap;

/** Calls of each kind, and type tests. */
public class Calls extends Rows {
    interface Shape { int area(); }
    abstract static class Base implements Shape { abstract int side(); }
    static class One extends Base { public int area() { return 1; } int side() { return 1; } }
    static class Two extends Base { public int area() { return 2; } int side() { return 2; } }
    static class Three extends Base { public int area() { return 3; } int side() { return 3; } }
    static class Four extends Base { public int area() { return 4; } int side() { return 4; } }

    public static int plusOne(int n) { return n + 1; }
    public int field = 1;
    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    static final MethodHandle PLUS_ONE;
    static final VarHandle FIELD;
    static {
        try {
            PLUS_ONE = MethodHandles.lookup().findStatic(Calls.class, "plusOne", MethodType.methodType(int.class, int.class));
            FIELD = MethodHandles.lookup().findVarHandle(Calls.class, "field", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void run() throws Throwable {
        Base[] same = {new One(), new One(), new One(), new One()}, mixed = {new One(), new Two(), new Three(), new Four()};
        time("call, static", n -> { long s = 0; for (int i = 0; i < n; i++) s += fibonacci(10); return s; });
        time("call, virtual, 1 class", n -> { long s = 0; for (int i = 0; i < n; i++) s += same[i & 3].side(); return s; });
        time("call, virtual, 4 classes", n -> { long s = 0; for (int i = 0; i < n; i++) s += mixed[i & 3].side(); return s; });
        Shape[] shapes = mixed;
        time("call, interface, 4 classes", n -> { long s = 0; for (int i = 0; i < n; i++) s += shapes[i & 3].area(); return s; });
        Object[] things = {"", new ArrayList<>(), 1, new ConcurrentHashMap<>()};
        time("instanceof, interface", n -> { long s = 0; for (int i = 0; i < n; i++) s += things[i & 3] instanceof Serializable ? 1 : 0; return s; });
        time("method handle, constant", n -> { long s = 0; for (int i = 0; i < n; i++) s += (int) PLUS_ONE.invokeExact(i); return s; });
        MethodHandle[] handles = {MethodHandles.filterReturnValue(PLUS_ONE, PLUS_ONE)};
        time("method handle, variable", n -> { long s = 0; for (int i = 0; i < n; i++) s += (int) handles[0].invokeExact(i); return s; });
        MethodHandle area = MethodHandles.lookup().findVirtual(Shape.class, "area", MethodType.methodType(int.class));
        time("method handle, interface", n -> { long s = 0; for (int i = 0; i < n; i++) s += (int) area.invokeExact(shapes[i & 3]); return s; });
        Calls owner = new Calls();
        time("VarHandle", n -> { long s = 0; for (int i = 0; i < n; i++) s += (int) FIELD.getAndAdd(owner, 1); return s; });
        Method method = Calls.class.getMethod("plusOne", int.class);
        time("reflection, method", n -> { long s = 0; for (int i = 0; i < n; i++) s += (Integer) method.invoke(null, i); return s; });
        Constructor<?> constructor = Calls.class.getConstructor();
        time("reflection, constructor", n -> { for (int i = 0; i < n; i++) escaped = constructor.newInstance(); return n; });
        Field field = Calls.class.getField("field");
        time("reflection, field", n -> { long s = 0; for (int i = 0; i < n; i++) s += field.getInt(owner); return s; });
    }
}
