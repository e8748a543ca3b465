/** Classes thaw and are initialized while the old objects are being marked, and C holds some of those. */
public class Marking {
    record Link(Link next, byte[] payload) {}

    static final boolean IS_FORCED = Probe.option("-Xgc:stress=mark") != null;

    /** A list, which one thread has to mark link by link. */
    static Link ballast, ageing;

    /** Unless a marking is forced, it takes objects that get old to start one. */
    static int awaitMarking() throws Exception {
        int marking;
        for (ageing = null; (marking = Probe.marking()) == 0;) ageing = new Link(IS_FORCED ? null : ageing, new byte[16 << 10]);
        return marking;
    }

    public static void main(String[] args) throws Exception {
        Probe.require(Hierarchy.loadedCount() == 0, "the hierarchy starts frozen");
        Held held = Held.begin();
        for (int i = IS_FORCED ? 100_000 : 1_000_000; i > 0; i--) ballast = new Link(ballast, null);
        int within = 0, marking = 0;
        for (int i = 0; i < Hierarchy.DEPTH; i++) {
            String name = Hierarchy.NAMES[i], path = name.replace('.', '/');
            if (Probe.RESTORED) marking = awaitMarking();
            Probe.require(Hierarchy.loadedCount() == i, "a class is frozen until it is asked for");
            if (i % 2 == 0) Class.forName(name);
            else Held.findClass(path);
            if (Probe.RESTORED && Probe.marking() == marking) within++;
        }
        if (Probe.RESTORED) {
            Probe.require(within > 0, "a class thaws and is initialized within one marking");
            Probe.finishMarking();
        }
        held.end();
        Hierarchy.print();
    }
}
