// options: -Xmx64m
// skip: gc
import java.lang.ref.WeakReference;

/**
 * Deleted local references free their objects and their places, in whatever order they go. Collecting at every few
 * allocations would take too long with so many roots.
 */
public class LocalReferences {
    static native int deleteOldestFirst(int count);
    static native int slideWindow(int rounds, int width, int bytes);
    static native String mixFrames();

    static final WeakReference<?>[] watched = new WeakReference<?>[8];

    static Object make(int which) {
        Object made = new Object();
        watched[which] = new WeakReference<>(made);
        return made;
    }

    static void report() {
        System.gc();
        StringBuilder alive = new StringBuilder("alive:");
        for (int i = 0; i < watched.length; i++)
            if (watched[i] != null && !watched[i].refersTo(null)) alive.append(' ').append(i);
        System.out.println(alive);
    }

    public static void main(String[] args) {
        System.loadLibrary("LocalReferences");
        System.out.println(deleteOldestFirst(500_000));
        System.out.println(slideWindow(200, 5, 1 << 20));
        System.out.println(mixFrames());
        report();
    }
}
