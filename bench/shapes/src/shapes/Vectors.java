package shapes;

import static jdk.incubator.vector.VectorOperators.*;

import java.lang.foreign.*;
import java.nio.ByteOrder;
import java.util.Arrays;
import jdk.incubator.vector.*;
import org.openjdk.jmh.annotations.Benchmark;

/** The Vector API, as a search engine uses it. The floats are small whole numbers, so any order of summing is exact. */
public class Vectors extends Shapes {
    static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
    static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED;
    static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
    static final VectorSpecies<Byte> BYTE_FOR_EACH_INT = VectorSpecies.of(byte.class, VectorShape.forBitSize(Math.max(64, 8 * INTS.length())));

    final float[] left = new float[SIZE], right = new float[SIZE];
    final long[] bits = Arrays.stream(doubles).mapToLong(Double::doubleToRawLongBits).toArray();
    final int[] clamped = new int[SIZE];
    final MemorySegment stored;

    public Vectors() {
        for (int i = 0; i < SIZE; i++) {
            left[i] = ints[i] % 16;
            right[i] = bytes[i] % 16;
        }
        stored = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_FLOAT, right);
    }

    @Benchmark
    public long floatDotProduct() {
        FloatVector even = FloatVector.zero(FLOATS), odd = even;
        for (int i = 0, step = FLOATS.length(); i < SIZE; i += 2 * step) {
            even = FloatVector.fromArray(FLOATS, left, i).fma(FloatVector.fromArray(FLOATS, right, i), even);
            odd = FloatVector.fromArray(FLOATS, left, i + step).fma(FloatVector.fromArray(FLOATS, right, i + step), odd);
        }
        return (long) even.add(odd).reduceLanes(ADD);
    }

    @Benchmark
    public long byteDotProduct() {
        IntVector sums = IntVector.zero(INTS);
        for (int i = 0; i < SIZE; i += INTS.length()) {
            Vector<Integer> one = ByteVector.fromArray(BYTE_FOR_EACH_INT, bytes, i).convertShape(B2I, INTS, 0);
            Vector<Integer> other = ByteVector.fromArray(BYTE_FOR_EACH_INT, bytes, SIZE + i).convertShape(B2I, INTS, 0);
            sums = sums.add(one.mul(other));
        }
        return sums.reduceLanes(ADD);
    }

    @Benchmark
    public long segmentDistance() {
        FloatVector sums = FloatVector.zero(FLOATS);
        for (int i = 0; i < SIZE; i += FLOATS.length()) {
            FloatVector gap = FloatVector.fromArray(FLOATS, left, i)
                    .sub(FloatVector.fromMemorySegment(FLOATS, stored, (long) i * Float.BYTES, ByteOrder.nativeOrder()));
            sums = gap.fma(gap, sums);
        }
        return (long) sums.reduceLanes(ADD);
    }

    @Benchmark
    public long hammingDistance() {
        LongVector counts = LongVector.zero(LONGS);
        for (int i = 0; i < SIZE / 2; i += LONGS.length())
            counts = counts.add(LongVector.fromArray(LONGS, bits, i).lanewise(XOR, LongVector.fromArray(LONGS, bits, SIZE / 2 + i)).lanewise(BIT_COUNT));
        return counts.reduceLanes(ADD);
    }

    @Benchmark
    public long compareAndBlend() {
        for (int i = 0; i < SIZE; i += INTS.length()) {
            IntVector values = IntVector.fromArray(INTS, ints, i);
            values.blend(values.neg(), values.compare(GT, 500_000)).intoArray(clamped, i);
        }
        return clamped[1] + clamped[SIZE - 1];
    }

    @Benchmark
    public long countMatches() {
        long count = 0;
        for (int i = 0; i < BYTES.loopBound(bytes.length); i += BYTES.length())
            count += ByteVector.fromArray(BYTES, bytes, i).eq((byte) '\n').trueCount();
        return count;
    }
}
