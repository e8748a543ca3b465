import java.lang.ref.Reference;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** A walk from the roots reaches what only a loader or a frame holds, and names the frame as a stack trace would. */
public class Roots {
    static native <T> T tag(T object, long tag);
    static native boolean reaches(long tag);
    /** HotSpot 25 counts the depth in an unmounted thread differently from GetFrameLocation. */
    static native void showLocal(long tag, boolean checksDepth);

    public static class Holder { public static Object held = new Object(); }
    record Wrapper(Object inner) {}

    static ClassLoader loader;
    static volatile boolean mayGoOn;

    static void holdInLoader() throws Exception {
        Copier own = new Copier();
        tag(own.copy("Roots$Holder").getField("held").get(null), 1);
        loader = own;
    }

    /** The VM makes the record's toString, whose frame agents do not see. */
    static void holdUnderCallSite(long tag) {
        Object held = tag(new Object(), tag);
        new Wrapper(new Object() {
            @Override public String toString() {
                showLocal(tag, true);
                return "";
            }
        }).toString();
        Reference.reachabilityFence(held);
    }

    static int pause() {
        while (!mayGoOn) LockSupport.park();
        return 0;
    }

    static void keep(Object operand, int unused) { Reference.reachabilityFence(operand); }

    static void holdWhileParked() {
        Object held = tag(new Object(), 3);
        keep(tag(new Object(), 4), pause());
        holdUnderCallSite(5);
        Reference.reachabilityFence(held);
    }

    /** Of virtual threads, where the JDK has them. */
    static ThreadFactory factory() throws Exception {
        if (Runtime.version().feature() < 21) return Thread::new;
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        return (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    }

    public static void main(String[] args) throws Exception {
        holdInLoader();
        System.out.println("a static of a loader's class: " + reaches(1));
        tag(Thread.currentThread(), 100);
        holdUnderCallSite(2);

        Thread parked = tag(factory().newThread(Roots::holdWhileParked), 101);
        parked.start();
        while (parked.getState() != Thread.State.WAITING) Thread.sleep(1);
        showLocal(3, false);
        System.out.println("an operand: " + reaches(4));
        mayGoOn = true;
        LockSupport.unpark(parked);
        parked.join();
    }
}
