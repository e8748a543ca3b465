import java.util.function.IntToLongFunction;

/** A load that is the same on every turn still stays behind the test that makes it safe. */
public class LoopGuards {
    static class Cell { long value = 3; }

    /** The block of the exit lies among the loop's, and tests another element. */
    static long behindExit(Cell[] cells, int turns) {
        long sum = 0;
        for (int i = 0; i < turns; i++) {
            Cell cell = cells[1];
            if (cell == null) return sum - cells[0].value;
            sum += cell.value ^ i;
        }
        return sum;
    }

    /** Each arm tests its own object, and the load after them tests none. */
    static long behindArms(Object first, Object second, boolean which, int from) {
        long sum = 0;
        for (int i = 0; i < 40; i++) {
            if (i < from) continue;
            long[] chosen;
            if (which) {
                if (!(first instanceof long[] array)) continue;
                chosen = array;
            } else {
                if (!(second instanceof long[] array)) continue;
                chosen = array;
            }
            sum += chosen.length;
        }
        return sum;
    }

    /** Each version of the loop has a constant count, which is out of range. */
    static long shifted(int[] values, boolean which) {
        long sum = 0;
        for (int value : values) sum += value >>> (which ? 33 : -2);
        return sum;
    }

    /** The inner loop leaves i + 1 behind the outer one's test, and the end of a strip needs that too. */
    static long afterSkipping(int turns) {
        long hash = 1;
        for (int i = 0; i < turns; i++) {
            int j = i, limit = i + 20;
            while (++j < limit) {}
            hash = (hash ^ hash >>> 7) * 31 + j;
            hash = (hash ^ hash >>> 9) * 33 + i;
            hash = (hash ^ hash >>> 11) * 35 + i;
            hash = (hash ^ hash >>> 13) * 37 + i;
        }
        return hash;
    }

    /** These longs come from ints, but are none. */
    static long bitsOfDoubles(int[] values) {
        long sum = 0;
        for (int value : values) sum += Double.doubleToRawLongBits(value) * 31;
        return sum;
    }

    static void run(IntToLongFunction round) {
        long sum = 0;
        for (int i = 0; i < 4000; i++) sum = sum * 31 + round.applyAsLong(i);
        System.out.println(sum);
    }

    public static void main(String[] args) {
        Cell[] whole = {new Cell(), new Cell()}, partial = {new Cell(), null};
        int[] values = new java.util.Random(1).ints(100).toArray();
        long[] array = new long[5];
        run(i -> behindExit(i % 3 == 0 ? partial : whole, 50));
        run(i -> behindArms(i % 5 == 0 ? null : array, i % 7 == 0 ? null : array, i % 2 == 0, i % 3));
        run(i -> shifted(values, i % 2 == 0));
        run(i -> bitsOfDoubles(values));
        System.out.println(afterSkipping(100_000));
    }
}
