// releases: 25
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.concurrent.locks.LockSupport;

/** HotSpotDiagnosticMXBean.dumpThreads shows each thread's state, frames and locks. */
public class ThreadDumpFile {
    static synchronized void holdAndPark() {
        for (;;) LockSupport.park("blocker");
    }

    static void await(Object lock) {
        synchronized (lock) {
            try {
                lock.wait();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Threads.start("test holder", Thread.State.WAITING, ThreadDumpFile::holdAndPark);
        Threads.start("test blocked", Thread.State.BLOCKED, ThreadDumpFile::holdAndPark);
        Threads.start("test waiter", Thread.State.WAITING, () -> await(new int[0]));
        Path file = Path.of("threads.txt").toAbsolutePath();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
            .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        // HotSpot also lists as locked the monitor that a thread has given up to wait.
        java.util.Arrays.stream(Files.readString(file).split("\n\n")).filter(thread -> thread.contains("\"test "))
            .map(thread -> thread.replaceAll("^#\\d+|\n *- locked <\\[I.*| \\d{4}-\\S+|@\\p{XDigit}+>", "")).sorted().forEach(System.out::println);
    }
}
