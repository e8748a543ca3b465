// options: -XX:-OmitStackTraceInFastThrow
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

    static class Box {
        int value;
        static int touched;
        int get() { return value; }
        synchronized int locked(int[] numbers) { return numbers[1]; }
    }

    /** Each kind of check, which fails unless `passes`. */
    static int attempt(int kind, boolean passes) {
        Box box = passes ? new Box() : null;
        int[] numbers = passes ? new int[2] : null;
        Object item = passes ? "text" : kind;
        switch (kind) {
            case 0: return box.value;
            case 1: box.value = Box.touched++; return 1;
            case 2: return box.get();
            case 3: return numbers.length;
            case 4: return numbers[1] = 4;
            case 5: synchronized (box) { return 5; }
            case 6: if (!passes) throw (Error) (Object) box; return 6;
            case 7: return ((String) item).length();
            case 8: return ((CharSequence) item).length();
            case 9: { Object[] texts = new String[2]; texts[0] = null; texts[1] = item; return 9; }
            case 10: return new long[passes ? 1 : -10].length;
            case 11: return new Box[passes ? 1 : -11][2].length;
            case 12: return new int[3][passes ? 2 : 12 + numbersLength(numbers)].length;
            case 13: return (new int[3])[passes ? 2 : -13];
            case 14: return (int) (14L / (passes ? 1 : 0));
            case 15: return new Box().locked(numbers);
            default: System.arraycopy(new int[2], 0, numbers, 0, 2); return 16;
        }
    }

    static int numbersLength(int[] numbers) { return numbers == null ? -24 : numbers.length; }

    static int ignoring(int kind, boolean passes) {
        int stage = kind;
        try {
            stage += 100;
            stage += attempt(kind, passes);
        } catch (NullPointerException | ArrayStoreException ignored) {
            stage += 1000;
        } catch (RuntimeException ignored) {
            stage += 2000;
        }
        return stage;
    }

    static int ignoringOwn(Object item, Box box, Object[] items, int length) {
        int failures = 0;
        try { failures += ((String) item).length(); } catch (ClassCastException | NullPointerException e) { failures += 10; }
        try { failures += box.get(); } catch (NullPointerException e) { failures += 100; }
        try { items[0] = item; } catch (ArrayStoreException e) { failures += 1000; }
        try { failures += new int[length].length; } catch (NegativeArraySizeException e) { failures += 10000; }
        return failures;
    }

    static void everyKind() {
        for (int kind = 0; kind <= 16; kind++) {
            long sum = 0;
            var seen = new java.util.LinkedHashSet<String>();
            RuntimeException last = null;
            for (int i = 0; i < 600; i++) {
                sum += ignoring(kind, i % 3 == 0);
                sum += ignoringOwn(i % 3 == 0 ? "x" : i % 3 == 1 ? null : (Object) i, i % 2 == 0 ? null : new Box(), new String[1], i % 4 - 1);
                try {
                    sum += attempt(kind, i % 3 == 0);
                } catch (RuntimeException e) {
                    if (e == last) seen.add("the same exception twice");
                    last = e;
                    if (i % 50 == 1) seen.add(e + " " + java.util.Arrays.toString(e.getStackTrace()));
                }
            }
            System.out.println(sum + " " + seen);
        }
        System.out.println(Box.touched);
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
        everyKind();
    }
}
