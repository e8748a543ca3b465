package layers;

import java.util.*;
import java.util.function.Supplier;

/** A hierarchy for scenarios to thaw. It has a package of its own, so its first thaw also runs the loader's Java code. */
public final class Layers {
    public interface Named extends Supplier<String> {
        default String name() { return getClass().getName().substring("layers.Layers$".length()); }
    }

    public interface Deep extends Named { List<String> SHARED = new ArrayList<>(List.of("shared")); }

    public static class L0 implements Named {
        static final List<String> INITIALIZED = new ArrayList<>(List.of("L0"));
        @Override public String get() { return String.join(" ", name(), INITIALIZED.toString()); }
    }

    public static class L1 extends L0 { static { INITIALIZED.add("L1"); } }
    public static class L2 extends L1 { static { INITIALIZED.add("L2"); } }
    public static class L3 extends L2 implements Deep { static { INITIALIZED.add("L3"); } }
    public static class L4 extends L3 { static { INITIALIZED.add("L4"); } }
    public static class L5 extends L4 { static { INITIALIZED.add("L5"); } }
    public static class L6 extends L5 { static { INITIALIZED.add("L6"); } }

    public static class L7 extends L6 {
        static { INITIALIZED.add("L7"); }
        private final L3[][] grid = {{this}};
        @Override public String get() {
            Supplier<String> rest = () -> String.join(" ", grid[0][0].name(), SHARED.get(0));
            return String.join(" ", super.get(), rest.get());
        }
    }
}
