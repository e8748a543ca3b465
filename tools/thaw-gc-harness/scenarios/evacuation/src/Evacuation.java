import java.lang.reflect.Method;

/** Objects move while classes thaw, and while C holds some of them. */
public class Evacuation {
    private static final Class<?> UNSAFE = Probe.named("jdk.internal.misc.Unsafe");
    private static final Object THE_UNSAFE = Probe.call(Probe.method(UNSAFE, "getUnsafe"), null);
    private static final Method GET_INT = Probe.method(UNSAFE, "getInt", Object.class, long.class);
    private static final long FIRST_ELEMENT = 16;

    /** A string that only the heap refers to, and that the VM knows by its hash and in its table of interned ones. */
    static final class Witness {
        private final String[] slot;
        private final int hash, firstAddress;
        boolean hasMoved;

        Witness(int number) {
            slot = new String[] {"witness ".concat(Integer.toString(number)).intern()};
            hash = System.identityHashCode(slot[0]);
            firstAddress = address();
        }

        private int address() { return (int) Probe.call(GET_INT, THE_UNSAFE, slot, FIRST_ELEMENT); }

        void check() {
            hasMoved |= address() != firstAddress;
            Probe.require(System.identityHashCode(slot[0]) == hash, "an identity hash survives a move");
            Probe.require(new String(slot[0]).intern() == slot[0], "an interned string is found after a move");
        }
    }

    public static void main(String[] args) throws Exception {
        Probe.require(Hierarchy.loadedCount() == 0, "the hierarchy starts frozen");
        Held held = Held.begin();
        Witness[] witnesses = new Witness[100]; // A stale word on a stack may pin a few.
        for (int i = 0; i < witnesses.length; i++) witnesses[i] = new Witness(i);
        int within = 0, moved = 0;
        for (int i = 0; i < Hierarchy.DEPTH; i++) {
            String name = Hierarchy.NAMES[i], path = name.replace('.', '/');
            Probe.finishMarking(); // Nothing moves until then.
            int before = Probe.evacuations();
            if (i % 2 == 0) Probe.named(name);
            else Held.findClass(path);
            if (Probe.evacuations() > before) within++;
            for (Witness witness : witnesses) witness.check();
        }
        for (Witness witness : witnesses) if (witness.hasMoved) moved++;
        if (Probe.RESTORED) {
            Probe.require(within > 0, "objects move during a thaw");
            Probe.require(moved > witnesses.length / 2, "objects that nothing pins move meanwhile");
        }
        held.end();
        Hierarchy.print();
    }
}
