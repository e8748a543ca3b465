#!/bin/bash
# A collection can come in the middle of a compiled loop of any shape. No clock is needed to tell: each turn looks at a
# weak reference, so the turn that first finds it cleared is where the thread stopped.
source "$(dirname "$0")/../runner/cli.sh"

cat >Loops.java <<'JAVA'
import java.lang.ref.WeakReference;
import java.util.concurrent.*;

/** Each shape returns how many turns it made before it saw the reference cleared. In a final class that takes no call. */
public final class Loops extends WeakReference<Object> {
    interface Shape { int turnsUntilCleared(Loops weak, byte[] a); }
    static final int LENGTH = 1 << 21, FRAME_TURNS = 1024, WARM_TURNS = 1 << 18, ATTEMPTS = 100;
    static int sum;
    static volatile int progress;

    Loops(Object referent) { super(referent); }

    int rising(byte[] a) {
        for (int i = 0; i < a.length; i++) { if (refersTo(null)) return i; sum += a[i]; }
        return a.length;
    }
    int falling(byte[] a) {
        for (int i = a.length; --i >= 0;) { if (refersTo(null)) return a.length - 1 - i; sum += a[i]; }
        return a.length;
    }
    int inclusive(byte[] a) {
        for (int i = 0, last = a.length - 1; i <= last; i += 3) { if (refersTo(null)) return i; sum += a[i]; }
        return a.length;
    }
    int unequal(byte[] a) {
        for (int i = 0; i != a.length; i++) { if (refersTo(null)) return i; sum += a[i]; }
        return a.length;
    }
    int testedLast(byte[] a) {
        int i = 0;
        do { if (refersTo(null)) return i; sum += a[i]; } while (++i < a.length);
        return a.length;
    }
    int byLong(byte[] a) {
        for (long i = 0; i < a.length; i++) { if (refersTo(null)) return (int) i; sum += a[(int) i]; }
        return a.length;
    }
    /** The outer loop's own poll does not count. */
    int nested(byte[] a) {
        for (int row = 0; row < 4; row++)
            for (int i = 0; i < a.length; i++) { if (refersTo(null)) return i; sum += a[i]; }
        return a.length;
    }
    /** Short loops, each on the way back from a recursive call. */
    int unwinding(byte[] a, int end) {
        int start = end - FRAME_TURNS, turns = start <= 0 ? 0 : unwinding(a, start);
        if (turns < start) return turns;
        for (int i = 0; i < FRAME_TURNS; i++) { if (refersTo(null)) return start + i; sum += a[start + i]; }
        return end;
    }
    /** Is only ever entered by on-stack replacement, with an exit that has never been taken. */
    int endless(int turns) {
        for (int i = 0; i < turns; i++) { if (refersTo(null)) return i; progress = i; }
        return turns;
    }

    static final ExecutorService collector = Executors.newSingleThreadExecutor();

    static boolean stopsWithin(Shape shape, boolean trains) throws Exception {
        byte[] few = new byte[FRAME_TURNS], many = new byte[LENGTH];
        for (int i = 0; i < 400; i++) shape.turnsUntilCleared(new Loops(Loops.class), few);
        for (int attempt = 0; attempt < ATTEMPTS && !trains; attempt++) {
            var weak = new Loops(new Object());
            Future<?> collection = collector.submit(System::gc);
            int turns;
            do turns = shape.turnsUntilCleared(weak, many); while (turns == LENGTH);
            collection.get();
            if (turns > 0) return true;
        }
        return trains;
    }

    public static void main(String[] args) throws Exception {
        boolean trains = args.length > 0;
        Shape[] shapes = {Loops::rising, Loops::falling, Loops::inclusive, Loops::unequal, Loops::testedLast, Loops::byLong,
                Loops::nested, (weak, a) -> weak.unwinding(a, a.length)};
        for (Shape shape : shapes) System.out.print(stopsWithin(shape, trains) + " ");
        Object[] strong = {new Object()};
        var weak = new Loops(strong[0]);
        collector.submit(() -> {
            while (progress < WARM_TURNS) Thread.onSpinWait();
            strong[0] = null;
            System.gc();
        });
        System.out.println(weak.endless(Integer.MAX_VALUE) < Integer.MAX_VALUE);
        collector.shutdown();
    }
}
JAVA
compile Loops.java || exit

all="true true true true true true true true true"
check 0 out "$all" -Xsnapshot:write=loops.snap -Xsnapshot:profile Loops train
for options in -Xbatch -Xcomp -Xsnapshot:restore=loops.snap; do
    check 0 out "$all" $options Loops
done
finish
