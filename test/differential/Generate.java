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

    String condition(int depth) {
        String type = any(NUMBERS);
        return switch (depth <= 0 ? 0 : random.nextInt(7)) {
            case 1 -> "(" + condition(depth - 1) + any(" && ", " || ", " ^ ") + condition(depth - 1) + ")";
            case 2 -> "(" + object(depth - 1) + any(" instanceof Odd", " instanceof Marked", " == null", " != other") + ")";
            case 3 -> "(mode == " + random.nextInt(3) + ")";
            default -> "(" + value(type, depth - 1) + any(" < ", " <= ", " == ", " != ", " > ", " >= ") + value(type, depth - 1) + ")";
        };
    }

    String operation(String type, int depth) {
        String a = value(type, depth - 1), b = value(type, depth - 1);
        if (isFloating(type)) return String.format(any("%s + %s", "%s - %s", "%s * %s", "%s / %s", "%s %% %s", "Math.min(%s, %s)", "Math.abs(%s)", "-%s"), a, b);
        return String.format(any("%s + %s", "%s - %s", "%s * %s", "%s & %s", "%s | %s", "%s ^ %s", "%s << %s", "%s >> %s", "%s >>> %s", "%s / (%s | 1)",
                "%s %% (%s | 1)", "%s / %s", "~%s", "Math.max(%s, %s)", "Long.rotateLeft(%s, (int) %s)", "Long.numberOfLeadingZeros(%s)", "Long.compare(%s, %s)"), a, b);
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

    String statement(int depth) {
        String type = any(NUMBERS);
        return switch (depth <= 0 ? 0 : random.nextInt(14)) {
            case 1, 2 -> "if " + condition(2) + block(depth - 1) + "else " + block(depth - 1);
            case 3, 4 -> loop(depth - 1);
            case 5 -> "try " + block(depth - 1) + "catch (" + any("Arithmetic", "NullPointer", "ClassCast", "Runtime") + "Exception e" + names++ + ") " + block(depth - 1);
            case 6 -> "try " + block(depth - 1) + "finally { longStatic += " + value("long", 0) + "; }";
            case 7 -> "synchronized (" + object(0) + ") " + block(depth - 1);
            case 8 -> "switch (" + index(1) + ") { case 0: " + block(depth - 1) + "case " + any("1", "5", "900") + ": " + block(depth - 1) + "break; default: " + block(0) + "}";
            case 9 -> "other = " + any("new Thing(other.next)", "new Odd(self)", "(Odd) " + object(1), object(1)) + ";";
            case 10 -> "if " + condition(1) + any(" throw new IllegalStateException();", " return " + value("long", 1) + ";");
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
                    public int viaInterface(int n) { return n ^ charField; }
                }
                class Odd extends Thing implements Marked {
                    Odd(Thing next) { super(next); }
                    int virtual(int n) { return 1000 / (n | 64) + byteField++; }
                    public int viaInterface(int n) { return next.virtual(n >> 3); }
                }
                class Shared {
                    static int mode, fuel;
                    static Thing[] things = new Thing[8];
                    %s
                    static void run(String name, java.util.function.LongBinaryOperator call) {
                        for (int i = 0; i < 7; i++) things[i] = i %% 3 < mode ? new Odd(things[0]) : new Thing(things[0]);
                        for (int which = 0; which < %d; which++) {
                            long sum = 0;
                            for (int round = 0; round < 700; round++) {
                                fuel = 6;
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
                """.formatted(forEachType("# #Field; "), forEachType("static # #Static; static #[] #s = new #[8]; "), METHODS,
                forEachType("sum += Double.hashCode(#Static) + Double.hashCode(#s[round & 7]) + Double.hashCode(things[round % 7].#Field); ")));
        StringBuilder runs = new StringBuilder();
        for (int first = Integer.parseInt(args[0]), seed = first; seed < first + Integer.parseInt(args[1]); seed++) {
            text.append(new Generate(seed).unit());
            runs.append("Shared.run(\"Unit" + seed + "\", (which, round) -> Unit" + seed + ".call((int) which, (int) round));\n");
        }
        Files.writeString(Path.of("Program.java"), text + "public class Program { public static void main(String[] args) {\n"
                + "Shared.mode = Integer.parseInt(args[0]);\n" + runs + "} }\n");
    }
}
