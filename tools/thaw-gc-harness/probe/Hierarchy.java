import java.util.function.Supplier;

/** The classes of layers.Layers by name alone, so that using this thaws none of them. */
final class Hierarchy {
    static final int DEPTH = 8;
    static final String[] NAMES = new String[DEPTH]; // Each extends the one before.
    private static final Object[][] QUESTIONS = new Object[DEPTH][];

    static {
        for (int i = 0; i < DEPTH; i++) {
            NAMES[i] = "layers.Layers$L".concat(Integer.toString(i));
            QUESTIONS[i] = new Object[] {NAMES[i]};
        }
    }

    static final String LEAF = NAMES[DEPTH - 1];

    /** How many are loaded or thawed, which must be the topmost ones. Allocates nothing. */
    static int loadedCount() {
        int count = 0;
        for (int i = DEPTH - 1; i >= 0; i--) {
            if (Probe.isLoaded(QUESTIONS[i])) count++;
            else if (count > 0) Probe.require(false, "supertypes come first");
        }
        return count;
    }

    /** Initializes the leaf, and says what an instance and its class are like. */
    static String describe(Class<?> leaf) throws ReflectiveOperationException {
        Object text = ((Supplier<?>) leaf.getConstructor().newInstance()).get();
        String jar = leaf.getProtectionDomain().getCodeSource().getLocation().getPath();
        return String.join(" ", (String) text, leaf.getPackage().getName(), jar.substring(jar.lastIndexOf('/')));
    }

    /** Describes the application loader's leaf, after checking that a restored run thawed the whole hierarchy. */
    static void print() throws ReflectiveOperationException {
        System.out.println(describe(Probe.named(LEAF)));
        for (String name : NAMES) Probe.requireThawed(name);
    }
}
