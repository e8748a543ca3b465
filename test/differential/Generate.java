import java.nio.file.*;
import java.util.*;

/**
 * Generate FIRST-SEED COUNT: writes Program.java, whose random methods print checksums that depend on its argument.
 *
 * <p>Three threads run, and the Java memory model allows one result. The main thread runs the methods. It may ask for an
 * errand, which changes what they read or call, and waits for it in a loop. A rival runs all the while, but only adds
 * to counters that nobody reads before it has finished.
 */
public class Generate extends Choices {
    static final String[] NUMBERS = {"int", "long", "float", "double", "byte", "char", "short"};
    static final int METHODS = 10, HANDLES = 8, KERNELS = 8, WALKS = 12;

    final String unit;
    final Map<String, List<String>> variables = new HashMap<>();
    final Set<Integer> lateClasses = new TreeSet<>();
    int method, names, loops;

    Generate(int seed) {
        super(seed);
        unit = "Unit" + seed;
    }

    static boolean isFloating(String type) { return type.equals("float") || type.equals("double"); }

    String literal(String type) {
        if (isFloating(type)) return any("0.0", "-0.0", "1.5", "-3e9", "1e19", "Double.NaN", "1 / 0.0", "" + random.nextGaussian());
        return any("0", "1", "-1", "2", "7", "31", "32", "255", "0x80000000", "0x7fffffff", "Long.MIN_VALUE", random.nextInt() + "", random.nextLong() + "L");
    }

    String index(int depth) { return "(" + value("int", depth) + ") & " + (random.nextInt(12) == 0 ? 15 : 7); }
    String object(int depth) { return depth > 0 && random.nextBoolean() ? "things[(" + index(depth - 1) + ")" + any("", " >> 1", " >> 1") + "]" : any("self", "self.next", "other"); }

    String place(String type, int depth) {
        return switch (random.nextInt(6)) {
            case 0 -> type + "s[" + index(depth - 1) + "]";
            case 1 -> object(depth - 1) + "." + type + "Field";
            case 2 -> random.nextInt(6) == 0 ? any("", object(0) + ".own") + type + "Volatile" : type + "Static";
            default -> any(variables.get(type));
        };
    }

    /** False until the code has been compiled, so that the code traps. */
    String late() { return "(clock " + any("==", ">") + " " + (300 + random.nextInt(400)) + ")"; }

    String condition(int depth) {
        String type = any(NUMBERS);
        return switch (depth <= 0 ? 0 : random.nextInt(7)) {
            case 1 -> "(" + condition(depth - 1) + any(" && ", " || ", " ^ ") + condition(depth - 1) + ")";
            case 2 -> "(" + object(depth - 1) + any(" instanceof Odd", " instanceof Marked", " == null", " != other") + ")";
            case 3 -> "(mode == " + random.nextInt(3) + ")";
            case 4 -> late();
            default -> "(" + value(type, depth - 1) + any(" < ", " <= ", " == ", " != ", " > ", " >= ") + value(type, depth - 1) + ")";
        };
    }

    String operation(String type, int depth) {
        String a = value(type, depth - 1), b = value(type, depth - 1);
        if (isFloating(type)) return String.format(any("%s + %s", "%s - %s", "%s * %s", "%s / %s", "%s / " + any("2", "0.125f", "0x1p127f", "0x1p-126f", "0x1p1022", "0x1p1023"), "%s %% %s", "Math.min(%s, %s)", "Math.abs(%s)", "-%s",
                any("Math.floor(%s)", "Math.ceil(%s)", "Math.rint(%s)", "Math.pow(%s, 2)", "Math.fma(%s, %s, 3)")), a, b);
        return String.format(any("%s + %s", "%s - %s", "%s * %s", "%s & %s", "%s | %s", "%s ^ %s", "%s << %s", "%s >> %s", "%s >>> %s", "%s / (%s | 1)",
                "%s %% (%s | 1)", "%s / %s", "~%s", "%s & 255", "%s * " + any("3", "9", "17", "31", "0x7fffffff", "0x40000001"), "%s & 0xffffffffL", "(%s & 1023) / 8", "(%s >>> 3) %% 16", "Math.max(%s, %s)", "Long.rotateLeft(%s, (int) %s)", "Long.numberOfLeadingZeros(%s)", "Long.compare(%s, %s)",
                "Math.multiplyExact((long) %s, %s >> 24)"), a, b);
    }

    String call(int depth) {
        if (method == 0 || loops > 1 || random.nextBoolean()) return object(depth) + any(".virtual(", ".viaInterface(") + value("int", depth - 1) + ")";
        StringJoiner arguments = new StringJoiner(", ", "(--fuel < 0 ? 0 : m" + random.nextInt(method) + "(" + object(0) + ", ", "))");
        for (String type : NUMBERS) arguments.add(value(type, 0));
        return arguments.toString();
    }

    /** An int from a handle: a constant one, one that is not, or one whose target changes. */
    String handleCall(int depth) {
        String argument = value("int", depth - 1);
        return switch (random.nextInt(8)) {
            case 0 -> "(int) H" + random.nextInt(HANDLES) + ".invokeExact(" + argument + ")";
            case 1 -> "(int) (long) H" + random.nextInt(HANDLES) + ".invoke((short) " + argument + ")";
            case 2 -> "(int) handles[clock >> 7 & 7].invokeExact(" + argument + ")";
            case 3 -> "(int) VIRTUAL.invokeExact(" + object(0) + ", " + argument + ")";
            case 4 -> any("(int) " + any("REFLECTED", "reflected") + ".invoke(" + object(0) + ", " + any("", "(char) ", late() + " ? (Object) 1L : ") + argument + ")",
                    any("REFLECTED_FIELD", "reflectedField") + ".getInt(" + object(1) + ")");
            default -> "(int) " + any("VIA_MUTABLE", "VIA_VOLATILE", "SWITCHED" + method) + ".invokeExact(" + argument + ")";
        };
    }

    /** A VarHandle and its coordinates, as the start of a call of `mode`. */
    String access(String type, String mode) {
        String handle = type.toUpperCase();
        return any(handle + "_STATIC.#(", handle + "_FIELD.#(" + object(0) + ", ", handle + "_ELEMENT.#(" + type + "s, " + index(0) + ", ").replace("#", mode);
    }

    String atomicValue(int depth) {
        String type = any("int", "long"), operand = value(type, depth - 1);
        return "(" + type + ") " + switch (random.nextInt(3)) {
            case 0 -> access(type, any("getAndAdd", "getAndSet", "getAndAddRelease", "getAndBitwiseXor")) + operand + ")";
            case 1 -> access(type, any("compareAndExchange", "compareAndExchangeAcquire")) + place(type, 0) + ", " + operand + ")";
            default -> access(type, any("get", "getOpaque", "getAcquire", "getVolatile")).replaceFirst("(, )?$", ")");
        };
    }

    /** A class that is loaded and initialized only once the code has been compiled. */
    String lateClass() {
        lateClasses.add(method);
        return "Late" + method;
    }

    String value(String type, int depth) {
        String expression = switch (depth <= 0 ? random.nextInt(3) : random.nextInt(13)) {
            case 0 -> literal(type);
            case 1, 2 -> any(variables.get(type));
            case 3, 4 -> place(type, depth);
            case 5 -> value(any(NUMBERS), depth - 1);
            case 6 -> condition(depth - 1) + " ? " + value(type, depth - 1) + " : " + value(type, depth - 1);
            case 7 -> call(depth);
            case 8 -> switch (random.nextInt(8)) {
                case 0, 1 -> atomicValue(depth);
                case 2 -> "base.step(" + value("int", depth - 1) + ")";
                case 3 -> late() + " ? " + lateClass() + any(".CONSTANT", ".counter++") + " : " + value("int", 0);
                default -> handleCall(depth);
            };
            default -> operation(type, depth);
        };
        return "((" + type + ") (" + expression + "))";
    }

    String loop(int depth) {
        String counter = "i" + names++;
        loops++;
        String body = "intStatic += " + counter + "; " + block(depth) + "if " + condition(1) + any(" break;", " continue;");
        loops--;
        return "for (int " + counter + " = 0; " + counter + " < " + (2 + random.nextInt(9)) + "; " + counter + "++) { " + body + " }";
    }

    /** Mostly within the arrays, which have 16 to 23 elements. */
    String bound(String array, String usual) {
        String odd = random.nextBoolean() ? any("-1", "99", "0x7fffffff", "0x80000000", "0x7ffffffe") : array + ".length" + any("", "", " - 1", " + 1");
        if (random.nextInt(3) == 0) return "(" + late() + " ? " + odd + " : " + usual + ")";
        return random.nextInt(8) == 0 ? "(" + value("int", 0) + " & 7)" : usual;
    }

    /** Indexes that are linear in the counter, among invariant loads and tests. `left` ends a loop whose counter wraps. */
    String countedLoop(int depth) {
        String type = any(NUMBERS), i = "i" + names++, j = "j" + names++, left = "left" + names++, a = "a" + names++;
        int step = random.nextInt(3) == 0 ? 2 + random.nextInt(3) : 1, factor = random.nextInt(4) == 0 ? 2 : 1;
        String low = bound(a, any("0", "1", "2")), high = bound(a, any("(" + a + ".length / " + factor + " - 3)", "5", "(clock & 3) + 2"));
        String head = switch (random.nextInt(4)) {
            case 0 -> high + ", " + j + " = 1; " + i + any(" > ", " >= ", step == 1 ? " != " : " > ") + low + "; " + i + " -= " + step;
            case 1 -> high + ", " + j + " = 1; " + any("--" + i + " >= ", i + "-- > ") + low + "; ";
            default -> low + ", " + j + " = 1; " + i + any(" < ", " <= ", " + 1 < ", step == 1 ? " != " : " < ") + high + "; " + i + " += " + step;
        };
        StringBuilder body = new StringBuilder();
        loops += 2;
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
            String index = any(i, i, i, i, i + " + 1", i + " * " + factor, i + " + (mode & 1)", a + ".length - 1 - " + i, j, i + " - " + low, i + " + " + bound(a, "0"));
            String element = a + "[" + index + "]", variable = any(variables.get(type));
            body.append(any(element + " += " + place(type, 0), variable + " += " + element, variable + " -= " + element + " + " + place(type, 1),
                    "intStatic += \"abcdefghijklmnopqrstuvw\".charAt(" + index + ")", "intStatic += ((Odd) " + object(0) + ").intField",
                    "intStatic += 1000 / (clock - 555) + 9 / ((" + index + ") | 1)", "if (" + i + " > 0) " + variable + " += " + a + "[" + i + " - 1]",
                    "if (other instanceof Odd) intStatic += ((Odd) other).oddField", "intStatic += (" + any("Marked", "Odd") + ") other == self ? 1 : 2",
                    "intStatic += " + a + "[" + any("mode", "clock & 15", "20") + "] + 99 / mode", "if (mode > 0) intStatic += 99 / mode + " + a + "[mode - 1]",
                    "intStatic += " + handleCall(0)) + ";\n");
        }
        if (random.nextInt(3) == 0) body.append(statement(depth));
        loops -= 2;
        return "{ " + type + "[] " + a + " = " + (random.nextInt(6) == 0 ? late() + " ? null : " : "") + type + "Rows[clock & 7]; int " + left + " = 40; for (int " + i + " = " + head
                + ") { " + body + j + "++; if (--" + left + " < 0) break; } }";
    }

    /** Its counter crosses a boundary between strips, or comes near an end of the ints. */
    String longLoop() {
        String i = "i" + names++, sum = "s" + names++, from = any("4050", "-30", "0x7fffff00", "0x80000001", "clock * 13"), to = from + " + (clock & 63)";
        String step = any("1", "1", "2", "5"), body = "{ " + sum + " = " + sum + " * 31 + " + i + any("", " + ints[" + i + " & 7]", " + wide[" + i + " - (" + from + ")]") + "; "
                + any("", "", "ints[" + i + " & 7]++; ", "if (" + sum + " % 97 == 0) break; ", "intVolatile += " + i + "; ") + "}";
        String head = any("for (# = F; # < T; # += S) B", "for (# = F; # <= T; # += S) B", "for (# = F; # != T; #++) B", "for (# = T; # > F; #--) B",
                "for (# = T; --# >= F;) B", "# = F; do B while ((# += S) < T);", "# = T; do B while (--# >= F);");
        return "{ int " + i + "; long " + sum + " = 0; " + head.replace("#", i).replace("F", from).replace("T", to).replace("S", step).replace("B", body)
                + " longStatic += " + sum + " + " + i + "; }";
    }

    /** An element for one turn of a kernel. The two arrays of a type may be one, and the offsets may be close. */
    String element(List<String> types) {
        return any(types) + any("A", "A", "B") + "[(int) " + any("i", "i", "i", "i + p", "(i + q)", "j", "i + " + any("1", "3", "4", "8", "31", "32", "63", "64")) + "]";
    }

    /** Mostly of the operations that have vector forms, on the elements `u` and `v`. */
    String laneValue(List<String> types, int depth) {
        String type = any(types), cast = "(" + type + ") ";
        if (depth <= 0) return "(" + any("u", "u", "u", "v", "v", "v", cast + any("i", "j", "k"), cast + any("x", "y"), cast + "(" + literal(type) + ")") + ")";
        String a = laneValue(types, depth - 1), b = laneValue(types, random.nextInt(depth));
        String form = random.nextInt(5) == 0 ? any("@ < # ? @ : #", "@ >= # ? @ : #", "@ == # ? x : u", "@ != # ? 2 : v", "@ > # ? u : -u", "!(@ <= #) ? 5 : x", "Math.min(@, #)", "Math.max(@, #)")
                : isFloating(type) ? any("@ + #", "@ - #", "@ * #", cast + "@ / #", "-@", "Math.abs(@)", "Math.sqrt(@)", "Math.floor(@)", "(int) @", "(long) @", "Math.round(@)", "Math.fma(@, #, x)")
                : any("@ + #", "@ - #", "@ * #", "@ & #", "@ | #", "@ ^ #", "-@", "Math.abs(@)", "@ << $", "@ >> $", "@ >>> $", "(@ & 255) >> $", "@ << #", "@ >> #", "@ >>> p",
                        "(byte) @", "(char) @ + 1", "@ / $", "(long) @ * #", "@ & 0xffffffffL", "Integer.rotateLeft((int) @, $)", "Long.bitCount(@)", "Integer.bitCount((int) @)",
                        "Long.numberOfLeadingZeros(@)", "Integer.numberOfLeadingZeros((int) @)", "Long.numberOfTrailingZeros(@)", "Integer.numberOfTrailingZeros((int) @)", "Long.reverseBytes(@)", "Integer.reverseBytes((int) @)");
        if (!isFloating(type) && types.stream().anyMatch(Generate::isFloating)) form = form.replace("@", "(int) @").replace("#", "(int) #");
        return "(" + any("", "", cast) + "(" + form.replace("$", any("1", "3", "7", "8", "15", "17", "31", "40")).replace("@", a).replace("#", b) + "))";
    }

    /** A loop for the vectorizer, which Kernels.run gives its arguments. Now and then it has what must stay scalar. */
    String kernel(int number) {
        List<String> types = random.nextInt(3) > 0 ? List.of(any(NUMBERS)) : List.of(any(NUMBERS), any(NUMBERS));
        String sum = any("int", "int", "int", "long", "long", "float", "double"), first = types.get(0);
        StringBuilder arrays = new StringBuilder(), body = new StringBuilder();
        for (String type : new TreeSet<>(types)) arrays.append("#[] #A = #Pair[0], #B = #Pair[1]; ".replace("#", type));
        for (int count = 1 + random.nextInt(5) / 2; count > 0; count--) {
            String value = laneValue(types, random.nextInt(3)), target = element(types);
            String reduction = any("S += #", "S += #", "S -= #", "S *= # + 1", "S = Math.max(S, #)", "S = Math.min(#, S)", "if (# > S) S = #", "if (u > v) S += #", "if (u < x) S++", "S = S * 31 + #", "S = # - S",
                    isFloating(sum) ? "S += #" : "S " + any("^", "|", "&") + "= #").replace("S", any("s", "s", "t")).replace("#", "((" + sum + ") " + value + ")");
            if (random.nextInt(6) == 0) body.append(any("if (p > 17) ", "if (p > 17) s++; else ", "if (p > 17 && q != 3) ", "if (p == 35) continue; "));
            String exit = any("u == x", "u == x && v != x", "u == v && u == 128", "(u != u || u == -1) && v > x", "u > 0 && (long) v % 64 == 63", "(long) u == y + 1", "i == 150 + p");
            if (random.nextInt(5) == 0) body.append("{ var u = " + element(types) + "; var v = " + element(types) + "; if (" + any("", "", "q > 20 && ") + exit + ") " + any("break", "return i", "throw REFUSAL") + "; } ");
            String spread = any(types) + any("A", "B") + "[(int) (" + any("2 * i", "2 * i + 1", "2 * i", "4 * i + 3") + ")]";
            body.append("{ var u = " + (random.nextInt(8) == 0 ? spread : element(types)) + "; var v = " + element(types) + "; "
                    + (random.nextInt(3) == 0 ? reduction : target + any(" = ", " = ", " += ") + "(" + target.replaceFirst("[AB].*", "") + ") " + value) + "; }\n");
        }
        String head = any("i = from; i < to; i++, j++", "i = from; i < to; i++, j++", "i = from; i <= to; i++, j++", "i = from; i != to; i++, j++", "i = to, j += to; i >= from; i--, j--", "i = to, j += to; --i >= from; j--");
        if (body.indexOf(" * i") >= 0) arrays.append("to = (to - from) / " + (body.indexOf("4 * i") >= 0 ? 4 : 2) + " + from; ");
        return "static long k" + number + "(int from, int to, int p, int q) { " + arrays + first + " x = " + first + "Pair[1][q]; long y = (long) p << 31; " + sum + " s = p, t = -q; " + any("int", "int", "long") + " i; int j = q; long k = y;\n"
                + (random.nextInt(6) > 0 ? "for (" + head + ", k += 3) {\n" + body + "}" : "i = from; do { j++; " + body + "} while (" + any("++i < to", "i++ != to", "++i <= to") + ");") + "\nreturn Double.hashCode(s) + (long) s + 31 * (long) t + i + j + k; }\n"
                + "static long check" + number + "() { return Kernels.run(" + unit + "::k" + number + ", " + (number == 0) + ", " + String.join(", ", new TreeSet<>(types).stream().map(type -> type + "Pair").toList()) + "); }\n";
    }

    /** A body that is repeated for a group of elements, perhaps with a flaw. */
    String unrolledWalk() {
        String type = any(NUMBERS), part = any("b[i + K] = (#) (a[i + K] * p);", "b[i + K] += a[i + q + K];", "b[i + K] = (#) (a[i + K + 1] - a[i + K]);", "{ a[i + K] = (#) q; b[i + p + K]++; }");
        int group = 2 << random.nextInt(2), flaw = random.nextInt(3 * group);
        StringBuilder body = new StringBuilder();
        for (int k = 0; k < group; k++) body.append((k != flaw ? part : any(part.replace("q", "p").replace("* p", "+ p").replace(" - ", " + "), part.replaceFirst("K", "9"))).replace("K", "" + k));
        return ("#[] a = #Pair[0], b = #Pair[1]; for (int i = from; i < to; i += " + group + ") { " + body + " }").replace("#", type);
    }

    /** Through two views of bytes, which may overlap by less than an element. */
    String bufferWalk() {
        String type = any(NUMBERS), title = type.equals("byte") ? "" : type.substring(0, 1).toUpperCase() + type.substring(1);
        String size = switch (type) { case "byte" -> "1"; case "char", "short" -> "2"; case "int", "float" -> "4"; default -> "8"; };
        String source = any("ByteBuffer.wrap(bytePair[#])", "Kernels.DIRECT.slice(#, 200).put(0, bytePair[#])");
        String view = source + any("", ".order(ByteOrder.LITTLE_ENDIAN)", ".order(p > 9 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN)");
        String read = any("a", "b") + ".get" + title + "((int) i" + any("", " + p", " + " + size) + ")", write = "b.put" + title + "((int) i" + any("", " + q", " + 1") + ", (" + type + ") (#));";
        String body = any(write.replace("#", "(int) " + read + " + 3"), write.replace("#", "i"), "s += (long) " + read + ";", "s += (long) a.get" + title + "();",
                "b.put" + title + "((" + type + ") (i * p)); s += b.position();", write.replace("#", "i") + " s += bytePair[1][p];");
        return "ByteBuffer a = " + view.replace("#", "0") + ", b = " + view.replace("#", "1") + "; for (" + any("int", "long")
                + any(" i = from; i < to; i += ", " i = to; i >= from; i -= ") + size + ") { " + body + " } s += b.rewind().hashCode();";
    }

    /** Writes a number byte by byte, in either order, perhaps with a flaw or with a read in between. */
    String packingWalk() {
        int size = random.nextBoolean() ? 4 : 8, flaw = random.nextInt(4 * size);
        boolean isReversed = random.nextBoolean();
        String index = any("i + #", "i + q + #", "j++"), form = any("v >> #", "v >>> #", "v >> # & 255");
        StringBuilder body = new StringBuilder(any("int", "long", "long") + " v = " + any("i * 0x1234567", "(int) s * i", "a[i + p] * -0x7654321") + "; ");
        for (int i = 0; i < size; i++)
            body.append("b[" + index.replace("#", "" + i) + "] = (byte) (" + form.replace("#", "" + 8 * (isReversed ? size - 1 - i : i)) + "); ").append(i != flaw ? "" : any("v++; ", "s += a[i + 1]; ", "a[i + 2] = 1; "));
        return "byte[] a = bytePair[0], b = bytePair[1]; s = p; for (int i = from, j = q; i < to; i += " + size + ") { " + body + "}";
    }

    /** A field that each turn reads and writes. The two objects may be one. */
    String fieldWalk() {
        String field = any("a.intField", "a.intField", "a.longField", "intStatic"), step = field + any("++", "++", " += 2", " += p + 1");
        String body = any("s += intPair[0][(int) @ & 127];", "intPair[1][(int) @]++;", "b.intField++;", "s += b.intField;", "if (i == q) continue;", "if (p > 17) s += @;", "if (s > 9 * q) break;", "");
        return "Thing a = things[0], b = things[p & 1]; @ = from; int i = from; for (; ".replace("@", field) + any(field, "i") + " < to; i++) { "
                + (any(body + step + ";", step + "; " + body) + any("", body)).replace("@", field) + " } s += i + " + field + ";";
    }

    /** It may do nothing but count, start past its limit, or come near an end of its type. */
    String countingWalk() {
        String type = any("int", "long"), near = type.equals("int") ? "Integer" : "Long", step = any("1", "1", "2", "3", "8");
        String base = any("0", "-70", near + ".MAX_VALUE - 210", near + ".MIN_VALUE + 9", "(" + type + ") p << 44", "(" + type + ") (1L << 32) - 50");
        String head = any("for (i = low; i < high; i += S) B", "for (i = low; i <= high; i += S) B", "for (i = high; i > low; i -= S) B", "for (i = low + 99; i < high; i += S) B",
                "for (i = low; i != high; i++) B", "i = low; do B while ((i += S) < high);", "for (i = high; --i >= low;) B");
        String check = "Objects.checkIndex(" + any("i - base", "(i - low) * 2", "(long) (int) (i - base) + q", "(int) (i - base) & 0xffffffffL") + ", " + any("190L", "300L + p", "Long.MAX_VALUE") + ")";
        String body = any("", "", "intStatic += 2;", "s = s * 3 + i;", "s += " + check + ";", "s += " + check + ";", "s ^= intPair[0][(int) (i - base)];", "if ((i * 4 + q * (from / 8) & 3) != 0) throw new IndexOutOfBoundsException();");
        return type + " base = " + base + ", low = base + from, high = base + to, i; int n = 0; " + head.replace("S", step).replace("B", "{ n -= 3; s += 5; " + body + " }") + " s += 31L * i + n + intStatic;";
    }

    /** Invariant branches, whose arms choose constants, or objects that only an arm has tested. */
    String switchingWalk() {
        StringBuilder body = new StringBuilder();
        for (int count = 1 + random.nextInt(3); count > 0; count--)
            body.append(any("s += (? ? (Odd) a : (Odd) b).oddField;", "if (? && a instanceof Odd odd) s += odd.oddField;", "s += (? ? (int[]) c : into).length;",
                    "{ Thing t; if (?) { s += a.intField; t = a; } else { s -= b.intField; t = b; } s += t.longField; }", "s += 99 / (? ? q : 7);",
                    "{ Thing t = pair[1]; if (t == null) return s + pair[0].intField; s += t.longField; }", "if (b == null) { s += a.intField; break; } s -= b.intField;",
                    "into[i] = into[i + 1] " + any("<<", ">>", ">>>") + " (? ? 33 : -2);", "s += into[(i << (? ? 32 : 64)) + (q >> (? ? 35 : 3))];", "if (?) into[i] += i; else s ^= into[i + q];",
                    "if (?) continue;").replace("(?", "(" + any("p > 17", "p > 17", "q != 3", "a == b")));
        return "Thing a = from + p == 40 ? null : p > 17 && to % 16 > 0 ? Kernels.SUBTYPE : things[0], b = to % 23 == 0 ? null : Kernels.SUBTYPE; int[] into = intPair[0];"
                + "Thing[] pair = {things[0], b}; Object c = p > 17 && to % 15 > 0 ? intPair[1] : a; " + any("", "for (int again = 0; again < 4; again++) ") + "for (int i = from; i < to; i++) { " + body + " }";
    }

    /** Too irregular for vectors, so that it is unrolled. It may end early, or have inner loops with constant turns. */
    String scalarWalk() {
        String type = any(NUMBERS), step = any("1", "1", "1", "2", "3");
        StringBuilder body = new StringBuilder();
        for (int count = 1 + random.nextInt(5) / 2; count > 0; count--)
            body.append(any("s = s * " + any("3", "5", "9", "15", "31", "33", "-7") + " + (long) a[i];", "b[(int) a[i] & 63]++;", "b[i + 1] += a[i];", "a[j] = b[i];", "if (a[i] == b[q]) break;",
                    "if (s % 61 == 7) return -s;", "if (a[i] > b[i + 2]) { s ^= i; continue; }", "s += 1000 / (i - 150 - p);", "names[i] = names[i + 1];", "if (i > 0) s -= (long) a[i - 1];",
                    "intStatic += (int) a[i];", "things[0].longField += i;",
                    "for (" + any("int k = 0; k < 3; k++", "int k = 4; k >= 0; k -= 2", "int k = 31; k != 34; k++", "long k = 1; k < 8; k += 3", "int k = 0x7ffffffc; k < 0x7fffffff; k++") + ") { "
                            + any("", "if (k == 2) continue; ", "if (b[(int) k & 7] == a[i]) break; ") + any("s += (long) a[i + (int) k % 64];", "b[i] += a[i + (int) k];", "s ^= i << k;", "s++;") + " }"));
        String head = any("int i = from, j = q; i < to; i += S, j++", "int i = from, j = q; i <= to; i += S, j++", "int i = to, j = q; i > from; i -= S, j++", "int i = from, j = q; i != to; i++, j++",
                "int i = from, j = to; i < j; i++, j--", "int i = from, j = to; j > i; i++, j--", "int i = from, j = 0; i < (p == 35 && from == 8 ? 1L << 32 : to); i += S, j++");
        return "#[] a = #Pair[0], b = #Pair[1]; Object[] names = Kernels.NAMES; names[q] = names[p + 90] = null; names[to & 127] = a; for (".replace("#", type) + head.replace("S", step) + ") { " + body
                + " } s += intStatic + things[0].longField + java.util.Arrays.asList(names).indexOf(a);";
    }

    /** Other loops that take the arguments of a kernel. */
    String walk(int number) {
        String loop = switch (number % 6) { case 0 -> random.nextInt(3) > 0 ? bufferWalk() : packingWalk(); case 1 -> random.nextInt(3) > 0 ? fieldWalk() : unrolledWalk(); case 2 -> switchingWalk(); case 3 -> countingWalk(); default -> scalarWalk(); };
        String pair = Arrays.stream(NUMBERS).map(type -> type + "Pair").filter(loop::contains).findAny().orElse("intPair");
        return "static long k" + number + "(int from, int to, int p, int q) { long s = 0; " + loop + " return s; }\n"
                + "static long check" + number + "() { return Kernels.run(" + unit + "::k" + number + ", false, new Object[][] {" + pair + "}); }\n";
    }

    /** Changes something that compiled code may have assumed, once or twice, under the running frames. */
    String change() {
        String due = "isDue(" + (300 + random.nextInt(400)) + ")", ticket = "t" + names++;
        String what = any("MUTABLE.setTarget(handles[++turn & 7])", "MUTABLE.setTarget(handles[++turn & 7])", "VOLATILE.setTarget(handles[++turn & 7])",
                "SwitchPoint.invalidateAll(new SwitchPoint[] {POINTS[" + random.nextInt(method + 1) + "]})", "base = new LATE()", "scramble()", "System.gc()");
        if (what.contains("LATE")) what = what.replace("LATE", lateClass());
        String errand = "int " + ticket + " = ask(" + due + ", () -> " + what + "); ";
        return switch (random.nextInt(4)) {
            case 0 -> "if (" + due + ") " + what + ";";
            case 1 -> "perform(" + due + ", () -> " + what + ");";
            case 2 -> "{ " + errand + "while (" + any("finished", "(int) FINISHED.getAcquire()") + " != " + ticket + ") {} }";
            default -> "{ " + errand + "while ((int) VIA_SIGNAL.invokeExact() != " + ticket + ") {} while (finished != " + ticket + ") {} }";
        };
    }

    /** What both the methods and the rival do. The order makes no difference, but a lost update does. */
    String contend(String amount) {
        String old = "o" + names++;
        return any("TOTAL.getAndAdd((long) #);", "synchronized (LOCK) { lockedTotal += #; }", "addLocked(#);", "{ addLocked(1); addLocked(#); }",
                "for (long @ = total; !TOTAL.weakCompareAndSet(@, @ + #); @ = total) {}", "published = new Pair(#);",
                "if (!published.isWhole()) TOTAL.getAndAdd(1L << 40);").replace("#", amount).replace("@", old);
    }

    /** Gives the variables other objects on some paths or turns, or one object two names, or locks one while code may trap. */
    String mergeOrLock(String cell, String twin, String box) {
        StringBuilder steps = new StringBuilder();
        for (int count = random.nextInt(4); count > 0; count--)
            steps.append(any("", "if " + condition(1)) + any("W = W.plus(#);", "W = W.plus(#);", "C = new Cell(C.inner);", "W = C.plus(#);", "B++;", "B += # & 255;", "W.intField ^= #;",
                    "C.addLocked(#, " + late() + ");", "W.addLocked(#, " + late() + ");", "synchronized (C) { C.intField++; }", any("W = W.plus(1);", "{ Cell other_ = W; W = W.plus(2); other_.intField++; W.intField += other_.intField; }",
                            "if " + condition(0) + " intStatic += W == C ? 1 : 2; else { Cell old_ = W; W = new Cell(C.inner); if " + condition(0) + " W = old_; W.intField++; intStatic += old_.intField; }"))
                    .replaceAll("\\bW\\b", twin).replaceAll("\\bC\\b", cell).replaceAll("\\bB\\b", box).replace("#", value("int", 0)) + "\n");
        String turn = "i" + names++;
        return random.nextBoolean() ? steps.toString() : "for (int @ = clock & 3; @ > 0; @--) { ".replace("@", turn) + steps + "} ";
    }

    /** Objects that the statements within can use as variables. They escape late, or never. */
    String withObjects(int depth) {
        String type = any(NUMBERS), cell = "c" + names++, pair = "p" + names++, box = "b" + names++, twin = "w" + names++;
        String head = "{ Cell " + cell + " = new Cell(new Cell(" + object(0) + ")); " + type + "[] " + pair + " = {" + value(type, 0) + ", " + value(type, 0) + "}; "
                + any("Integer " + box + " = " + value("int", 1), "Long " + box + " = " + value("long", 1)) + "; Cell " + twin + " = new Cell(null);\n";
        List<String> added = List.of(cell + "." + type + "Field", "((Cell) " + cell + ".inner)." + type + "Field", pair + "[0]", pair + "[1]");
        variables.get(type).addAll(added);
        String body = any(added) + " = " + value(type, 1) + "; " + mergeOrLock(cell, twin, box) + block(depth) + mergeOrLock(cell, twin, box) + any(added) + " += " + value(type, 1) + ";\n";
        variables.get(type).removeAll(added);
        String escape = any("kept = " + cell, "kept = " + cell + ".inner", "longStatic += " + box + ".toString().length() + (" + "(Object) " + box + " == (Object) 7 ? 1 : 0)", "longStatic += " + cell + ".sum()");
        return head + body + "if " + (random.nextInt(4) == 0 ? condition(1) : late()) + " " + escape + "; " + type + "Static += " + String.join(" + ", added)
                + "; longStatic += " + twin + ".intField + " + box + " + (kept == " + cell + " || " + cell + ".inner == null ? 1 : 2); }";
    }

    String statement(int depth) {
        String type = any(NUMBERS);
        return switch (depth <= 0 ? 0 : random.nextInt(24)) {
            case 1, 2 -> "if " + condition(2) + block(depth - 1) + "else " + block(depth - 1);
            case 3, 4 -> loop(depth - 1);
            case 5, 16, 17 -> "try { " + block(depth - 1) + any("", "failSometimes(" + value("int", 0) + "); ", "intStatic += other.failsOften(); ") + block(0) + "} " + "catch (" + any("Arithmetic", "NullPointer", "ClassCast", "IllegalState", "Runtime", "Runtime") + "Exception e" + names++ + ") " + block(depth - 1);
            case 6 -> "try { " + block(depth - 1) + any("", "failSometimes(clock); ") + "} finally { longStatic += " + value("long", 0) + "; }";
            case 7 -> "synchronized (" + object(0) + ") " + block(depth - 1);
            case 8 -> "switch (" + index(1) + ") { case 0: " + block(depth - 1) + "case " + any("1", "5", "900") + ": " + block(depth - 1) + "break; default: " + block(0) + "}";
            case 9 -> "other = " + any("new Thing(other.next)", "new Odd(self)", "(Odd) " + object(1), object(1)) + ";";
            case 10 -> "if " + condition(1) + any(" throw new IllegalStateException();", " return " + value("long", 1) + ";");
            case 11, 12, 13 -> countedLoop(depth - 1);
            case 14, 15 -> withObjects(depth - 1);
            case 18 -> loops > 0 ? statement(0) : longLoop();
            case 19, 20 -> change() + " intStatic += " + any(handleCall(0), "base.step(clock)") + ";";
            case 21, 22 -> switch (random.nextInt(5)) {
                case 0 -> contend(any(variables.get("int")));
                case 1 -> any("REFLECTED_FIELD", "reflectedField") + ".setInt(" + object(1) + ", " + value("int", 1) + ");";
                case 2 -> "BYTES_AS_INTS.set(" + any("bytes", "byteRows[clock & 7]") + ", " + index(0) + " & 3, " + value("int", 1) + "); intStatic += " + place("byte", 1) + ";";
                case 3 -> "VarHandle." + any("full", "acquire", "release", "loadLoad", "storeStore") + "Fence();";
                default -> access("long", any("set", "setOpaque", "setRelease", "setVolatile")) + value("long", 1) + ");";
            };
            default -> place(type, 2) + any(" = ", " += ") + value(type, 3) + ";";
        };
    }

    String block(int depth) {
        StringJoiner statements = new StringJoiner("\n", "{ ", " } ");
        for (int count = 1 + random.nextInt(3); count > 0; count--) statements.add(statement(depth));
        return statements.toString();
    }

    /** Without a handler most calls would end early. */
    String outerBlock(int depth) { return random.nextBoolean() ? block(depth) : "try " + block(depth) + "catch (RuntimeException e" + names++ + ") { longStatic++; } "; }

    String method() {
        StringBuilder head = new StringBuilder("static " + any("", "", "synchronized ") + "long m" + method + "(Thing self");
        StringBuilder locals = new StringBuilder("Thing other = self;\n"), sum = new StringBuilder("0");
        for (String type : NUMBERS) {
            head.append(", " + type + " " + type + "0");
            variables.put(type, new ArrayList<>(List.of(type + "0")));
        }
        for (int count = random.nextInt(20); count > 0; count--) {
            String type = any(NUMBERS), name = "v" + names++;
            locals.append(type + " " + name + " = " + value(type, 0) + ";\n");
            variables.get(type).add(name);
        }
        for (String type : NUMBERS) for (String name : variables.get(type)) sum.insert(0, "(").append(") * 31 + Double.hashCode(" + name + ")");
        return head + ") throws Throwable {\n" + locals + any("", change()) + outerBlock(3) + outerBlock(2) + "return " + sum + ";\n}\n";
    }

    String unit() {
        StringBuilder text = new StringBuilder("""
                class %s extends Shared {
                static final CallSite MUTABLE = new MutableCallSite(H%d), VOLATILE = new VolatileCallSite(H%d);
                static final MethodHandle VIA_MUTABLE = MUTABLE.dynamicInvoker(), VIA_VOLATILE = VOLATILE.dynamicInvoker();
                static final SwitchPoint[] POINTS = new SwitchPoint[%d];
                static { java.util.Arrays.setAll(POINTS, i -> new SwitchPoint()); }
                static class Base { int step(int n) { return n + 1; } }
                static Base base = new Base();
                """.formatted(unit, random.nextInt(HANDLES), random.nextInt(HANDLES), METHODS)), calls = new StringBuilder();
        for (method = 0; method < METHODS; method++) {
            text.append(method());
            calls.append("case " + method + " -> m" + method + "(things[round % 7], round * 77, (long) round << 29, round / 3f, round * 0.7, (byte) round, (char) -round, (short) (round * 999));\n");
        }
        for (method = 0; method < METHODS; method++)
            text.append("static final MethodHandle SWITCHED%d = POINTS[%1$d].guardWithTest(H%d, H%d);\n".formatted(method, random.nextInt(HANDLES), random.nextInt(HANDLES)));
        StringJoiner checks = new StringJoiner(", ");
        for (int number = 0; number < KERNELS + WALKS; number++) {
            text.append(number < KERNELS ? kernel(number) : walk(number));
            checks.add("check" + number + "()");
        }
        for (int number : lateClasses)
            text.append("static class Late%d extends Base { static final int CONSTANT = intStatic += clock; static int counter; static { %s } int step(int n) { return n + CONSTANT; } }\n"
                    .formatted(number, any("", "scramble();", "MUTABLE.setTarget(H3);", "if (mode > 0) throw REFUSAL;")));
        return text + """
                long call(int which, int round) throws Throwable { return switch (which) {
                %sdefault -> 0; }; }
                void rival(int round) { %s %s %s }
                long[] kernels() { return new long[] {%s}; }
                }
                """.formatted(calls, contend("round"), contend("round"), contend("round"), checks);
    }

    static String forEachType(String format) {
        StringBuilder text = new StringBuilder();
        for (String type : NUMBERS) text.append(format.replace("#", type));
        return text.toString();
    }

    static String varHandles(String type) {
        return """
                static final VarHandle @_STATIC = shared("#Static", #.class), @_ELEMENT = arrayElementVarHandle(#[].class),
                        @_FIELD = find(in -> in.findVarHandle(Thing.class, "#Field", #.class));
                """.replace("@", type.toUpperCase()).replace("#", type);
    }

    public static void main(String[] args) throws Exception {
        StringBuilder text = new StringBuilder("""
                import java.lang.invoke.*;
                import java.nio.*;
                import java.util.Objects;
                import java.util.concurrent.*;
                import static java.lang.invoke.MethodHandles.*;
                import static java.lang.invoke.MethodType.methodType;

                interface Marked {}
                interface Service { int viaInterface(int n); }
                class Thing implements Service {
                    Thing next;
                    %s
                    Thing(Thing next) { this.next = next == null ? this : next; }
                    int virtual(int n) { return intField += n; }
                    synchronized int failsOften() { return 100 / (++byteField & 3); }
                    public int viaInterface(int n) { return n ^ charField; }
                }
                class Odd extends Thing implements Marked {
                    int oddField = 5;
                    Odd(Thing next) { super(next); }
                    int virtual(int n) { return 1000 / (n | 64) + byteField++; }
                    public int viaInterface(int n) { return next.virtual(n >> 3); }
                }
                class Cell {
                    final Object inner;
                    %s
                    Cell(Object inner) { this.inner = inner; }
                    Cell plus(int n) { Cell sum = new Cell(inner); sum.intField = intField + n; return sum; }
                    synchronized void addLocked(int n, boolean escapes) {
                        intField += 1000 / (n + Shared.clock - 611);
                        if (escapes) longField += Thread.holdsLock(this) ? 1 : 2;
                    }
                    long sum() { return %s (inner instanceof Cell cell ? cell.sum() : 1); }
                }
                class Pair {
                    final int[] halves;
                    Pair(int n) { halves = new int[] {n, ~n}; }
                    boolean isWhole() { return halves[0] == ~halves[1]; }
                }
                class Handles {
                    interface Lookup<T> { T find(MethodHandles.Lookup in) throws ReflectiveOperationException; }
                    static <T> T find(Lookup<T> what) {
                        try { return what.find(lookup()); } catch (ReflectiveOperationException e) { throw new AssertionError(e); }
                    }
                    static MethodHandle own(String name, Class<?> result, Class<?>... parameters) {
                        return find(in -> in.findStatic(Handles.class, name, methodType(result, parameters)));
                    }
                    static VarHandle shared(String name, Class<?> type) { return find(in -> in.findStaticVarHandle(Shared.class, name, type)); }
                    static int counting(int n) { return n * 3 + Shared.intStatic++; }
                    static int dividing(int n) { return 1000 / (n & 63); }
                    static long mixing(long a, Object b) { return a * 5 + (Integer) b; }
                    static boolean isEven(int n) { return (n & 1) == 0; }
                    static final MethodHandle VIRTUAL = find(in -> in.findVirtual(Thing.class, "virtual", methodType(int.class, int.class)));
                    static final java.lang.reflect.Method REFLECTED = find(in -> Thing.class.getDeclaredMethod("virtual", int.class));
                    static final java.lang.reflect.Field REFLECTED_FIELD = find(in -> Thing.class.getDeclaredField("intField"));
                    static java.lang.reflect.Method reflected = REFLECTED;
                    static java.lang.reflect.Field reflectedField = REFLECTED_FIELD;
                    static final MethodHandle H0 = own("counting", int.class, int.class), H1 = own("dividing", int.class, int.class), H2 = identity(int.class),
                            H3 = VIRTUAL.bindTo(new Odd(null)), H4 = filterReturnValue(H0, H0), H5 = guardWithTest(own("isEven", boolean.class, int.class), H0, H2),
                            H6 = catchException(H1, ArithmeticException.class, dropArguments(H0, 0, ArithmeticException.class)),
                            H7 = explicitCastArguments(insertArguments(own("mixing", long.class, long.class, Object.class), 0, 9L), H0.type());
                    static final MethodHandle[] handles = {H0, H1, H2, H3, H4, H5, H6, H7};
                }
                class Kernels {
                    interface Kernel { long run(int from, int to, int p, int q); }
                    static final int ROUNDS = 120, SHORT = 200, LONG = 68000;
                    static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(SHORT + 1);
                    static final Odd SUBTYPE = new Odd(null);
                    static final Object[] NAMES = new Object[SHORT];
                    static final double[] ODD = {0.0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0, 1, -1, 128, 0x1p31, -0x1p31, 0x1p63, -0x1p63};
                    /** Of random bits, small numbers and the ends of each type's range. */
                    static Object fresh(Object[] pair, int length, java.util.Random random) {
                        Object array = java.lang.reflect.Array.newInstance(pair.getClass().componentType().componentType(), length);
                        for (int i = 0; i < SHORT; i++) {
                            long bits = random.nextLong();
                            double real = (bits & 48) == 0 ? ODD[random.nextInt(ODD.length)] : bits / 1e17;
                            %s
                        }
                        for (int i = SHORT; i < length; i += SHORT) System.arraycopy(array, 0, array, i, SHORT);
                        return array;
                    }
                    static int hash(Object array) { return %s 0; }
                    /** Once the kernel is compiled, it may get more than a strip, and then it fails in the middle of a vector. */
                    static long run(Kernel kernel, boolean runsLong, Object[]... pairs) {
                        var random = new java.util.Random(Shared.mode);
                        long sum = 0;
                        for (int round = 0; round < ROUNDS; round++) {
                            int length = runsLong && round == ROUNDS - 12 ? LONG : SHORT, from = random.nextInt(9), p = random.nextInt(36), q = random.nextInt(36);
                            int to = round > ROUNDS - 8 && round %% 2 == 0 ? SHORT - 3 : length == LONG ? LONG - 70 : from + random.nextInt(140);
                            for (int i = 0; round %% 4 == 0 && i < pairs.length; i++) {
                                pairs[i][0] = fresh(pairs[i], length, random);
                                pairs[i][1] = random.nextBoolean() ? pairs[i][0] : fresh(pairs[i], length, random);
                            }
                            try {
                                sum = sum * 31 + kernel.run(from, to, p, q);
                            } catch (RuntimeException e) {
                                sum += e.getClass().getName().length();
                            }
                            for (int i = 0; round %% 4 == 3 && i < pairs.length; i++) sum = sum * 31 + hash(pairs[i][0]) + 7L * hash(pairs[i][1]);
                        }
                        return sum;
                    }
                }
                abstract class Threads extends Handles {
                    static final ExecutorService others = Executors.newFixedThreadPool(2);
                    static final Object LOCK = new Object();
                    static final MutableCallSite SIGNAL = new MutableCallSite(constant(int.class, 0));
                    static final MethodHandle VIA_SIGNAL = SIGNAL.dynamicInvoker();
                    static volatile int finished;
                    static volatile long total;
                    static long lockedTotal;
                    static int clock, asked, lastChange;
                    static Pair published = new Pair(0);
                    static void addLocked(int n) { synchronized (LOCK) { lockedTotal += n; } }
                    static boolean isDue(int round) { return clock == round && lastChange != round && (lastChange = round) > 0; }
                    static void perform(boolean isDue, Runnable errand) { if (isDue) errand.run(); }
                    /** Returns what `finished` and the signal will be once the errand is done. */
                    static int ask(boolean isDue, Runnable errand) {
                        if (!isDue) return asked;
                        int ticket = ++asked;
                        others.submit(() -> {
                            try {
                                errand.run();
                            } finally {
                                SIGNAL.setTarget(constant(int.class, ticket));
                                MutableCallSite.syncAll(new MutableCallSite[] {SIGNAL});
                                finished = ticket;
                            }
                        });
                        return ticket;
                    }
                }
                abstract class Shared extends Threads {
                    static final VarHandle FINISHED = shared("finished", int.class), TOTAL = shared("total", long.class);
                    static final VarHandle BYTES_AS_INTS = byteArrayViewVarHandle(int[].class, java.nio.ByteOrder.BIG_ENDIAN);
                    static final int[] wide = new int[64];
                    static int mode, fuel, turn;
                    static Object kept;
                    static final RuntimeException REFUSAL = new IllegalStateException();
                    static Thing[] things = new Thing[8];
                    %s
                    static void failSometimes(int n) { if ((n + ++intStatic) %% 3 == 0) throw (n & 8) == 0 ? REFUSAL : new ClassCastException(); }
                    static void scramble() { intStatic++; longStatic ^= clock; ints[mode]--; intRows[clock & 7][1]++; things[1].intField += 3; }
                    abstract long call(int which, int round) throws Throwable;
                    abstract void rival(int round);
                    abstract long[] kernels();
                    void run() throws Exception {
                        for (int i = 0; i < 7; i++) things[i] = i %% 3 < mode ? new Odd(things[0]) : new Thing(things[0]);
                        for (int which = 0; which < %d; which++) {
                            long sum = lastChange = 0;
                            Future<?> rivalry = others.submit(() -> { for (int round = 0; round < 1000; round++) rival(round); });
                            for (int round = 0; round < 700; round++) {
                                fuel = 6;
                                clock = round;
                                if (kept instanceof Cell cell) sum += cell.sum();
                                try {
                                    sum = sum * 31 + call(which, round);
                                } catch (Throwable e) {
                                    sum = sum * 31 + e.getClass().getName().length();
                                }
                                %s
                            }
                            rivalry.get();
                            System.out.println(getClass().getName() + ".m" + which + " " + sum + " " + total + " " + lockedTotal);
                        }
                        System.out.println(getClass().getName() + " kernels " + java.util.Arrays.toString(kernels()));
                    }
                }
                """.formatted(forEachType("# #Field; volatile # own#Volatile; "), forEachType("# #Field; "), forEachType("Double.hashCode(#Field) + "),
                forEachType("if (array instanceof #[] a) a[i] = (bits & 32) == 0 ? (#) real : (#) bits; "), forEachType("array instanceof #[] #s ? java.util.Arrays.hashCode(#s) : "),
                varHandles("int") + varHandles("long") + forEachType("static # #Static; static volatile # #Volatile; static #[] #s = new #[8]; static #[][] #Rows = new #[8][], #Pair = new #[2][]; static { for (int i = 0; i < 8; i++) #Rows[i] = new #[16 + i]; } "), METHODS,
                forEachType("sum += Double.hashCode(#Static) + Double.hashCode(#Volatile) + Double.hashCode(things[round % 7].own#Volatile) + Double.hashCode(#s[round & 7]) + Double.hashCode(#Rows[round & 7][round % 13]) + Double.hashCode(things[round % 7].#Field); ")));
        StringBuilder runs = new StringBuilder();
        for (int first = Integer.parseInt(args[0]), seed = first; seed < first + Integer.parseInt(args[1]); seed++) {
            text.append(new Generate(seed).unit()).append(new Shapes(seed).unit("Shapes" + seed));
            runs.append("new Unit" + seed + "().run(); Shapes" + seed + ".runAll();\n");
        }
        Files.writeString(Path.of("Program.java"), text + Shapes.SUPPORT + "public class Program { public static void main(String[] args) throws Exception {\n"
                + "Shared.mode = Integer.parseInt(args[0]);\n" + runs + "Shared.others.shutdown(); } }\n");
    }
}
