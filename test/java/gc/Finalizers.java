import java.lang.ref.*;
import java.util.concurrent.Semaphore;

/** A finalizer runs once, may revive its object, and comes after weak references but before phantom ones. */
@SuppressWarnings("deprecation")
public class Finalizers {
    static final Semaphore finalized = new Semaphore(0);
    static volatile Mortal revived;

    static class Mortal implements Cloneable {
        final int[] payload = {1, 2, 3};
        final boolean revives;

        Mortal(boolean revives) { this.revives = revives; }

        Object copy() throws CloneNotSupportedException { return clone(); }

        @Override
        protected void finalize() {
            if (revives) revived = this;
            finalized.release();
            throw new IllegalStateException("ignored");
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 50; i++) new Mortal(false).copy();
        System.gc();
        finalized.acquire(100);
        System.out.println("originals and clones were finalized");

        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        revived = new Mortal(true);
        Reference<Object> weak = new WeakReference<>(revived), phantom = new PhantomReference<>(revived, queue);
        revived = null;
        System.gc();
        finalized.acquire();
        System.gc();
        System.out.println("revived: " + revived.payload[2] + " " + weak.get() + " " + phantom.refersTo(revived));

        revived = null;
        Reference<?> queued;
        do System.gc();
        while ((queued = queue.remove(10)) == null);
        System.runFinalization();
        System.out.println("dead: " + (queued == phantom) + ", finalized again: " + finalized.tryAcquire());
    }
}
