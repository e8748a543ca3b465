// releases: 25
// options: -Xmx8m
// skip: gc
// Filling the heap takes too long with a collection every few allocations.

/** A class whose initializer left no heap to describe its failure still names the cause later. */
public class ExhaustedInitializer {
    static Object[] chain;

    static class Greedy {
        static {
            for (int length = 1 << 14; ; length = Math.max(1, length / 8)) {
                try {
                    while (chain != null) {
                        Object[] link = new Object[length];
                        link[0] = chain;
                        chain = link;
                    }
                    break;
                } catch (OutOfMemoryError e) {
                    if (length == 1) throw e;
                }
            }
        }

        static void use() {}
    }

    public static void main(String[] args) {
        chain = new Object[1];
        try {
            Greedy.use();
        } catch (OutOfMemoryError e) {
            chain = null;
        }
        try {
            Greedy.use();
        } catch (NoClassDefFoundError e) {
            System.out.println(e + ", for lack of memory: " + String.valueOf(e.getCause()).contains("OutOfMemoryError"));
        }
    }
}
