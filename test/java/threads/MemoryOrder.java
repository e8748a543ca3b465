import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;

/** Two-thread checks of the memory model. Each counts the outcomes that it forbids. */
public class MemoryOrder {
    static final int ROUNDS = 100_000, STRIDE = 250, PATIENCE = 2000;

    static class Cell {
        volatile int x, y;
        int sawX, sawY;
    }

    static class Frozen {
        final int[] values;
        Frozen(int value) { values = new int[] {value}; }
    }

    static int data, left, right, violations;
    static volatile int published;
    static volatile long wide;
    static volatile boolean done;
    static Frozen racy = new Frozen(1);

    static void together(String what, Runnable first, Runnable second) throws Exception {
        violations = 0;
        done = false;
        Thread thread = new Thread(() -> {
            first.run();
            done = true;
        });
        thread.start();
        second.run();
        thread.join();
        System.out.println(what + ": " + violations);
    }

    /** Without this one thread would be done with a cell long before the other came to it. */
    static void keepInStep(AtomicIntegerArray reached, int side, int index) {
        reached.setOpaque(side, index + 1);
        for (int spins = 0; reached.getOpaque(1 - side) <= index; spins++)
            if (spins > PATIENCE) LockSupport.parkNanos(1); // The two may share a processor.
    }

    static void storesPrecedeLoads() throws Exception {
        Cell[] cells = new Cell[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) cells[i] = new Cell();
        AtomicIntegerArray reached = new AtomicIntegerArray(2);
        together("store then load", () -> {
            for (int i = 0; i < ROUNDS; i++) {
                if (i % STRIDE == 0) keepInStep(reached, 0, i);
                cells[i].x = 1;
                cells[i].sawY = cells[i].y;
            }
        }, () -> {
            for (int i = 0; i < ROUNDS; i++) {
                if (i % STRIDE == 0) keepInStep(reached, 1, i);
                cells[i].y = 1;
                cells[i].sawX = cells[i].x;
            }
            while (!done) Thread.yield();
            for (Cell cell : cells)
                if (cell.sawX + cell.sawY == 0) violations++;
        });
    }

    static synchronized void step() {
        if (left++ != right++) violations++;
    }

    static void steps() {
        for (int i = 0; i < ROUNDS; i++) step();
    }

    public static void main(String[] args) throws Exception {
        storesPrecedeLoads();
        together("volatile publication", () -> {
            for (int i = 1; i <= ROUNDS; i++) published = data = i;
        }, () -> {
            while (!done)
                if (published > data) violations++;
        });
        together("torn long", () -> {
            for (int i = 0; i < ROUNDS; i++) wide = ~wide;
        }, () -> {
            for (long seen; !done;)
                if ((seen = wide) != 0 && seen != -1) violations++;
        });
        together("final field", () -> {
            for (int i = 1; i <= ROUNDS; i++) racy = new Frozen(i);
        }, () -> {
            while (!done)
                if (racy.values[0] == 0) violations++;
        });
        together("monitor", MemoryOrder::steps, MemoryOrder::steps);
        System.out.println("steps " + left);
    }
}
