// skip: gc
/** Two-thread checks of the memory model. Each counts the outcomes that it forbids. */
public class MemoryOrder {
    static final int ROUNDS = 100_000;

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

    static void storesPrecedeLoads() throws Exception {
        Cell[] cells = new Cell[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) cells[i] = new Cell();
        together("store then load", () -> {
            for (Cell cell : cells) {
                cell.x = 1;
                cell.sawY = cell.y;
            }
        }, () -> {
            for (Cell cell : cells) {
                cell.y = 1;
                cell.sawX = cell.x;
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
