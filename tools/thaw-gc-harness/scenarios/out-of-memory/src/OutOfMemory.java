/** Thaws a hierarchy in a full heap, giving back one small object before each retry. */
public class OutOfMemory {
    static final ClassLoader LOADER = OutOfMemory.class.getClassLoader();
    static final int[] FAILURES_AT_DEPTH = new int[Hierarchy.DEPTH + 1];
    static Object[] ballast, crumbs;

    public static void main(String[] args) throws Exception {
        Probe.require(Hierarchy.loadedCount() == 0, "the hierarchy starts frozen");
        // Reading the manifest runs initializers, and leaves enough garbage for the whole hierarchy.
        Class.forName("spare.Spare");
        if (Probe.RESTORED) {
            try {
                thawInFullHeap();
            } finally {
                ballast = crumbs = null;
            }
            int midway = 0;
            for (int depth = 1; depth < Hierarchy.DEPTH; depth++) midway += FAILURES_AT_DEPTH[depth];
            Probe.require(FAILURES_AT_DEPTH[0] > 0, "memory ran out before the first class had thawed");
            Probe.require(midway > 0, "memory ran out with only some of the superclasses thawed");
            Probe.require(FAILURES_AT_DEPTH[Hierarchy.DEPTH] == 0, "a failure leaves the class frozen");
        }
        Hierarchy.print();
    }

    static void thawInFullHeap() throws ClassNotFoundException {
        // An initializer that runs out of memory ruins its class on any VM, so Package's runs before.
        Class.forName("OutOfMemory", false, LOADER).getPackage();
        for (int i = 0; i < 1000; i++) crumbs = new Object[] {crumbs, null, null, null, null, null, null, null, null, null};
        for (int length = 1 << 20; length > 0; length /= 4) fill(length);
        for (;; crumbs = (Object[]) crumbs[0]) {
            try {
                Class.forName(Hierarchy.LEAF, false, LOADER);
                break;
            } catch (OutOfMemoryError e) {
                FAILURES_AT_DEPTH[Hierarchy.loadedCount()]++;
            }
        }
    }

    static void fill(int length) {
        try {
            for (;;) {
                ballast = new Object[] {ballast, length > 1 ? new byte[length] : null};
            }
        } catch (OutOfMemoryError full) {
            // The next length is shorter.
        }
    }
}
