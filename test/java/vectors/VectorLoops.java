// javac: --add-modules jdk.incubator.vector
// options: --add-modules jdk.incubator.vector -XX:TieredStopAtLevel=1
// thaw-options: -Xbatch
import static jdk.incubator.vector.VectorOperators.*;

import java.util.*;
import jdk.incubator.vector.*;
import jdk.incubator.vector.Vector;

/** Vectors that live through loops, calls, collections, traps and exceptions. `odd` is 0 until the code is hot. */
public class VectorLoops {
    static final VectorSpecies<Integer> INTS = IntVector.SPECIES_256;
    static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_512;
    static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_64;
    static final int LENGTH = 64, USUAL = 400;
    static final int[] NUMBERS = new Random(1).ints(LENGTH).toArray();
    static final float[] REALS = new float[LENGTH];
    static final byte[] SMALL = new byte[LENGTH];
    static final IntVector CONSTANT = IntVector.fromArray(INTS, NUMBERS, 3);
    static Object kept, garbage;

    static int hash(Vector<?> vector) { return vector.toString().hashCode(); }
    static IntVector at(int i) { return IntVector.fromArray(INTS, NUMBERS, i); }

    static long trapped(int n, int odd) {
        IntVector sum = IntVector.zero(INTS), before = CONSTANT;
        FloatVector reals = FloatVector.broadcast(FLOATS, n);
        ByteVector bytes = ByteVector.fromArray(BYTES, SMALL, n & 31);
        VectorMask<Integer> seen = INTS.maskAll(false);
        long result = 0;
        for (int i = 0; i < LENGTH; i += 8) {
            seen = seen.not().and(sum.lt(at(i)));
            if (i == 24 && odd == 1) result += hash(sum) + hash(before) + hash(reals) + hash(bytes) + seen.toString().hashCode();
            before = sum;
            sum = sum.add(at(i), seen);
            reals = reals.fma(FloatVector.fromArray(FLOATS, REALS, i / 2), reals);
            bytes = bytes.add(bytes.abs());
            if (i == 40 && odd == 50) result += hash(reals.mul(2)) + seen.trueCount();
        }
        return result + sum.sub(before).reduceLanes(ADD) + Float.hashCode(reals.reduceLanes(MAX)) + bytes.reduceLanes(XOR);
    }

    static long bounds(int n, int odd) {
        int[] source = odd % 7 == 6 ? null : NUMBERS, target = new int[odd % 7 == 5 ? LENGTH - 1 : LENGTH];
        try {
            for (int i = odd % 7 == 4 ? -1 : odd % 7 == 3 ? Integer.MAX_VALUE - 20 : odd % 7; i < LENGTH || i > 1 << 30; i += 8)
                IntVector.fromArray(INTS, source, i).mul(n).intoArray(target, i);
        } catch (IndexOutOfBoundsException | NullPointerException e) {
            return Arrays.hashCode(target) + e.getClass().getName().hashCode();
        }
        return Arrays.hashCode(target);
    }

    /** Each store overlaps the next load, and a plain access comes between. */
    static long overlapping(int n, int odd) {
        int[] values = NUMBERS.clone();
        long sum = 0;
        for (int i = 0; i < 48; i += 4) {
            sum += values[i + 5];
            IntVector.fromArray(INTS, values, i).add(n).intoArray(values, i + 3);
            sum = sum * 3 + values[i + 5]++ + values[20];
        }
        return sum + Arrays.hashCode(values);
    }

    static long tail(int n, int odd) {
        int[] source = Arrays.copyOf(NUMBERS, 17 + n % 40), target = new int[source.length];
        for (int i = 0; i < source.length; i += 8) {
            VectorMask<Integer> inRange = INTS.indexInRange(i, source.length);
            IntVector.fromArray(INTS, source, i, inRange).mul(3).intoArray(target, i, inRange);
        }
        return Arrays.hashCode(target);
    }

    static IntVector escaping(int n, int odd) {
        IntVector sum = CONSTANT;
        for (int i = 0; i < LENGTH; i += 8) {
            IntVector next = sum.add(at(i));
            if (i == (n & 56)) kept = next;
            sum = next.lanewise(ROL, n);
        }
        return sum;
    }

    static long handled(int n, int odd) {
        IntVector sum = CONSTANT;
        try {
            for (int i = 0; i < LENGTH + odd % 2; i += 8) sum = sum.add(at(i)).div(odd % 5 == 2 && i > 8 ? 0 : 1);
        } catch (IndexOutOfBoundsException | ArithmeticException e) {
            sum = sum.neg();
        }
        return sum.reduceLanes(ADD);
    }

    static long anotherSpecies(int n, int odd) {
        IntVector some = IntVector.broadcast(INTS, n);
        long sum = 0;
        for (int i = 0; i < 8; i++) {
            sum = sum * 3 + some.reduceLanes(ADD);
            some = i == odd - 1 ? IntVector.broadcast(IntVector.SPECIES_128, i) : some.add(i);
        }
        return sum;
    }

    /** The allocations collect garbage, and the call and the scalar arithmetic want the same registers. */
    static long crowded(int n, int odd) {
        IntVector a = at(0), b = at(1), c = at(2), d = at(3), e = at(4), f = at(5), g = at(6), h = at(7), j = at(8), k = at(9),
            l = at(10), m = at(11), o = at(12), p = at(13), q = at(14), r = at(15);
        FloatVector wide = FloatVector.fromArray(FLOATS, REALS, n & 15), other = wide.neg();
        double scalar = n;
        for (int i = 0; i < 12; i++) {
            IntVector first = a.add(i);
            a = b; b = c; c = d; d = e; e = f; f = g; g = h; h = j; j = k; k = l; l = m; m = o; o = p; p = q; q = r; r = first;
            FloatVector swapped = wide;
            wide = other;
            other = swapped;
            garbage = new byte[20_000];
            scalar = Math.max(-Math.abs(scalar) / 3, -i) + (float) Math.sqrt(i) * (long) scalar;
            if (i % 4 == 3) scalar += Math.IEEEremainder(scalar, 3);
        }
        IntVector low = a.sub(b).mul(c).sub(d).mul(e).sub(f).mul(g).sub(h), high = j.sub(k).mul(l).sub(m).mul(o).sub(p).mul(q).sub(r);
        return low.sub(high).reduceLanes(ADD) + Float.hashCode(wide.sub(other).reduceLanes(MIN)) + Double.hashCode(scalar);
    }

    /** Another thread collects garbage while this one has a vector at a poll. */
    static long polled(int n, int odd) {
        Thread collector = odd == 90 ? new Thread(System::gc) : null;
        if (collector != null) collector.start();
        IntVector sum = at(n & 31), step = CONSTANT.add(n);
        int turns = 0;
        for (; turns < 4 || odd > 80 && odd < 90 && turns < 9 || collector != null && collector.isAlive(); turns++) sum = sum.add(step);
        return sum.sub(step.mul(turns)).reduceLanes(ADD);
    }

    interface Case { long run(int n, int odd); }

    static void repeat(String name, Case body) {
        long hash = 0;
        for (int n = 0; n < USUAL + 100; n++) hash = hash * 31 + body.run(n, Math.max(n - USUAL, 0));
        System.out.println(name + " " + hash);
    }

    public static void main(String[] args) {
        for (int i = 0; i < LENGTH; i++) REALS[i] = (SMALL[i] = (byte) NUMBERS[i]) / 64f;
        repeat("trapped", VectorLoops::trapped);
        repeat("bounds", VectorLoops::bounds);
        repeat("overlapping", VectorLoops::overlapping);
        repeat("tail", VectorLoops::tail);
        repeat("escaping", (n, odd) -> hash(escaping(n, odd)) + hash((Vector<?>) kept));
        repeat("handled", VectorLoops::handled);
        repeat("another species", VectorLoops::anotherSpecies);
        repeat("crowded", VectorLoops::crowded);
        repeat("polled", VectorLoops::polled);
    }
}
