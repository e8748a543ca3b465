// thaw-options: -Xbatch
import java.util.*;

/** Copies, clones and comparisons that hot code makes inline, at each length, overlapping, and with bad arguments. */
public class ShortCopies {
    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

    static class Base implements Cloneable {
        byte b;
        volatile long j;
        Object other;
        Base copy() throws CloneNotSupportedException { return (Base) super.clone(); }
        public String toString() { return b + " " + j + " " + other; }
    }

    static final class Derived extends Base {
        float f = -0f;
        boolean z = true;
        public String toString() { return super.toString() + f + z; }
    }

    static final boolean[] FLAGS = {true, false, true};
    static final double[] WEIGHTS = {-0.0, Double.NaN};
    static final int[] EDGES = {0, 1, -1, 2, 7, 31, 32, 33, 39, 40, 41, Integer.MAX_VALUE, Integer.MIN_VALUE};

    static int edge(int odd, int place, int usual) { return odd == 0 ? usual : EDGES[odd * (2 * place + 1) / (place + 1) % EDGES.length]; }

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) bytes[i] = (byte) (i * 37 + 1);
        return bytes;
    }

    static Object anyLength(byte[] from, byte[] to, int n, int odd) {
        System.arraycopy(from, edge(odd, 0, n % 5), to, edge(odd, 1, n % 3), edge(odd, 2, n % 36));
        return Arrays.toString(to);
    }

    static Object wide(long[] longs, char[] chars, int n, int odd) {
        final long before = longs[2];
        System.arraycopy(longs, n % 2, longs, n % 3, edge(odd, 0, n % 6));
        System.arraycopy(chars, n % 4, chars, 1, n % 19);
        return before + " " + longs[2] + Arrays.toString(longs) + new String(chars);
    }

    static Object constantLengths(byte[] bytes, int[] ints, int n, int odd) {
        final int at = edge(odd, 0, n % 8), before = bytes[5];
        System.arraycopy(bytes, at, bytes, 4, 0);
        System.arraycopy(bytes, at, bytes, 4, 1);
        System.arraycopy(bytes, 4, bytes, at, 3);
        System.arraycopy(bytes, at, bytes, 4, 7);
        System.arraycopy(bytes, 4, bytes, at, 13);
        System.arraycopy(bytes, at, bytes, 4, 32);
        System.arraycopy(ints, 1, ints, n % 3, 3);
        return before + " " + bytes[5] + Arrays.toString(bytes) + Arrays.toString(ints);
    }

    static Object clones(byte[] bytes) {
        Suit[] suits = Suit.values();
        suits[1] = null;
        byte[] copy = bytes.clone();
        Arrays.fill(bytes, (byte) 0);
        return Arrays.toString(suits) + Suit.values()[1] + Arrays.toString(copy) + Arrays.toString(FLAGS.clone()) + WEIGHTS.clone()[0];
    }

    static Object instance(Base original, int n) throws CloneNotSupportedException {
        original.b = (byte) n;
        original.j = (long) n << 33;
        original.other = "other";
        Base copy = original.copy();
        original.b++;
        return copy + " " + (copy == original);
    }

    static Object rows(int length) {
        int[][] numbers = new int[3][length];
        String[][][] texts = new String[2][length][];
        numbers[1][0] = 4;
        return Arrays.deepToString(numbers) + Arrays.deepToString(texts) + texts[1].getClass();
    }

    static Object literals(String text) {
        return (text.equals("") ? 1 : 0) + ("abcdefgh".equals(text) ? 2 : 0) + (text.equals("abcdefghi") ? 4 : 0)
            + (text.equals("abcdefghijklmnopqrstuvwx") ? 8 : 0) + (text.equals("\u6261") ? 16 : 0) + (text.equals("ab") ? 32 : 0);
    }

    static Object order(String left, String right) { return left.compareTo(right) * 1000 + right.compareTo(left) + " " + left.equals(right); }

    public static void main(String[] args) {
        Hot.repeat("any length", (n, odd) -> anyLength(odd % 29 == 28 ? null : bytes(40), new byte[40], n, odd));
        Hot.repeat("overlapping", (n, odd) -> { byte[] bytes = bytes(40); return anyLength(bytes, bytes, n, odd); });
        Hot.repeat("wide", (n, odd) -> wide(new long[] {-1, n, 3, 1L << 40, 5, 6, 7}, "twenty-four of\u20ac them all".toCharArray(), n, odd));
        Hot.repeat("constant lengths", (n, odd) -> constantLengths(bytes(40), new int[] {1, 2, 3, 4, n}, n, odd));
        Hot.repeat("clones", (n, odd) -> clones(odd % 7 == 6 ? null : bytes(n % 40)));
        Hot.repeat("instance", (n, odd) -> instance(odd % 2 == 0 ? new Base() : new Derived(), n));
        Hot.repeat("rows", (n, odd) -> rows(odd == 0 ? 1 + n % 4 : odd % 4 - 1));
        String[] texts = {"abcdefghijklmnopqrstuvwxy", "abcdefghIjklmnopqrstuvwxy", "Abcdefghijklmnopqrstuvwxy", "abcdefghijklmnopqrstuvwXy",
            "\u6261bcdefghijklmnopqrstuvwxy"};
        Hot.repeat("order", (n, odd) -> order(texts[n % 4].substring(0, n % 11) + "\0\u00ff".substring(n % 3), texts[n % 7 % 4].substring(0, n % 13)));
        Hot.repeat("literals", (n, odd) -> literals(texts[n % 5].substring(0, n % 26)));
    }
}
