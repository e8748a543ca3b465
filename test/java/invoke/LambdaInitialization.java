import java.util.concurrent.*;

/** Linking a lambda initializes its interface. That neither blocks the interface's initializer nor fails for good. */
public class LambdaInitialization {
    interface Broken {
        int VALUE = Integer.parseInt("none");
        void run();
        default void twice() {}
    }

    static final CountDownLatch initializing = new CountDownLatch(1);
    static volatile boolean otherIsLinking;

    interface Slow {
        Slow FIRST = makeWhileOtherWaits();
        String name();
        default void twice() {}
    }

    static Slow make() { return () -> "made"; }

    /** A thread that waits for an initializer shows no state for it, so a pause has to do. */
    static Slow makeWhileOtherWaits() {
        initializing.countDown();
        while (!otherIsLinking) Thread.yield();
        java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
        return make();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 2; i++) {
            try {
                System.out.println((Broken) () -> {});
            } catch (Error e) {
                System.out.println(e + " <- " + e.getCause().getClass());
            }
        }

        FutureTask<Slow> other = new FutureTask<>(() -> {
            initializing.await();
            otherIsLinking = true;
            return make();
        });
        new Thread(other).start();
        System.out.println(Slow.FIRST.name() + " " + (other.get() == Slow.FIRST));
    }
}
