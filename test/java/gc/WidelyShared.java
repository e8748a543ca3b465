// skip: gc
// That way collects every few thousand allocations, and this needs millions of stores between two collections.
import java.lang.ref.*;

/** Every slot of a long old array refers to one of a few young objects, more often than a collection can queue. */
public class WidelyShared {
    static final int SLOTS = 2_500_000, SHARED = 7, LINKS = 200;

    record Link(int value, Link next, Reference<Object> kept, Reference<Object> lost) {}

    static Link chain(int first) {
        Link link = null;
        for (int i = 0; i < LINKS; i++) link = new Link(first + i, link, new WeakReference<>(link), new WeakReference<>(new Object()));
        return link;
    }

    static void fill(Link[] slots, int round) {
        for (int i = 0; i < SHARED; i++) slots[i] = chain(round * 1000 + i);
        for (int done = SHARED; done < SLOTS; done *= 2) System.arraycopy(slots, 0, slots, done, Math.min(done, SLOTS - done));
    }

    public static void main(String[] args) {
        Link[] slots = new Link[SLOTS];
        System.gc();
        for (int round = 0; round < 4; round++) {
            // Where most survives, collections mark in place. They copy again after several in which little did.
            int keptKilobytes = round % 2 == 0 ? 30_000 : 0;
            for (int i = keptKilobytes > 0 ? 1 : 8; i > 0; i--) Nursery.collect(keptKilobytes);
            fill(slots, round);
            Nursery.collect(keptKilobytes);
            System.gc();
            int same = 0, sum = 0, kept = 0, lost = 0;
            for (int i = 0; i < SLOTS; i += 11) if (slots[i] == slots[i % SHARED]) same++;
            for (int i = 0; i < SHARED; i++)
                for (Link link = slots[i]; link != null; link = link.next) {
                    sum += link.value;
                    if (link.kept.get() == link.next) kept++;
                    if (link.lost.get() == null) lost++;
                }
            System.out.printf("same %d, sum %d, kept %d, lost %d%n", same, sum, kept, lost);
        }
    }
}
