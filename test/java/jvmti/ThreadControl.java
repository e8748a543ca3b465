import java.util.concurrent.locks.LockSupport;

/** An agent lists, suspends, stops and interrupts threads, and sees who holds and awaits a monitor. */
public class ThreadControl {
    static native void describe(Thread thread);
    static native void describeGroup(ThreadGroup group);
    static native void describeMonitor(Object lock);
    static native void suspend(Thread thread, boolean suspends);
    static native void stop(Thread thread, Throwable exception);
    static native void interrupt(Thread thread);
    static native void runAgentThread(Thread thread);
    static native boolean usesProcessor(Thread thread);
    /** The monitor and thread events so far. */
    static native String events(String threadName);

    static class Lock {}
    static final Lock LOCK = new Lock();
    static final ThreadGroup GROUP = new ThreadGroup("tested"), INNER = new ThreadGroup(GROUP, "inner");
    static volatile long turns;

    interface Body { void run() throws Exception; }

    static Thread start(String name, Thread.State awaited, Body body) throws Exception {
        Thread thread = new Thread(GROUP, () -> {
            try {
                body.run();
            } catch (Exception e) {
                System.out.println(name + " got " + e.getClass().getName());
            }
        }, name);
        thread.start();
        await(thread, awaited);
        return thread;
    }

    static void await(Thread thread, Thread.State state) throws Exception {
        while (thread.getState() != state) Thread.sleep(1);
    }

    static void waitForLock() throws Exception {
        synchronized (LOCK) { LOCK.wait(); }
    }

    static void running() throws Exception {
        Thread spinner = start("t-spinner", Thread.State.RUNNABLE, () -> { for (;;) turns++; });
        while (turns < 1_000_000) Thread.sleep(1);
        suspend(spinner, true);
        suspend(spinner, true);
        long before = turns;
        System.gc();
        Thread.sleep(20);
        System.out.println("stands still: " + (turns == before) + ", has run: " + usesProcessor(spinner));
        describe(spinner);
        suspend(spinner, false);
        suspend(spinner, false);
        while (turns == before) Thread.sleep(1);
        stop(spinner, new IllegalStateException());
        spinner.join();
        describe(spinner);
        suspend(spinner, true);
    }

    static void contending() throws Exception {
        Thread first = start("t-first", Thread.State.WAITING, ThreadControl::waitForLock);
        Thread second = start("t-second", Thread.State.WAITING, ThreadControl::waitForLock), blocked;
        synchronized (LOCK) {
            synchronized (LOCK) { describeMonitor(LOCK); }
        }
        describe(first);
        synchronized (LOCK) {
            synchronized (LOCK) {
                blocked = start("t-blocked", Thread.State.BLOCKED, () -> { synchronized (LOCK) { turns = -1; } });
                while (!events("t-blocked").contains("contends")) Thread.sleep(1);
                Thread.sleep(20);
                describe(blocked);
                describe(Thread.currentThread());
                describeGroup(GROUP);
                suspend(blocked, true);
                LOCK.notifyAll();
            }
        }
        Thread.sleep(20);
        synchronized (LOCK) { System.out.println("the suspended thread has entered: " + (turns == -1)); }
        suspend(blocked, false);
        blocked.join();
        first.join();
        second.join();
        System.out.println(events("t-blocked"));
    }

    public static void main(String[] args) throws Exception {
        describe(new Thread(GROUP, "unstarted"));
        INNER.setMaxPriority(3);
        running();
        contending();

        Thread parked = start("t-parked", Thread.State.WAITING, () -> {
            while (!Thread.interrupted()) LockSupport.park();
        });
        describe(parked);
        interrupt(parked);
        parked.join();

        Thread waiter = start("t-waiter", Thread.State.WAITING, () -> {
            synchronized (LOCK) { LOCK.wait(1); }
            waitForLock();
        });
        interrupt(waiter);
        waiter.join();
        System.out.println(events("t-waiter"));

        Thread agent = new Thread("t-agent");
        runAgentThread(agent);
        agent.join();
    }
}
