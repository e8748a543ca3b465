// thaw-options: -XX:MaxMetaspaceSize=24m
// skip: gc deopt deopt_stored train restore
// It collects by itself, the stress mode would put back bodies that other threads have just replaced, and training
// keeps what has been unloaded.
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** Old versions are freed, but not while a frame, a stack trace or a lambda needs one. */
public class ManyVersions {
    static volatile boolean isDone;

    /** Each has 60 KB of text of its own. */
    static void install(int number) throws Exception {
        String file = new String(Agent.file(Churn0.class, number % 2 == 0 ? Churn0.class : Churn1.class), "ISO-8859-1");
        String padding = String.format("%06d", number).repeat(10_000);
        file = file.replace("\0\7padding", "" + (char) (padding.length() >> 8) + (char) (padding.length() & 255) + padding);
        int error = Agent.redefine(new Class<?>[] {Churn0.class}, new byte[][] {file.getBytes("ISO-8859-1")});
        if (error != 0) throw new AssertionError(number + ": " + error);
    }

    public static void main(String[] args) throws Exception {
        FutureTask<Void> calls = new FutureTask<>(() -> {
            while (!isDone)
                if (Churn0.sum(200) % 200 != 0 || Churn0.lambda(1).get().isEmpty()) throw new AssertionError();
        }, null);
        Thread caller = new Thread(calls);
        caller.setDaemon(true);
        caller.start();
        List<Throwable> traces = new ArrayList<>();
        List<Supplier<String>> lambdas = new ArrayList<>();
        for (int number = 0; number < 100; number++) {
            install(number);
            if (number % 25 == 0) traces.add(Churn0.trace());
            if (number % 35 == 0) lambdas.add(Churn0.lambda(number));
            if (number % 10 == 0) System.gc();
        }
        System.out.println(Churn0.around(() -> {
            for (int number = 100; number < 300; number++) {
                install(number);
                if (number % 20 == 0) System.gc();
            }
            return null;
        }));
        isDone = true;
        calls.get();
        for (Throwable trace : traces) System.out.println(trace.getMessage() + " " + trace.getStackTrace()[0].getMethodName());
        for (Supplier<String> lambda : lambdas) System.out.println(lambda.get());
    }
}

class Churn0 {
    static int sum(int turns) {
        int sum = 0;
        for (int i = 0; i < turns; i++) sum += 3;
        return sum;
    }

    static Throwable trace() { return new Throwable("even"); }
    static Supplier<String> lambda(int number) { return () -> "even " + number; }

    static String around(Callable<?> work) throws Exception {
        return work.call() + " even " + "padding".substring(0, 6);
    }
}

class Churn1 {
    static int sum(int turns) {
        int sum = turns;
        while (turns-- > 0) sum += "seven".length();
        return sum;
    }

    static Throwable trace() { return new Throwable("odd"); }
    static Supplier<String> lambda(int number) { return () -> "odd " + number; }

    static String around(Callable<?> work) throws Exception {
        return work.call() + " odd " + "padding".substring(0, 6);
    }
}
