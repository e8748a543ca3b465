package shapes;

import java.lang.invoke.*;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;

/** Ways to choose the code that runs next. */
public class Calls extends Shapes {
    sealed interface Figure {
        int area();
    }

    record Square(int side) implements Figure {
        public int area() { return side * side; }
    }

    record Oblong(int width, int height) implements Figure {
        public int area() { return width * height; }
    }

    record Triangle(int base, int height) implements Figure {
        public int area() { return base * height / 2; }
    }

    record Circle(int radius) implements Figure {
        public int area() { return radius * radius * 22 / 7; }
    }

    static Figure figure(int kind, int size) {
        return switch (kind) {
            case 0 -> new Square(size);
            case 1 -> new Oblong(size, size + 1);
            case 2 -> new Triangle(size, size + 2);
            default -> new Circle(size);
        };
    }

    static final String[] VERBS = {"GET", "PUT", "POST", "DELETE", "HEAD", "TRACE"};

    final Figure[] twoKinds = Arrays.stream(ints).mapToObj(n -> figure(n % 2, n % 99)).toArray(Figure[]::new);
    final Figure[] fourKinds = Arrays.stream(ints).mapToObj(n -> figure(n % 4, n % 99)).toArray(Figure[]::new);
    final String[] verbs = Arrays.stream(ints).mapToObj(n -> new String(VERBS[n % VERBS.length])).toArray(String[]::new);
    final Function<Integer, Integer> composed = ((Function<Integer, Integer>) n -> n + 3).andThen(n -> n * 5).andThen(n -> n % 1001);
    final Method method;
    final MethodHandle handle;
    int depth = 18;

    public Calls() {
        try {
            method = Calls.class.getMethod("mix", int.class, int.class);
            handle = MethodHandles.lookup().unreflect(method);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public int mix(int a, int b) {
        return a * 31 + b;
    }

    static long totalArea(Figure[] figures) {
        long sum = 0;
        for (Figure figure : figures) sum += figure.area();
        return sum;
    }

    @Benchmark
    public long twoReceivers() {
        return totalArea(twoKinds);
    }

    @Benchmark
    public long fourReceivers() {
        return totalArea(fourKinds);
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    @Benchmark
    public long recursion() {
        return fibonacci(depth);
    }

    @Benchmark
    public long composedLambdas() {
        long sum = 0;
        for (int n : ints) sum += composed.apply(n);
        return sum;
    }

    @Benchmark
    public long patternSwitch() {
        long sum = 0;
        for (Figure figure : fourKinds)
            sum += switch (figure) {
                case Square(int side) -> 4 * side;
                case Oblong(int width, int height) -> 2 * (width + height);
                case Triangle triangle when triangle.base() > 50 -> 3 * triangle.base();
                case Triangle triangle -> triangle.height();
                case Circle circle -> 6 * circle.radius();
            };
        return sum;
    }

    @Benchmark
    public long stringSwitch() {
        long sum = 0;
        for (String verb : verbs)
            sum += switch (verb) {
                case "GET", "HEAD" -> 1;
                case "PUT" -> 20;
                case "POST" -> 300;
                case "DELETE" -> 4000;
                default -> -1;
            };
        return sum;
    }

    @Benchmark
    public long methodInvoke() throws ReflectiveOperationException {
        int hash = 0;
        for (int n : ints) hash = (Integer) method.invoke(this, hash, n);
        return hash;
    }

    @Benchmark
    public long methodHandle() throws Throwable {
        int hash = 0;
        for (int n : ints) hash = (int) handle.invokeExact(this, hash, n);
        return hash;
    }
}
