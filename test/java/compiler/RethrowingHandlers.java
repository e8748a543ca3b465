// thaw-options: -Xbatch
/** A caller keeps its operands, locals and removed objects whenever an inlined callee's handler has some way to return. */
public class RethrowingHandlers {
    static int cleanups;

    static int neverReturns(int divisor) {
        try {
            return 100 / divisor;
        } finally {
            cleanups++;
        }
    }

    static int returnsFromOuterHandler(int divisor) {
        try {
            try {
                return 100 / divisor;
            } catch (ArithmeticException e) {
                throw new IllegalStateException();
            }
        } catch (IllegalStateException e) {
            return -1;
        }
    }

    static int retries(int divisor) {
        for (;;) {
            try {
                return 100 / divisor;
            } catch (ArithmeticException e) {
                if (++divisor > 1) throw e;
            }
        }
    }

    static int returnsFromCaller(int divisor) {
        try {
            return neverReturns(divisor);
        } catch (ArithmeticException e) {
            return -2;
        }
    }

    static long first(int n, int divisor) { int[] pair = {n, 3}; return n * 7L + returnsFromOuterHandler(divisor) + pair[0]; }
    static long second(int n, int divisor) { int[] pair = {n, 3}; return n * 7L + retries(divisor) + pair[0]; }
    static long third(int n, int divisor) { int[] pair = {n, 3}; return n * 7L + returnsFromCaller(divisor) + pair[0]; }

    static long fourth(int n, int divisor) {
        int[] pair = {n, 3}, unread = {n};
        try {
            return n * 7L + neverReturns(divisor) + unread[0];
        } catch (ArithmeticException e) {
            return pair[0] + pair[1];
        }
    }

    public static void main(String[] args) {
        for (int n = 0; n < 3000; n++) {
            int divisor = n < 2998 ? 1 + n % 9 : 0;
            long[] results = {first(n, divisor), second(n, divisor), third(n, divisor), fourth(n, divisor)};
            if (n > 2996) System.out.println(java.util.Arrays.toString(results) + " " + cleanups);
        }
    }
}
