import java.util.function.IntUnaryOperator;

/** Tables, searches and range tests pick the right case, also at the ends of int. */
public class Switches {
    static int dense(int key) {
        switch (key) {
            case -2: return 10;
            case -1: key += 5;
            case 0: return key + 11;
            case 1: case 2: case 3: return 12;
            case 5: return 13;
            case 6: return 14;
            case 7: return 15;
            case 9: return 16;
            default: return -1;
        }
    }

    static int sparse(int key) {
        switch (key) {
            case Integer.MIN_VALUE: return 1;
            case -1000: return 2;
            case -3: return 3;
            case 0: case 1: return 4;
            case 17: return 5;
            case 1000: return 6;
            case Integer.MAX_VALUE - 1: return 7;
            case Integer.MAX_VALUE: return 8;
            default: return 9;
        }
    }

    static int lowest(int key) {
        switch (key) {
            case Integer.MIN_VALUE: case Integer.MIN_VALUE + 1: return 1;
            case Integer.MIN_VALUE + 2: return 2;
            default: return 3;
        }
    }

    static void tryKeys(String name, IntUnaryOperator choose) {
        long hash = 0;
        for (int base : new int[] {0, Integer.MIN_VALUE})
            for (int key = -1100; key < 1100; key++) hash = hash * 31 + choose.applyAsInt(base + key);
        System.out.println(name + " " + hash);
    }

    public static void main(String[] args) {
        tryKeys("dense", Switches::dense);
        tryKeys("sparse", Switches::sparse);
        tryKeys("lowest", Switches::lowest);
        tryKeys("constant", key -> dense(3) + sparse(17) + key);
        tryKeys("only default", key -> { switch (key) { default: return key; } });
        tryKeys("strings", key -> switch ("k" + key % 4) { case "k0" -> 1; case "k1", "k-1" -> 2; case "Aa", "BB" -> 3; default -> 4; });
    }
}
