// javac: --add-modules jdk.incubator.vector
// options: --add-modules jdk.incubator.vector -XX:TieredStopAtLevel=1
// thaw-options: -Xbatch
// skip: int comp train restore gc deopt
import static jdk.incubator.vector.VectorOperators.*;

import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.util.*;
import jdk.incubator.vector.*;
import jdk.incubator.vector.Vector;

/**
 * The Vector API's operations on awkward numbers, often enough to be compiled. That takes a constant species, so each gets
 * its own copy of a class. Arguments give sizes in bits to run for every type. The
 * skipped ways would add nothing to VectorLoops but time.
 */
public class LaneOperations {
    static final List<Class<?>> TYPES = List.of(byte.class, short.class, int.class, long.class, float.class, double.class);
    static final int LENGTH = 512, CALLS = 700;
    static final double[] AWKWARD = {0, -0.0, 1, -1, Double.NaN, 1 / 0.0, -1 / 0.0, 127, -128, 255, 32767, -32768, 0x1p31, -0x1p31,
        0x1p63, -0x1p63, 0x1p24 + 1, 1e-40, 2.5, -3.5, 1e300};
    static VectorSpecies<?> current;

    static Object numbers(Class<?> type) {
        Random random = new Random(1);
        Object array = Array.newInstance(type, LENGTH + 64);
        for (int i = 0; i < LENGTH + 64; i++) {
            boolean isAwkward = random.nextInt(3) == 0;
            long whole = random.nextLong() >> random.nextInt(64);
            double real = isAwkward ? AWKWARD[random.nextInt(AWKWARD.length)] : whole / 7.0;
            if (isAwkward) whole = (long) real;
            if (type == byte.class) Array.setByte(array, i, (byte) whole);
            if (type == short.class) Array.setShort(array, i, (short) whole);
            if (type == int.class) Array.setInt(array, i, (int) whole);
            if (type == long.class) Array.setLong(array, i, whole);
            if (type == float.class) Array.setFloat(array, i, (float) real);
            if (type == double.class) Array.setDouble(array, i, real);
        }
        return array;
    }

    /** Null in a release that has none of the names. */
    @SuppressWarnings("unchecked")
    static <T> T operator(String... names) {
        for (String name : names) {
            try {
                return (T) VectorOperators.class.getField(name).get(null);
            } catch (ReflectiveOperationException e) {
                continue;
            }
        }
        return null;
    }

    static long hash;

    static void note(long value) { hash = hash * 1_000_003 + value; }

    /** Takes all NaNs for one. */
    static void noteAll(Object lanes) {
        note(Arrays.deepHashCode(new Object[] {lanes}));
        if (lanes instanceof long[] longs) for (long each : longs) note(each);
    }

    public interface Cases { void run(int group, int at); }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static class Template implements Cases {
        static final VectorSpecies S = current;
        static final int LANES = S.length();
        static final boolean IS_FLOAT = S.elementType() == float.class || S.elementType() == double.class;
        static final Object ANY = numbers(S.elementType());
        static final Unary BITS = operator("BIT_COUNT"), ZEROS = operator("LEADING_ZEROS_COUNT");
        static final Comparison BELOW = operator("ULT", "UNSIGNED_LT"), NOT_ABOVE = operator("ULE", "UNSIGNED_LE");
        static final VectorSpecies BYTES = S.withLanes(byte.class), SHORTS = S.withLanes(short.class), INTS = S.withLanes(int.class),
            LONGS = S.withLanes(long.class), FLOATS = S.withLanes(float.class), DOUBLES = S.withLanes(double.class),
            NARROW = S.withShape(VectorShape.S_64_BIT), WIDE = S.withShape(VectorShape.S_256_BIT);
        /** JDK 17 has a fault in zero extension. */
        static final Conversion UNSIGNED = Runtime.version().feature() == 17 ? null : S.elementType() == byte.class ? ZERO_EXTEND_B2I : S.elementType() == short.class ? ZERO_EXTEND_S2L
            : S.elementType() == int.class ? ZERO_EXTEND_I2L : null;
        static final VectorSpecies EXTENDED = UNSIGNED == null ? null : S.withLanes(UNSIGNED.rangeType());
        static final int SECOND_PART = S.elementSize() < 64 ? 1 : 0;
        static final boolean[] FLAGS = new boolean[LANES];
        static final Vector[] RESULTS = new Vector[12];

        static Vector load(Object array, int at) { return S.fromArray(array, at); }

        static void arithmetic(int at) {
            Vector a = load(ANY, at), b = load(ANY, at + 1 ^ 37);
            RESULTS[0] = a.add(b);
            RESULTS[1] = a.sub(b);
            RESULTS[2] = a.mul(b);
            RESULTS[3] = a.min(b);
            RESULTS[4] = a.max(b);
            RESULTS[5] = a.neg();
            RESULTS[6] = a.abs();
            RESULTS[7] = IS_FLOAT ? a.div(b) : a.lanewise(XOR, b);
            RESULTS[8] = IS_FLOAT ? a.lanewise(SQRT) : a.lanewise(AND_NOT, b).lanewise(OR, at & 63);
            RESULTS[9] = IS_FLOAT ? a.lanewise(FMA, b, a) : a.lanewise(BITWISE_BLEND, b, a.neg());
            RESULTS[10] = a.addIndex(1).mul(S.broadcast(at & 31));
        }

        static void bits(int at) {
            if (IS_FLOAT) return;
            Vector a = load(ANY, at), b = load(ANY, at ^ 21);
            RESULTS[0] = a.lanewise(LSHL, 3);
            RESULTS[1] = a.lanewise(ASHR, 5);
            RESULTS[2] = a.lanewise(LSHR, 7);
            RESULTS[3] = a.lanewise(LSHL, at & 127);
            RESULTS[4] = a.lanewise(ASHR, at & 127);
            RESULTS[5] = a.lanewise(LSHR, at & 127);
            RESULTS[6] = a.lanewise(ASHR, b).lanewise(LSHL, a);
            RESULTS[7] = a.lanewise(LSHR, b);
            RESULTS[8] = a.lanewise(ROL, at & 127);
            RESULTS[9] = a.lanewise(ROR, 3);
            if (BITS != null) RESULTS[10] = a.lanewise(BITS);
            if (ZEROS != null) RESULTS[11] = a.lanewise(ZEROS);
        }

        static void conversions(int at) {
            Vector a = load(ANY, at);
            RESULTS[0] = a.castShape(BYTES, 0);
            RESULTS[1] = a.castShape(SHORTS, 0);
            RESULTS[2] = a.castShape(INTS, 0);
            RESULTS[3] = a.castShape(LONGS, SECOND_PART);
            RESULTS[4] = a.castShape(FLOATS, 0);
            RESULTS[5] = a.castShape(DOUBLES, 0);
            if (UNSIGNED != null) RESULTS[6] = a.convertShape(UNSIGNED, EXTENDED, 1);
        }

        static void moves(int at) {
            Vector a = load(ANY, at);
            RESULTS[0] = a.reinterpretShape(NARROW, 0).reinterpretShape(WIDE, 0);
            RESULTS[1] = a.reinterpretAsBytes().reinterpretAsLongs();
            RESULTS[2] = a.slice(1);
            RESULTS[3] = a.slice(LANES - 1);
            RESULTS[4] = a.slice(LANES * 3 / 4);
            RESULTS[5] = a.slice(LANES / 4);
            RESULTS[6] = a.slice(LANES / 2 + 1);
            note(a.reinterpretAsBytes().lane(5));
            note(a.reinterpretAsInts().lane(LANES * S.elementSize() / 32 - 1));
        }

        static void comparisons(int at) {
            Vector a = load(ANY, at), b = load(ANY, at % 5 == 0 ? at : at ^ 3);
            note(a.compare(EQ, b).toLong());
            note(a.compare(NE, b).toLong());
            note(a.compare(LT, b).trueCount());
            note(a.compare(LE, b).firstTrue());
            note(a.compare(GT, b).lastTrue());
            note(a.compare(GE, b).toLong());
            if (!IS_FLOAT) note(a.compare(BELOW, b).toLong() * 31 + a.compare(NOT_ABOVE, b).toLong());
            note((a.lt(b).anyTrue() ? 1 : 0) + (a.eq(b).allTrue() ? 2 : 0));
        }

        static VectorMask kept;

        static void masks(int at) {
            Vector a = load(ANY, at), b = load(ANY, at ^ 9);
            VectorMask less = a.lt(b), mixed = less.or(a.compare(GT, 0)).and(VectorMask.fromLong(S, at * 0x9e3779b97f4a7c15L).not());
            RESULTS[0] = a.blend(b, less);
            RESULTS[1] = a.blend(b, mixed);
            RESULTS[2] = a.add(b, mixed);
            RESULTS[3] = a.lanewise(NEG, S.indexInRange(at & 63, 40));
            note(a.compare(NE, b, less.not()).toLong() + (mixed.laneIsSet(at % LANES) ? 1 : 0));
            mixed.intoArray(FLAGS, 0);
            note(VectorMask.fromArray(S, FLAGS, 0).toLong());
            if (kept != null) RESULTS[4] = b.blend(a, kept);
            kept = mixed;
        }

        /** Sums and products of floating point depend on the order, which compiling must not change. */
        static void reductions(int at) {
            Vector a = load(ANY, at);
            note(a.reduceLanesToLong(ADD));
            note(a.reduceLanesToLong(MUL));
            note(a.reduceLanesToLong(ADD, a.compare(GT, 0)));
            if (a instanceof FloatVector floats) {
                note(Float.hashCode(floats.reduceLanes(ADD)) + 31L * Float.hashCode(floats.reduceLanes(MUL)));
                note(Float.hashCode(floats.reduceLanes(MIN)) + 31L * Float.hashCode(floats.reduceLanes(MAX)));
                note(Float.hashCode(floats.broadcast(-0f).reduceLanes(ADD)));
            } else if (a instanceof DoubleVector doubles) {
                note(Double.hashCode(doubles.reduceLanes(ADD)) + 31L * Double.hashCode(doubles.reduceLanes(MUL)));
                note(Double.hashCode(doubles.reduceLanes(MIN)) + 31L * Double.hashCode(doubles.reduceLanes(MAX)));
            } else {
                note(a.reduceLanesToLong(MIN) + 31 * a.reduceLanesToLong(MAX));
                note(a.reduceLanesToLong(AND) + 31 * a.reduceLanesToLong(OR) + 961 * a.reduceLanesToLong(XOR));
            }
        }

        public void run(int group, int at) {
            Arrays.fill(RESULTS, null);
            switch (group) {
                case 0 -> arithmetic(at);
                case 1 -> bits(at);
                case 2 -> conversions(at);
                case 3 -> moves(at);
                case 4 -> comparisons(at);
                case 5 -> masks(at);
                default -> reductions(at);
            }
            for (Vector each : RESULTS)
                if (each != null) noteAll(each.toArray());
            if (group == 5) noteAll(kept.toArray());
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] template;
        try (InputStream in = LaneOperations.class.getResourceAsStream("LaneOperations$Template.class")) {
            template = in.readAllBytes();
        }
        int[] usualSizes = {256, 64, 512, 128, 512, 256};
        for (Class<?> type : TYPES) {
            for (int size = 64; size <= 512; size *= 2) {
                if (args.length == 0 ? size != usualSizes[TYPES.indexOf(type)] : !List.of(args).contains("" + size)) continue;
                current = VectorSpecies.of(type, VectorShape.forBitSize(size));
                Cases cases = (Cases) MethodHandles.lookup().defineHiddenClass(template, true).lookupClass().getConstructor().newInstance();
                System.out.print(type + " " + size);
                for (int group = 0; group < 7; group++) {
                    hash = 0;
                    for (int call = 0; call < CALLS; call++) cases.run(group, call * 7 % (LENGTH - 1));
                    System.out.print(" " + Long.toHexString(hash));
                }
                System.out.println();
            }
        }
    }
}
