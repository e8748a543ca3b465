/** A collection at every allocation while a hierarchy thaws. */
public class EveryAllocation {
    public static void main(String[] args) throws Exception {
        Probe.require(Hierarchy.loadedCount() == 0, "the hierarchy starts frozen");
        Probe.named(Hierarchy.NAMES[0]); // This one also defines the package.
        int before = Probe.collections();
        Probe.named(Hierarchy.LEAF);
        int collections = Probe.collections() - before;
        if (Probe.RESTORED) Probe.require(collections >= Hierarchy.DEPTH - 1, "each new Class object costs a collection");
        Hierarchy.print();
    }
}
