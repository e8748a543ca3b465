import java.lang.reflect.Array;
import java.util.Arrays;

/** System.arraycopy at every short length and overlap, and each of its failures. */
public class ArrayCopies {
    static final int SIZE = 48;

    static void fails(Object source, int from, Object target, int to, int length) {
        try {
            System.arraycopy(source, from, target, to, length);
            System.out.println("copied");
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    static int overlaps(Class<?> type) {
        Object original = Array.newInstance(type, SIZE), work = Array.newInstance(type, SIZE);
        for (int i = 0; i < SIZE; i++) Array.set(original, i, (byte) i);
        int hash = 0;
        for (int length = 0; length <= SIZE - 10; length++) {
            for (int to : new int[] {0, 4, 5, 6, 10}) {
                System.arraycopy(original, 0, work, 0, SIZE);
                System.arraycopy(work, 5, work, to, length);
                hash = hash * 31 + Arrays.deepHashCode(new Object[] {work});
            }
        }
        return hash;
    }

    public static void main(String[] args) {
        for (Class<?> type : new Class<?>[] {byte.class, short.class, int.class, long.class, Byte.class})
            System.out.println(type + " " + overlaps(type));

        Object[] things = {"text", new int[3], new long[3], new Object[3], new int[3][]};
        for (Object source : things)
            for (Object target : things) fails(source, 0, target, 0, 1);
        fails(null, 0, things, 0, 0);
        fails(things, 0, null, 0, 0);
        int[][] ranges = {{-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {2, 0, 2}, {0, 2, 2}, {3, 3, 0}, {4, 0, 0},
                          {Integer.MAX_VALUE, 0, Integer.MAX_VALUE}};
        for (Object array : new Object[] {new char[3], new String[3]})
            for (int[] range : ranges) fails(array, range[0], array, range[1], range[2]);

        String[] strings = new String[4];
        fails(new Object[] {"a", null, 1, "d"}, 0, strings, 0, 4);
        System.out.println(Arrays.toString(strings));
        fails(new Integer[] {null, 1}, 0, strings, 0, 2);
        fails(new int[][] {{}}, 0, new long[1][], 0, 1);
    }
}
