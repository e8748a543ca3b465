import java.util.*;

/** Tags follow objects that move, die with them, and show in each kind of heap walk. */
public class Tags {
    static native void tag(Object object, long tag);
    static native long tagOf(Object object);
    static native Object[] withTag(long tag);
    /** Gives the sum of the tags that have been freed. */
    static native long collect();
    static native boolean arePausesPaired();
    static native void follow(Object start);
    static native void iterate(Class<?> only);
    static native void iterateAsOfOld(Object start, Class<?> only);
    static native int countUntilAborted();

    interface Named { String NAME = "named"; }
    static class Base { short small = -2; Object next; }
    static class Node extends Base {
        static int instances = 5;
        static Object shared;
        Object[] items = new Object[3];
        double weight = 1.5;
    }
    interface Counted { int COUNT = 6; }
    static class Leaf implements Named, Counted { boolean flag = true; Object self = this; }

    static Object sink;

    static void tagMany(List<Object> kept) {
        for (int i = 1; i <= 3000; i++) {
            Object object = new int[i % 7];
            tag(object, 1000 + i);
            if (i % 3 == 0) kept.add(object);
            if (i % 3 == 1) tag(object, 0);
            sink = new byte[4000];
        }
    }

    static Node graph() {
        Node node = new Node();
        Object[] all = {node, node.items, node.next = new Leaf(), node.items[0] = new String("t\u00e9xt\u20ac"),
            node.items[2] = new long[] {7, 8}, Node.shared = new Base(), Node.class, Base.class, Leaf.class, Counted.class};
        for (int i = 0; i < all.length; i++) tag(all[i], i + 1);
        return node;
    }

    public static void main(String[] args) {
        List<Object> kept = new ArrayList<>();
        tagMany(kept);
        System.out.println("freed " + collect());
        System.out.println("kept " + kept.stream().mapToLong(Tags::tagOf).sum());
        System.out.println(withTag(1003)[0] == kept.get(0) && withTag(1002).length == 0);
        kept.clear();
        System.out.println("freed " + collect() + ", pauses paired " + arePausesPaired());

        Node node = graph();
        follow(node);
        iterate(null);
        iterate(Base.class);
        iterateAsOfOld(node, Base.class);
        System.out.println("aborted after " + countUntilAborted());
        follow(null);
        System.out.println(tagOf(node));
    }
}
