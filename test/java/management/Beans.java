// options: -Xmx64m -Dmarker=1
// skip: gc
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import java.util.*;
import javax.management.*;

/** The platform's beans give figures that move as the program acts. */
public class Beans {
    static class Fresh {}

    static byte[] ballast;

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(b -> b.getCollectionCount()).sum();
    }

    static void memory() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        long collections = collections();
        memory.gc();
        long before = memory.getHeapMemoryUsage().getUsed();
        ballast = new byte[8 << 20];
        long during = memory.getHeapMemoryUsage().getUsed();
        ballast = null;
        memory.gc();
        System.out.println("heap grew " + (during - before >= 8 << 20) + ", shrank " + (memory.getHeapMemoryUsage().getUsed() < during));
        System.out.println("collections counted " + (collections() >= collections + 2));
        System.out.println("non-heap used " + (memory.getNonHeapMemoryUsage().getUsed() > 0));
        long peak = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() == MemoryType.HEAP) peak += pool.getPeakUsage().getUsed();
            if (pool.getMemoryManagerNames().length == 0) System.out.println("unmanaged " + pool.getName());
        }
        System.out.println("peak kept " + (peak >= 8 << 20));
        System.out.println("last collection known " + ManagementFactory.getPlatformMXBeans(com.sun.management.GarbageCollectorMXBean.class)
            .stream().anyMatch(b -> b.getLastGcInfo() != null && b.getLastGcInfo().getDuration() >= 0));
    }

    static void runtime() throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println(runtime.getInputArguments().contains("-Dmarker=1") + " " + (runtime.getPid() == ProcessHandle.current().pid()));
        System.out.println("uptime fits " + (Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 5000));
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long loaded = classes.getTotalLoadedClassCount();
        Class.forName("Beans$Fresh");
        System.out.println("class counted " + (classes.getTotalLoadedClassCount() > loaded));
        HotSpotDiagnosticMXBean diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String flag : List.of("MaxHeapSize", "UseCompressedOops", "NoSuchFlag")) {
            try {
                System.out.println(flag + " " + diagnostic.getVMOption(flag).getValue());
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    static void everyAttribute() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(null, null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    String message = e.getCause().getMessage();
                    if (!message.contains("threshold is not supported")) System.out.println(name + " " + attribute.getName() + ": " + message);
                }
            }
        }
        System.out.println("read every attribute");
    }

    public static void main(String[] args) throws Exception {
        memory();
        runtime();
        everyAttribute();
    }
}
