import java.io.IOException;
import java.lang.invoke.*;
import java.lang.management.*;
import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.*;
import org.objectweb.asm.*;
import org.objectweb.asm.commons.*;

/**
 * Soak SECONDS [KIND...]: two threads make and drop classes, handles and names. Nothing stays reachable, so memory must
 * level off. Prints it ten times, and exits with 1 if the last third needs more than the first did after warming up.
 */
public class Soak {
    static final int SAMPLES = 10, HOT = 3000;
    static final double TOLERANCE = 1.1, SLACK_MB = 4;

    /** Each round gets a copy under a new name, with a new text. Its loop is long enough to be compiled. */
    public static class Template implements Supplier<Object> {
        record Pair(int number, Template[] owners) {}

        public Object get() {
            IntUnaryOperator step = x -> x * 31 + hashCode();
            int sum = 0;
            for (int i = 0; i < HOT; i++) sum += step.applyAsInt(i);
            return "TEXT" + sum + new Pair(sum, new Template[0]);
        }
    }

    /** The same without a lambda or a nestmate, which could not name a hidden class. */
    public static class Plain implements Supplier<Object> {
        public Object get() {
            int sum = 0;
            for (int i = 0; i < HOT; i++) sum += "TEXT".charAt(i % 4);
            return "TEXT" + sum;
        }
    }

    static byte[] copyOf(String template, String prefix, long round) throws IOException {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(template).accept(new ClassRemapper(writer, new Remapper() {
            @Override public String map(String name) { return name.replace("Soak$", prefix); }
            @Override public Object mapValue(Object value) {
                return value instanceof String text ? text.replace("TEXT", "text of round " + round) : super.mapValue(value);
            }
        }) {
            @Override public void visitNestHost(String host) {}
            @Override public void visitInnerClass(String name, String outer, String inner, int access) {}
        }, 0);
        return writer.toByteArray();
    }

    static class Plugins extends ClassLoader {
        final long round;

        Plugins(long round) { this.round = round; }

        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }

        /** The library's own loaders remember each name that they are asked for, so they get none of the new ones. */
        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("java.")) return super.loadClass(name, resolve);
            String prefix = "plugin" + round + ".";
            if (!name.startsWith(prefix)) throw new ClassNotFoundException(name);
            try {
                return define(copyOf(name.replace(prefix, "Soak$"), prefix.replace('.', '/'), round));
            } catch (IOException e) {
                throw new ClassNotFoundException(name);
            }
        }
    }

    static volatile Object sink;
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle SITE_CALL = SITE.dynamicInvoker();
    static final Plugins LASTING = new Plugins(-1);

    static int length(byte[] bytes) { return bytes.length; }

    static MethodHandle boundLength() throws ReflectiveOperationException {
        return LOOKUP.findStatic(Soak.class, "length", MethodType.methodType(int.class, byte[].class)).bindTo(new byte[10_000]);
    }

    static void use(Class<?> cls) throws ReflectiveOperationException {
        sink = ((Supplier<?>) cls.getConstructor().newInstance()).get();
        sink = Array.newInstance(cls, 1);
    }

    interface Round { void run(long round) throws Throwable; }

    static Round failing(Class<?> expected, Round attempt) {
        return round -> {
            try {
                attempt.run(round);
            } catch (Throwable e) {
                if (expected.isInstance(e)) return;
                throw e;
            }
            throw new AssertionError("no " + expected);
        };
    }

    static final Map<String, Round> KINDS = new TreeMap<>(Map.of(
        "loaders", round -> use(new Plugins(round).loadClass("plugin" + round + ".Template")),
        "hidden", round -> use(LOOKUP.defineHiddenClass(copyOf("Soak$Plain", "Hidden" + round, round), true).lookupClass()),
        "proxies", round -> sink = Proxy.newProxyInstance(new Plugins(round), new Class<?>[] {Supplier.class}, (p, m, a) -> "").toString(),
        "handles", round -> {
            MethodHandle handle = boundLength();
            for (int i = 0; i < HOT; i++) sink = (int) handle.invokeExact();
        },
        "targets", round -> {
            SITE.setTarget(boundLength());
            for (int i = 0; i < HOT; i++) sink = (int) SITE_CALL.invokeExact();
        },
        "missing-classes", failing(ClassNotFoundException.class, round -> Class.forName("absent" + round + ".Type", false, null)),
        "missing-members", failing(NoSuchMethodException.class,
            round -> LOOKUP.findStatic(Soak.class, "absent" + round, MethodType.methodType(void.class))),
        "refused", failing(NoClassDefFoundError.class, round -> {
            ClassWriter orphan = new ClassWriter(0);
            orphan.visit(Opcodes.V17, 0, "Orphan" + round, null, "absent" + round + "/Parent", null);
            LASTING.define(orphan.toByteArray());
        }),
        "strings", round -> sink = ("interned " + round).intern()));

    /** In MB: the heap after a collection, all other pools, and the resident set. */
    static double[] measure() throws IOException {
        System.gc();
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        String resident = Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith("VmRSS")).findFirst().orElseThrow().replaceAll("\\D", "");
        return new double[] {memory.getHeapMemoryUsage().getUsed() / 1048576.0,
            memory.getNonHeapMemoryUsage().getUsed() / 1048576.0, Long.parseLong(resident) / 1024.0};
    }

    static double most(List<double[]> samples, int column) {
        return samples.stream().mapToDouble(sample -> sample[column]).max().orElseThrow();
    }

    public static void main(String[] args) throws Exception {
        long seconds = Long.parseLong(args[0]);
        if (args.length > 1 && !KINDS.keySet().containsAll(List.of(args).subList(1, args.length))) {
            System.err.println("the kinds are " + KINDS.keySet());
            System.exit(2);
        }
        if (args.length > 1) KINDS.keySet().retainAll(List.of(args));
        AtomicLong rounds = new AtomicLong();
        var pause = new java.util.concurrent.locks.ReentrantReadWriteLock(true);
        for (int i = 0; i < 2; i++) {
            Thread worker = new Thread(() -> {
                while (true) {
                    pause.readLock().lock();
                    try {
                        long round = rounds.incrementAndGet();
                        for (Round kind : KINDS.values()) kind.run(round);
                    } catch (Throwable e) {
                        e.printStackTrace();
                        Runtime.getRuntime().halt(2);
                    }
                    pause.readLock().unlock();
                }
            });
            worker.setDaemon(true);
            worker.start();
        }
        List<double[]> samples = new ArrayList<>();
        System.out.printf("%8s %10s %8s %10s %8s%n", "seconds", "rounds", "heap MB", "other MB", "RSS MB");
        for (int i = 1; i <= SAMPLES; i++) {
            Thread.sleep(seconds * 1000 / SAMPLES);
            pause.writeLock().lock();
            double[] now = measure();
            pause.writeLock().unlock();
            samples.add(now);
            System.out.printf("%8d %10d %8.1f %10.1f %8.1f%n", seconds * i / SAMPLES, rounds.get(), now[0], now[1], now[2]);
        }
        boolean isLevel = true;
        for (int column = 0; column < 3; column++)
            isLevel &= most(samples.subList(7, 10), column) <= most(samples.subList(1, 4), column) * TOLERANCE + SLACK_MB;
        System.out.println(isLevel ? "level" : "GROWING");
        System.exit(isLevel ? 0 : 1);
    }
}
