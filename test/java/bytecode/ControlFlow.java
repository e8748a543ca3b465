/** Switches at the ends of their ranges, loops whose variables trade places, and values that merge on the stack. */
public class ControlFlow {
    enum Suit { CLUBS, HEARTS, SPADES }

    static int dense(int key) {
        switch (key) {
            case -2: return 1;
            case -1: key += 10;
            case 0: return key + 2;
            case 2: return 3;
            default: return -1;
        }
    }

    static int atTop(int key) {
        return switch (key) {
            case Integer.MAX_VALUE - 2 -> 1;
            case Integer.MAX_VALUE - 1 -> 2;
            case Integer.MAX_VALUE -> 3;
            default -> 0;
        };
    }

    static int atBottom(int key) {
        return switch (key) {
            case Integer.MIN_VALUE -> 1;
            case Integer.MIN_VALUE + 1 -> 2;
            case Integer.MIN_VALUE + 2 -> 3;
            default -> 0;
        };
    }

    static int sparse(int key) {
        switch (key) {
            case Integer.MIN_VALUE: return 1;
            case -1000: case 1000: return 2;
            case 0: return 3;
            case 65536: return 4;
            case Integer.MAX_VALUE: return 5;
        }
        switch (key) {
            default: return 0;
        }
    }

    static int byName(String name) {
        return switch (name) {
            case "Aa" -> 1;
            case "BB" -> 2; // The same hash code as "Aa".
            case "" -> 3;
            default -> 0;
        };
    }

    static String rotate(int turns) {
        int a = 1, b = 2, c = 3;
        long x = 4, y = 5;
        double u = 6, v = 7;
        Object p = "p", q = "q";
        for (int i = 0; i < turns; i++) {
            int first = a; a = b; b = c; c = first;
            long oldX = x; x = y; y = oldX;
            double oldU = u; u = v; v = oldU;
            Object oldP = p; p = q; q = oldP;
        }
        return a + " " + b + " " + c + " " + x + " " + y + " " + u + " " + v + " " + p + " " + q;
    }

    static int labelled(int limit) {
        int sum = 0;
        outer:
        for (int i = 0; ; i++) {
            int j = 0;
            do {
                if (j == i) continue outer;
                if (sum > limit) break outer;
                sum += i * j;
            } while (++j < 5);
        }
        return sum;
    }

    /** Runs long enough to be compiled in the middle, with more live values than there are registers. */
    static long longLoop(int[] counter) {
        long a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
        int k = 9, l = 10, m = 11, n = 12, o = 13, p = 14, q = 15, r = 16;
        double sum = 0;
        for (int i = Integer.MAX_VALUE - 150_000; i > 0; i++) {
            a += b; b ^= c << 3; c -= d; d += e >>> 7; e += f; f ^= g; g += h; h += i;
            k += l; l ^= m; m -= n; n += o; o ^= p >> 1; p += q; q -= r; r += (int) a;
            sum += k & 7;
            counter[0]++;
        }
        return a + b + c + d + e + f + g + h + k + l + m + n + o + p + q + r + (long) sum;
    }

    public static void main(String[] args) {
        for (int key : new int[] {Integer.MIN_VALUE, Integer.MIN_VALUE + 2, Integer.MIN_VALUE + 3, -1000, -3, -2, -1, 0, 1,
                 2, 3, 1000, 65536, Integer.MAX_VALUE - 3, Integer.MAX_VALUE - 2, Integer.MAX_VALUE})
            System.out.println("switch " + key + ": " + dense(key) + " " + atTop(key) + " " + atBottom(key) + " " + sparse(key));
        for (String name : new String[] {"Aa", "BB", "", "C#"}) System.out.println("'" + name + "' " + byName(name));
        for (Suit suit : Suit.values())
            System.out.println(suit + " " + switch (suit) { case CLUBS, SPADES -> "black"; case HEARTS -> "red"; });
        for (int turns = 0; turns < 5; turns++) System.out.println("rotate " + rotate(turns));
        System.out.println("labelled " + labelled(0) + " " + labelled(100));
        for (int i = 0; i < 4; i++) {
            Object maybe = i % 2 == 0 ? null : args;
            long merged = 1000L * i + (i > 1 ? (maybe == null ? 1L : 2L) : (maybe != args ? 3L : 4L));
            System.out.println("merge " + merged + " " + (i++ + i-- * 2));
        }
        int[] counter = {0};
        System.out.println("long loop " + longLoop(counter) + " after " + counter[0]);
    }
}
