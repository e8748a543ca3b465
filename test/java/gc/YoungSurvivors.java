// skip: gc
// That way collects every few thousand allocations, and this needs nurseries in which little survives.
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;

/** Objects that only the heap refers to are copied by their first collection. All else that knows them must follow. */
public class YoungSurvivors {
    static final int EACH_ROUND = 50, ROUNDS = 8;
    static Object garbage;

    static class Item {
        final int id, hash;
        final String text;
        final long[] medium;

        Item(int id) {
            this.id = id;
            text = "item " + id;
            medium = new long[id % 300];
            Arrays.fill(medium, id);
            hash = id % 2 == 0 ? System.identityHashCode(this) : 0;
        }

        boolean isWhole(int expected) {
            return id == expected && text.equals("item " + id) && Arrays.stream(medium).allMatch(each -> each == id) &&
                    (id % 2 != 0 || hash == System.identityHashCode(this));
        }
    }

    static final List<Item> items = new ArrayList<>();
    static final List<Reference<Item>> weak = new ArrayList<>(), soft = new ArrayList<>();
    static final List<String> interned = new ArrayList<>();
    static final Map<Item, Integer> byIdentity = new IdentityHashMap<>();

    /** Waiting gives an object a full monitor, and the garbage keeps its card to itself. */
    static void add(int id) throws InterruptedException {
        Item item = new Item(id);
        items.add(item);
        weak.add(new WeakReference<>(item));
        soft.add(new SoftReference<>(new Item(id)));
        if (id % 3 == 0) byIdentity.put(item, id);
        garbage = new byte[200];
        interned.add(("name " + id).intern());
        if (id % 25 == 0) synchronized (item) { item.wait(1); }
    }

    /** Another thread waits for an item across a collection, and this one finds it through the heap. */
    static void wakeAfterCollection(int id) throws InterruptedException {
        CountDownLatch isWaiting = new CountDownLatch(1);
        boolean[] isDone = {false};
        Thread waiter = new Thread(() -> {
            synchronized (items.get(id)) {
                isWaiting.countDown();
                try {
                    while (!isDone[0]) items.get(id).wait();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
        });
        waiter.start();
        isWaiting.await();
        Nursery.collect(0);
        synchronized (items.get(id)) {
            isDone[0] = true;
            items.get(id).notify();
        }
        waiter.join();
    }

    public static void main(String[] args) throws InterruptedException {
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < EACH_ROUND; i++) add(items.size());
            wakeAfterCollection(items.size() - 7);
        }
        int whole = 0, weakly = 0, softly = 0, mapped = 0, same = 0, locked = 0;
        for (int id = 0; id < items.size(); id++) {
            Item item = items.get(id);
            if (item.isWhole(id)) whole++;
            if (weak.get(id).get() == item) weakly++;
            if (soft.get(id).get().isWhole(id)) softly++;
            if (byIdentity.getOrDefault(item, -1) == id) mapped++;
            if (("name " + id).intern() == interned.get(id)) same++;
            synchronized (item) {
                if (Thread.holdsLock(item)) locked++;
            }
        }
        System.out.printf("whole %d, weak %d, soft %d, mapped %d, interned %d, locked %d%n", whole, weakly, softly, mapped, same, locked);
    }
}
