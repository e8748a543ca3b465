// skip: gc int
// The heap has to grow several times, which takes too long in those ways.
import java.util.Arrays;

/** Stores to empty ranges at the ends of arrays, some of which lie last in the heap's memory. */
public class EdgeOfHeap {
    static final Object[] SOURCE = {"source"};

    static Object[] touchEnd(Object[] array, int count) {
        System.arraycopy(SOURCE, 0, array, array.length - count, count);
        Arrays.fill(array, array.length - count, array.length, SOURCE);
        return array;
    }

    public static void main(String[] args) {
        Object[] chain = null;
        for (int i = 0; i < 2_000_000; i++) chain = touchEnd(new Object[] {chain, null, null, null}, args.length);
        int length = 0;
        for (; chain != null; chain = (Object[]) chain[0]) length++;
        System.out.println(length);
    }
}
