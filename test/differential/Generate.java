import java.nio.file.*;
import java.util.*;

/** Generate FIRST-SEED COUNT: writes Program.java, whose random methods print checksums that depend on its argument. */
public class Generate {
    static final String[] NUMBERS = {"int", "long", "float", "double", "byte", "char", "short"};
    static final int METHODS = 10;

    final Random random;
    final String unit;
    final Map<String, List<String>> variables = new HashMap<>();
    int method, names, loops;

    Generate(int seed) {
        random = new Random(seed);
        unit = "Unit" + seed;
    }

    <T> T any(List<T> choices) { return choices.get(random.nextInt(choices.size())); }
    String any(String... choices) { return any(List.of(choices)); }
    static boolean isFloating(String type) { return type.equals("float") || type.equals("double"); }

    String literal(String type) {
        if (isFloating(type)) return any("0.0", "-0.0", "1.5", "-3e9", "1e19", "Double.NaN", "1 / 0.0", "" + random.nextGaussian());
        return any("0", "1", "-1", "2", "7", "31", "32", "255", "0x80000000", "0x7fffffff", "Long.MIN_VALUE", random.nextInt() + "", random.nextLong() + "L");
    }

    String index(int depth) { return "(" + value("int", depth) + ") & " + (random.nextInt(12) == 0 ? 15 : 7); }
    String object(int depth) { return depth > 0 && random.nextBoolean() ? "things[" + index(depth - 1) + "]" : any("self", "self.next", "other"); }

    String place(String type, int depth) {
        return switch (random.nextInt(6)) {
            case 0 -> type + "s[" + index(depth - 1) + "]";
            case 1 -> object(depth - 1) + "." + type + "Field";
            case 2 -> type + "Static";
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
        if (isFloating(type)) return String.format(any("%s + %s", "%s - %s", "%s * %s", "%s / %s", "%s %% %s", "Math.min(%s, %s)", "Math.abs(%s)", "-%s"), a, b);
        return String.format(any("%s + %s", "%s - %s", "%s * %s", "%s & %s", "%s | %s", "%s ^ %s", "%s << %s", "%s >> %s", "%s >>> %s", "%s / (%s | 1)",
                "%s %% (%s | 1)", "%s / %s", "~%s", "%s & 255", "%s & 0xffffffffL", "(%s & 1023) / 8", "(%s >>> 3) %% 16", "Math.max(%s, %s)", "Long.rotateLeft(%s, (int) %s)", "Long.numberOfLeadingZeros(%s)", "Long.compare(%s, %s)"), a, b);
    }

    String call(int depth) {
        if (method == 0 || loops > 1 || random.nextBoolean()) return object(depth) + any(".virtual(", ".viaInterface(") + value("int", depth - 1) + ")";
        StringJoiner arguments = new StringJoiner(", ", "(--fuel < 0 ? 0 : m" + random.nextInt(method) + "(" + object(0) + ", ", "))");
        for (String type : NUMBERS) arguments.add(value(type, 0));
        return arguments.toString();
    }

    String value(String type, int depth) {
        String expression = switch (depth <= 0 ? random.nextInt(3) : random.nextInt(12)) {
            case 0 -> literal(type);
            case 1, 2 -> any(variables.get(type));
            case 3, 4 -> place(type, depth);
            case 5 -> value(any(NUMBERS), depth - 1);
            case 6 -> condition(depth - 1) + " ? " + value(type, depth - 1) + " : " + value(type, depth - 1);
            case 7 -> call(depth);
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
                    "if (other instanceof Odd) intStatic += ((Odd) other).oddField") + ";\n");
        }
        if (random.nextInt(3) == 0) body.append(statement(depth));
        loops -= 2;
        return "{ " + type + "[] " + a + " = " + (random.nextInt(6) == 0 ? late() + " ? null : " : "") + type + "Rows[clock & 7]; int " + left + " = 40; for (int " + i + " = " + head
                + ") { " + body + j + "++; if (--" + left + " < 0) break; } }";
    }

    /** Objects that the statements within can use as variables. They escape late, or never. */
    String withObjects(int depth) {
        String type = any(NUMBERS), cell = "c" + names++, pair = "p" + names++, box = "b" + names++;
        String head = "{ Cell " + cell + " = new Cell(new Cell(" + object(0) + ")); " + type + "[] " + pair + " = {" + value(type, 0) + ", " + value(type, 0) + "}; "
                + any("Integer " + box + " = " + value("int", 1), "Long " + box + " = " + value("long", 1)) + ";\n";
        List<String> added = List.of(cell + "." + type + "Field", "((Cell) " + cell + ".inner)." + type + "Field", pair + "[0]", pair + "[1]");
        variables.get(type).addAll(added);
        String body = any(added) + " = " + value(type, 1) + "; " + block(depth) + any(added) + " += " + value(type, 1) + ";\n";
        variables.get(type).removeAll(added);
        String escape = any("kept = " + cell, "kept = " + cell + ".inner", "longStatic += " + box + ".toString().length() + (" + "(Object) " + box + " == (Object) 7 ? 1 : 0)", "longStatic += " + cell + ".sum()");
        return head + body + "if " + (random.nextInt(4) == 0 ? condition(1) : late()) + " " + escape + "; " + type + "Static += " + String.join(" + ", added)
                + "; longStatic += " + box + " + (kept == " + cell + " || " + cell + ".inner == null ? 1 : 2); }";
    }

    String statement(int depth) {
        String type = any(NUMBERS);
        return switch (depth <= 0 ? 0 : random.nextInt(19)) {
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
            default -> place(type, 2) + any(" = ", " += ") + value(type, 3) + ";";
        };
    }

    String block(int depth) {
        StringJoiner statements = new StringJoiner("\n", "{ ", " } ");
        for (int count = 1 + random.nextInt(3); count > 0; count--) statements.add(statement(depth));
        return statements.toString();
    }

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
        return head + ") {\n" + locals + block(3) + block(2) + "return " + sum + ";\n}\n";
    }

    String unit() {
        StringBuilder text = new StringBuilder("class " + unit + " extends Shared {\n"), calls = new StringBuilder();
        for (method = 0; method < METHODS; method++) {
            text.append(method());
            calls.append("case " + method + " -> m" + method + "(things[round % 7], round * 77, (long) round << 29, round / 3f, round * 0.7, (byte) round, (char) -round, (short) (round * 999));\n");
        }
        return text + "static long call(int which, int round) { return switch (which) {\n" + calls + "default -> 0; }; }\n}\n";
    }

    static String forEachType(String format) {
        StringBuilder text = new StringBuilder();
        for (String type : NUMBERS) text.append(format.replace("#", type));
        return text.toString();
    }

    public static void main(String[] args) throws Exception {
        StringBuilder text = new StringBuilder("""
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
                    long sum() { return %s (inner instanceof Cell cell ? cell.sum() : 1); }
                }
                class Shared {
                    static int mode, fuel, clock;
                    static Object kept;
                    static final RuntimeException REFUSAL = new IllegalStateException();
                    static Thing[] things = new Thing[8];
                    %s
                    static void failSometimes(int n) { if ((n + ++intStatic) %% 3 == 0) throw (n & 8) == 0 ? REFUSAL : new ClassCastException(); }
                    static void run(String name, java.util.function.LongBinaryOperator call) {
                        for (int i = 0; i < 7; i++) things[i] = i %% 3 < mode ? new Odd(things[0]) : new Thing(things[0]);
                        for (int which = 0; which < %d; which++) {
                            long sum = 0;
                            for (int round = 0; round < 700; round++) {
                                fuel = 6;
                                clock = round;
                                if (kept instanceof Cell cell) sum += cell.sum();
                                try {
                                    sum = sum * 31 + call.applyAsLong(which, round);
                                } catch (RuntimeException e) {
                                    sum = sum * 31 + e.getClass().getName().length();
                                }
                                %s
                            }
                            System.out.println(name + ".m" + which + " " + sum);
                        }
                    }
                }
                """.formatted(forEachType("# #Field; "), forEachType("# #Field; "), forEachType("Double.hashCode(#Field) + "),
                forEachType("static # #Static; static #[] #s = new #[8]; static #[][] #Rows = new #[8][]; static { for (int i = 0; i < 8; i++) #Rows[i] = new #[16 + i]; } "), METHODS,
                forEachType("sum += Double.hashCode(#Static) + Double.hashCode(#s[round & 7]) + Double.hashCode(#Rows[round & 7][round % 13]) + Double.hashCode(things[round % 7].#Field); ")));
        StringBuilder runs = new StringBuilder();
        for (int first = Integer.parseInt(args[0]), seed = first; seed < first + Integer.parseInt(args[1]); seed++) {
            text.append(new Generate(seed).unit());
            runs.append("Shared.run(\"Unit" + seed + "\", (which, round) -> Unit" + seed + ".call((int) which, (int) round));\n");
        }
        Files.writeString(Path.of("Program.java"), text + "public class Program { public static void main(String[] args) {\n"
                + "Shared.mode = Integer.parseInt(args[0]);\n" + runs + "} }\n");
    }
}
