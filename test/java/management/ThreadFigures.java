// options: -Xmx32m
// skip: gc
import java.lang.management.*;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.FutureTask;

/** The bytes that threads allocate, the time that they are blocked or waiting, and whether they are in native code. */
public class ThreadFigures {
    static final com.sun.management.ThreadMXBean THREADS = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static volatile Object sink;

    static void allocate(int count, int length) {
        for (int i = 0; i < count; i++) sink = new byte[length];
    }

    static void allocation() throws Exception {
        for (int length : new int[] {1000, 24, 100_000}) {
            int count = 20_000_000 / length;
            long before = THREADS.getCurrentThreadAllocatedBytes();
            allocate(count, length);
            long overhead = (THREADS.getCurrentThreadAllocatedBytes() - before) / count - length;
            System.out.println(length + " bytes counted " + (overhead >= 8 && overhead < 200));
        }
        long total = THREADS.getTotalThreadAllocatedBytes();
        Thread other = new Thread(() -> allocate(10, 500_000));
        other.start();
        other.join();
        // HotSpot adds a thread's share a moment after join returns.
        for (int tries = 0; tries < 500 && THREADS.getTotalThreadAllocatedBytes() - total < 5_000_000; tries++) Thread.sleep(10);
        System.out.println("an ended thread counts " + (THREADS.getTotalThreadAllocatedBytes() - total >= 5_000_000));
        long[] each = THREADS.getThreadAllocatedBytes(new long[] {Thread.currentThread().getId(), 1L << 40});
        System.out.println((each[0] > 60_000_000) + " " + each[1]);
    }

    static void contention() throws Exception {
        long self = Thread.currentThread().getId();
        System.out.println("not timed " + THREADS.getThreadInfo(self).getWaitedTime());
        THREADS.setThreadContentionMonitoringEnabled(true);
        Thread other = new Thread(() -> { synchronized (THREADS) {} });
        synchronized (THREADS) {
            other.start();
            Threads.await(other, Thread.State.BLOCKED);
            Thread.sleep(60);
            ThreadInfo blocked = THREADS.getThreadInfo(other.getId());
            System.out.println("blocked " + (blocked.getBlockedTime() >= 30) + ", waited " + blocked.getWaitedTime());
        }
        System.out.println("slept " + (THREADS.getThreadInfo(self).getWaitedTime() >= 50));
    }

    static void inNative() throws Exception {
        Pipe pipe = Pipe.open();
        FutureTask<Integer> reading = new FutureTask<>(() -> pipe.source().read(ByteBuffer.allocate(1)));
        Thread reader = new Thread(reading), waiter = new Thread(new FutureTask<>(reading::get));
        reader.start();
        waiter.start();
        Threads.await(waiter, Thread.State.WAITING);
        boolean isSeen = false;
        for (int tries = 0; tries < 1000 && !(isSeen = THREADS.getThreadInfo(reader.getId()).isInNative()); tries++) Thread.sleep(10);
        System.out.println("in native: a reader " + isSeen + ", a waiter " + THREADS.getThreadInfo(waiter.getId()).isInNative()
                + ", the asker " + THREADS.getThreadInfo(Thread.currentThread().getId()).isInNative());
        pipe.sink().close();
    }

    public static void main(String[] args) throws Exception {
        allocation();
        contention();
        inNative();
    }
}
