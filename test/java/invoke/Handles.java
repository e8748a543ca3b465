import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;
import java.util.function.IntBinaryOperator;

/** Direct method handles of every kind, failed look-ups, combinators and call sites. */
public class Handles {
    interface Shape {
        int sides();
        default String describe() { return "shape"; }
    }
    abstract static class Base implements Shape {
        static long counter = 5;
        final int fixed = 1;
        byte small;
        public String toString() { return "base"; }
    }
    static class Square extends Base {
        public int sides() { return 4; }
        public String toString() { return "square"; }
        static Lookup inside() { return lookup(); }
    }
    static class Late {
        static { System.out.println("Late is initialized"); }
        static int value() { return 1; }
    }

    static final Lookup LOOKUP = lookup();

    static void show(String what, Action action) {
        try {
            System.out.println(what + ": " + action.run());
        } catch (Throwable e) {
            String cause = e.getCause() == null ? "" : " from " + e.getCause();
            System.out.println(what + ": " + e.toString().replaceAll("@\\p{XDigit}+", "") + cause);
        }
    }

    static int add(int a, int b) { return a + b; }
    static double mixed(long a, float b, Object c, double d, boolean e) { return e ? a + b + d : 0; }
    static boolean isSmall(int i) { return i < 5; }
    static String trace() { return new Throwable().getStackTrace()[1].getMethodName(); }
    static MethodHandle own(String name, Class<?> result, Class<?>... parameters) throws Exception {
        return LOOKUP.findStatic(Handles.class, name, methodType(result, parameters));
    }

    static void direct() throws Throwable {
        Square square = new Square();
        MethodType text = methodType(String.class), number = methodType(int.class);
        show("static", () -> (double) own("mixed", double.class, long.class, float.class, Object.class, double.class,
            boolean.class).invokeExact(1L << 40, .5f, (Object) null, .25, true));
        show("virtual", () -> LOOKUP.findVirtual(Object.class, "toString", text).invoke(square));
        show("interface", () -> LOOKUP.findVirtual(Shape.class, "sides", number).invoke(square));
        show("inherited abstract", () -> LOOKUP.findVirtual(Base.class, "sides", number).invoke(square));
        show("inherited default", () -> LOOKUP.revealDirect(LOOKUP.findVirtual(Square.class, "describe", text)));
        show("Object's", () -> LOOKUP.findVirtual(Shape.class, "toString", text).invoke(square));
        show("special", () -> Square.inside().findSpecial(Base.class, "toString", text, Square.class).invoke(square));
        show("constructor", () -> LOOKUP.findConstructor(Square.class, methodType(void.class)).invoke());
        show("array clone", () -> ((int[]) publicLookup().findVirtual(int[].class, "clone", methodType(Object.class))
            .invoke(new int[3])).length);
        show("reflected", () -> LOOKUP.unreflect(Shape.class.getMethod("describe")).invoke(square));
        show("reflected polymorphic", () -> LOOKUP.unreflect(MethodHandle.class.getMethod("invoke", Object[].class)));
        LOOKUP.findSetter(Square.class, "small", byte.class).invoke(square, (byte) -3);
        LOOKUP.findStaticSetter(Base.class, "counter", long.class).invoke(1L << 35);
        show("field", () -> LOOKUP.unreflectGetter(Base.class.getDeclaredField("small")).invoke(square));
        show("static field", () -> LOOKUP.findStaticGetter(Square.class, "counter", long.class).invoke());
        MethodHandle late = LOOKUP.findStatic(Late.class, "value", number);
        System.out.println("Late is found");
        show("initializes", () -> late.invoke());
        show("caller-sensitive", () -> ((Lookup) LOOKUP.findStatic(MethodHandles.class, "lookup",
            methodType(Lookup.class)).invoke()).lookupClass().getName().replaceAll("/.*", ""));
        System.out.println("hidden frames: " + (String) own("trace", String.class).invokeExact());
    }

    static void failures() {
        MethodType text = methodType(String.class), number = methodType(int.class);
        show("no method", () -> LOOKUP.findVirtual(Square.class, "absent", text));
        show("no field", () -> LOOKUP.findGetter(Square.class, "small", int.class));
        show("no constructor", () -> LOOKUP.findConstructor(Square.class, methodType(void.class, int.class)));
        show("not static", () -> LOOKUP.findStatic(Square.class, "sides", number));
        show("not virtual", () -> LOOKUP.findVirtual(Late.class, "value", number));
        show("not a static field", () -> LOOKUP.findStaticGetter(Base.class, "small", byte.class));
        show("initializer", () -> LOOKUP.findStatic(Late.class, "<clinit>", methodType(void.class)));
        show("inaccessible", () -> LOOKUP.findVirtual(String.class, "isLatin1", methodType(boolean.class)));
        show("final", () -> LOOKUP.findSetter(Base.class, "fixed", int.class));
        show("abstract", () -> Square.inside().findSpecial(Base.class, "sides", number, Square.class).type());
        show("indirect", () -> Square.inside().findSpecial(Shape.class, "describe", methodType(String.class), Square.class));
        show("of an array", () -> LOOKUP.findGetter(int[].class, "length", int.class));
        show("of a primitive", () -> LOOKUP.findVirtual(int.class, "sides", number));
        show("array clone", () -> LOOKUP.findVirtual(int[].class, "clone", methodType(Object.class)));
        show("repeated", () -> {
            MethodHandle equals = LOOKUP.findVirtual(Comparator.class, "equals", methodType(boolean.class, Object.class));
            return equals + " " + LOOKUP.revealDirect(equals);
        });
        show("repeated, reflected", () -> LOOKUP.unreflect(Comparator.class.getMethod("equals", Object.class)));
        show("reflected access", () -> VarHandle.class.getMethod("get", Object[].class)
            .invoke(arrayElementVarHandle(int[].class), (Object) new Object[0]));
        show("null receiver", () -> LOOKUP.findVirtual(Shape.class, "sides", number).invoke((Shape) null));
        show("inexact", () -> (long) own("add", int.class, int.class, int.class).invokeExact(1, 2));
        show("bad cast", () -> own("isSmall", boolean.class, int.class).invoke((Object) "1"));
    }

    static void combinators() throws Throwable {
        MethodHandle add = own("add", int.class, int.class, int.class), next = insertArguments(add, 1, 1);
        MethodHandle small = own("isSmall", boolean.class, int.class), same = identity(int.class);
        show("filter", () -> filterArguments(add, 0, next, next).invoke(1, 2));
        show("guard", () -> guardWithTest(small, next, same).invoke(4));
        show("spread", () -> add.asSpreader(int[].class, 2).invoke(new int[] {3, 4}));
        show("arguments", () -> add.invokeWithArguments(5, 6));
        show("invoker", () -> exactInvoker(add.type()).invoke(add, 7, 8));
        show("loop", () -> whileLoop(zero(int.class), small, next).invoke());
        show("catch", () -> catchException(throwException(String.class, Error.class), Error.class,
            LOOKUP.findVirtual(Error.class, "getMessage", methodType(String.class))).invoke(new Error("caught")));
        show("proxy", () -> MethodHandleProxies.asInterfaceInstance(IntBinaryOperator.class, add).applyAsInt(1, 9));
        int total = 0;
        for (int i = 0; i < 300; i++) total = (int) add.invokeExact(total, i); // Gets a form of its own on the way.
        System.out.println("hot: " + total);

        for (CallSite site : List.of(new MutableCallSite(same), new VolatileCallSite(same))) {
            MethodHandle invoker = site.dynamicInvoker();
            show("before", () -> invoker.invoke(1));
            site.setTarget(next);
            show("after", () -> invoker.invoke(1));
        }
        SwitchPoint point = new SwitchPoint();
        MethodHandle guarded = point.guardWithTest(same, next);
        SwitchPoint.invalidateAll(new SwitchPoint[] {point});
        show("switched", () -> guarded.invoke(1));
    }

    public static void main(String[] args) throws Throwable {
        direct();
        failures();
        combinators();
    }
}
