// skip: int gc
import java.util.*;

/** Calls that outlast the code that they began in, and are taken over in mid-loop. Too long for the slow ways. */
public class LongCalls {
    static final int TURNS = 20_000_000;
    static int counter;

    static long mixed(int turns, List<Integer> values, double scale) {
        long sum = 1L << 40;
        float wobble = 0.5f;
        StringBuilder trail = new StringBuilder();
        for (int i = 0; i < turns; i++) {
            sum = sum * 31 + values.get(i & 3);
            wobble = -wobble;
            if ((i & 0x3fffff) == 0) trail.append(i >> 22);
        }
        return sum + (long) (wobble * scale) + trail.toString().hashCode();
    }

    static int inner(int turns) {
        int hash = 0;
        while (turns-- > 0) hash = hash * 33 ^ turns;
        return hash;
    }

    /** The caller holds operands, a lock and a handler while the inlined loop runs. */
    static synchronized long outer(int turns, Object held) {
        try {
            return held.hashCode() * 1000L + inner(2 * turns) / (turns & 1 ^ 1);
        } catch (ArithmeticException e) {
            return Thread.holdsLock(LongCalls.class) ? held.hashCode() : 0;
        }
    }

    static void withoutLocals() {
        while (--counter > 0) counter ^= counter >> 30;
    }

    static void runAll(int turns, boolean prints) {
        counter = 2 * turns;
        withoutLocals();
        long first = mixed(turns, List.of(1, 2, 3, 4), 1e3), second = outer(turns, "even"), third = outer(turns + 1, "odd");
        if (prints) System.out.println(counter + " " + first + " " + second + " " + third + " " + Thread.holdsLock(LongCalls.class));
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 200; i++) runAll(2, i == 0);
        Thread.sleep(50); // For the compiler.
        runAll(TURNS, true);
    }
}
