// options: -Xmx96m -XX:MaxGCPauseMillis=1
// skip: gc
// Collecting a heap of this size at every few allocations would take minutes.
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

/** Threads move old objects about while the collector's own thread marks and evacuates them. */
public class ConcurrentMarking {
    static final int SLOTS = 60_000, THREADS = 2, STEPS = 200_000;

    static final class Item {
        final int id, hash = System.identityHashCode(this);
        final byte[] padding;
        final String name;
        final WeakReference<Item> self = new WeakReference<>(this);
        Object ballast;

        Item(int id) {
            this.id = id;
            padding = new byte[id % 200];
            name = id % 64 == 0 ? ("item" + id).intern() : null;
        }

        boolean isSound() {
            return hash == System.identityHashCode(this) && padding.length == id % 200 && self.get() == this
                && (name == null || name == ("item" + id).intern());
        }
    }

    static final AtomicReferenceArray<Item> items = new AtomicReferenceArray<>(SLOTS);
    static Item parked0 = new Item(SLOTS), parked1 = new Item(SLOTS + 1);

    /** An item is in one place only: a slot, a static or a local. */
    static void shuffle(int thread) {
        SplittableRandom random = new SplittableRandom(thread);
        for (int step = 0; step < STEPS; step++) {
            Item held = thread == 0 ? parked0 : parked1;
            if (!held.isSound()) throw new AssertionError("item " + held.id);
            if (step % 4 == 0) held = new Item(held.id);
            held.ballast = new long[random.nextInt(80)];
            held = items.getAndSet(random.nextInt(SLOTS), held);
            if (thread == 0) parked0 = held;
            else parked1 = held;
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < SLOTS; i++) items.set(i, new Item(i));
        List<FutureTask<?>> tasks = IntStream.range(0, THREADS).<FutureTask<?>>mapToObj(i -> new FutureTask<>(() -> shuffle(i), null)).toList();
        for (FutureTask<?> task : tasks) new Thread(task).start();
        for (FutureTask<?> task : tasks) task.get();
        BitSet seen = new BitSet();
        for (int i = 0; i < SLOTS; i++) if (items.get(i).isSound()) seen.set(items.get(i).id);
        for (Item parked : List.of(parked0, parked1)) if (parked.isSound()) seen.set(parked.id);
        System.out.println(seen.cardinality() + " distinct and sound");
    }
}
