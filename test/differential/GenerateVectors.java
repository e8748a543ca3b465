import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

/**
 * GenerateVectors FIRST-SEED COUNT: writes Vectors.java, which has a random method of the Vector API's operations for each
 * seed, and prints its checksum. It uses what the release that runs it has.
 *
 * <p>A method carries vectors and masks round a loop. Once it is compiled, it takes branches that it never has, and its
 * indexes leave their ranges. No result depends on a NaN's bits.
 */
public class GenerateVectors extends Choices {
    static final int RELEASE = Runtime.version().feature();
    static final List<String> TYPES = List.of("byte", "short", "int", "long", "float", "double");

    record Species(String type, int bits) {
        int laneBits() { return new int[] {8, 16, 32, 64, 32, 64}[TYPES.indexOf(type)]; }
        int lanes() { return bits / laneBits(); }
        boolean isFloating() { return TYPES.indexOf(type) > 3; }
        String initial() { return type.substring(0, 1).toUpperCase(); }
        String vector() { return initial() + type.substring(1) + "Vector"; }
        String mask() { return "VectorMask<" + (type.equals("int") ? "Integer" : initial() + type.substring(1)) + ">"; }
        public String toString() { return vector() + ".SPECIES_" + bits; }
    }

    final Species main = anySpecies();
    /** Now and then, more than there are registers. */
    final int vectors = random.nextInt(8) == 0 ? 15 : 1 + random.nextInt(3);
    boolean hasVariables;

    GenerateVectors(int seed) { super(new Random(seed).nextInt() ^ seed); }

    Species anyOf(String type) { return new Species(type, 64 << random.nextInt(4)); }
    Species anySpecies() { return anyOf(any(TYPES)); }
    boolean oneIn(int count) { return random.nextInt(count) == 0; }
    String late() { return "(clock " + any("==", ">") + " " + (400 + random.nextInt(250)) + " && i == " + random.nextInt(3) + ")"; }

    /** From 0 to `bound` - 1, unless it is late. */
    String below(int bound) {
        String usual = oneIn(2) ? "" + any(List.of(0, bound - 1, random.nextInt(bound))) : "(clock * 7 + i) % " + bound;
        return oneIn(12) ? "(" + late() + " ? " + any("-1", "" + bound, "0x7fffffff", "0x80000000") + " : " + usual + ")" : usual;
    }

    String index(Species s) { return below(129 - s.lanes()); }

    String scalar(String type) {
        return "(" + type + ") " + any("0", "-0.0", "1", "-1", "Double.NaN", "0x80", "0x8000", "0x80000000", "Long.MIN_VALUE", "(clock - 300)", "n",
            type + "s[clock & 127]", "(" + random.nextLong() + "L)").replaceAll("^-.*", "($0)");
    }

    String count() { return any("0", "1", "7", "8", "15", "16", "31", "32", "63", "64", "-1", "clock", "-clock", "(int) n"); }
    String perhapsMask(Species s, int depth) { return oneIn(3) ? ", " + mask(s, depth - 1) : ""; }
    String operand(Species s, int depth) { return oneIn(5) ? scalar(s.type) : vector(s, depth - 1); }
    String withoutNaN(Species s, int depth) { return s.isFloating() ? "clean(" + vector(s, depth) + ")" : vector(s, depth); }

    /** The arguments that name a place in the bytes, or outside the heap. */
    String raw(Species s) {
        return (RELEASE < 25 ? any("bytes", "heap", "direct") : any("heap", "direct", "wide")) + ", " + below(129 - s.bits / 8) + ", ByteOrder."
            + (oneIn(8) ? "BIG_ENDIAN" : "LITTLE_ENDIAN");
    }

    String rawKind(String place) { return RELEASE >= 25 ? "MemorySegment(" : place.startsWith("bytes") ? "ByteArray(" : "ByteBuffer("; }

    String load(Species s, int depth) {
        String start = s.vector() + ".", mask = depth > 0 ? perhapsMask(s, depth) : "", place = raw(s);
        if (oneIn(6) && RELEASE != 21) return start + "from" + rawKind(place) + s + ", " + place + mask + ")";
        if (oneIn(4) && s.type.equals("short")) return start + "fromCharArray(" + s + ", chars, " + index(s) + mask + ")";
        if (oneIn(6) && s.type.equals("byte")) return start + "fromBooleanArray(" + s + ", booleans, " + index(s) + mask + ")";
        return start + "fromArray(" + s + ", " + s.type + "s, " + index(s) + mask + ")";
    }

    /** A conversion that expands takes one part of its result, and one that contracts says where its result goes. */
    String part(int resultBits, int roomBits) {
        return "" + (oneIn(2) ? 0 : resultBits >= roomBits ? random.nextInt(resultBits / roomBits) : -random.nextInt(roomBits / resultBits));
    }

    String conversion(Species to, int depth) {
        Species from = anySpecies();
        String rest = to + ", " + part(from.lanes() * to.laneBits(), to.bits) + ")";
        boolean mayExtend = RELEASE > 17 && !from.isFloating() && !to.isFloating() && from.laneBits() < to.laneBits();
        return "((" + to.vector() + ") " + (oneIn(3) ? withoutNaN(from, depth - 1) + ".reinterpretShape(" + to + ", " + part(from.bits, to.bits) + ")"
            : mayExtend && oneIn(2) ? vector(from, depth - 1) + ".convertShape(ZERO_EXTEND_" + from.initial() + "2" + to.initial() + ", " + rest
            : vector(from, depth - 1) + ".castShape(" + rest) + ")";
    }

    String unary(Species s) {
        if (s.isFloating() || oneIn(2)) return any("NEG", "ABS", s.isFloating() ? "SQRT" : any("NOT", "ZOMO"));
        return RELEASE == 17 ? "NOT" : any("BIT_COUNT", "LEADING_ZEROS_COUNT", any("TRAILING_ZEROS_COUNT", "REVERSE_BYTES"));
    }

    String binary(Species s) {
        if (s.isFloating() || oneIn(2)) return any("ADD", "SUB", "MUL", "MIN", "MAX", s.isFloating() || oneIn(8) ? "DIV" : "ADD");
        return any("AND", "OR", "XOR", "AND_NOT", "FIRST_NONZERO", shift(), shift());
    }

    String shift() { return any("LSHL", "ASHR", "LSHR", "ROL", "ROR"); }

    String vector(Species s, int depth) {
        if (depth <= 0) return hasVariables && s.equals(main) && !oneIn(3) ? "v" + random.nextInt(vectors) : load(s, 0);
        String a = vector(s, depth - 1);
        return switch (random.nextInt(16)) {
            case 0 -> load(s, depth);
            case 1 -> oneIn(4) ? s.vector() + ".zero(" + s + ")" : s.vector() + ".broadcast(" + s + ", " + scalar(s.type) + ")";
            case 2, 3 -> a + ".lanewise(" + unary(s) + perhapsMask(s, depth) + ")";
            case 4 -> a + ".lanewise(" + (s.isFloating() ? "FMA, " : "BITWISE_BLEND, ") + vector(s, depth - 1) + ", " + vector(s, 0) + perhapsMask(s, depth) + ")";
            case 5, 6 -> s.isFloating() ? a : a + ".lanewise(" + shift() + ", (" + s.type + ") (" + count() + ")" + perhapsMask(s, depth) + ")";
            case 7 -> a + ".blend(" + operand(s, depth) + ", " + mask(s, depth - 1) + ")";
            case 8, 9, 10 -> conversion(s, depth);
            case 11 -> a + any(".slice(" + below(s.lanes() + 1) + ")", ".addIndex(" + any("0", "1", "-1", "2", "3", "i", "clock") + ")",
                any(".withLane(" + below(s.lanes()) + ", " + scalar(s.type) + ")", ".slice(" + below(s.lanes() + 1) + ", " + vector(s, 0) + ")"));
            case 12 -> "(" + condition(depth - 1) + " ? " + a + " : " + vector(s, depth - 1) + ")";
            default -> a + ".lanewise(" + binary(s) + ", " + operand(s, depth) + perhapsMask(s, depth) + ")";
        };
    }

    String comparison(Species s) {
        String order = any("LT", "LE", "GT", "GE");
        return oneIn(3) ? any("EQ", "NE") : s.isFloating() || oneIn(2) ? order : (RELEASE < 25 ? "UNSIGNED_" : "U") + order;
    }

    String mask(Species s, int depth) {
        if (depth <= 0 && hasVariables && s.equals(main) && oneIn(2)) return "m";
        Species other = anySpecies();
        return switch (random.nextInt(depth <= 0 ? 6 : 12)) {
            case 0 -> "VectorMask.fromLong(" + s + ", " + any("0", "-1", "n", "clock * 0x9e3779b97f4a7c15L", random.nextLong() + "L") + ")";
            case 1 -> any("VectorMask.fromArray(" + s + ", booleans, " + index(s) + ")", s + ".maskAll(" + any("true", "false", "clock % 3 == 0") + ")");
            case 2 -> s + ".indexInRange(" + any("i", "clock % 80 - 8", "0x7ffffff0 + i") + ", " + any("0", "3", "40", "clock % 70", "0x7fffffff") + ")";
            case 6 -> mask(s, depth - 1) + ".not()";
            case 7, 8 -> mask(s, depth - 1) + any(".and(", ".or(", ".andNot(", ".eq(", RELEASE > 17 ? ".xor(" : ".or(") + mask(s, depth - 1) + ")";
            case 9 -> oneIn(2) ? vector(s, depth - 1) + ".test(" + (s.isFloating() ? any("IS_NAN", "IS_FINITE", "IS_INFINITE") : "IS_DEFAULT") + ")"
                : withoutNaN(s, depth - 1) + ".test(IS_NEGATIVE)";
            case 10 -> {
                while (other.lanes() != s.lanes()) other = anySpecies();
                yield mask(other, depth - 1) + ".cast(" + s + ")";
            }
            case 11 -> "((" + s.vector() + ") " + mask(s, depth - 1) + ".toVector()).lt((" + s.type + ") 0)";
            default -> vector(s, depth - 1) + ".compare(" + comparison(s) + ", " + operand(s, depth) + (depth > 0 ? perhapsMask(s, depth) : "") + ")";
        };
    }

    String condition(int depth) {
        return switch (random.nextInt(4)) {
            case 0 -> late();
            case 1 -> "(clock + i) % " + any("2", "3", "50") + " == 0";
            default -> mask(main, depth) + any(".anyTrue()", ".allTrue()", ".laneIsSet(" + below(main.lanes()) + ")");
        };
    }

    String number(Species s) {
        String reduction = s.isFloating() || oneIn(2) ? any("ADD", "MUL", "MIN", "MAX") : any("AND", "OR", "XOR");
        return switch (random.nextInt(4)) {
            case 0 -> mask(s, 2) + any(".toLong()", ".trueCount()", ".firstTrue()", ".lastTrue()");
            case 1 -> "bits(" + vector(s, 2) + ".lane(" + below(s.lanes()) + "))";
            default -> "bits(" + vector(s, 1) + ".reduceLanes(" + reduction + perhapsMask(s, 1) + "))";
        };
    }

    String store(Species s) {
        String end = (oneIn(6) ? ", " + mask(s, 0) : "") + ");", place = raw(s);
        if (oneIn(4) && RELEASE != 21) return withoutNaN(s, 1) + ".into" + rawKind(place) + place + end;
        if (oneIn(4)) return mask(s, 1) + ".intoArray(booleans, " + index(s) + ");";
        if (oneIn(3) && s.type.equals("short")) return vector(s, 2) + ".intoCharArray(chars, " + index(s) + end;
        if (oneIn(3) && s.type.equals("byte")) return vector(s, 2) + ".intoBooleanArray(booleans, " + index(s) + end;
        return vector(s, 2) + ".intoArray(" + s.type + "s, " + index(s) + end;
    }

    /** A plain access on each side of a vector's, in an array that others see or in one that could be removed. */
    String mixedAccesses(String variable) {
        String array = oneIn(2) ? main.type + "s" : "new " + main.type + "[" + main.lanes() + "]", element = "own[" + below(main.lanes()) + "]";
        return "{ var own = " + array + "; " + element + " = " + scalar(main.type) + "; " + any(variable + ".intoArray(own, 0);",
            variable + " = " + main.vector() + ".fromArray(" + main + ", own, 0); " + element + "++;") + " n += bits(" + element + "); }";
    }

    String statement(int depth) {
        String variable = "v" + random.nextInt(vectors);
        return switch (random.nextInt(depth > 0 ? 15 : 10)) {
            case 0 -> "m = " + mask(main, 2) + ";";
            case 1, 2 -> "n = n * 31 + " + number(oneIn(3) ? anySpecies() : main) + ";";
            case 3, 4 -> store(oneIn(3) ? anySpecies() : main);
            case 5 -> mixedAccesses(variable);
            case 6 -> any("if (" + condition(0) + ") kept = " + variable + ";", "if (" + late() + ") System.gc();", "n += Long.toString(n).length();",
                "{ var old = v0; v0 = " + variable + "; " + variable + " = old; }", "if (" + late() + ") " + variable + " = " + any("null", load(anyOf(main.type), 0)) + ";");
            case 10, 11 -> "if (" + condition(1) + ") { " + statement(depth - 1) + " } else { " + any("", statement(depth - 1), "continue;") + " }";
            case 12 -> "try { " + statement(depth - 1) + " n /= " + late() + " ? 0 : 1; } " + any("catch (RuntimeException e)", "finally") + " { " + statement(0) + " }";
            case 13 -> "for (int j" + depth + " = clock % 3; j" + depth + " > 0; j" + depth + "--) { " + statement(depth - 1) + " }";
            case 14 -> "if (" + late() + ") { " + statement(0) + " }";
            default -> variable + " = " + vector(main, 1 + random.nextInt(2)) + ";";
        };
    }

    /** The longer loop is entered by on-stack replacement. */
    String method(int seed) {
        StringBuilder text = new StringBuilder("    static void m" + seed + "(int clock) {\n        int i = 0;\n        long n = clock;\n");
        for (int v = 0; v < vectors; v++) text.append("        " + main.vector() + " v" + v + " = " + load(main, 0) + ";\n");
        text.append("        " + main.mask() + " m = " + mask(main, 0) + ";\n");
        hasVariables = true;
        text.append("        for (; i < " + (oneIn(6) ? "(clock == 20 ? 3000 : 3)" : "3") + "; i++) {\n");
        for (int count = 1 + random.nextInt(4); count > 0; count--) text.append("            " + statement(2) + "\n");
        text.append("        }\n        sum = sum * 31 + n + m.toLong();\n");
        for (int v = 0; v < vectors; v++) text.append(v == 0 && oneIn(3) ? "        kept = v0;\n" : "        v" + v + ".intoArray(" + main.type + "s, " + (v * 23 % 64) + ");\n");
        return text + "    }\n";
    }

    static String forEachType(String text) { return TYPES.stream().map(type -> text.replace("TYPE", type)).collect(Collectors.joining(" ")); }

    public static void main(String[] args) throws Exception {
        int first = Integer.parseInt(args[0]), end = first + Integer.parseInt(args[1]);
        String memory = RELEASE < 25 ? "ByteBuffer heap = ByteBuffer.wrap(bytes), direct = ByteBuffer.allocateDirect(128)"
            : "java.lang.foreign.MemorySegment heap = java.lang.foreign.MemorySegment.ofArray(bytes), wide = java.lang.foreign.MemorySegment.ofArray(longs),"
                + " direct = java.lang.foreign.Arena.global().allocate(128)";
        Files.writeString(Path.of("Vectors.java"), """
            import static jdk.incubator.vector.VectorOperators.*;
            import java.nio.*;
            import java.util.Arrays;
            import jdk.incubator.vector.*;

            public class Vectors {
                static final double[] AWKWARD = {0, -0.0, 1, -1, Double.NaN, 1 / 0.0, -1 / 0.0, 127, -128, 32767, -32768, 0x1p31, -0x1p31, 0x1p63,
                    -0x1p63, 0x1p24 + 1, 1e-40, 2.5, -3.5, 1e300};
                %s
                static char[] chars = new char[128];
                static boolean[] booleans = new boolean[128];
                static final %s;
                static final ByteBuffer outside = %s;
                static Vector<?> kept;
                static long sum;

                static long bits(long value) { return value; }
                static long bits(double value) { return Double.doubleToLongBits(value); }
                static FloatVector clean(FloatVector v) { return v.blend(1, v.compare(NE, v)); }
                static DoubleVector clean(DoubleVector v) { return v.blend(1, v.compare(NE, v)); }

                static void fill(java.util.Random random, int count) {
                    while (count-- > 0) {
                        int at = random.nextInt(128);
                        long whole = random.nextLong() >> random.nextInt(64);
                        double real = random.nextBoolean() ? AWKWARD[random.nextInt(AWKWARD.length)] : whole / 7.0;
                        %s
                        chars[at] = (char) whole;
                        outside.put(at, (byte) (whole >> 8));
                        booleans[at] = random.nextBoolean();
                        if (random.nextBoolean()) longs[at] = whole;
                    }
                }

                static void run(int seed, java.util.function.IntConsumer method) {
                    var random = new java.util.Random(sum = seed);
                    java.util.Set<String> errors = new java.util.TreeSet<>();
                    kept = null;
                    fill(random, 2000);
                    for (int clock = 0; clock < 700; clock++) {
                        fill(random, 16);
                        try {
                            method.accept(clock);
                        } catch (RuntimeException | AssertionError e) {
                            errors.add(e.getClass().getSimpleName());
                            sum++;
                        }
                        sum = sum * 31 + Arrays.deepHashCode(new Object[] {%s chars, booleans, kept == null ? null : kept.toArray(), outside});
                    }
                    System.out.println(seed + " " + Long.toHexString(sum) + " " + errors);
                }

                public static void main(String[] args) {
            %s    }

            %s}
            """.formatted(forEachType("static TYPE[] TYPEs = new TYPE[128];"), memory, RELEASE < 25 ? "direct" : "direct.asByteBuffer()",
                forEachType("TYPEs[at] = (TYPE) real;"), forEachType("TYPEs,"),
                IntStream.range(first, end).mapToObj(seed -> "        run(" + seed + ", Vectors::m" + seed + ");\n").collect(Collectors.joining()),
                IntStream.range(first, end).mapToObj(seed -> new GenerateVectors(seed).method(seed)).collect(Collectors.joining("\n"))));
    }
}
