// uncaught: its last case
/** Handlers and finally: which one runs, the locals that it sees, the locks that are released and the trace. */
public class Exceptions {
    static final StringBuilder log = new StringBuilder();

    record Resource(String name) implements AutoCloseable {
        @Override
        public void close() { throw new IllegalStateException("closing " + name); }
    }

    static int raise(int kind) throws Exception {
        Object text = "text";
        switch (kind) {
            case 1: return kind / (kind - 1);
            case 2: return new int[1][kind - 3].length;
            case 3: return (Integer) text;
            case 4: throw null;
            case 5: throw new Exception("checked");
            case 6: throw new AssertionError("error");
            case 7: synchronized (kind == 7 ? null : text) { return 0; }
            case 8: text.notify();
        }
        return kind;
    }

    static int nested(int kind) throws Exception {
        try {
            try {
                return raise(kind);
            } catch (ArithmeticException | ClassCastException e) {
                log.append("inner ");
                throw new IllegalArgumentException(e);
            } finally {
                log.append("finally ");
            }
        } catch (RuntimeException e) {
            log.append(e.getClass().getSimpleName()).append(' ');
            return -1;
        } finally {
            log.append("last");
        }
    }

    @SuppressWarnings("finally")
    static int overridden(int kind) {
        for (int i = 0; i < 3; i++) {
            try {
                return raise(kind);
            } finally {
                if (i < 2) continue;
                return 100 + i;
            }
        }
        return -1;
    }

    static int returnedBeforeFinally() {
        int value = 1;
        try {
            return value;
        } finally {
            value = 2;
        }
    }

    /** Each access can fail, and the handler must see exactly the assignments before it. */
    static String localsAtTheFault(int[] array) {
        int step = 0;
        long wide = 0;
        double real = 0;
        String name = "none";
        try {
            step = 1; wide = 1L << 40;
            array[0] = 1;
            step = 2; real = 2.5;
            array[1] = 2;
            step = 3; name = "three";
            wide += 1 / (array.length - 2);
            step = 4;
        } catch (RuntimeException e) {
            name += " " + e.getClass().getSimpleName();
        }
        return step + " " + wide + " " + real + " " + name + " " + java.util.Arrays.toString(array);
    }

    static synchronized void failLocked(Object lock, int depth) {
        synchronized (lock) {
            if (depth == 0) throw new IllegalStateException("locked " + Thread.holdsLock(Exceptions.class));
            failLocked(lock, depth - 1);
        }
    }

    static int recurse(int depth) { return recurse(depth + 1) + 1; }

    public static void main(String[] args) throws Exception {
        for (int kind = 0; kind <= 8; kind++) {
            log.setLength(0);
            try {
                System.out.println(kind + ": " + nested(kind) + " " + log + " " + overridden(kind));
            } catch (Throwable e) {
                System.out.println(kind + ": " + e + " " + log + " " + overridden(kind));
            }
        }
        System.out.println("returned " + returnedBeforeFinally());
        for (int[] array : new int[][] {null, {}, {0}, {0, 0}, {0, 0, 0}}) System.out.println(localsAtTheFault(array));

        Object lock = new Object();
        try {
            failLocked(lock, 3);
        } catch (IllegalStateException e) {
            e.printStackTrace(System.out);
            System.out.println("still held: " + Thread.holdsLock(lock) + " " + Thread.holdsLock(Exceptions.class));
        }
        try (Resource first = new Resource("first"); Resource second = new Resource("second")) {
            raise(1);
        } catch (ArithmeticException e) {
            e.printStackTrace(System.out);
        }
        int caught = 0;
        for (int i = 0; i < 20_000; i++) {
            try {
                raise(i % 100 == 99 ? 1 : 0);
            } catch (ArithmeticException e) {
                caught++;
            }
        }
        System.out.println("caught in a hot loop " + caught);
        for (int i = 0; i < 2; i++) {
            try {
                recurse(0);
            } catch (StackOverflowError e) {
                System.out.println(e + " with " + e.getStackTrace().length + " frames");
            }
        }
        raise(5); // Uncaught, so the exit status is 1.
    }
}
