import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.*;

/** Making objects, and the loops over arrays. */
class Allocation extends Rows {
    static void run() throws Throwable {
        time("new object", n -> { for (int i = 0; i < n; i++) escaped = new Object(); return n; });
        time("identity hash", n -> { long s = 0; for (int i = 0; i < n; i++) s += new Object().hashCode(); return s; });
        ArrayList<String> list = new ArrayList<>();
        time("Object.clone", n -> { for (int i = 0; i < n; i++) escaped = list.clone(); return n; });
        time("weak reference", n -> { for (int i = 0; i < n; i++) escaped = new WeakReference<>(new Object()); return n; });
        WeakReference<Object> weak = new WeakReference<>(list);
        time("Reference.get", n -> { long s = 0; for (int i = 0; i < n; i++) s += weak.get() == list ? 1 : 0; return s; });
        Class<?>[] types = {String.class, int.class};
        time("Array.newInstance", n -> { for (int i = 0; i < n; i++) escaped = Array.newInstance(types[i & 1], 4); return n; });
        time("new int[4][4]", n -> { for (int i = 0; i < n; i++) escaped = new int[4][4]; return n; });
    }

    static void run(int size) throws Throwable {
        time("new int[" + size + "]", n -> { for (int i = 0; i < n; i++) escaped = new int[size]; return n; });
        Object[] array = new Object[size], strings = new String[size];
        Arrays.fill(array, "");
        time("clone, " + size, n -> { for (int i = 0; i < n; i++) escaped = array.clone(); return n; });
        time("Arrays.copyOf, " + size, n -> { for (int i = 0; i < n; i++) escaped = Arrays.copyOf(array, size + 1); return n; });
        byte[] bytes = new byte[size], otherBytes = new byte[size];
        int[] ints = new int[size], otherInts = new int[size];
        time("arraycopy, bytes, " + size, n -> { for (int i = 0; i < n; i++) System.arraycopy(bytes, 0, otherBytes, 0, size); return n; });
        time("arraycopy, ints, " + size, n -> { for (int i = 0; i < n; i++) System.arraycopy(ints, 0, otherInts, 0, size); return n; });
        time("arraycopy, overlap, " + size, n -> { for (int i = 0; i < n; i++) System.arraycopy(array, 0, array, 1, size - 1); return n; });
        time("arraycopy, checked, " + size, n -> { for (int i = 0; i < n; i++) System.arraycopy(array, 0, strings, 0, size); return n; });
        time("Arrays.fill, " + size, n -> { for (int i = 0; i < n; i++) Arrays.fill(ints, 0); return n; });
        time("Arrays.equals, " + size, n -> { long s = 0; for (int i = 0; i < n; i++) s += Arrays.equals(bytes, otherBytes) ? 1 : 0; return s; });
        time("Arrays.hashCode, " + size, n -> { long s = 0; for (int i = 0; i < n; i++) s += Arrays.hashCode(ints); return s; });
    }
}
