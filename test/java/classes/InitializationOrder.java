/** What initializes a class and what does not, and in which order (JVMS 5.5). */
public class InitializationOrder {
    static int note(String what) {
        System.out.println("  " + what);
        return 1;
    }

    interface Plain { int MARK = note("Plain"); }
    interface WithDefault { int MARK = note("WithDefault"); default void method() {} }
    interface Extending extends WithDefault { int OWN = note("Extending"); }
    interface Second { int MARK = note("Second"); default void other() {} }
    interface Upper { int MARK = note("Upper"); default void method() {} }
    interface Lower extends Upper { int OWN = note("Lower"); static void call() {} }

    static class Parent { static int inherited = note("Parent"); static void call() {} }
    static class Child extends Parent { static { note("Child"); } }
    static class Base { static { note("Base"); } }
    static class Everything extends Base implements Plain, Extending, Second { static { note("Everything"); } }
    static class Untouched { static final int CONSTANT = 5; static { note("Untouched"); } }
    static class Written { static int field = note("Written"); }
    static class Created { static { note("Created"); } Created(int argument) { note("constructor"); } }
    static class Called { static { note("Called"); } static void call(int argument) {} }
    static class Reflected { static int field = note("Reflected"); }
    static class Late { static int field = note("Late"); }

    static class Ping { static int value = Pong.value + 1; }
    static class Pong { static int value = Ping.value + 10; }

    static class Outer {
        static final Outer INSTANCE = new Inner();
        static int ready = note("Outer");
    }
    static class Inner extends Outer { static { note("Inner sees " + ready); } }

    /** Reads its own static final in a hot loop before it is set, so compiled code may not take it for a constant. */
    static class Counting {
        static final int EARLY = sum();
        static final int STEP = Integer.parseInt("2");

        static int sum() {
            int sum = 0;
            for (int i = 0; i < 50_000; i++) sum += step();
            return sum;
        }

        static int step() { return STEP; }
    }

    static class Slow {
        static Thread reader;
        static int value;

        static {
            reader = new Thread(InitializationOrder::readSlow);
            reader.start();
            try {
                reader.join(50);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            value = note("the reader still waits: " + reader.isAlive());
        }
    }

    static void readSlow() { note("the reader sees " + Slow.value); }

    public static void main(String[] args) throws Exception {
        System.out.println("uses that do not initialize");
        Object array = new Untouched[1][1];
        note(Untouched.CONSTANT + " " + Untouched.class.getName() + " " + (array instanceof Untouched) + " " + (Untouched) null);
        Class.forName(Untouched.class.getName(), false, Untouched.class.getClassLoader()).getDeclaredMethods();
        Class.forName(array.getClass().getName());
        System.out.println("only the declaring class");
        Child.call();
        note("read " + Child.inherited);
        System.out.println("superclass, then interfaces with defaults");
        new Everything();
        System.out.println("an interface without its parent");
        Lower.call();
        System.out.println("before or after the operands");
        Written.field = note("value");
        new Created(note("argument"));
        Called.call(note("argument"));
        System.out.println("reflection");
        java.lang.reflect.Field field = Reflected.class.getDeclaredField("field");
        note("found");
        field.get(null);
        Class.forName(Untouched.class.getName());
        System.out.println("cycles");
        note(Ping.value + " " + Pong.value);
        new Inner();
        note(Counting.EARLY + " " + Counting.sum());
        System.out.println("late in a hot loop");
        for (int i = 0, sum = 0; i < 100_000; i++) {
            if (i == 99_990) note("just before");
            if (i > 99_995) sum += Late.field;
        }
        System.out.println("another thread");
        Slow.reader.join();
    }
}
