// thaw-options: -Xbatch
// options: -Xmx48m
// skip: gc
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.util.*;

/** What hot code speculates on turns false once it is compiled. The gc way would be too slow to fill the heap. */
public class HotCode {
    static final int WARM = 20_000;
    static Object kept;
    static Object[] chain;

    record Point(int x, long y, double z) {}
    static final class Box {
        byte small;
        Object content;
    }

    /** Objects that exist only from the trap on, shared between frames and within each other. */
    static String virtualObjects(int i) {
        Point point = new Point(i, (long) i << 33, i / 2.0);
        Box inner = new Box(), outer = new Box();
        Object[] pair = {inner, inner};
        inner.content = point;
        outer.content = pair;
        for (int turn = 0; turn < (i & 7); turn++) inner.small += 100;
        if (!describesLate(outer, i)) return null;
        return inner.small + " " + inner.content + " " + (pair[0] == inner) + (((Object[]) ((Box) kept).content)[1] == inner) + (kept == outer);
    }

    static boolean describesLate(Box box, int i) {
        if (i <= WARM) return false;
        kept = box;
        return true;
    }

    static int heldAcrossTrap(int i) {
        Point point = new Point(i, 2, 3);
        if (i > WARM) kept = point;
        return point.x();
    }

    /** The trap may find no room for the object. It must then throw, and not go on with null. */
    static void trapWithFullHeap() {
        for (int i = 0; i < WARM; i++) heldAcrossTrap(i);
        for (int size : new int[] {1 << 16, 1 << 10, 1 << 5, 0}) { // Each error takes full collections, which bytes keep short.
            try {
                while (true) chain = size > 0 ? new Object[] {chain, new byte[size]} : new Object[] {chain};
            } catch (OutOfMemoryError e) {}
        }
        boolean isSound = true;
        try {
            isSound = heldAcrossTrap(WARM + 1) == WARM + 1 && kept instanceof Point;
        } catch (OutOfMemoryError e) {}
        chain = null;
        System.out.println("full heap: " + isSound);
    }

    static long sum(int[] values, int from, int to, int step) {
        long sum = 0;
        for (int i = from; i < to; i += 4) {
            sum += values[i - step];
            kept = sum;
        }
        return sum;
    }

    static void boundsFailLate() {
        int[] values = new int[40];
        Arrays.setAll(values, i -> i * i);
        for (int i = 0; i < WARM; i++) sum(values, 0, 40, 0);
        int[][] cases = {{0, 41, 0}, {0, 40, 1}, {3, 40, 0}, {5, 0, 9}, {Integer.MAX_VALUE - 6, Integer.MAX_VALUE, Integer.MAX_VALUE - 6}};
        for (int[] each : cases) {
            try {
                System.out.println(sum(values, each[0], each[1], each[2]));
            } catch (ArrayIndexOutOfBoundsException e) {
                System.out.println(e.getMessage() + " after " + kept);
            }
        }
        System.out.println(sum(null, 0, 0, 0));
    }

    static void weakReferenceClearsInLoop() {
        WeakReference<Object> weak = new WeakReference<>(new Object());
        while (weak.get() != null) kept = new long[64];
        System.out.println("cleared");
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static int callSite() throws Throwable { return (int) INVOKER.invokeExact(); }

    static void callSiteChanges() throws Throwable {
        long sum = 0;
        for (int i = 0; i < 3 * WARM; i++) {
            if (i % WARM == 0) SITE.setTarget(MethodHandles.constant(int.class, i));
            sum += callSite();
        }
        System.out.println("call site: " + sum);
    }

    /** Enough calls for the samples to find it hot, with new classes in each phase. */
    static void receiversChange() throws Throwable {
        List<CharSequence> texts = new ArrayList<>();
        MethodHandle[] handles = {
            MethodHandles.lookup().findVirtual(CharSequence.class, "length", MethodType.methodType(int.class)),
            MethodHandles.lookup().findVirtual(Object.class, "toString", MethodType.methodType(String.class)).asType(MethodType.methodType(String.class, CharSequence.class))};
        long sum = 0;
        for (CharSequence text : List.of("a", new StringBuilder("bb"), new StringBuffer("ccc"), java.nio.CharBuffer.wrap("dddd"))) {
            texts.add(text);
            for (int i = 0; i < 3 * WARM; i++) sum += texts.get(i % texts.size()).length();
            for (int i = 0; i < WARM / 10; i++) sum += (int) handles[0].invokeExact(text) + ((String) handles[1].invokeExact(text)).charAt(0);
        }
        System.out.println("receivers: " + sum);
    }

    static final Object LOCK = new Object();

    static int fail(int kind, int depth) {
        if (depth > 0) return fail(kind, depth - 1) + 1;
        if (kind == 0) throw new IllegalStateException("state");
        if (kind == 1) throw new UnsupportedOperationException("operation");
        if (kind == 9) throw new AssertionError("late");
        return kind;
    }

    static int underLock(int kind) {
        int progress = 1;
        synchronized (LOCK) {
            try {
                progress = 2;
                return progress + fail(kind, 3);
            } catch (IllegalStateException e) {
                return -progress;
            }
        }
    }

    /** Handlers in the same scope, in a caller's, around a lock, and for a class that comes late. */
    static void catchesOften() {
        long sum = 0, finished = 0;
        for (int i = 0; i <= WARM; i++) {
            try {
                sum += underLock(i == WARM ? 9 : i & 3);
            } catch (UnsupportedOperationException e) {
                sum += e.getMessage().length();
            } catch (AssertionError e) {
                System.out.println(e + " from " + e.getStackTrace()[4].getMethodName());
            } finally {
                finished++;
            }
        }
        System.out.println("caught: " + sum + " " + finished + " " + Thread.holdsLock(LOCK));
    }

    public static void main(String[] args) throws Throwable {
        for (int i = 0; i <= WARM + 7; i++)
            if (virtualObjects(i) != null) System.out.println(virtualObjects(i));
        boundsFailLate();
        weakReferenceClearsInLoop();
        callSiteChanges();
        receiversChange();
        catchesOften();
        trapWithFullHeap();
    }
}
