// thaw-options: -Xbatch
/** Checks that fail again and again reach the right handler with the right locals, whether or not it looks at the exception. */
public class CaughtChecks {
    static int finallies;

    static long divide(int divisor) {
        long sum = 0;
        for (int i = 0; i < 20; i++) {
            try {
                sum += 3;
                sum += 1000 / (divisor & i) + sum % (long) (i % 5);
            } catch (ArrayIndexOutOfBoundsException wrong) {
                sum = -1;
            } catch (ArithmeticException ignored) {
                sum += i;
            }
        }
        return sum;
    }

    static int always(int[] numbers) {
        int stage = 0;
        try {
            stage++;
            stage += stage / 0;
        } catch (RuntimeException ignored) {
            stage += 10;
        }
        try {
            numbers[-1] = stage++;
        } catch (IndexOutOfBoundsException ignored) {
            stage += 100;
        }
        return stage;
    }

    static int index(Object[] items, int at) {
        try {
            items[at + 1] = items[at];
            return 1;
        } catch (NullPointerException e) {
            return 20;
        } catch (ArrayIndexOutOfBoundsException ignored) {
            return 300;
        } finally {
            finallies++;
        }
    }

    static int looks(int[] numbers, int at) {
        try {
            return numbers[at];
        } catch (ArrayIndexOutOfBoundsException e) {
            return at % 2 == 0 ? 7 : e.getClass().getName().length();
        }
    }

    static int passesOn(int divisor) {
        try {
            return 100 / divisor;
        } finally {
            finallies++;
        }
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 1500; i++) {
            sum += divide(i % 4) + always(new int[1]) + looks(new int[2], i % 5);
            sum += index(i % 11 == 0 ? null : new Object[3], i % 5 - 1);
            try {
                sum += passesOn(i % 2);
            } catch (ArithmeticException ignored) {
                sum++;
            }
        }
        System.out.println(sum + " " + finallies);
    }
}
