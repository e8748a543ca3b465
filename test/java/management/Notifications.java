// options: -Xmx64m
// skip: gc
import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

/** Listeners hear of collections and of thresholds that the heap passes. */
public class Notifications {
    static byte[] ballast;

    static void collections() throws Exception {
        BlockingQueue<Notification> heard = Listener.of(ManagementFactory.getGarbageCollectorMXBeans());
        for (int told = 0; told < 2; told++) {
            System.gc();
            GarbageCollectionNotificationInfo info;
            do info = GarbageCollectionNotificationInfo.from((CompositeData) heard.take().getUserData());
            while (!info.getGcCause().equals("System.gc()"));
            System.out.println(info.getGcAction() + " " + (info.getGcInfo().getId() > told) + " " + info.getGcInfo().getMemoryUsageAfterGc().isEmpty());
        }
    }

    static void thresholds() throws Exception {
        BlockingQueue<Notification> heard = Listener.of(java.util.List.of(ManagementFactory.getMemoryMXBean()));
        MemoryPoolMXBean pool = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(each -> each.getType() == MemoryType.HEAP && each.isUsageThresholdSupported()).findFirst().orElseThrow();
        pool.setUsageThreshold(16 << 20);
        pool.setCollectionUsageThreshold(16 << 20);
        System.gc();
        System.out.println("exceeded " + pool.isUsageThresholdExceeded());
        ballast = new byte[20 << 20];
        System.gc();
        var types = new java.util.TreeSet<String>();
        while (types.size() < 2) types.add(heard.take().getType());
        System.out.println(types + " " + pool.getUsageThresholdCount() + " " + pool.isCollectionUsageThresholdExceeded());
    }

    public static void main(String[] args) throws Exception {
        collections();
        thresholds();
    }
}
