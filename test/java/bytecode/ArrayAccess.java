import java.io.Serializable;
import java.util.Arrays;

/** Creating, reading, writing, cloning and copying arrays of every type, and the message of each way to fail. */
public class ArrayAccess {
    interface Action {
        Object run();
    }

    static void show(String name, Action action) {
        try {
            System.out.println(name + ": " + Arrays.deepToString(new Object[] {action.run()}));
        } catch (RuntimeException | OutOfMemoryError e) {
            System.out.println(name + ": " + (e instanceof NullPointerException ? e.getClass() : e));
        }
    }

    static void elements(int i) {
        show("boolean " + i, () -> { boolean[] a = new boolean[3]; a[i] = true; return new Object[] {a[i], a.clone()}; });
        show("byte " + i, () -> { byte[] a = new byte[3]; a[i] = -128; return new Object[] {a[i] + 0, a.clone()}; });
        show("char " + i, () -> { char[] a = {'a', 'b', 'c'}; a[i] = 0xffff; return a[i] + a[1]; });
        show("short " + i, () -> { short[] a = new short[3]; a[i] -= 32768; return new Object[] {a[i] + 0, a.clone()}; });
        show("int " + i, () -> { int[] a = new int[3]; return new Object[] {a[i]--, a.clone()}; });
        show("long " + i, () -> { long[] a = new long[3]; return new Object[] {a[i] += Long.MIN_VALUE, a.clone()}; });
        show("float " + i, () -> { float[] a = new float[3]; return new Object[] {a[i] = -0f, a.clone()}; });
        show("double " + i, () -> { double[] a = new double[3]; return new Object[] {++a[i], a.clone()}; });
        show("String " + i, () -> { String[] a = new String[3]; a[i] += "s"; return a.clone(); });
    }

    static void creation(int length) {
        show("newarray " + length, () -> new long[length]);
        show("anewarray " + length, () -> new String[length][]);
        show("outer " + length, () -> new int[length][2]);
        show("inner " + length, () -> new char[2][length][]);
        show("below an empty level " + length, () -> new Object[0][length]);
    }

    static void store(Object[] array, int index, Object value) {
        show("aastore", () -> { array[index] = value; return array.getClass().getName() + " took it"; });
    }

    static void copy(Object from, int fromIndex, Object to, int toIndex, int length) {
        show("arraycopy", () -> { System.arraycopy(from, fromIndex, to, toIndex, length); return to; });
    }

    public static void main(String[] args) {
        for (int index : new int[] {0, 2, 3, -1, Integer.MAX_VALUE, Integer.MIN_VALUE}) elements(index);
        for (int length : new int[] {0, 2, -1, Integer.MIN_VALUE}) creation(length);
        show("too long", () -> new long[Integer.MAX_VALUE]);
        int[] none = null;
        show("length of null", () -> none.length);
        show("null before the index", () -> none[-1]);

        Object[] values = {null, "s", 1, new int[0], new String[0], new Object[0][], new Object()};
        for (Object[] array : new Object[][] {new Object[1], new String[1], new Comparable<?>[1], new Number[1],
                 new Serializable[1], new Cloneable[1], new int[1][], new Object[1][], new CharSequence[1][]})
            for (Object value : values) store(array, 0, value);
        store(new String[1], 1, 1);
        store(null, 1, 1);

        int[] numbers = {1, 2, 3, 4, 5};
        copy(numbers, 0, numbers, 1, 4);
        copy(numbers, 2, numbers, 0, 3);
        copy(numbers, 5, numbers, 5, 0);
        for (Object array : new Object[] {numbers, new String[5]}) {
            copy(array, -1, array, 0, 1);
            copy(array, 0, array, -1, 1);
            copy(array, 0, array, 0, -1);
            copy(array, 3, array, 0, 3);
            copy(array, 0, array, 6, 0);
            copy(array, 1, array, 1, Integer.MAX_VALUE);
            copy(array, 0, new long[5], 0, 0);
            copy(array, 0, "text", 0, 0);
            copy("text", 0, array, 0, 0);
            copy(null, 0, array, 0, 0);
        }
        copy(numbers, 0, new Object[5], 0, 0);
        copy(new String[] {"a"}, 0, new Integer[1], 0, 1);
        String[] partial = new String[4];
        copy(new Object[] {"a", null, 3, "d"}, 0, partial, 0, 4);
        show("copied before the failure", () -> partial);
    }
}
