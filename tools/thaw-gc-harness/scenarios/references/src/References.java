import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;

/** Each kind of reference, finalizers and Cleaners after a restore. The library's threads thaw classes as they work. */
public class References {
    static final CountDownLatch CLEANED = new CountDownLatch(1), FINALIZED = new CountDownLatch(1);

    static class Labelled extends WeakReference<Object> {
        final String label;

        Labelled(Object referent, ReferenceQueue<Object> queue, String label) {
            super(referent, queue);
            this.label = label;
        }
    }

    static class Finalizable {
        @Override @SuppressWarnings("deprecation") protected void finalize() { FINALIZED.countDown(); }
    }

    static void clean() {
        Probe.require(Hierarchy.loadedCount() == 0, "the Cleaner's thread is the first to use the hierarchy");
        Probe.named(Hierarchy.LEAF);
        CLEANED.countDown();
    }

    public static void main(String[] args) throws Exception {
        Object kept = new Object();
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Labelled toKept = new Labelled(kept, queue, "kept"), toDropped = new Labelled(new Object(), queue, "dropped");
        Reference<Object> phantom = new PhantomReference<>(new Object(), queue), soft = new SoftReference<>(new Object());
        Map<Object, String> map = new WeakHashMap<>();
        map.put(kept, "kept");
        map.put(new Object(), "dropped");
        Cleaner.create().register(new Object(), References::clean);
        new Finalizable();

        System.gc();
        if (Probe.COLLECTS) {
            Set<Reference<?>> enqueued = new HashSet<>(Arrays.asList(queue.remove(60_000), queue.remove(60_000)));
            Probe.require(enqueued.equals(Set.of(toDropped, phantom)), "the dead referents' references are enqueued");
            Probe.require(CLEANED.await(60, TimeUnit.SECONDS), "the Cleaner runs");
            Probe.require(FINALIZED.await(60, TimeUnit.SECONDS), "the finalizer runs");
            while (map.size() > 1) Thread.sleep(1);
        } else {
            Probe.require(map.size() == 2 && CLEANED.getCount() + FINALIZED.getCount() == 2, "nothing dies under nogc");
        }
        Probe.require(toDropped.refersTo(null) == Probe.COLLECTS, "a weak reference is cleared by a collection");
        Probe.require(toKept.refersTo(kept) && soft.get() != null && queue.poll() == null, "the rest are left alone");
        Probe.requireThawed("References$Labelled");
        System.out.println(String.join(" ", toKept.label, toDropped.label, map.get(kept)));
        Hierarchy.print();
    }
}
