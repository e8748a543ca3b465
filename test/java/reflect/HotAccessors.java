// options-17: -Dsun.reflect.inflationThreshold=2147483647
// thaw-options: -Xbatch
import java.lang.reflect.*;
import java.util.*;

/** Reflection that is used often gets adapters and inline code. Results, errors, frames and callers stay as they were. */
public class HotAccessors {
    interface Named { default String name() { return "default"; } }
    static class Plain implements Named {}
    static class Special extends Plain { public String name() { return "special"; } }
    record Point(int x) {}

    boolean z;
    byte b;
    char c;
    volatile long j;
    double d;
    CharSequence text;
    final int fixed = "four".length();
    static int shared;

    HotAccessors() {}
    private HotAccessors(long j, CharSequence text) {
        this.j = j;
        this.text = text.subSequence(0, 1);
    }

    static int small(int n) { return n % 3; }
    static void nothing() { shared++; }
    static Object top(Throwable e) { return Arrays.asList(e.getStackTrace()).subList(0, 3); }
    static Object frames() { return top(new Throwable()); }
    static Object walked() { return StackWalker.getInstance(StackWalker.Option.SHOW_REFLECT_FRAMES).walk(s -> s.limit(3).toList()); }
    static int failing(int n) { if (n == 1) throw new IllegalStateException(); return n; }
    static Object caller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }
    static long yielding(long n) { Thread.yield(); return n + 1; }
    private double sum(byte b, int i, long j, float f, double d, boolean z, Number n) { return b + i + j + f + d + (z ? n.doubleValue() : 0); }

    static Field field(Class<?> owner, String name) {
        Field field = Arrays.stream(owner.getDeclaredFields()).filter(f -> f.getName().equals(name)).findAny().get();
        field.setAccessible(true);
        return field;
    }

    static final Method SMALL = Find.method(HotAccessors.class, "small"), SUM = Find.method(HotAccessors.class, "sum");
    static final Field TEXT = field(HotAccessors.class, "text"), SHARED = field(HotAccessors.class, "shared"),
        FIXED = field(HotAccessors.class, "fixed"), X = field(Point.class, "x");
    static final HotAccessors TARGET = new HotAccessors();
    static final int USUAL = 4000;

    /** `odd` is 0 until the code is hot. */
    interface Case { Object run(int n, int odd) throws Exception; }

    static void repeat(String name, Case body) {
        long hash = 0;
        Set<String> errors = new TreeSet<>();
        for (int n = 0; n < USUAL + 300; n++) {
            try {
                hash = hash * 31 + Objects.hashCode(body.run(n, Math.max(n - USUAL, 0)));
            } catch (Exception e) {
                errors.add(e + " / " + (e.getCause() == null ? null : e.getCause().getClass()));
                hash++;
            }
        }
        System.out.println(name + " " + hash + " " + errors);
    }

    /** JDK 17 shares boxes only once the accessor is hot. */
    static boolean isOne(Object box) { return Runtime.version().feature() == 17 ? box.equals(1) : box == (Object) 1; }

    static Object pick(int index, Object... choices) { return choices[index % choices.length]; }

    public static void main(String[] args) throws Exception {
        Object[][] sums = {{(byte) 1, 2, 3L, 4f, 5d, true, 6}, {(byte) 1, 'a', (short) 2, 3L, 4.5f, false, null}, {1, 1, 1, 1, 1, true, 1},
            {null, 1, 1, 1, 1, true, 1}, {(byte) 1, 1, 1, 1, 1, true, "1"}, {(byte) 1, 1, 1, 1, 1, true, null}, {(byte) 1, 1, 1, 1d, 1, 1, 1}, {}};
        repeat("constant", (n, odd) -> isOne(SMALL.invoke(null, odd % 2 == 0 ? (Object) n : pick(odd / 2, 'c', 1L, null))));
        repeat("conversions", (n, odd) -> SUM.invoke(odd % 9 == 8 ? pick(odd, "", null) : TARGET, sums[odd % sums.length]));
        Method[] methods = {Find.method(HotAccessors.class, "nothing"), Find.method(Named.class, "name"), Find.method(Object.class, "toString")};
        repeat("void", (n, odd) -> methods[0].invoke(null, (Object[]) null));
        repeat("selection", (n, odd) -> methods[1].invoke(pick(odd, new Plain(), new Special())));
        repeat("library", (n, odd) -> methods[2].invoke(pick(odd, n, "text")));
        for (String name : List.of("frames", "walked", "caller")) {
            Method method = Find.method(HotAccessors.class, name);
            Object[] last = {null};
            repeat(name, (n, odd) -> (last[0] = method.invoke(null)) == null);
            System.out.println(last[0]);
        }
        Method yielding = Find.method(HotAccessors.class, "yielding");
        Runnable yields = () -> repeat("yield", (n, odd) -> yielding.invoke(null, n));
        if (Runtime.version().feature() >= 21)
            ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, yields)).join();
        Method failing = Find.method(HotAccessors.class, "failing");
        Set<Object> traces = new LinkedHashSet<>();
        repeat("thrown", (n, odd) -> {
            try {
                return failing.invoke(null, odd % 3 == 2 && Runtime.version().feature() == 17 ? (Object) "" : (Object) (odd % 3));
            } catch (InvocationTargetException | IllegalArgumentException e) {
                traces.add(top(e) + " " + (e.getCause() == null ? null : top(e.getCause())));
                throw e;
            }
        });
        System.out.println(traces);
        Method[] changing = {SMALL, failing};
        repeat("another method", (n, odd) -> changing[odd % 2].invoke(null, odd / 2 % 2));
        Constructor<HotAccessors> constructor = HotAccessors.class.getDeclaredConstructor(long.class, CharSequence.class);
        repeat("new", (n, odd) -> constructor.newInstance(pick(odd, n, 'a', 1.0), pick(odd, "ab", "cd", null, 1, "")).j);

        Method lookup = java.lang.invoke.MethodHandles.class.getMethod("lookup");
        repeat("sensitive", (n, odd) -> ((java.lang.invoke.MethodHandles.Lookup) lookup.invoke(null)).lookupClass().getName());
        repeat("no arguments", (n, odd) -> SMALL.invoke(null, (Object[]) pick(odd, new Object[] {n}, null, new Object[2])));

        Field[] fields = Arrays.stream("z b c d text j fixed shared".split(" ")).map(name -> field(HotAccessors.class, name)).toArray(Field[]::new);
        Object[] values = {true, (byte) -1, 'x', 2.5, "text", 1L << 40, 3, null};
        repeat("fields", (n, odd) -> {
            Field field = fields[odd == 0 ? n % 5 : odd % 8];
            Object holder = odd % 13 == 12 ? pick(odd, "", null) : TARGET;
            field.set(holder, values[odd == 0 ? n % 5 : odd / 8 % 8]);
            return field.get(holder);
        });
        repeat("constant field", (n, odd) -> {
            TEXT.set(odd % 7 == 6 ? pick(odd, "", null) : TARGET, pick(odd, "a" + n, null, 1));
            return TARGET.text + " " + TEXT.get(odd % 5 == 4 ? "" : TARGET);
        });
        repeat("static", (n, odd) -> { shared = n; SHARED.setInt(null, SHARED.getInt(null) + 1); return shared; });
        repeat("final", (n, odd) -> { FIXED.setInt(TARGET, n); return FIXED.getInt(TARGET); });
        repeat("record", (n, odd) -> { if (odd > 0) X.setInt(new Point(1), 2); return X.getInt(new Point(n)); });
        repeat("length", (n, odd) -> Array.getLength(pick(odd, new int[n % 5], new String[2], "", null)));
    }
}
