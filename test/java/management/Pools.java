// options: -Xmx64m -XX:+UseG1GC -XX:ReservedCodeCacheSize=32m
// The stress mode collects when the test expects none.
// skip: gc
import com.sun.management.GcInfo;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

/** The young and old pools and their collectors have G1's names, and figures that follow what the program does. */
public class Pools {
    static final int MB = 1 << 20;
    static final MemoryPoolMXBean EDEN = pool("G1 Eden Space"), OLD = pool("G1 Old Gen");
    static final com.sun.management.GarbageCollectorMXBean MINOR = collector("G1 Young Generation"),
                                                           MAJOR = collector("G1 Old Generation");
    static Object garbage, kept;

    static MemoryPoolMXBean pool(String name) {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(each -> each.getName().equals(name)).findFirst().orElseThrow();
    }

    static com.sun.management.GarbageCollectorMXBean collector(String name) {
        return ManagementFactory.getPlatformMXBeans(com.sun.management.GarbageCollectorMXBean.class).stream()
            .filter(each -> each.getName().equals(name)).findFirst().orElseThrow();
    }

    static void names() {
        System.out.println(ManagementFactory.getGarbageCollectorMXBeans().stream().map(each -> each.getName()).sorted().toList());
        for (MemoryPoolMXBean pool : List.of(EDEN, OLD, pool("Metaspace"), pool("CodeCache")))
            System.out.println(pool.getName() + " " + pool.getType() + " " + pool.isUsageThresholdSupported() + " "
                               + pool.isCollectionUsageThresholdSupported() + " " + (pool.getCollectionUsage() != null));
        System.out.println("limits " + EDEN.getUsage().getMax() + " " + OLD.getUsage().getMax() / MB + " "
                           + pool("CodeCache").getUsage().getMax() / MB);
        for (MemoryManagerMXBean manager : ManagementFactory.getMemoryManagerMXBeans())
            for (String name : manager.getMemoryPoolNames())
                if (!List.of(pool(name).getMemoryManagerNames()).contains(manager.getName()))
                    System.out.println(name + " disowns " + manager.getName());
    }

    static void youngCollection() {
        System.gc();
        EDEN.resetPeakUsage();
        long minors = MINOR.getCollectionCount(), majors = MAJOR.getCollectionCount(), most = 0;
        while (MINOR.getCollectionCount() == minors) {
            most = Math.max(most, EDEN.getUsage().getUsed());
            for (int i = 0; i < 100; i++) garbage = new byte[1000];
        }
        GcInfo info = MINOR.getLastGcInfo();
        System.out.println("young: filled " + (most >= MB) + ", peak " + (EDEN.getPeakUsage().getUsed() >= most) + ", before "
                           + (info.getMemoryUsageBeforeGc().get(EDEN.getName()).getUsed() >= most) + ", after "
                           + info.getMemoryUsageAfterGc().get(EDEN.getName()).getUsed() + " " + EDEN.getCollectionUsage().getUsed()
                           + ", id " + (info.getId() - minors) + ", majors " + (MAJOR.getCollectionCount() - majors));
    }

    static void oldObjects() {
        System.gc();
        long base = OLD.getUsage().getUsed(), majors = MAJOR.getCollectionCount();
        byte[][] arrays = new byte[10 * 1024][];
        for (int i = 0; i < arrays.length; i++) arrays[i] = new byte[1024];
        kept = arrays;
        arrays = null;
        System.gc();
        long full = OLD.getCollectionUsage().getUsed();
        kept = null;
        System.gc();
        GcInfo info = MAJOR.getLastGcInfo();
        System.out.println("old: grew " + (full - base > 9 * MB && full - base < 13 * MB) + ", before "
                           + (info.getMemoryUsageBeforeGc().get(OLD.getName()).getUsed() >= full) + ", after "
                           + (info.getMemoryUsageAfterGc().get(OLD.getName()).getUsed() < full - 9 * MB) + ", peak "
                           + (OLD.getPeakUsage().getUsed() >= full) + ", majors " + (MAJOR.getCollectionCount() - majors));
        OLD.resetPeakUsage();
        System.out.println("peak after a reset " + (OLD.getPeakUsage().getUsed() < full));
    }

    /** No collection is needed for this one. */
    static void thresholdOutsideTheHeap() throws Exception {
        BlockingQueue<Notification> heard = Listener.of(List.of(ManagementFactory.getMemoryMXBean()));
        pool("Metaspace").setUsageThreshold(1);
        MemoryNotificationInfo info = MemoryNotificationInfo.from((CompositeData) heard.take().getUserData());
        System.out.println(info.getPoolName() + " " + info.getCount() + " " + (info.getUsage().getUsed() > 0));
    }

    public static void main(String[] args) throws Exception {
        names();
        youngCollection();
        oldObjects();
        thresholdOutsideTheHeap();
    }
}
