// releases: 21 25
// javac: -g
// options: -Djdk.virtualThreadScheduler.parallelism=2
import java.util.concurrent.locks.LockSupport;

/** A virtual thread takes its events, its suspension and the changes to its frames from one carrier to the next. */
public class VirtualDebugging {
    static native void describe(Thread thread);
    static native void suspend(Thread thread, boolean suspends);
    static native void suspendAll(Thread except, boolean suspends);
    static native void follow(Thread thread);
    /** Of the frame of `work`. */
    static native String argumentOf(Thread thread);

    static volatile boolean mayGoOn = true;
    static volatile int done;

    static int leaf(int x) { return x + 1; }

    static void pause() {
        while (!mayGoOn) LockSupport.park();
    }

    static int work(String text, int x) {
        pause();
        if (text.equals("t-blocked")) contended();
        return leaf(x);
    }

    static synchronized void contended() {}

    static Thread parked(String name) throws Exception {
        Thread thread = Thread.ofVirtual().name(name).start(() -> {
            work(name, 1);
            done++;
        });
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        return thread;
    }

    static void release(Thread... threads) throws Exception {
        mayGoOn = true;
        for (Thread thread : threads) LockSupport.unpark(thread);
        Thread.sleep(50);
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 30_000; i++) work("warm", i);
        mayGoOn = false;
        Thread first = parked("t-first");
        describe(first);
        suspend(first, true);
        suspend(first, true);
        describe(first);
        System.out.println(argumentOf(first));
        follow(first);
        release(first);
        System.out.println("done while suspended: " + done);
        suspend(first, false);
        first.join();
        describe(first);

        mayGoOn = false;
        Thread held = parked("t-held"), spared = parked("t-spared");
        suspendAll(spared, true);
        describe(held);
        release(spared);
        spared.join();
        release(held);
        System.out.println("done while all but one are suspended: " + done);
        suspendAll(spared, false);
        held.join();
        System.out.println("done: " + done);

        mayGoOn = false;
        Thread blocked = parked("t-blocked");
        suspend(blocked, true);
        follow(blocked);
        suspend(blocked, false);
        synchronized (VirtualDebugging.class) {
            release(blocked);
            while (blocked.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        }
        blocked.join();
    }
}
