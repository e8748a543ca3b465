// options: -Xmx32m
// skip: gc
// The heap is nearly full, so each forced collection would move all of it.
import java.lang.ref.SoftReference;
import java.util.*;

/** Small survivors all over the heap leave room for a large array. */
public class Fragmentation {
    static final List<Object> kept = new ArrayList<>();

    static void scatter(boolean interns) {
        List<SoftReference<byte[]>> pages = new ArrayList<>();
        for (int i = 0; i < 4000; i++) {
            pages.add(new SoftReference<>(new byte[12_000]));
            kept.add(interns ? ("page" + i).intern() : new int[] {i});
        }
        System.out.println(new byte[20 << 20].length + " bytes beside " + pages.size() + " pages");
    }

    public static void main(String[] args) {
        scatter(false);
        scatter(true);
        boolean isSound = true;
        for (int i = 0; i < 4000; i++) isSound &= ((int[]) kept.get(i))[0] == i && kept.get(4000 + i) == ("page" + i).intern();
        System.out.println(isSound);

        // A local pins the old buffer, wherever it lies, while the new one is made.
        byte[] buffer = new byte[1 << 20];
        while (buffer.length < 7 << 20) buffer = Arrays.copyOf(buffer, buffer.length + (1 << 20));
        System.out.println(buffer.length);
    }
}
