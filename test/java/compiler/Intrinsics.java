import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.atomic.*;

/** The library methods that get special code behave the same once they are hot. */
public class Intrinsics {
    interface Case { Object run(int n) throws Throwable; }

    static class D1 {
        Object copy() throws CloneNotSupportedException { return clone(); }
        static Object lookup() { return MethodHandles.lookup(); }
    }
    static class D2 extends D1 {} static class D3 extends D2 {} static class D4 extends D3 {}
    static class D5 extends D4 {} static class D6 extends D5 {} static class D7 extends D6 {} static class D8 extends D7 {}
    static class D9 extends D8 implements Cloneable {}

    static final Object[] OBJECTS = {null, "s", 1, new int[1], new String[1][], new Object[0], new D9(), new D8(), new D2(), new Runnable[0]};
    static final Class<?>[] CLASSES = {null, Object.class, String.class, Number.class, Comparable.class, Cloneable.class, int.class,
        void.class, int[].class, Object[].class, Object[][].class, Comparable[][].class, D1.class, D8.class, D9.class};
    static final MutableCallSite SITE = new MutableCallSite(MethodType.methodType(int.class));
    static final MethodHandle INVOKER = SITE.dynamicInvoker(), LENGTH = find(CharSequence.class, "length", int.class),
        TEXT = find(Object.class, "toString", String.class);

    static MethodHandle find(Class<?> owner, String name, Class<?> result) {
        try {
            return MethodHandles.lookup().findVirtual(owner, name, MethodType.methodType(result));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static Object object(int n) { return OBJECTS[n % OBJECTS.length]; }
    static Class<?> type(int n) { return CLASSES[n % CLASSES.length]; }
    static String text(int n) { return "abcdefghijklmnopqrstuvwxyz".substring(n % 23) + (n % 5 == 0 ? "\u00e9" : n % 7 == 0 ? "\u20ac" : ""); }

    static void repeat(String name, Case body) {
        long hash = 0;
        for (int n = 0; n < 1200; n++) {
            try {
                hash = hash * 31 + String.valueOf(body.run(n)).hashCode();
            } catch (Throwable e) {
                hash = hash * 31 + e.getClass().getName().hashCode();
            }
        }
        System.out.println(name + " " + hash);
    }

    public static void main(String[] args) {
        repeat("isInstance", n -> type(n / 10).isInstance(object(n)));
        repeat("isAssignableFrom", n -> type(n / 15).isAssignableFrom(type(n)));
        repeat("instanceof", n -> List.of(object(n) instanceof D8, object(n) instanceof Object[], object(n) instanceof Cloneable));
        repeat("casts", n -> (n % 3 == 0 ? (D8) object(n) : n % 3 == 1 ? (Object[][]) object(n) : (Number) object(n)) == null);
        repeat("stores", n -> (((Object[]) Array.newInstance(type(n / 10), 1))[0] = object(n)) == null);
        repeat("kinds", n -> type(n).isArray() + " " + type(n).isPrimitive() + " " + type(n).isInterface());
        repeat("relatives", n -> type(n).getSuperclass() + " " + type(n).getModifiers());
        repeat("clone", n -> (n % 3 == 0 ? new D8() : new D9()).copy().getClass());
        repeat("callers", n -> List.of(MethodHandles.lookup(), D1.lookup()));
        repeat("newInstance", n -> Array.newInstance(type(n), n % 4 - 1).getClass());
        repeat("hashes", n -> object(n).hashCode() == System.identityHashCode(object(n)) && System.identityHashCode(null) == 0);
        repeat("arraycopy", n -> {
            Object[] target = new String[3];
            System.arraycopy(n % 2 == 0 ? object(n / 2) : new Object[] {"a", "b"}, n % 3 - 1, target, 1, n % 5 - 1);
            return Arrays.toString(target.clone());
        });
        repeat("overlapping copies", n -> {
            byte[] bytes = text(0).repeat(3).getBytes(StandardCharsets.ISO_8859_1);
            long[] longs = {1, 2, 3, 4, 5, 6, 7, 8, 9};
            System.arraycopy(bytes, n % 11, bytes, n % 7, n % 80);
            System.arraycopy(longs, n % 3, longs, n % 2, n % 7);
            return Arrays.toString(bytes) + Arrays.toString(longs);
        });
        repeat("strings", n -> List.of(text(n).equals(text(n / 2)), text(n).compareTo(text(n / 3)), text(n).hashCode(),
            text(n).indexOf('a' + n % 200, n % 30 - 2), new String(text(n).toCharArray()), (text(n) + '\u20ac').substring(0, n % 9),
            new String(text(n).getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8),
            Arrays.mismatch(text(n).toCharArray(), text(n + 23).toCharArray())));
        AtomicLong counter = new AtomicLong();
        AtomicIntegerArray cells = new AtomicIntegerArray(3);
        AtomicReference<String> latest = new AtomicReference<>("");
        repeat("atomics", n -> List.of(counter.getAndAdd((long) n << 30), counter.compareAndSet(n, 1), cells.getAndSet(n % 4, n),
            cells.compareAndExchange(0, n - n % 4, -1), latest.getAndSet(text(n))));
        ByteBuffer[] buffers = {ByteBuffer.allocate(32), ByteBuffer.allocateDirect(32)};
        repeat("buffers", n -> {
            ByteBuffer buffer = buffers[n % 2].putLong(n % 9, -n * 0x10203040506L).putFloat(20, n).putShort(n % 33, (short) n);
            return List.of(buffer.getInt(n % 13), buffer.getChar(3), buffer.get(5), buffer.getDouble(17));
        });
        repeat("references", n -> new WeakReference<>(object(n)).refersTo(object(n / 2)) + Thread.currentThread().getName());
        repeat("handles", n -> {
            if (n % 400 == 0) SITE.setTarget(MethodHandles.constant(int.class, n));
            return (int) INVOKER.invokeExact() + (int) LENGTH.invokeExact((CharSequence) (n % 50 == 49 ? null : text(n)))
                + (String) TEXT.invoke(n);
        });
    }
}
