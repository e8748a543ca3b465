// thaw-options: -Xbatch
import java.lang.invoke.*;

/** VarHandle accesses and volatile stores to new objects, which hot code may remove or leave without a fence. */
public class FreshVolatiles {
    static final VarHandle COUNT = handle("count", long.class), SMALL = handle("small", byte.class), NEXT = handle("next", FreshVolatiles.class);
    static final FreshVolatiles OLD = new FreshVolatiles(0);
    static FreshVolatiles kept;

    volatile long count;
    byte small;
    FreshVolatiles next;

    FreshVolatiles(long count) { this.count = count; }

    static VarHandle handle(String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(FreshVolatiles.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long local(int n) {
        FreshVolatiles fresh = new FreshVolatiles(n);
        SMALL.setRelease(fresh, (byte) n);
        NEXT.set(fresh, new FreshVolatiles((long) COUNT.getAcquire(fresh) * 3));
        if (n == 9000) kept = fresh;
        return fresh.next.count + fresh.small + (byte) SMALL.getOpaque(fresh);
    }

    /** Only its card keeps the young object alive. */
    static long linked(int n) {
        long before = OLD.next == null ? 0 : OLD.next.count;
        NEXT.setVolatile(OLD, new FreshVolatiles(n));
        return before + new byte[n % 4000].length;
    }

    public static void main(String[] args) {
        long hash = 0;
        for (int n = 0; n < 10_000; n++) hash = hash * 31 + local(n) + linked(n);
        System.out.println(hash + " " + kept.count + " " + kept.small + " " + kept.next.count);
    }
}
