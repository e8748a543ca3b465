import java.lang.ref.*;
import java.util.*;

class Nursery {
    static Object garbage;

    /** Allocates until there has been a young collection. So many of its kilobytes stay reachable until then. */
    static void collect(int keptKilobytes) {
        List<Object> kept = new ArrayList<>();
        for (Reference<Object> canary = new WeakReference<>(new Object()); !canary.refersTo(null);)
            for (int i = 0; i < 100; i++) {
                garbage = new byte[1000];
                if (kept.size() < keptKilobytes) kept.add(garbage);
            }
    }
}
