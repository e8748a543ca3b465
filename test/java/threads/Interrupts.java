import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Every way of waiting ends at an interrupt, whether that comes before or during it. */
public class Interrupts {
    static void report(String what, Action action) {
        String outcome = "returned";
        try {
            action.run();
        } catch (Throwable e) {
            outcome = e.toString();
        }
        System.out.println(what + ": " + outcome + ", flag " + Thread.interrupted());
    }

    static void check(String what, Thread.State state, Action action) throws Exception {
        check(what, thread -> Await.state(thread, state), action);
    }

    static void check(String what, Consumer<Thread> awaitBlocked, Action action) throws Exception {
        Thread.currentThread().interrupt();
        report(what + " before", action);
        Thread thread = new Thread(() -> report(what + " during", action));
        thread.start();
        awaitBlocked.accept(thread);
        thread.interrupt();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        check("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        check("wait", Thread.State.WAITING, () -> { synchronized (lock) { lock.wait(); } });
        check("timed wait", Thread.State.TIMED_WAITING, () -> { synchronized (lock) { lock.wait(Long.MAX_VALUE); } });
        check("join", Thread.State.WAITING, () -> Thread.currentThread().join());
        check("park", Thread.State.WAITING, LockSupport::park);
        check("take", Thread.State.WAITING, () -> new SynchronousQueue<>().take());
        check("read", thread -> Await.nativeMethod(thread, "read0"), () -> Pipe.open().source().read(ByteBuffer.allocate(1)));
        Thread.currentThread().interrupt();
        report("sleep(0)", () -> Thread.sleep(0));
        report("sleep(-1)", () -> Thread.sleep(-1));
    }
}
