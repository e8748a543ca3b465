import static java.nio.charset.StandardCharsets.*;

import java.lang.management.*;
import java.math.BigInteger;
import java.nio.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/**
 * Safepoints MEGABYTES PATTERN. One thread runs an operation, while another asks for safepoints and reads how much CPU
 * time the first has used when each is over. That errs upward: a blocked thread works on, also while the asker waits for
 * a processor. So an operation that seems slow gets further rounds, and the best counts.
 */
public class Safepoints {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final List<GarbageCollectorMXBean> COLLECTORS = ManagementFactory.getGarbageCollectorMXBeans();
    static final int ROUNDS = 3;
    static final long UNSUSPICIOUS_NANOS = 3_000_000;
    static int size;
    static Pattern pattern;

    interface Action {
        void run() throws Exception;
    }

    /** Makes the input, and gives the operation. */
    interface Setup {
        Action prepare() throws Exception;
    }

    static volatile Object sink;
    static volatile long number, whole;

    static native int ownClock();
    static native long nanosOf(int clock);

    static long pausedNanos() {
        return 1_000_000 * COLLECTORS.stream().mapToLong(GarbageCollectorMXBean::getCollectionTime).sum();
    }

    /** A collection that the operation itself runs is a pause, and no wait for one, so its time is taken off. */
    static long longestWait(Action action) throws Exception {
        CompletableFuture<Integer> workersClock = new CompletableFuture<>();
        Semaphore mayGoOn = new Semaphore(0);
        FutureTask<Void> task = new FutureTask<>(() -> {
            workersClock.complete(ownClock());
            mayGoOn.acquire();
            action.run();
            whole = nanosOf(ownClock());
            return null;
        });
        new Thread(null, () -> { task.run(); mayGoOn.acquireUninterruptibly(); }, "worker", 64 << 20).start();
        int clock = workersClock.get();
        long longest = 0, paused = pausedNanos();
        mayGoOn.release();
        do {
            LockSupport.parkNanos(300_000);
            long before = nanosOf(clock);
            THREADS.findMonitorDeadlockedThreads();
            long wait = nanosOf(clock) - before, earlier = paused;
            paused = pausedNanos();
            longest = Math.max(longest, wait - (paused - earlier));
        } while (!task.isDone());
        mayGoOn.release();
        task.get();
        return longest;
    }

    static void measure(String name, Setup setup) throws Exception {
        if (!pattern.matcher(name).find()) return;
        long best = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS && best > UNSUSPICIOUS_NANOS; round++) {
            sink = null;
            System.gc();
            best = Math.min(best, longestWait(setup.prepare()));
        }
        System.out.println(name + "\t" + best / 1e6 + "\t" + whole / 1e6);
    }

    interface Operation<T> {
        Object apply(T input) throws Exception;
    }

    static <T> void measure(String name, Callable<T> input, Operation<T> operation) throws Exception {
        measure(name, () -> {
            T made = input.call();
            return () -> sink = operation.apply(made);
        });
    }

    static byte[] bytes() {
        byte[] bytes = new byte[size];
        Arrays.fill(bytes, (byte) 'a');
        return bytes;
    }

    static Object[] objects() {
        Object[] objects = new Object[size / 4];
        Arrays.fill(objects, "a");
        return objects;
    }

    static String latin() { return "a".repeat(size); }
    static String wide() { return "\u20ac".repeat(size / 2 - 1); }
    static <T> Callable<List<T>> two(Callable<T> one) { return () -> List.of(one.call(), one.call()); }
    static Object copy(Object from, int start, Object to, int length) { System.arraycopy(from, 0, to, start, length); return to; }

    static void arrays() throws Exception {
        measure("new array", () -> () -> { for (int i = 0; i < 12; i++) sink = new byte[size / 2]; });
        measure("new array of references", () -> () -> sink = new Object[size / 4]);
        measure("new rows", () -> () -> sink = new byte[size / 128][100]);
        measure("arraycopy", Safepoints::bytes, a -> copy(a, 0, new byte[size], size));
        measure("arraycopy, overlapping longs", () -> { long[] a = new long[size / 8]; Arrays.fill(a, 1); return a; }, a -> copy(a, 1, a, a.length - 1));
        measure("arraycopy, references", Safepoints::objects, a -> copy(a, 1, a, a.length - 1));
        measure("arraycopy, tested", Safepoints::objects, a -> copy(a, 0, new Comparable<?>[a.length], a.length));
        measure("clone", Safepoints::bytes, byte[]::clone);
        measure("clone, references", Safepoints::objects, Object[]::clone);
        measure("fill", () -> new int[size / 4], a -> { Arrays.fill(a, 1); return a; });
        measure("fill, references", () -> () -> sink = objects());
        measure("mismatch", two(Safepoints::bytes), a -> Arrays.mismatch(a.get(0), a.get(1)));
        measure("hash", Safepoints::bytes, Arrays::hashCode);
    }

    static void strings() throws Exception {
        measure("String.equals", two(Safepoints::latin), s -> s.get(0).equals(s.get(1)));
        measure("String.compareTo", two(Safepoints::wide), s -> s.get(0).compareTo(s.get(1)));
        measure("String.hashCode", Safepoints::wide, String::hashCode);
        measure("String.indexOf", Safepoints::latin, s -> s.indexOf('b') + s.lastIndexOf('b') + s.indexOf("ab"));
        measure("String.indexOf, quadratic", () -> "a".repeat(size / 4096), s -> s.indexOf("a".repeat(4096) + "ba"));
        measure("String.intern", two(Safepoints::latin), s -> s.get(0).intern() == s.get(1).intern());
        measure("String.intern, many", () -> () -> {
            String[] all = new String[size / 128];
            for (int i = 0; i < all.length; i++) all[i] = Integer.toString(i).intern();
        });
        measure("inflate and compress", () -> latin().substring(size / 2), s -> new String(s.toCharArray()));
        measure("chars", Safepoints::wide, s -> new String(s.toCharArray()));
        measure("ASCII", Safepoints::bytes, a -> new String(a, US_ASCII));
        measure("UTF-8", () -> wide().substring(size / 4), s -> new String(s.getBytes(UTF_8), UTF_8));
    }

    static void codes() throws Exception {
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32()))
            measure(sum.getClass().getSimpleName(), Safepoints::bytes, a -> { sum.update(a); return sum; });
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512"))
            measure(name, Safepoints::bytes, MessageDigest.getInstance(name)::digest);
        for (String mode : List.of("ECB", "CBC", "CTR", "GCM"))
            measure("AES " + mode, Safepoints::bytes, a -> {
                Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
                cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(a, 0, 16, "AES"));
                return cipher.doFinal(a);
            });
        measure("Base64", Safepoints::bytes, a -> Base64.getDecoder().decode(Base64.getEncoder().encode(a)));
        Callable<BigInteger> large = () -> new BigInteger(1, bytes(), 0, Math.min(size, 200 << 20));
        measure("BigInteger.multiply", large, n -> n.multiply(BigInteger.TEN.pow(100)));
        measure("BigInteger.divide", two(large), n -> n.get(0).shiftLeft(70).divide(n.get(1).shiftRight(3)));
        measure("Deflater and Inflater", Safepoints::bytes, a -> {
            Deflater deflater = new Deflater(1);
            deflater.setInput(a);
            deflater.finish();
            byte[] packed = new byte[size / 100 + 100];
            Inflater inflater = new Inflater();
            inflater.setInput(packed, 0, deflater.deflate(packed));
            return inflater.inflate(a);
        });
    }

    static void outsideTheHeap() throws Exception {
        Callable<ByteBuffer> direct = () -> ByteBuffer.allocateDirect(size);
        measure("setMemory", () -> () -> sink = direct.call());
        measure("copyMemory", direct, b -> b.position(8).compact());
        measure("copySwapMemory", direct, b -> b.asIntBuffer().get(new int[size / 4]));
        measure("JNI regions", two(Safepoints::bytes), a -> { LongWork.copyRegion(a.get(0), a.get(1)); return a; });
        measure("JNI elements", Safepoints::bytes, a -> { LongWork.negateLast(a); return a; });
        measure("JNI NewObjectArray", () -> () -> sink = LongWork.newFilled(size / 4));
        measure("JNI chars", () -> latin().substring(size / 2), LongWork::throughChars);
        measure("JNI UTF-8", () -> wide().substring(size / 4), LongWork::throughUtf8);
    }

    /** Runs the action at the bottom, or else in every frame on the way back. */
    static void descend(int depth, boolean inEveryFrame, Action action) throws Exception {
        if (depth > 0) descend(depth - 1, inEveryFrame, action);
        if (depth == 0 || inEveryFrame) action.run();
    }

    static void stacks() throws Exception {
        measure("deep stack trace", () -> () -> descend(size / 4096, false, () -> sink = new Throwable().getStackTrace()));
        byte[] piece = new byte[500_000];
        measure("unwinding, with fills", () -> () -> descend(20_000, true, () -> Arrays.fill(piece, (byte) 1)));
        measure("unwinding, with copies", () -> () -> descend(20_000, true, () -> copy(piece, 1, piece, piece.length - 1)));
    }

    static long mix(long sum, int i) { return sum * 31 + sum / (i | 1) + i; }

    interface Loop {
        long run(byte[] a);
    }

    static void loop(String name, Loop loop) throws Exception {
        measure("loop " + name + ", at once", () -> new byte[size / 8 + 64], loop::run);
        measure("loop " + name + ", after short ones", () -> {
            for (int i = 0; i < 20_000; i++) number = loop.run(new byte[64]);
            return new byte[size / 8 + 64];
        }, loop::run);
    }

    static void loops() throws Exception {
        loop("up", a -> { long s = 0; for (int i = 0; i < a.length; i++) s = mix(s, a[i]); return s; });
        loop("that only adds", a -> { long s = 0; for (byte b : a) s += b; return s; });
        loop("down", a -> { long s = 0; for (int i = a.length; --i >= 0;) s = mix(s, i); return s; });
        loop("do", a -> { long s = 0; int i = 0; do s = mix(s, a[i]); while (++i < a.length); return s; });
        loop("by three", a -> { long s = 0; for (int i = 0; i <= a.length - 1; i += 3) s = mix(s, a[i]); return s; });
        loop("until equal", a -> { long s = 0; for (int i = 0; i != a.length; i++) s = mix(s, i); return s; });
        loop("on a long", a -> { long s = 0; for (long i = 0; i < a.length; i++) s = mix(s, (int) i); return s; });
        loop("nested", a -> {
            long s = 0;
            int side = (int) Math.sqrt(a.length);
            for (int i = 0; i < side; i++) for (int j = 0; j < side; j++) s = mix(s, a[i + j]);
            return s;
        });
        loop("of intrinsics", a -> {
            byte[] piece = new byte[Math.min(a.length, 4000)];
            for (int i = 0; i < a.length / 256; i++) Arrays.fill(piece, (byte) i);
            return piece[0];
        });
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("LongWork");
        size = Integer.parseInt(args[0]) << 20;
        pattern = Pattern.compile(args[1]);
        arrays();
        strings();
        codes();
        outsideTheHeap();
        stacks();
        loops();
    }
}
