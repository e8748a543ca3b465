/** One large tree of small nodes. Each step replaces a subtree at the bottom, and makes another that dies at once. */
final class Trees extends Heap.Steps {
    private static final int NODE_BYTES = 32, SUBTREE_NODES = 63;

    static final class Node {
        Node left, right;
        long value;
    }

    private final Node root;
    private final long subtrees;
    static Node passing;

    Trees(long bytes) {
        subtrees = bytes / NODE_BYTES / (SUBTREE_NODES + 1);
        root = build(subtrees * (SUBTREE_NODES + 1) - 1, subtrees);
    }

    /** The top levels split the subtrees, so that each of those has the same size. */
    private Node build(long nodes, long parts) {
        if (nodes == 0) return null;
        Node node = new Node();
        node.value = nodes;
        long left = parts > 1 ? parts / 2 * (SUBTREE_NODES + 1) - 1 : nodes / 2;
        node.left = build(left, parts / 2);
        node.right = build(nodes - 1 - left, parts - parts / 2);
        return node;
    }

    private static long sum(Node node) { return node == null ? 0 : node.value + sum(node.left) + sum(node.right); }

    @Override long stepCount() { return (long) (subtrees * Heap.TURNOVER); }

    @Override void step() {
        Node parent = root, child;
        boolean isLeft;
        while ((child = (isLeft = random.nextBoolean()) ? parent.left : parent.right).value > SUBTREE_NODES) parent = child;
        checksum += parent.value + sum(passing = build(SUBTREE_NODES, 1));
        if (isLeft) parent.left = build(SUBTREE_NODES, 1);
        else parent.right = build(SUBTREE_NODES, 1);
    }
}
