// releases: 25
// javac: --add-modules jdk.incubator.vector
// options: --add-modules jdk.incubator.vector -XX:TieredStopAtLevel=1
// thaw-options: -Xbatch
import java.lang.foreign.*;
import java.nio.ByteOrder;
import java.util.*;
import jdk.incubator.vector.*;

/** Hot vector accesses to memory segments, which then meet each thing that must stop them. */
public class VectorSegments {
    static final VectorSpecies<Integer> INTS = IntVector.SPECIES_256;

    static int mix(MemorySegment from, MemorySegment to, long start, ByteOrder order) {
        IntVector sum = IntVector.zero(INTS);
        for (long at = start; at < start + 128; at += 32) {
            sum = sum.add(IntVector.fromMemorySegment(INTS, from, at, order));
            sum.intoMemorySegment(to, at + 1, ByteOrder.nativeOrder());
        }
        return sum.reduceLanes(VectorOperators.ADD);
    }

    public static void main(String[] args) {
        int[] numbers = new Random(1).ints(48).toArray();
        Arena closed = Arena.ofConfined();
        MemorySegment gone = closed.allocate(192), outside = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_INT, numbers);
        closed.close();
        MemorySegment[] segments = {outside, MemorySegment.ofArray(numbers), MemorySegment.ofArray(new byte[192]), gone, outside.asReadOnly(), outside.asSlice(80)};
        Set<String> errors = new TreeSet<>();
        long hash = 0;
        for (int n = 0; n < 3000; n++) {
            int kinds = 1 + Math.min(n / 400, 5);
            try {
                hash = hash * 31 + mix(segments[n % kinds], segments[n / 7 % kinds], n > 2600 ? n % 90 - 9 : n % 60,
                        n > 2800 && n % 3 == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
            } catch (RuntimeException e) {
                errors.add(e.getClass().getName());
                hash++;
            }
        }
        System.out.println(hash + " " + Arrays.hashCode(numbers) + " " + errors);
    }
}
