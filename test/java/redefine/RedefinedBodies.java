// javac: -parameters -g
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.Stream;

/** Every way of calling reaches a redefined method's new body, while running frames keep the old one. */
public class RedefinedBodies {
    static StackWalker.StackFrame walked;

    static int callOften(Shape0 shape) {
        int last = 0;
        for (int i = 0; i < 30_000; i++) last = shape.virtual() + Shape0.direct() + shape.inherited();
        return last;
    }

    static void calls() throws Throwable {
        Shape0 shape = new Shape0(), sub = new Shape0() {};
        MethodHandle handle = MethodHandles.lookup().findStatic(Shape0.class, "direct", MethodType.methodType(int.class));
        Method method = Shape0.class.getDeclaredMethod("virtual");
        IntSupplier reference = shape::virtual;
        Supplier<String> lambda = shape.lambda();
        for (Class<?>[] next : new Class<?>[][] {{Shape1.class, Face1.class}, {Shape0.class, Face0.class}, null}) {
            System.out.println(callOften(shape) + " " + callOften(sub) + " " + (int) handle.invokeExact() + " "
                + method.invoke(sub) + " " + reference.getAsInt() + " " + lambda.get() + " " + shape.lambda().get()
                + " " + shape.state() + " " + new Shape0().state() + " " + shape);
            if (next == null) break;
            System.out.println(Agent.redefine(new Class<?>[] {Shape0.class, Face0.class},
                new byte[][] {Agent.file(Shape0.class, next[0]), Agent.file(Face0.class, next[1])}));
        }
    }

    static void frames() throws Exception {
        Loop0.spin(0, new CountDownLatch(1));
        CountDownLatch started = new CountDownLatch(1);
        FutureTask<String> task = new FutureTask<>(() -> Loop0.spin(2, started));
        new Thread(task).start();
        started.await();
        if (Agent.redefine(Loop0.class, Loop1.class) != 0) System.exit(1);
        System.out.println(task.get() + ", " + Loop0.spin(0, started));

        Throwable before = Loop0.trace(() -> null);
        int line = before.getStackTrace()[0].getLineNumber();
        Throwable during = Loop0.trace(() -> Agent.redefine(Loop0.class, Loop0.class));
        /* HotSpot forgets the lines of an obsolete method, but neither VM may give wrong ones. */
        System.out.println(during.getMessage() + " " + List.of(-1, line).containsAll(
            List.of(during.getStackTrace()[0].getLineNumber(), walked.getLineNumber())));
        System.out.println(before.getMessage() + " " + Loop0.trace(() -> null).getStackTrace()[0]);
    }

    static void describe(Class<?> cls) throws Exception {
        Method method = cls.getDeclaredMethod("method", List.class);
        Field field = cls.getDeclaredField("field");
        System.out.println(Arrays.toString(cls.getAnnotations()) + " " + Arrays.toString(cls.getTypeParameters()) + " "
            + method.toGenericString() + " " + Arrays.toString(method.getAnnotations()) + " "
            + Arrays.deepToString(method.getParameterAnnotations()) + " " + method.getParameters()[0].getName() + " "
            + method.getAnnotatedReturnType() + " " + Arrays.toString(field.getAnnotations()));
    }

    static void reflection() throws Exception {
        Method unparsed = Marked0.class.getDeclaredMethod("method", List.class);
        System.out.println(Arrays.toString(Heir.class.getAnnotations()));
        System.out.println(Agent.redefine(Marked0.class, Marked1.class));
        describe(Marked0.class);
        System.out.println(Arrays.toString(Heir.class.getAnnotations()) + " " + Arrays.toString(unparsed.getAnnotations()));
        unparsed = Marked0.class.getDeclaredMethod("other");
        Agent.redefine(Marked0.class, Marked0.class);
        describe(Marked0.class);
        System.out.println(Arrays.toString(unparsed.getAnnotations()));
    }

    public static void main(String[] args) throws Throwable {
        calls();
        frames();
        reflection();
        Pair0 pair = new Pair0(1, "a");
        System.out.println(Agent.redefine(Pair0.class, Pair1.class) + " " + pair + " " + pair.equals(new Pair0(1, "a"))
            + " " + pair.size());
        System.out.println(Agent.redefine(Lazy0.class, Lazy1.class) + " " + Lazy0.text);
    }
}

interface Face0 {
    default int inherited() { return own(); }
    private int own() { return 100; }
}

interface Face1 {
    private int own() { return 200; }
    default int inherited() { return own() + 1000; }
}

class Shape0 implements Face0 {
    private static int made;
    private final long number;

    Shape0() { number = ++made; }
    static int direct() { return 1; }
    int virtual() { return 10; }
    String state() { return "number " + number; }
    Supplier<String> lambda() { return () -> "first " + number; }
    public String toString() { return "plain"; }
}

class Shape1 implements Face0 {
    private static int made;
    private final long number;

    public String toString() { return super.toString().substring(0, 7) + (this instanceof Shape1) + Shape1.class; }
    Shape1() { number = made += 5; }
    int virtual() { return 20; }
    static int direct() { return 2; }
    String state() { return number + " of " + made + " " + 1.5e300; }
    Supplier<String> lambda() { return () -> "second " + state(); }
}

class Loop0 {
    static int version() { return 1; }

    static String spin(int awaited, CountDownLatch started) {
        for (int turns = 0; awaited != 0 && version() != awaited; turns++)
            if (turns == 100_000) started.countDown();
        return "old body, version " + version();
    }

    static Throwable trace(Callable<?> meanwhile) throws Exception {
        meanwhile.call();
        return new Throwable("first");
    }
}

class Loop1 {
    static int version() { return 2; }
    static String spin(int awaited, CountDownLatch started) { return "new body"; }

    static Throwable trace(Callable<?> meanwhile) throws Exception {
        Object result = meanwhile.call();
        String text = "second " + result + " " + Agent.callerIsObsolete();
        StackWalker walker = StackWalker.getInstance();
        RedefinedBodies.walked = walker.walk(Stream::findFirst).get(); return new Throwable(text);
    }
}

@Inherited
@Retention(RetentionPolicy.RUNTIME)
@interface Mark {
    String value();
    long[] numbers() default {};
    ElementType kind() default ElementType.TYPE;
    Use[] nested() default {};
}

@Target(ElementType.TYPE_USE)
@Retention(RetentionPolicy.RUNTIME)
@interface Use { double value(); }

@Mark("class 0")
class Marked0<A> {
    @Mark("field 0") List<String> field;
    @Mark("method 0") @Use(0.5) String method(@Mark("parameter 0") List<String> first) { return null; }
    void other() {}
}

@Mark(value = "class 1", kind = ElementType.FIELD)
class Marked1<B, C> {
    @Mark(value = "field 1", numbers = {1, 1L << 40}) List<B> field;
    @Mark(value = "other 1", nested = {@Use(7), @Use(8)}) void other() {}
    @Use(1.5) String method(@Mark("parameter 1") List<C> second) throws java.io.IOException { return null; }
}

class Heir extends Marked0<String> {}

record Pair0(int left, String right) {
    int size() { return 0; }
}

record Pair1(int left, String right) {
    int size() { return right.length() + left; }
}

class Lazy0 { static String text = "old initializer"; }
class Lazy1 { static String text = "new initializer"; }
