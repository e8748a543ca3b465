// thaw-options: -Xbatch
import java.util.*;
import java.util.function.*;

/** Hot code parses short loops once for each turn and some tests once for each way there, and remembers new objects. */
public class RepeatedBytecode {
    static int sum(int... numbers) {
        int sum = 0;
        for (int n : numbers) sum = sum * 3 + 1000 / n;
        return sum;
    }

    static Object variable(int n, int odd) { return sum() + sum(n + 1) + sum(n + 1, odd % 5 - 1, 3) + Objects.hash(n, "text", null, 2.5); }

    static Object irregular(int n, int odd) {
        int hash = 0;
        for (int i = 0; i < 4; i++) {
            if (i == n % 5) continue;
            if (i == 2 && hash % 3 == 1 && hash < 500) i--;
            if (odd % 9 == i + 1) break;
            try {
                hash = hash * 2 + 60 / (n % 7 - i) + 61;
            } catch (ArithmeticException e) {
                hash += 7;
            }
        }
        for (int i = 0, limit = 3; i < limit; i += 2) limit += n % 3 == 0 && limit < 30 ? 3 : 0 * hash++;
        for (int i = 5; i < 6 && i > -20; i--) hash += i;
        return hash;
    }

    static Object nested(int n, int odd) {
        long[] cells = new long[3];
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++) cells[j] += cells[odd % 4 == 3 ? i + 1 : i] + n;
        return cells[0] - cells[1] * cells[2];
    }

    static Object aliases(int n, int odd) {
        int[] first = {1, 2, 3}, second = {4, 5, 6}, either = n % 2 == 0 ? first : second;
        either[1] = 7;
        final int before = first[1] * 10 + second[1];
        second[n % 3] = 8;
        first[0] = 9;
        return before + " " + first[0] + first[1] + first[2] + second[0] + second[1] + second[2];
    }

    static int indexOf(int n) { return n % 3 == 0 ? -1 : n % 4; }

    static Object tests(int n, int odd) {
        int[] box = n % 4 == 0 ? null : new int[] {n};
        int result = box == null ? 0 : box[0], index;
        if ((index = indexOf(n)) >= 0) result += index;
        if (indexOf(n + odd) == -1) result++;
        switch (odd == 0 ? n % 2 == 0 ? "Aa" : "text" : odd % 2 == 0 ? "BB" : "other") {
            case "Aa": result += 10;
            case "BB": return result * 2;
            case "text": return result * 3;
            default: return -result;
        }
    }

    static Object captured(int n, int odd) {
        IntSupplier previous = () -> 0;
        int sum = 0;
        for (int i = 0; i < n % 20; i++) {
            final int turn = i + odd;
            IntSupplier current = () -> turn;
            sum = sum * 3 + previous.getAsInt() * String.valueOf(i).length() + current.getAsInt();
            previous = current;
        }
        return sum;
    }

    static Object twoClasses(int n, int odd) {
        CharSequence[] texts = {"one", new StringBuilder("four"), odd == 0 ? "" : new StringBuffer("three")};
        int sum = 0;
        for (int i = 0; i < 9 + n % 9; i++) sum += texts[i % 3].length();
        return sum;
    }

    static Object caughtIndex(int[] numbers, int n) {
        try {
            return numbers[n % 4];
        } catch (ArrayIndexOutOfBoundsException e) {
            return -1;
        }
    }

    static int attempts;

    /** No loop here goes round until `odd` is set: by a test, by a test at its end, and through a handler. */
    static Object retries(int n, int odd) {
        int start = 0, tries = attempts = 0;
        while (start < odd % 4) start++;
        do attempts += n + start;
        while (++tries < odd % 3);
        for (int divisor = 1 - odd % 5; ; divisor--) {
            try {
                return (attempts + start) / (divisor & 3) + 100 * tries + divisor;
            } catch (ArithmeticException e) {
                attempts++;
            }
        }
    }

    public static void main(String[] args) {
        Hot.repeat("variable arguments", RepeatedBytecode::variable);
        Hot.repeat("irregular", RepeatedBytecode::irregular);
        Hot.repeat("nested", RepeatedBytecode::nested);
        Hot.repeat("aliases", RepeatedBytecode::aliases);
        Hot.repeat("tests", RepeatedBytecode::tests);
        Hot.repeat("retries", RepeatedBytecode::retries);
        Hot.repeat("captured", RepeatedBytecode::captured);
        Hot.repeat("two classes", RepeatedBytecode::twoClasses);
        Hot.repeat("caught index", (n, odd) -> caughtIndex(odd % 3 == 2 ? null : new int[] {1, n}, n));
    }
}
