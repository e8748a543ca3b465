// options: -Xss512k
/** Long loops move to compiled code while they run, with their locals and locks, and come back when they must. */
public class Loops {
    static final int TURNS = 30000;
    static volatile boolean stop;

    static String everyType(Object seed) {
        int whole = -1;
        long wide = -1L << 40;
        float single = 0.5f;
        double real = -0.25;
        Object reference = seed;
        for (int i = 0; i < TURNS; i++) {
            whole ^= i;
            wide += whole;
            single += 0.5f;
            real -= single;
            if (i == TURNS - 5) reference = reference + "!";
        }
        return whole + " " + wide + " " + single + " " + real + " " + reference;
    }

    /** Entered at the innermost header, these loops are irreducible. */
    static long nested() {
        long sum = 0;
        outer:
        for (int i = 0; i < 60; i++) {
            for (int j = 0; j < 40; j++) {
                if (j % 3 != 0) for (int k = 0; k < 30; k++) {
                    if (k + j == 2 * i) continue outer;
                    sum += i * j - k;
                }
                sum ^= j;
            }
        }
        return sum;
    }

    /** Catching at each turn must not deepen the stack. */
    static int catchingEachTurn(int[] values) {
        int caught = 0;
        for (int i = 0; i < TURNS; i++) {
            try {
                caught += values[i % 3];
            } catch (ArrayIndexOutOfBoundsException e) {
                caught++;
            }
        }
        return caught;
    }

    static synchronized int locked(int failAt) {
        int sum = 0;
        for (int i = 0; i < TURNS; i++) sum += 1000 / (failAt - i);
        return Thread.holdsLock(Loops.class) ? sum : -1;
    }

    static int withOperands(int kind) {
        return 7 + switch (kind) {
            case 0 -> {
                int sum = 0;
                for (int i = 0; i < TURNS; i++) sum += i;
                yield sum;
            }
            default -> 0;
        };
    }

    static int depth;
    static void descend() { depth++; descend(); }

    public static void main(String[] args) throws InterruptedException {
        System.out.println(everyType("seed"));
        System.out.println("nested " + nested());
        System.out.println("caught " + catchingEachTurn(new int[] {5, 6}));
        System.out.println("locked " + locked(-1) + " " + Thread.holdsLock(Loops.class));
        try {
            locked(TURNS - 1);
        } catch (ArithmeticException e) {
            System.out.println(e.getMessage() + " " + Thread.holdsLock(Loops.class));
        }
        System.out.println("operands " + withOperands(0));

        int overflows = 0;
        for (int i = 0; i < 20; i++) {
            try {
                descend();
            } catch (StackOverflowError e) {
                overflows++;
            }
        }
        System.out.println("overflows " + overflows);

        Thread spinner = new Thread(() -> { while (!stop) {} });
        spinner.start();
        Thread.sleep(30);
        System.gc();
        stop = true;
        spinner.join();
        System.out.println("a spinning loop let the collector in");
    }
}
