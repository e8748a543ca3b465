import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.math.BigInteger;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Times each VM service at a small and a large size. Prints a line for each: name, tab, nanoseconds for one use. */
public class Services {
    interface Job { long run(int count) throws Throwable; }

    static final long ROW_NANOS = 60_000_000;
    static String only;
    static volatile Object escaped;
    static long sink;

    /** Doubles the count until a round is long enough, and reports the best round. */
    static void time(String name, Job job) throws Throwable {
        if (!name.contains(only)) return;
        double best = Double.MAX_VALUE;
        long end = System.nanoTime() + ROW_NANOS;
        for (int count = 1; System.nanoTime() < end;) {
            long start = System.nanoTime();
            sink += job.run(count);
            long nanos = System.nanoTime() - start;
            best = Math.min(best, (double) nanos / count);
            if (nanos < ROW_NANOS / 30 && count < 1 << 30) count *= 2;
        }
        System.out.printf(Locale.ROOT, "%s\t%.2f%n", name, best);
    }

    interface Shape { int area(); }
    abstract static class Base implements Shape { abstract int side(); }
    static class One extends Base { public int area() { return 1; } int side() { return 1; } }
    static class Two extends Base { public int area() { return 2; } int side() { return 2; } }
    static class Three extends Base { public int area() { return 3; } int side() { return 3; } }
    static class Four extends Base { public int area() { return 4; } int side() { return 4; } }
    public static class Defined {}

    public static int plusOne(int n) { return n + 1; }
    public int field = 1;
    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    static int descend(int depth, IntSupplier bottom) { return depth == 0 ? bottom.getAsInt() : descend(depth - 1, bottom) + 1; }

    static final MethodHandle PLUS_ONE;
    static final VarHandle FIELD;
    static {
        try {
            PLUS_ONE = MethodHandles.lookup().findStatic(Services.class, "plusOne", MethodType.methodType(int.class, int.class));
            FIELD = MethodHandles.lookup().findVarHandle(Services.class, "field", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void calls() throws Throwable {
        Base[] same = {new One(), new One(), new One(), new One()}, mixed = {new One(), new Two(), new Three(), new Four()};
        time("call, static", n -> { long s = 0; for (int i = 0; i < n; i++) s += fibonacci(10); return s; });
        time("call, virtual, 1 class", n -> { long s = 0; for (int i = 0; i < n; i++) s += same[i & 3].side(); return s; });
        time("call, virtual, 4 classes", n -> { long s = 0; for (int i = 0; i < n; i++) s += mixed[i & 3].side(); return s; });
        Shape[] shapes = mixed;
        time("call, interface, 4 classes", n -> { long s = 0; for (int i = 0; i < n; i++) s += shapes[i & 3].area(); return s; });
        Object[] things = {"", new ArrayList<>(), 1, new ConcurrentHashMap<>()};
        time("instanceof, interface", n -> { long s = 0; for (int i = 0; i < n; i++) s += things[i & 3] instanceof Serializable ? 1 : 0; return s; });
        time("method handle, constant", n -> { long s = 0; for (int i = 0; i < n; i++) s += (int) PLUS_ONE.invokeExact(i); return s; });
        MethodHandle[] handles = {MethodHandles.filterReturnValue(PLUS_ONE, PLUS_ONE)};
        time("method handle, variable", n -> { long s = 0; for (int i = 0; i < n; i++) s += (int) handles[0].invokeExact(i); return s; });
        MethodHandle area = MethodHandles.lookup().findVirtual(Shape.class, "area", MethodType.methodType(int.class));
        time("method handle, interface", n -> { long s = 0; for (int i = 0; i < n; i++) s += (int) area.invokeExact(shapes[i & 3]); return s; });
        Services owner = new Services();
        time("VarHandle", n -> { long s = 0; for (int i = 0; i < n; i++) s += (int) FIELD.getAndAdd(owner, 1); return s; });
        Method method = Services.class.getMethod("plusOne", int.class);
        time("reflection, method", n -> { long s = 0; for (int i = 0; i < n; i++) s += (Integer) method.invoke(null, i); return s; });
        Constructor<?> constructor = Defined.class.getConstructor();
        time("reflection, constructor", n -> { for (int i = 0; i < n; i++) escaped = constructor.newInstance(); return n; });
        Field field = Services.class.getField("field");
        time("reflection, field", n -> { long s = 0; for (int i = 0; i < n; i++) s += field.getInt(owner); return s; });
        time("Class.forName", n -> { for (int i = 0; i < n; i++) escaped = Class.forName("java.util.ArrayList"); return n; });
        time("Class.getSuperclass", n -> { long s = 0; for (int i = 0; i < n; i++) s += things[i & 3].getClass().getSuperclass().getModifiers(); return s; });
        time("JNI call", n -> { long s = 0; for (int i = 0; i < n; i++) s += (long) StrictMath.cosh(0); return s; });
        time("nanoTime", n -> { long s = 0; for (int i = 0; i < n; i++) s += System.nanoTime(); return s; });
        time("Math.log, exp, sin", n -> { double s = 0; for (int i = 1; i <= n; i++) s += Math.log(i) + Math.exp(-(i & 7)) + Math.sin(i & 7); return (long) s; });
        time("Math.floor, pow", n -> { double s = 0; for (int i = 1; i <= n; i++) s += Math.floor(i / 3.0) + Math.pow(i, 1.5); return (long) s; });
    }

    static void objects(int size) throws Throwable {
        time("new int[" + size + "]", n -> { for (int i = 0; i < n; i++) escaped = new int[size]; return n; });
        Object[] array = new Object[size];
        Arrays.fill(array, "");
        time("clone, " + size, n -> { for (int i = 0; i < n; i++) escaped = array.clone(); return n; });
        time("Arrays.copyOf, " + size, n -> { for (int i = 0; i < n; i++) escaped = Arrays.copyOf(array, size + 1); return n; });
        String text = "x".repeat(size), wide = "\u20ac".repeat(size);
        time("intern, " + size, n -> { for (int i = 0; i < n; i++) escaped = text.intern(); return n; });
        time("concat, " + size, n -> { for (int i = 0; i < n; i++) escaped = text + i; return n; });
        time("indexOf, " + size, n -> { long s = 0; for (int i = 0; i < n; i++) s += text.indexOf("yz") + wide.indexOf('y'); return s; });
        time("UTF-8, " + size, n -> { for (int i = 0; i < n; i++) escaped = new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8); return n; });
        byte[] bytes = new byte[size];
        time("CRC32, " + size, n -> { var crc = new java.util.zip.CRC32(); for (int i = 0; i < n; i++) crc.update(bytes); return crc.getValue(); });
        MessageDigest sha = MessageDigest.getInstance("SHA-256");
        time("SHA-256, " + size, n -> { for (int i = 0; i < n; i++) sha.update(bytes); return sha.digest()[0]; });
        Cipher aes = Cipher.getInstance("AES/CTR/NoPadding");
        aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new IvParameterSpec(new byte[16]));
        time("AES, " + size, n -> { for (int i = 0; i < n; i++) escaped = aes.update(bytes); return n; });
        BigInteger big = BigInteger.ONE.shiftLeft(size * 8).subtract(BigInteger.TEN), other = big.add(BigInteger.ONE);
        time("BigInteger.multiply, " + size, n -> { for (int i = 0; i < n; i++) escaped = big.multiply(other); return n; });
        ByteBuffer direct = ByteBuffer.allocateDirect(size);
        time("direct buffer, " + size, n -> { for (int i = 0; i < n; i++) direct.clear().put(bytes).putLong(0, i); return n; });
        try (FileChannel zeros = FileChannel.open(Path.of("/dev/zero"))) {
            time("channel read, " + size, n -> { for (int i = 0; i < n; i++) zeros.read(direct.clear()); return n; });
        }
    }

    static void stacks(int depth) throws Throwable {
        RuntimeException made = new RuntimeException();
        time("throw, " + depth + " deep", n -> {
            long s = 0;
            for (int i = 0; i < n; i++) try { descend(depth, () -> { throw made; }); } catch (RuntimeException e) { s++; }
            return s;
        });
        time("new exception, " + depth + " deep", n -> descend(depth, () -> { for (int i = 0; i < n; i++) escaped = new Exception(); return n; }));
        time("stack trace, " + depth + " deep", n -> descend(depth, () -> { for (int i = 0; i < n; i++) escaped = new Exception().getStackTrace(); return n; }));
    }

    static long inThreads(int threads, Runnable work) throws InterruptedException {
        Thread[] all = new Thread[threads];
        for (int i = 0; i < threads; i++) (all[i] = new Thread(work)).start();
        for (Thread thread : all) thread.join();
        return threads;
    }

    static void threads() throws Throwable {
        Object lock = new Object();
        time("lock, 1 thread", n -> { for (int i = 0; i < n; i++) synchronized (lock) { sink++; } return n; });
        time("lock, 4 threads", n -> inThreads(4, () -> { for (int i = 0; i < n; i++) synchronized (lock) { sink++; } }));
        time("lock, once contended", n -> { for (int i = 0; i < n; i++) synchronized (lock) { sink++; } return n; });
        time("thread start", n -> { for (int i = 0; i < n; i++) inThreads(1, () -> {}); return n; });
        ThreadLocal<Integer> local = ThreadLocal.withInitial(() -> 1);
        time("ThreadLocal", n -> { long s = 0; for (int i = 0; i < n; i++) s += local.get(); return s; });
    }

    public static void main(String[] args) throws Throwable {
        only = args.length > 0 ? args[0] : "";
        calls();
        time("new object", n -> { for (int i = 0; i < n; i++) escaped = new Defined(); return n; });
        time("identity hash", n -> { long s = 0; for (int i = 0; i < n; i++) s += new Object().hashCode(); return s; });
        ArrayList<String> list = new ArrayList<>();
        time("Object.clone", n -> { for (int i = 0; i < n; i++) escaped = list.clone(); return n; });
        time("weak reference", n -> { for (int i = 0; i < n; i++) escaped = new java.lang.ref.WeakReference<>(new Object()); return n; });
        byte[] classFile = Services.class.getResourceAsStream("Services$Defined.class").readAllBytes();
        time("class definition", n -> {
            for (int i = 0; i < n; i++) new ClassLoader() {{ escaped = defineClass(null, classFile, 0, classFile.length); }};
            return n;
        });
        for (int size : new int[] {16, 4096}) objects(size);
        for (int depth : new int[] {1, 50}) stacks(depth);
        threads();
    }
}
