import java.lang.reflect.Array;
import java.util.concurrent.Callable;

/** java.lang.reflect.Array with every pair of array and value, in and out of bounds. */
public class ArrayAccess {
    static void attempt(Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    static void store(Object array, Runnable setter) {
        attempt(() -> {
            setter.run();
            return Array.get(array, 1);
        });
    }

    public static void main(String[] args) {
        Object[] arrays = {new boolean[2], new byte[2], new char[] {'a', 'b'}, new short[2], new int[2], new long[2], new float[2],
            new double[2], new Number[2], "no array", null};
        for (Object a : arrays) {
            attempt(() -> Array.getLength(a));
            for (int index : new int[] {1, 2, -1}) {
                for (Object value : new Object[] {true, (byte) 65, 'B', (short) 67, 68, 69L, 7f, 8.0, "text", null})
                    store(a, () -> Array.set(a, index, value));
                store(a, () -> Array.setBoolean(a, index, true));
                store(a, () -> Array.setByte(a, index, (byte) -1));
                store(a, () -> Array.setChar(a, index, 'C'));
                store(a, () -> Array.setShort(a, index, (short) -2));
                store(a, () -> Array.setInt(a, index, -3));
                store(a, () -> Array.setLong(a, index, -4));
                store(a, () -> Array.setFloat(a, index, 0.5f));
                store(a, () -> Array.setDouble(a, index, 0.25));
                attempt(() -> Array.get(a, index));
                attempt(() -> Array.getBoolean(a, index));
                attempt(() -> Array.getByte(a, index));
                attempt(() -> Array.getChar(a, index));
                attempt(() -> Array.getShort(a, index));
                attempt(() -> Array.getInt(a, index));
                attempt(() -> Array.getLong(a, index));
                attempt(() -> Array.getFloat(a, index));
                attempt(() -> Array.getDouble(a, index));
            }
        }
        Class<?> deepest = Array.newInstance(int.class, new int[255]).getClass();
        for (Class<?> component : new Class<?>[] {int.class, String[].class, void.class, deepest, null}) {
            for (int length : new int[] {2, -1}) attempt(() -> Array.newInstance(component, length).getClass());
            for (int[] lengths : new int[][] {{2, 3}, {0, -1}, {}, new int[256], null})
                attempt(() -> java.util.Arrays.deepToString((Object[]) Array.newInstance(component, lengths)));
        }
    }
}
