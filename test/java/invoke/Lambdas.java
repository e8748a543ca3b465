import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/** Every kind of implementation and conversion, and what a lambda's class looks like. */
public class Lambdas {
    interface Wide { double apply(byte a, short b, char c, int d, long e, float f); }
    interface Marker {}
    interface Source<T> { T get(); }
    interface TextSource { String get(); }
    interface Both extends Source<String>, TextSource {}
    interface Unboxer { long apply(Character c, Integer i, Byte b); }
    interface Flag { boolean test(Boolean b); }

    interface Noisy {
        Object ANNOUNCED = show("initialized", "Noisy");
        void run();
        default void twice() {}
    }
    interface Quiet {
        Object ANNOUNCED = show("initialized", "Quiet");
        void run();
    }
    interface Reentrant {
        Reentrant EARLY = reentrant();
        void run();
        default void twice() {}
    }
    interface WithPrivate {
        private int secret() { return 5; }
        static int fixed() { return 6; }
        default IntSupplier expose() { return this::secret; }
    }
    static class Late {
        static { show("initialized", "Late"); }
        static int value() { return 3; }
    }
    static class Base {
        public String toString() { return "base"; }
    }
    static class Derived extends Base {
        public String toString() { return "derived"; }
        Supplier<String> inherited() { return super::toString; }
    }
    static class Remover extends ArrayList<Integer> {
        BiConsumer<Integer, Integer> remover() { return this::removeRange; }
    }

    private final int field = 7;
    private Lambdas() {}

    static Object show(String what, Object value) {
        System.out.println(what + ": " + value);
        return value;
    }
    static void fails(String what, Runnable action) {
        try {
            action.run();
            show(what, "no exception");
        } catch (RuntimeException e) {
            show(what, e);
        }
    }

    static Reentrant reentrant() { return () -> {}; }
    static float sum(int a, long b, float c, double d, float e, double f) { return (float) (a + b + c + d + e + f); }
    static int mix(int a, long b, double c) { return (int) (a + b + c); }
    static <T> T same(T value) { return value; }
    static String kind(Number n) { return n.getClass().getName(); }
    static Runnable constant() { return () -> {}; }
    static Supplier<Integer> capturing(int value) { return () -> value; }
    int plus(int n) { return field + n; }

    static void kinds() {
        Supplier<Lambdas> maker = Lambdas::new;
        IntUnaryOperator bound = maker.get()::plus;
        ToIntBiFunction<Lambdas, Integer> unbound = Lambdas::plus;
        ToIntFunction<ArrayList<?>> throughInterface = List::size;
        Function<Runnable, String> objectMethod = Runnable::toString;
        IntFunction<int[]> arrayMaker = int[]::new;
        UnaryOperator<int[]> cloner = int[]::clone;
        Function<String, List<String>> varargs = Arrays::asList;
        IntSupplier interfaceStatic = WithPrivate::fixed;
        show("kinds", List.of(bound.applyAsInt(1), unbound.applyAsInt(maker.get(), 2),
            throughInterface.applyAsInt(new ArrayList<>(List.of(1))), objectMethod.apply(constant()).isEmpty(),
            cloner.apply(arrayMaker.apply(4)).length, varargs.apply("v"), interfaceStatic.getAsInt(),
            new WithPrivate() {}.expose().getAsInt(), new Derived().inherited().get()));
        Remover list = new Remover();
        list.addAll(List.of(1, 2, 3));
        list.remover().accept(0, 2);
        show("protected", list);
        boolean z = args(); byte b = (byte) -list.size(); char c = (char) ('a' + b); long j = b * 5L;
        float f = b / 4f; double d = b / 8.0; short s = (short) (b * 300); int[] a = {b};
        Supplier<String> everything = () -> z + " " + b + c + j + f + d + s + a[0];
        show("captures", everything.get());
    }
    static boolean args() { return true; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void conversions() {
        show("widening", ((Wide) Lambdas::sum).apply((byte) -1, (short) 2, 'a', 4, 5, 6.5f));
        show("unboxing", ((Unboxer) Lambdas::mix).apply('a', 2, (byte) -3));
        show("boxing", ((LongFunction<String>) Lambdas::kind).apply(1));
        show("generic result", ((IntUnaryOperator) Lambdas::same).applyAsInt(9));
        show("boolean result", ((Flag) Lambdas::same).test(true));
        show("boxed result", ((Function<String, Object>) String::length).apply("four"));
        ((LongConsumer) Long::reverse).accept(1);
        ((Consumer<String>) StringBuilder::new).accept("dropped");
        fails("wrong argument", () -> ((Function) (Function<String, Integer>) String::length).apply(1));
        fails("null receiver", () -> ((Function<String, Integer>) String::length).apply(null));
        fails("null box", () -> ((Function<Integer, String>) Integer::toHexString).apply(null));
        Both both = () -> "bridged";
        show("bridges", ((Source<String>) both).get() + ((TextSource) both).get());
        Runnable marked = (Runnable & Marker) () -> {};
        show("marker", List.of(marked.getClass().getInterfaces()));
    }

    static void identityAndInitialization() {
        show("one instance", constant() == constant());
        show("new instances", capturing(1) != capturing(1));
        IntSupplier first = Late::value, second = Late::value;
        show("an instance for each site", first != second);
        show("late", first.getAsInt());
        Noisy noisy = () -> {};
        Quiet quiet = () -> {};
        show("made during its interface's initializer", reentrant() != null && Reentrant.EARLY != null);
    }

    static void reflection() {
        for (Object lambda : List.of(constant(), capturing(1))) {
            Class<?> c = lambda.getClass();
            show("class", List.of(c.getName().matches("Lambdas\\$\\$Lambda(\\$\\d+)?/0x\\p{XDigit}+"), c.isHidden(),
                c.getModifiers(), c.getNestHost(), List.of(c.getInterfaces()), c.getDeclaredConstructors().length,
                c.getProtectionDomain() == Lambdas.class.getProtectionDomain(),
                c.getClassLoader() == Lambdas.class.getClassLoader()));
            for (Field f : c.getDeclaredFields()) show("field", f.getModifiers() + f.getName() + f.getType());
            for (Method m : c.getDeclaredMethods()) show("method", m.getModifiers() + m.getName());
        }
        Supplier<MethodHandles.Lookup> lookup = MethodHandles::lookup;
        show("caller is the lambda's class", lookup.get().lookupClass() == lookup.getClass());
        Supplier<Throwable> thrower = Throwable::new;
        show("hidden frames", List.of(thrower.get().getStackTrace()));
    }

    public static void main(String[] args) {
        kinds();
        conversions();
        identityAndInitialization();
        reflection();
    }
}
