import java.util.function.IntSupplier;

/** Throwing, and walking the stack. */
class Stacks extends Rows {
    static int descend(int depth, IntSupplier bottom) { return depth == 0 ? bottom.getAsInt() : descend(depth - 1, bottom) + 1; }

    static void run() throws Throwable {
        for (int depth : new int[] {1, 50}) run(depth);
        Object[] nothing = {null};
        time("throw, null pointer", n -> {
            long s = 0;
            for (int i = 0; i < n; i++) try { s += nothing[0].hashCode(); } catch (NullPointerException e) { s++; }
            return s;
        });
    }

    static void run(int depth) throws Throwable {
        RuntimeException made = new RuntimeException();
        time("throw, " + depth + " deep", n -> {
            long s = 0;
            for (int i = 0; i < n; i++) try { descend(depth, () -> { throw made; }); } catch (RuntimeException e) { s++; }
            return s;
        });
        time("new exception, " + depth + " deep", n -> descend(depth, () -> { for (int i = 0; i < n; i++) escaped = new Exception(); return n; }));
        time("stack trace, " + depth + " deep", n -> descend(depth, () -> { for (int i = 0; i < n; i++) escaped = new Exception().getStackTrace(); return n; }));
        StackWalker walker = StackWalker.getInstance();
        time("StackWalker, " + depth + " deep", n -> descend(depth, () -> { for (int i = 0; i < n; i++) escaped = walker.walk(all -> all.count()); return n; }));
    }
}
