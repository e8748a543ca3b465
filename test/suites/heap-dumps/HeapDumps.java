import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.File;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.zip.GZIPInputStream;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Has a second VM dump its heap in each way, and reads the dumps with VisualVM's library. */
public class HeapDumps {
    static final int LINKS = 50_000, LARGE = 1 << 19;
    static int passed, failed;

    static class Base {
        long wide = Long.MIN_VALUE + 1;
        char letter = '\u20ac';
    }

    static class Link extends Base {
        final Link next;
        final int index;
        double real = -0.5;
        boolean flag = true;

        Link(Link next, int index) {
            this.next = next;
            this.index = index;
        }
    }

    static class Local {}

    static class Dumped {
        static Link chain;
        static int[] large = new int[LARGE];
        static String text = "na\u00efve \u2603";

        static void tool(String name, String... words) throws Exception {
            List<String> command = new ArrayList<>(List.of(words));
            command.add(0, System.getProperty("java.home") + "/bin/" + name);
            new ProcessBuilder(command).inheritIO().start().waitFor();
        }

        public static void main(String[] args) throws Exception {
            for (int i = 0; i < LINKS; i++) chain = new Link(chain, i);
            for (int i = 0; i < LARGE; i++) large[i] = -i;
            Local local = new Local();
            String pid = Long.toString(ProcessHandle.current().pid());
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap("bean.hprof", true);
            tool("jcmd", pid, "GC.heap_dump", "-gz=1", "jcmd.hprof.gz");
            tool("jmap", "-dump:live,file=jmap.hprof", pid);
            try {
                large = new int[1 << 28];
            } catch (OutOfMemoryError expected) {
                System.out.println(local.getClass());
            }
        }
    }

    static void check(String name, Callable<Boolean> test) {
        String cause = "";
        try {
            if (test.call()) {
                passed++;
                return;
            }
        } catch (Exception e) {
            cause = " " + e;
        }
        System.out.println("FAIL " + name + cause);
        failed++;
    }

    static void read(File file) throws Exception {
        Heap heap = HeapFactory.createHeap(file);
        String name = file.getName() + ":";
        JavaClass links = heap.getJavaClassByName("HeapDumps$Link"), dumped = heap.getJavaClassByName("HeapDumps$Dumped");
        Instance head = (Instance) dumped.getValueOfStaticField("chain");
        check(name + "instances", () -> links.getInstancesCount() == LINKS);
        check(name + "fields", () -> List.of(LINKS - 1, -0.5, true, Long.MIN_VALUE + 1, '\u20ac').equals(
            List.of("index", "real", "flag", "wide", "letter").stream().map(head::getValueOfField).toList()));
        check(name + "chain", () -> {
            int length = 0;
            for (Instance at = head; at != null; at = (Instance) at.getValueOfField("next")) length++;
            return length == LINKS;
        });
        check(name + "large-array", () -> {
            List<String> values = ((PrimitiveArrayInstance) dumped.getValueOfStaticField("large")).getValues();
            return values.size() == LARGE && values.get(LARGE - 1).equals(Integer.toString(1 - LARGE));
        });
        check(name + "string", () -> ((PrimitiveArrayInstance) ((Instance) dumped.getValueOfStaticField("text")).getValueOfField("value")).getLength() == 14);
        check(name + "properties", () -> heap.getSystemProperties().getProperty("colour").equals("blue"));
        check(name + "retained-size", () -> head.getRetainedSize() == LINKS * head.getSize());
        check(name + "path-to-root", () -> {
            Instance at = head;
            while (!at.isGCRoot()) at = at.getNearestGCRootPointer();
            return at != head;
        });
        check(name + "local-in-its-frame", () -> {
            Instance local = heap.getJavaClassByName("HeapDumps$Local").getInstances().get(0);
            JavaFrameGCRoot root = (JavaFrameGCRoot) heap.getGCRoots(local).iterator().next();
            StackTraceElement frame = root.getThreadGCRoot().getStackTrace()[root.getFrameNumber()];
            return frame.getClassName().equals("HeapDumps$Dumped") && frame.getMethodName().equals("main");
        });
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("dumps");
        new ProcessBuilder(ProcessHandle.current().info().command().orElseThrow(), "-Xmx64m", "-Dcolour=blue",
                "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=full.hprof", "-cp", System.getProperty("java.class.path"),
                "HeapDumps$Dumped").directory(folder.toFile()).inheritIO().start().waitFor();
        try (InputStream zipped = new GZIPInputStream(Files.newInputStream(folder.resolve("jcmd.hprof.gz")))) {
            Files.copy(zipped, folder.resolve("jcmd.hprof"));
        }
        for (String way : List.of("bean", "jcmd", "jmap", "full")) read(folder.resolve(way + ".hprof").toFile());
        System.out.println(passed + " passed, " + failed + " failed");
    }
}
