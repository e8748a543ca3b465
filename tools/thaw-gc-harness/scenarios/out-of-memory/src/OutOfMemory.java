/** Thaws classes in a full heap, giving back a little before each retry. */
public class OutOfMemory {
    static final ClassLoader LOADER = OutOfMemory.class.getClassLoader();
    static final Object[] WIDE = {"spare.Wide"}, ITS_FIRST_SUPERTYPE = {"spare.A0"};
    static Object[] ballast, crumbs;
    static int failures, failuresMidway;

    public static void main(String[] args) throws Exception {
        Probe.require(Hierarchy.loadedCount() == 0 && !Probe.isLoaded(ITS_FIRST_SUPERTYPE), "the classes start frozen");
        // Reading the manifest runs initializers, and one that runs out of memory ruins its class on any VM.
        Class.forName("spare.Spare").getPackage();
        if (Probe.RESTORED) {
            try {
                for (int i = 0; i < 128; i++) crumbs = new Object[] {crumbs, new byte[2000]};
                thawInFullHeap(new Object[] {Hierarchy.LEAF});
                thawInFullHeap(WIDE);
            } finally {
                ballast = crumbs = null;
            }
            Probe.require(failures > failuresMidway, "memory ran out before the first supertype had thawed");
            Probe.require(failuresMidway > 0, "memory ran out with only some of the supertypes thawed");
        }
        System.out.println(Probe.named("spare.Wide").getInterfaces()[15].getInterfaces()[31]);
        Probe.requireThawed("spare.Wide");
        Hierarchy.print();
    }

    static void thawInFullHeap(Object[] name) throws ClassNotFoundException {
        for (int length = 1 << 20; length > 0; length /= 4) fill(length);
        while (fill(1)) continue;
        for (;; crumbs = (Object[]) crumbs[0]) {
            try {
                Class.forName((String) name[0], false, LOADER);
                return;
            } catch (OutOfMemoryError e) {
                if (Probe.isLoaded(name)) throw e; // A failure must leave the class frozen.
                Hierarchy.loadedCount(); // Supertypes come first.
                failures++;
                if (Probe.isLoaded(ITS_FIRST_SUPERTYPE)) failuresMidway++;
            }
        }
    }

    /** Whether anything fitted. */
    static boolean fill(int length) {
        Object[] before = ballast;
        try {
            for (;;) ballast = new Object[] {ballast, length > 1 ? new byte[length] : null};
        } catch (OutOfMemoryError full) {
            return ballast != before;
        }
    }
}
