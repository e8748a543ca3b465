import java.lang.ref.*;
import java.util.*;

/** Weak, soft and phantom references are cleared and queued when, and only when, their referents are unreachable. */
public class ReferenceKinds {
    static final ReferenceQueue<Object> queue = new ReferenceQueue<>();
    static Object held;

    public static void main(String[] args) throws Exception {
        held = new Object();
        Reference<Object> weak = new WeakReference<>(held, queue), phantom = new PhantomReference<>(held, queue);
        System.gc();
        System.out.println("held: " + (weak.get() == held) + " " + weak.refersTo(held) + " " + phantom.refersTo(held)
                + " " + phantom.get() + " " + queue.poll());

        Reference<Object> soft = new SoftReference<>(held, queue);
        held = null;
        System.gc();
        System.out.println("softly held: " + (soft.get() != null) + " " + weak.refersTo(null) + " " + queue.poll());

        soft.clear();
        System.gc();
        Set<Reference<?>> queued = Set.of(queue.remove(), queue.remove());
        System.out.println("dropped: " + weak.get() + " " + phantom.refersTo(null) + " "
                + queued.equals(Set.of(weak, phantom)) + " " + queue.poll());

        Reference<Object> byHand = new WeakReference<>(queue, queue);
        System.out.println("enqueued by hand: " + byHand.enqueue() + " " + byHand.get() + " " + byHand.enqueue() + " "
                + (queue.poll() == byHand));

        Reference<Object> inner = new WeakReference<>(new WeakReference<>(new Object(), queue));
        System.gc();
        System.out.println("weakly held reference: " + inner.get());

        weakKeys();
        internedStrings();
    }

    static void weakKeys() throws InterruptedException {
        Map<Object, Integer> map = new WeakHashMap<>();
        List<Object> kept = new ArrayList<>();
        for (int i = 0; i < 300; i++) addKey(map, i, i % 3 == 0 ? kept : new ArrayList<>());
        System.gc();
        while (map.size() > kept.size()) Thread.sleep(1);
        System.out.println("weak keys: " + map.size() + " " + map.keySet().containsAll(kept));
    }

    static void addKey(Map<Object, Integer> map, int value, List<Object> holder) {
        Object key = new Object();
        holder.add(key);
        map.put(key, value);
    }

    static void internedStrings() {
        String[] kept = new String[6000];
        for (int i = 0; i < kept.length; i++) kept[i] = Integer.toString(1_000_000 + i).intern();
        Reference<String> dropped = new WeakReference<>(kept[1]);
        for (int i = 1; i < kept.length; i += 2) kept[i] = null;
        System.gc();
        int same = 0;
        for (int i = 0; i < kept.length; i += 2) same += kept[i] == Integer.toString(1_000_000 + i).intern() ? 1 : 0;
        System.out.println("interned: " + same + " " + dropped.get());
        for (String literal : new String[] {"", "ascii", "caf\u00e9", "\u0000", "\u20ac", "\ud83d\ude00", "\ud800"})
            System.out.println(literal.hashCode() + " " + (new String(literal.toCharArray()).intern() == literal));
    }
}
