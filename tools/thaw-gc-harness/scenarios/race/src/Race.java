import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicInteger;

/** 32 threads thaw one hierarchy at once, while the main thread collects and another compiles. */
public class Race {
    static final int RACERS = 32, MARKER = 0x4b52414d; // "MARK" in machine code.
    static final Thread[] THREADS = new Thread[RACERS];
    static final Class<?>[] LEAVES = new Class<?>[RACERS];
    static final String[] DESCRIPTIONS = new String[RACERS];
    static final AtomicInteger FINISHED = new AtomicInteger();
    static int sink;

    public static void main(String[] args) throws Exception {
        Probe.require(Hierarchy.loadedCount() == 0, "the hierarchy starts frozen");
        int before = Probe.collections();
        // A thaw enters its package in this map, so every racer waits in mid-thaw until the function returns.
        Probe.loaderMap("package2certs").compute("layers", (name, absent) -> lineUp());
        do {
            System.gc();
            Thread.sleep(1);
        } while (FINISHED.get() < RACERS);

        for (int i = 0; i < RACERS; i++) {
            THREADS[i].join();
            Probe.require(LEAVES[i] == LEAVES[0], "all get one Class object");
            Probe.require(DESCRIPTIONS[i].equals(DESCRIPTIONS[0]), "all see each initializer run once");
        }
        if (Probe.COLLECTS) Probe.require(Probe.collections() - before >= 2, "collections ran");
        if (Probe.RESTORED && Probe.option("-Xint") == null) Probe.require(isMarkerCompiled(), "compilations ran");
        Hierarchy.print();
    }

    static Object lineUp() {
        for (int i = 0; i < RACERS; i++) {
            int racer = i;
            THREADS[i] = Probe.start(() -> race(racer));
        }
        for (Thread thread : THREADS)
            while (!isInThaw(thread)) Thread.yield();
        Probe.require(Hierarchy.loadedCount() == 0, "no racer has got past the first class");
        System.gc();
        return null;
    }

    /** With no snapshot, all but one wait for the loader's own lock instead. */
    static boolean isInThaw(Thread thread) {
        if (thread.getState() != Thread.State.BLOCKED) return false;
        if (!Probe.RESTORED) return true;
        for (StackTraceElement frame : thread.getStackTrace())
            if (frame.getMethodName().equals("checkCerts")) return true;
        return false;
    }

    static void race(int racer) {
        Probe.named(Hierarchy.NAMES[racer % Hierarchy.DEPTH]);
        if (Probe.RESTORED && racer % 4 == 0) heat();
        LEAVES[racer] = Probe.named(Hierarchy.LEAF);
        try {
            DESCRIPTIONS[racer] = Hierarchy.describe(LEAVES[racer]);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
        FINISHED.incrementAndGet();
    }

    /** Training does not run this, so the snapshot has no code for it. */
    static void heat() {
        for (int i = 0; i < 20_000; i++) sink = sink * 31 + (i ^ MARKER);
    }

    /** Looks for heat's constant in the JIT's area of this process, which fills from its start. */
    static boolean isMarkerCompiled() throws IOException {
        try (var maps = new FileInputStream("/proc/self/maps"); var memory = new RandomAccessFile("/proc/self/mem", "r")) {
            String lines = new String(maps.readAllBytes(), StandardCharsets.ISO_8859_1);
            int name = lines.indexOf(" r-xs "), start = lines.lastIndexOf('\n', name) + 1;
            if (name < 0) return false;
            long address = Long.parseLong(lines.substring(start, lines.indexOf('-', start)), 16);
            for (byte[] code = new byte[1 << 16];; address += code.length - Integer.BYTES) {
                memory.seek(address);
                memory.readFully(code);
                if (new String(code, StandardCharsets.ISO_8859_1).contains("MARK")) return true;
                if (java.util.Arrays.equals(code, new byte[code.length])) return false;
            }
        }
    }
}
