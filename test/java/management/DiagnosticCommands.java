// skip: gc comp deopt
// The commands are C, and those ways only slow down the start of the MBean server.
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import javax.management.Descriptor;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;

/** jcmd's commands, through the DiagnosticCommand bean. */
public class DiagnosticCommands {
    static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

    static ObjectName bean() throws Exception { return new ObjectName("com.sun.management:type=DiagnosticCommand"); }

    static String run(String operation, String... arguments) throws Exception {
        try {
            return (String) SERVER.invoke(bean(), operation, new Object[] {arguments}, new String[] {String[].class.getName()});
        } catch (RuntimeMBeanException e) {
            return e.getCause().toString().strip();
        }
    }

    static class Finalizable {
        static final CountDownLatch BLOCKED = new CountDownLatch(1), RUN = new CountDownLatch(1);

        @Override
        @SuppressWarnings("removal")
        protected void finalize() throws InterruptedException {
            if (BLOCKED.getCount() == 0) RUN.countDown();
            BLOCKED.countDown();
            RUN.await();
        }
    }

    /** The finalizer thread is kept busy, so only the command can finalize the second object. */
    static void runFinalizers() throws Exception {
        new Finalizable();
        SERVER.invoke(bean(), "gcRun", null, null);
        Finalizable.BLOCKED.await();
        new Finalizable();
        SERVER.invoke(bean(), "gcRun", null, null);
        /* HotSpot does not wait for its reference handler. */
        do SERVER.invoke(bean(), "gcRunFinalization", null, null);
        while (Finalizable.RUN.getCount() > 0 && !System.getProperty("java.vm.name").startsWith("Thaw"));
        System.out.println("left to finalize: " + Finalizable.RUN.getCount());
    }

    public static void main(String[] args) throws Exception {
        TreeMap<String, Descriptor> operations = new TreeMap<>();
        for (MBeanOperationInfo each : SERVER.getMBeanInfo(bean()).getOperations()) operations.put(each.getName(), each.getDescriptor());
        for (String name : List.of("gcRun", "gcHeapDump", "managementAgentStart", "threadPrint", "threadDumpToFile", "vmFlags"))
            System.out.println(name + " " + operations.containsKey(name));
        Descriptor parameters = (Descriptor) operations.get("vmSetFlag").getFieldValue("dcmd.arguments");
        for (String name : parameters.getFieldNames())
            for (String field : List.of("type", "isMandatory", "isOption", "position"))
                System.out.println(name + " " + field + " " + ((Descriptor) parameters.getFieldValue(name)).getFieldValue("dcmd.arg." + field));

        System.out.println(run("vmSetFlag", "PrintConcurrentLocks", "true"));
        System.out.println(run("vmFlags").contains("-XX:+PrintConcurrentLocks "));
        System.out.println(run("vmUptime").matches("\\d+\\.\\d{3} s\n"));
        System.out.println(run("vmUptime", "-nothing"));
        System.out.println(run("vmUptime", "\nGC.run"));
        System.out.println(run("threadPrint").contains("\tat DiagnosticCommands.main(DiagnosticCommands.java:"));
        System.out.println(run("vmClassHierarchy", "-i", "java.lang.Number"));

        runFinalizers();
        ClassLoader parent = new URLClassLoader("parent", new URL[0], null);
        ClassLoader[] twins = {new URLClassLoader("twin", new URL[0], parent), new URLClassLoader("twin", new URL[0], parent)};
        for (ClassLoader each : twins) Class.forName("java.lang.String", false, each);
        for (String fold : List.of("fold=true", "fold=false"))
            run("vmClassloaders", fold).lines().filter(line -> line.contains("URLClassLoader")).forEach(line -> System.out.println(line.replace('|', ' ')));
        System.out.println(twins.length);
    }
}
