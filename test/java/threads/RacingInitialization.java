import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

/** Threads that race to initialize a class run its initializer once, and all see its result or its failure. */
public class RacingInitialization {
    static final AtomicInteger runs = new AtomicInteger();

    static int slowly(int value) {
        runs.incrementAndGet();
        try {
            Thread.sleep(20);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        return value;
    }

    static class Field { static int value = slowly(1); }
    static class Call {
        static int value = slowly(2);
        static int get() { return value; }
    }
    static class Base { static int value = slowly(3); }
    static class Derived extends Base { int copy = value; }
    static class Failing { static int value = 1 / slowly(0); }

    static void race(String what, IntSupplier use) throws Exception {
        runs.set(0);
        Thread[] threads = new Thread[4];
        String[] outcomes = new String[threads.length];
        CyclicBarrier barrier = new CyclicBarrier(threads.length);
        for (int i = 0; i < threads.length; i++) {
            int index = i;
            (threads[i] = new Thread(() -> {
                try {
                    barrier.await();
                    outcomes[index] = String.valueOf(use.getAsInt());
                } catch (Throwable e) {
                    outcomes[index] = e.getClass().getSimpleName();
                }
            })).start();
        }
        for (Thread thread : threads) thread.join();
        java.util.Arrays.sort(outcomes);
        System.out.println(what + " ran " + runs + ": " + String.join(" ", outcomes));
    }

    public static void main(String[] args) throws Exception {
        race("getstatic", () -> Field.value);
        race("invokestatic", () -> Call.get());
        race("new", () -> new Derived().copy);
        race("failing", () -> Failing.value);
    }
}
