import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;

/** Endless recursion, by any route, is a StackOverflowError that the program survives. */
public class StackOverflow {
    static final Object lock = new Object();
    static Method method;
    static MethodHandle handle;
    static int depth;

    static void direct() {
        depth++;
        direct();
    }

    static void locked() {
        synchronized (lock) {
            locked();
        }
    }

    static void reflected() throws Exception { method.invoke(null); }
    static void handled() throws Throwable { handle.invokeExact(); }
    static native void throughJni();

    static void overflow(String what, Action action) {
        try {
            action.run();
        } catch (Throwable e) {
            while (e.getCause() != null) e = e.getCause();
            System.out.println(what + ": " + e);
        }
    }

    static void overflowStackOf(long size, String what, Action action) throws Exception {
        Thread thread = new Thread(null, () -> overflow(what, action), "", size);
        thread.start();
        thread.join();
    }

    static int depthWith(long stackSize) throws Exception {
        depth = 0;
        overflowStackOf(stackSize, "stack of " + stackSize, StackOverflow::direct);
        return depth;
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("StackOverflow");
        method = StackOverflow.class.getDeclaredMethod("reflected");
        handle = MethodHandles.lookup().findStatic(StackOverflow.class, "handled", MethodType.methodType(void.class));
        overflow("direct", StackOverflow::direct);
        System.out.println("at least 9000 deep: " + (depth >= 9000));
        overflow("locked", StackOverflow::locked);
        System.out.println("still locked: " + Thread.holdsLock(lock));
        overflowStackOf(200 << 10, "reflection", StackOverflow::reflected); // Each level wraps the error, with a trace.
        overflow("method handle", StackOverflow::handled);
        overflow("native", StackOverflow::throughJni);
        System.out.println("a larger stack goes deeper: " + (depthWith(1) < depthWith(4 << 20)));
    }
}
