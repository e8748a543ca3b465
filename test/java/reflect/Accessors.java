// releases: 21 25
import java.lang.reflect.*;
import java.util.*;

/** Where reflection runs on method handles the VM does without them. Results, errors and frames must not show it. */
public class Accessors {
    boolean z;
    byte b;
    char c;
    short s;
    int i;
    volatile long j;
    float f;
    double d;
    CharSequence text;
    final int fixed = "four".length();
    static volatile Object shared;
    static final String CONSTANT = "constant";

    Accessors() {}
    Accessors(long j, CharSequence text) {
        this.j = j;
        this.text = text.subSequence(0, 1);
    }

    static class Failing {
        static int value = 1 / "".length();
    }

    interface Attempt { Object run() throws Exception; }

    static void attempt(String what, Attempt attempt) {
        try {
            System.out.println(what + ": " + attempt.run());
        } catch (Throwable e) {
            System.out.println(what + ": " + e + " / " + e.getCause());
        }
    }

    static int small() { return 7; }
    static boolean truth() { return true; }
    static Object cast(Object value) { return (String) value; }
    static Object frames() { return Arrays.asList(new Throwable().getStackTrace()).subList(0, 3); }
    double sum(byte b, int i, long j, float f, Number n) { return b + i + j + f + n.doubleValue(); }

    static void methods(Accessors target) {
        attempt("shared boxes", () -> Find.method(Accessors.class, "small").invoke(null) == (Object) 7 && Find.method(Accessors.class, "truth").invoke(null) == Boolean.TRUE);
        attempt("frames", () -> Find.method(Accessors.class, "frames").invoke(null));
        attempt("cast inside", () -> Find.method(Accessors.class, "cast").invoke(null, 1));
        Method sum = Find.method(Accessors.class, "sum");
        Object[][] calls = {{(byte) 1, 'a', 2, 3L, 4.5}, {1, 1, 1, 1, 1}, {null, 1, 1, 1, 1}, {(byte) 1, 1, 1, 1, "1"},
            {(byte) 1, 1, 1, 1, null}, {(byte) 1}, {(byte) 2, (short) 2, 2, 2, 2}};
        for (Object[] arguments : calls) attempt("sum", () -> sum.invoke(target, arguments));
        attempt("wrong receiver", () -> sum.invoke("", calls[0]));
        attempt("caller", () -> java.lang.invoke.MethodHandles.class.getMethod("lookup").invoke(null));
    }

    static void constructors() throws Exception {
        Constructor<Accessors> constructor = Accessors.class.getDeclaredConstructor(long.class, CharSequence.class);
        for (Object[] arguments : new Object[][] {{1, "ab"}, {1.0, "ab"}, {null, "ab"}, {1, 2}, {1, null}, {}, {'a', "cd"}})
            attempt("new", () -> constructor.newInstance(arguments).j);
    }

    static void fields(Accessors target) throws Exception {
        Object[] values = {true, (byte) -1, 'x', (short) -2, 3, 1L << 40, 1.5f, 2.5, "text", null};
        for (String name : "z b c s i j f d text fixed shared CONSTANT".split(" ")) {
            Field field = Accessors.class.getDeclaredField(name);
            for (Object value : values) attempt(name + " = " + value, () -> { field.set(target, value); return field.get(target); });
            attempt(name + " as long", () -> field.getLong(target));
            attempt(name + " of null", () -> field.get(null));
            attempt(name + " of another", () -> field.get(""));
            attempt(name + " in another", () -> { field.setByte("", (byte) 1); return null; });
            field.setAccessible(true);
            attempt(name + " forced", () -> { field.setByte(target, (byte) 9); return field.get(target); });
        }
        for (int i = 0; i < 2; i++) {
            try {
                Failing.class.getDeclaredField("value").get(null);
            } catch (LinkageError e) {
                System.out.println(e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        methods(new Accessors());
        constructors();
        fields(new Accessors());
    }
}
