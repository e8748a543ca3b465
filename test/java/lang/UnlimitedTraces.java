// options: -XX:MaxJavaStackTraceDepth=0
import java.nio.file.*;

/** With no limit a trace has every frame, and takes only the memory that those need. */
public class UnlimitedTraces {
    static long reservedGigabytes() throws Exception {
        return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[0]) * 4096 >> 30;
    }

    public static void main(String[] args) throws Exception {
        long before = reservedGigabytes();
        Thread thread = new Thread(() -> {
            for (int depth : new int[] {3000, 5, 2500}) System.out.println(Deep.below(depth).getStackTrace().length - depth);
        });
        thread.start();
        thread.join();
        System.out.println("took many gigabytes: " + (reservedGigabytes() - before > 8));
    }
}
