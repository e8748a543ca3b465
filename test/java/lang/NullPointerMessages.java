import java.util.List;
import java.util.function.Function;

/** What a NullPointerException says for each instruction and each form of expression, without local names. */
public class NullPointerMessages {
    static class Node {
        Node next;
        Node[] children;
        long weight;
        int index;

        Node none() { return null; }
        Node none(String s, Object[] o, StringBuilder b, long[][] l, List<?> list, boolean z) { return null; }
        private void secret() {}
    }

    static Node root;
    static int[] indexes = {0};
    static boolean flag;
    Node field;

    static <T> T nothing() { return null; }

    static void show(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }

    static void parameters(long wide, Node first, double other, Node second) { first.next = second.next; }
    static void reassigned(Node node) { node = node.next; node.index++; }
    static void reassignedOnOnePath(Node node, boolean change) { if (change) node = null; node.index++; }
    static void reassignedOnOtherPath(Node node, boolean change) { if (change) flag = false; else node = null; node.index++; }
    static void reassignedLater(Node node) { for (int i = 0; i < 3; i++) { node.index++; node = node.next; } }
    static void incremented(Node[] nodes, int i) { i++; nodes[i].index++; }
    void instance(int unused, Node node) { field.next = node.next; }

    static void afterSwitch(int key, Node a) {
        switch (key) {
            case 1 -> flag = true;
            case 1000 -> flag = false;
            default -> a.weight += 2;
        }
    }

    static void inHandler(Node node) {
        try {
            throw new IllegalStateException();
        } catch (IllegalStateException e) {
            node.none();
        }
    }

    static void arrays() {
        show(() -> { int[] a = null; a[0]++; });
        show(() -> { long[] a = null; a[0] = 1; });
        show(() -> { float[] a = null; System.out.println(a[0]); });
        show(() -> { double[] a = null; a[1] += 2; });
        show(() -> { boolean[] a = null; a[0] = true; });
        show(() -> { char[] a = null; a[0] = 'c'; });
        show(() -> { short[] a = null; System.out.println(a[0]); });
        show(() -> { Object[] a = null; a[0] = a; });
        show(() -> { byte[] a = null; System.out.println(a.length); });
        show(() -> { Node[][] a = new Node[200][2000]; a[100][1000].index = 1; });
        show(() -> { Node[] a = new Node[2]; a[indexes[0]].weight = 1; });
        show(() -> { Node[] a = new Node[2]; a[indexes.length - 1].weight = 1; });
        show(() -> { Node[] a = new Node[2]; a["".length()].weight = 1; });
        show(() -> { int[][][][][][][] a = new int[1][1][1][1][1][1][]; a[0][0][0][0][0][0][0] = 1; });
        show(() -> (new Node[1])[0].none());
    }

    public static void main(String[] args) {
        arrays();
        show(() -> { throw null; });
        show(() -> { synchronized (root) { flag = true; } });
        show(() -> root.secret());
        show(() -> new Node().next.index++);
        show(() -> new Node().none().none());
        show(() -> new Node().none().children[0] = null);
        show(() -> root.none("", null, null, null, null, true));
        show(() -> NullPointerMessages.<String>nothing().length());
        show(() -> NullPointerMessages.<StringBuilder>nothing().append("x"));
        show(() -> NullPointerMessages.<int[]>nothing().clone());
        show(() -> { int unboxed = NullPointerMessages.<Integer>nothing(); });
        show(() -> { List<String> list = null; for (String s : list) flag = true; });
        show(() -> { Node n = new Node(); n.next = n; n.next.next.next.next.next.next.children[0] = n; });
        show(() -> { Node a = null, b = null; (flag ? a : b).index = 1; });
        show(() -> { Node a = null; a.index = flag ? 1 : 2; });
        show(() -> { Node a = null; long w = a.weight = 5; });
        show(() -> parameters(1, null, 2, null));
        show(() -> parameters(1, null, 2, new Node()));
        show(() -> reassigned(new Node()));
        show(() -> reassignedOnOnePath(null, false));
        show(() -> reassignedOnOtherPath(null, true));
        show(() -> reassignedLater(new Node()));
        show(() -> incremented(new Node[2], 0));
        show(() -> new NullPointerMessages().instance(0, null));
        show(() -> new NullPointerMessages().instance(0, new Node()));
        show(() -> afterSwitch(5, null));
        show(() -> inHandler(null));

        show(() -> { throw new NullPointerException(); });
        show(() -> { throw new NullPointerException("given"); });
        show(() -> System.arraycopy(null, 0, null, 0, 0));
        show(() -> { Function<String, Integer> hidden = String::length; hidden.apply(null); });
    }
}
