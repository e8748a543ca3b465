import java.util.*;

/**
 * Small methods for Generate's programs. Generate's own are so large that they use up the budgets for inlining, removing
 * objects and copying blocks, and these are not. Each body is either called often, or stands in a loop of a method that is
 * called once, and so is reached by on-stack replacement. It works on these locals:
 *
 * <p>{@code s} is the checksum, {@code a}, {@code b} and {@code c} are ints, {@code x} and {@code y} any objects, {@code h} holds
 * another, and {@code u} and {@code v} are arrays of ints. {@code n}, {@code p} and {@code q} are small, and never assigned.
 */
class Shapes extends Choices {
    static final int COUNT = 24, CALLS = 700, TURNS = 3000;

    /** What the methods use. It is written once for all seeds. */
    static final String SUPPORT = """
            interface Valued { int value(); }
            class Plain implements Valued, Cloneable {
                int number; byte small; Object link;
                Plain(int number) { this.number = number; }
                public int value() { return number + small; }
                synchronized int bump(int n) { return number += n; }
                Plain copy() { try { return (Plain) clone(); } catch (CloneNotSupportedException e) { throw new AssertionError(e); } }
            }
            class Fancy extends Plain implements Marked { long extra = 3; Fancy(int n) { super(n); } public int value() { return number * (int) extra++; } }
            class Deep extends Deep1 { Deep(int n) { super(n); } public int value() { return 100 / (number & 31); } }
            %s
            record Point(int number, Object link) implements Valued { public int value() { return ~number; } }
            class Holder { Object item; int count; Holder(Object item) { this.item = item; } }
            class Signal extends RuntimeException { final int code; Signal(int code) { super(null, null, false, false); this.code = code; } }
            enum Color { RED, GREEN, BLUE }
            abstract class Small extends Shared {
                static final Holder HOLDER = new Holder(null);
                static final Plain PLAIN = new Plain(0);
                static final int[] TABLE = new int[24];
                static final Color[] COLORS = Color.values();
                static final String[] WORDS = {"", "a", "a\\0", "ab", "abcdefgh", "abcdefgi", new String("abcdefgh".toCharArray()), "abcdefghi", "\\u00e9b", "\\u0161", "a\\u0001",
                        "abcdefghijklmnopqrstuvwx", "abcdefghijklmnopqrstuvwy", "abcdefghijklmnopqrstuvwxy", "Aa", "BB"};
                static final java.lang.reflect.Field ITEM = find(in -> Holder.class.getDeclaredField("item")), SMALL = find(in -> Plain.class.getDeclaredField("small"));
                static final java.lang.reflect.Method BUMP = find(in -> Plain.class.getDeclaredMethod("bump", int.class));
                static final java.lang.reflect.Constructor<Fancy> MAKE = find(in -> Fancy.class.getDeclaredConstructor(int.class));
                static final Object[] THINGS = {1, 2L, null, "a", COLORS, null, PLAIN, HOLDER, 3, 4, null, null, TABLE, 5, "b", 6, new Point(7, null), 8};
                static final Object[] MANY = java.util.stream.IntStream.range(0, 4200).mapToObj(i -> THINGS[i %% THINGS.length]).toArray();
                static final java.util.List<Object> LISTED = new java.util.ArrayList<>(java.util.Arrays.asList(MANY)).subList(4180, 4200);
                static int steps;
                static Object escaped;
                static int signalIf(boolean fails, int n) { if (fails) throw new Signal(n); return n + 1; }
                static int refuseIf(boolean fails, int n) { steps++; if (fails) throw REFUSAL; return n; }
                static int tidy(boolean fails, int n) { try { return signalIf(fails, n); } finally { steps += n; } }
                static int recover(boolean fails, int n) { try { return signalIf(fails, n); } catch (Signal e) { return -e.code; } }
                static synchronized int share(int n) { return 1000 / n; }
                static int at(int[] array, int index) { return array[index]; }
                static int sum(int... terms) { int sum = 0; for (int term : terms) sum = sum * 3 + term; return sum; }
                static int indexOf(Object wanted, Object... all) { for (int i = 0; i < all.length; i++) if (all[i] == wanted) return i; return -1; }
                static int sign(int n) { return n < 0 ? -1 : n == 0 ? 0 : 1; }
                static int describe(Object o) {
                    return o instanceof Plain plain ? plain.number * 7 + plain.small : o instanceof Point point ? point.number() : o instanceof Holder holder ? holder.count + 11
                            : o instanceof int[] ints ? java.util.Arrays.hashCode(ints) : o instanceof Number number ? number.intValue() : o == null ? 0 : o.getClass().getName().length();
                }
                static int weigh(Object o) { int sum = 0; for (Object thing : THINGS) sum = sum * 5 + (thing == o ? 1 : describe(thing)); return sum; }
                static int weigh(int n) { return weigh(THINGS[n & 15]); }
                static long settle() {
                    long sum = steps + 3L * describe(escaped) + 5L * describe(HOLDER.item) + HOLDER.count + describe(PLAIN) + java.util.Arrays.hashCode(TABLE);
                    return Thread.holdsLock(PLAIN) || Thread.holdsLock(Small.class) || escaped != null && Thread.holdsLock(escaped) ? ~sum : sum;
                }
                interface Shape { long run(int n, int p, int q) throws Exception; }
                static void repeat(String name, int calls, Shape shape) {
                    long sum = 0;
                    for (clock = 0; clock < calls; clock++) {
                        try {
                            sum = sum * 31 + shape.run(clock %% 11, (clock >> 2) %% (2 + mode), clock * 7 %% 23 - 3);
                        } catch (Exception e) {
                            sum += e.getClass().getName().length();
                        }
                        if (clock %% 8 == 7) sum += settle();
                    }
                    System.out.println(name + " " + (sum + settle()));
                }
            }
            """.formatted(String.join("\n", java.util.stream.IntStream.range(1, 9)
                    .mapToObj(i -> "class Deep%d extends %s { Deep%1$d(int n) { super(n); } }".formatted(i, i == 8 ? "Fancy" : "Deep" + (i + 1))).toList()));

    enum Theme { THROWING, OBJECTS, COUNTING, LOCKING, COPYING, SPLITTING }

    final Deque<String> counters = new ArrayDeque<>();
    Theme theme;
    boolean isEnteredOnce;
    int names;

    Shapes(int seed) { super(~seed); }

    String variable() { return any("a", "b", "c"); }
    String counter() { return counters.isEmpty() ? "n" : "(int) " + any(List.copyOf(counters)); }
    String leaf() { return any(variable(), variable(), counter(), counter(), any("n", "p", "q"), any("0", "1", "2", "3", "-1", "7", "300")); }
    String name() { return any("x", "x", "y", "h.item", "h.item"); }
    String array() { return any("u", "v", "TABLE"); }
    String word() { return any("WORDS[" + leaf() + " & 15]", "WORDS[" + leaf() + " & 15]", any("\"\"", "\"a\"", "\"abcdefgh\"", "\"\\u0161\"", "\"abcdefghijklmnopqrstuvwx\"")); }

    /** False until the code has been compiled. */
    String late() { return "clock " + any("==", ">") + " " + (isEnteredOnce ? TURNS * 3 / 4 + random.nextInt(TURNS / 4) : CALLS / 2 + random.nextInt(CALLS / 2)); }

    String condition() {
        return "(" + switch (random.nextInt(theme == Theme.OBJECTS ? 9 : 6)) {
            case 0 -> late();
            case 1 -> late() + " && " + counter() + " == " + random.nextInt(4);
            case 2 -> any("p == 0", "p == 3", "q > 5", "q == 19");
            case 3, 4 -> leaf() + any(" < ", " == ", " >= ", " != ") + leaf();
            case 5 -> "(" + leaf() + " & " + any("1", "3", "15") + ") == 0";
            case 6 -> name() + any(" == null", " == " + name(), " != PLAIN");
            default -> name() + " instanceof " + any("Plain", "Fancy", "Deep", "Deep2", "Marked", "Valued", "Point", "Holder", "int[]", "Object[]", "Cloneable", "Number", "Integer");
        } + ")";
    }

    /** A call that is inlined, and throws. */
    String failing() {
        return any(any("signalIf", "signalIf", "refuseIf", "tidy", "recover") + "(" + condition() + ", " + leaf() + ")", "share(" + leaf() + " - " + any("q", "9") + ")",
                "at(" + array() + ", " + counter() + any("", " + q", " - 1") + ")");
    }

    String fresh() {
        return any("new Plain(#)", "new Plain(#)", "new Fancy(#)", "new Deep(#)", "new Point(#, @)", "new Holder(@)", "new int[] {#, 2}", "new Object[] {@}", "new Plain[1]", "Integer.valueOf(#)",
                "Long.valueOf(#)", "java.util.Optional.ofNullable(@)", "new Fancy(#).copy()", "@", "@", "PLAIN", "null").replace("#", leaf()).replace("@", name());
    }

    /** An int from an object, whose class the compiler may know only once it has removed the holder. */
    String inspection() {
        String type = any("Plain", "Plain", "Fancy", "Valued", "Deep");
        return any("(@ instanceof T ? ((T) @).value() : 5)", "(@ instanceof T ? ((T) @).value() : 5)", "((T) @).value()", "(@ instanceof Plain ? ((Plain) @).number++ : 0)", "(@ instanceof Plain ? ((Plain) @).copy().value() : 1)",
                "(@ instanceof int[] ? ((int[]) @)[p & 1]++ : 2)", "(@ instanceof Integer ? (Integer) @ : 4)", "(@ instanceof Number ? ((Number) @).intValue() : 4)",
                "(@ instanceof Holder && ((Holder) @).item instanceof T ? 6 : 7)", "(@ instanceof Point && ((Point) @).link() instanceof T ? 8 : 9)", "(@ instanceof java.util.Optional && ((java.util.Optional<?>) @).isPresent() ? 1 : 2)",
                "(@ != null && @.getClass() == T.class ? 1 : 2)", "(T.class.isInstance(@) ? 1 : 2)", "indexOf(@, x, y, null)").replace("@", name()).replaceAll("\\bT\\b", type);
    }

    String value(int depth) {
        if (depth <= 0) return leaf();
        return "(" + switch (random.nextInt(6)) {
            case 0 -> value(depth - 1) + any(" + ", " - ", " * ", " ^ ", " & ", " >> ") + value(depth - 1);
            case 1 -> condition() + " ? " + value(depth - 1) + " : " + leaf();
            case 2 -> any("h.count", "HOLDER.count", "steps", "TABLE[" + counter() + " & 15]", array() + "[" + any("0", "1", "p & 1") + "]", "u.length");
            default -> switch (random.nextInt(4) > 0 ? theme : any(List.of(Theme.values()))) {
                case THROWING -> failing();
                case OBJECTS -> inspection();
                case COUNTING -> "sum(" + any("", leaf(), leaf() + ", " + leaf() + ", " + leaf(), array()) + ")";
                case LOCKING -> any("PLAIN", "PLAIN", "new Plain(q)", "(x instanceof Plain ? (Plain) x : PLAIN)") + ".bump(" + leaf() + ")";
                case COPYING -> array() + "[" + leaf() + " & 3]";
                case SPLITTING -> any("sign(" + leaf() + ")", word() + ".compareTo(" + word() + ")", word() + ".equals(" + word() + ") ? 1 : 2");
            };
        } + ")";
    }

    String loop(int depth, boolean onlyCounts) {
        String i = "i" + names++, limit = any("n", "n", "q", "p + 1", counter() + " % 12", "u.length % 12", "" + random.nextInt(10));
        String head = any("for (int # = 0; # < L; #++) B", "for (int # = 0; # < L; #++) B", "for (int # = p; # <= L; # += 2) B", "for (long # = 0; # < L; #++) B", "for (int # = L; # > 0; #--) B",
                "for (int # = L; --# >= 0;) B", "{ int # = 0; do B while (++# < L); s += #; }", "{ int # = 1; for (; # < L; #++) B c += #; }", "for (int # : new int[] {n, 2, q}) B");
        StringBuilder body = new StringBuilder();
        counters.push(i);
        for (int count = random.nextInt(3); onlyCounts && count > 0; count--) body.append(any("a", "b", "s", "steps", "h.count", "HOLDER.count")).append(any("++; ", " -= 3; ", " += p; "));
        if (!onlyCounts) body.append(block(depth));
        counters.pop();
        return head.replace("#", i).replace("L", limit).replace("B", "{ " + i + "_: { " + body + "} }").replaceFirst("for \\(|do ", i + ": $0");
    }

    String jump() {
        if (counters.isEmpty()) return "s ^= 9;";
        String label = any(List.copyOf(counters));
        return "if " + condition() + any(" break " + label, " continue " + label, " break " + label + "_", isEnteredOnce ? " continue rounds" : " return s + a") + ";";
    }

    String attempt(int depth) {
        String e = "e" + names++, body = "try { " + statement(depth) + " " + variable() + " += " + failing() + "; " + statement(0) + " } ";
        return body + any("catch (Signal " + e + ") { s += " + e + ".code + a; " + statement(0) + " }", "catch (RuntimeException " + e + ") { s += b; " + any("", jump(), statement(depth)) + " }",
                "catch (ArithmeticException | IndexOutOfBoundsException " + e + ") { c++; }", "finally { s += c + h.count; " + any("", statement(0)) + " }");
    }

    String objectStatement() {
        return any("@ = %;", "@ = %;", "@ = ? ? % : FRESH;", "if ? @ = %;", "h = new Holder(%);", "{ Object t = x; x = y; y = t; }", "if (LATE) escaped = " + any("@", "h") + ";", "if (@ instanceof Plain) ((Plain) @).small += " + leaf() + ";",
                        "if (@ instanceof Object[]) ((Object[]) @)[0] = %;", any("ITEM.set(h, %);", "y = ITEM.get(h);", "x = MAKE.newInstance(q);", "if (@ instanceof Plain) s += (int) BUMP.invoke(@, (byte) q) + SMALL.getLong(@);"))
                .replace("@", name()).replace("= ? ?", "= " + condition() + " ?").replace("if ?", "if " + condition()).replace("= %", "= " + fresh()).replace("? % ", "? (Object) " + fresh() + " ")
                .replace("%)", fresh() + ")").replace("FRESH", fresh()).replace("LATE", late());
    }

    /** A loop that fetches objects ahead of itself, and so looks beyond either end of their array. */
    String walk() {
        String k = "k" + names++;
        return any("for (Object # : " + any("THINGS", "LISTED", "WORDS") + ") s += describe(#);", "for (int # = 20 - p; --# >= 0;) s = s * 3 + describe(MANY[#]);",
                "for (int # = 0; # < 15 + p; #++) s = s * 3 + describe(MANY[# + 4184]) + describe(THINGS[#]);").replace("#", k)
                .replaceFirst("describe\\(.*\\);", "weigh(" + k + ") + $0");
    }

    String copyStatement() {
        String length = any("0", "1", "2", "3", "4", "7", "8", "p", "n", "q"), local = any("u", "v"), type = any("byte", "char", "long", "double");
        return any("System.arraycopy(" + array() + ", " + any("0", "0", "1", "p") + ", " + array() + ", " + any("0", "0", "1", "p") + ", " + length + ");",
                "System.arraycopy(TABLE, " + counter() + ", TABLE, " + any("n", "q", "p") + ", " + length + ");", local + " = " + array() + ".clone();", local + " = " + any("u", "v", "new int[4]", "new int[n + 4]") + ";",
                local + " = java.util.Arrays.copyOf(" + array() + ", 4 + " + length + ");", array() + "[" + any("0", "1", "3", "p") + "] += " + leaf() + ";",
                "{ int[][] rows = new int[" + any("1", "2", "3") + "][" + any("4", "n + 4", "q + 2") + "]; rows[0][1] = q; rows[p & rows.length - 1][1]++; " + local + " = rows[0]; }",
                ("{ #[] from = #Rows[n & 7], to = from.clone(); from[n] += q; System.arraycopy(from, p, " + any("to", "from") + ", 1, " + length + "); s += java.util.Arrays.hashCode(to) + (long) from[n]; }").replace("#", type));
    }

    /** Each way to the test or switch brings it another constant. */
    String split(int depth) {
        String k = "k" + names++, choice = any(condition() + " ? 1 : " + condition() + " ? 2 : " + any("3", leaf()), "sign(" + leaf() + ")", condition() + " ? 0 : 2");
        String cases = "{ case 1: " + statement(depth) + any("", " break;") + " case 2: " + statement(0) + " break; default: " + statement(0) + " }";
        return any("switch (" + choice + ") " + cases, "{ int " + k + " = " + choice + "; switch (" + k + ") " + cases + " s += " + k + "; }",
                "{ int " + k + " = " + choice + "; if (" + k + any(" == 1", " > 0", " != 2") + ") " + block(depth) + " a += " + k + "; }",
                "{ Object " + k + " = " + condition() + " ? null : (Object) " + fresh() + "; if (" + k + " != null) { x = " + k + "; " + statement(depth) + " } }",
                "switch (" + word() + ") " + cases.replaceFirst("case 1:", "case \"Aa\": case \"a\":").replaceFirst("(?s)(.*)case 2:", "$1case \"BB\":"),
                "switch (" + any("COLORS[p % 3]", condition() + " ? Color.RED : Color.BLUE") + ") " + cases.replaceFirst("case 1:", "case RED:").replaceFirst("(?s)(.*)case 2:", "$1case BLUE:"),
                Runtime.version().feature() < 21 ? "s++;" : "switch (" + name() + ") { case null -> a++; case Fancy # when #.number > q -> { ".replace("#", k) + statement(depth)
                        + " } case Point(int #, Plain #_) -> b += # + #_.number; case Valued # -> c += #.value(); case Integer # when # < n -> s--; default -> s++; }".replace("#", k));
    }

    String statement(int depth) {
        int kind = depth <= 0 ? random.nextInt(4) : 2 + random.nextInt(8);
        if (kind <= 1) return any(variable(), variable(), "s", "h.count", "TABLE[" + counter() + " & 15]") + any(" = ", " += ", " ^= ") + value(2) + ";";
        if (kind == 4) return "if " + condition() + " " + block(depth - 1) + any("", "else " + block(depth - 1));
        if (kind == 5) return random.nextBoolean() ? jump() : attempt(depth - 1);
        if (kind >= 8 && counters.size() < 2) return loop(depth - 1, false);
        return switch (random.nextInt(5) > 0 ? theme : any(List.of(Theme.values()))) {
            case THROWING -> depth > 0 ? attempt(depth - 1) : variable() + " += " + failing() + ";";
            case OBJECTS -> objectStatement() + " s += " + inspection() + ";";
            case COUNTING -> loop(0, true);
            case LOCKING -> "synchronized (" + any("PLAIN", "PLAIN", "h", "u", "Small.class") + ") { " + (depth > 0 ? statement(depth - 1) : "steps += " + value(1) + ";") + " }";
            case COPYING -> random.nextInt(5) > 0 ? copyStatement() : walk();
            case SPLITTING -> depth > 0 ? split(depth - 1) : "s += " + value(2) + ";";
        };
    }

    String block(int depth) {
        StringJoiner statements = new StringJoiner("\n", "{ ", " } ");
        for (int count = 1 + random.nextInt(2); count > 0; count--) statements.add(statement(depth));
        return statements.toString();
    }

    /** The locals are made on each turn, or are carried round the loop that is entered. */
    String method(int number) {
        String locals = "int a = 1, b = 2, c = 3; Object x = null, y = null; Holder h = new Holder(null); int[] u = {1, 2, 3, 4}, v = " + any("u", "new int[4]", "TABLE") + ";\n";
        String body = (theme == Theme.OBJECTS ? "x = " + fresh() + "; h.item = " + fresh() + "; " : "") + (random.nextBoolean() ? loop(1, false) : block(2)) + statement(2);
        String sum = "s = s * 31 + a + 5L * b + 7L * c + h.count + u[0] + u[1] + u[3] + v[2]; " + any("", "if (" + late() + ") s += describe(x) + describe(y) + describe(h.item); ");
        String head = "static long s" + number + (isEnteredOnce ? "(int n0, int p0, int q0)" : "(int n, int p, int q)") + " throws Exception { long s = 0;\n";
        if (!isEnteredOnce) return head + locals + body + sum + "return s; }\n";
        boolean carries = random.nextBoolean();
        return head + (carries ? locals : "") + "rounds: for (int round = 0; round < " + TURNS + "; round++) { clock = round; int n = round % 11, p = (round >> 2) % (2 + mode), q = round * 7 % 23 - 3;\n"
                + (carries ? "" : locals) + "try { " + body + sum + "} catch (Exception e) { s += e.getClass().getName().length() + a; } } return s; }\n";
    }

    String unit(String name) {
        StringBuilder methods = new StringBuilder(), calls = new StringBuilder();
        for (int number = 0; number < COUNT; number++) {
            theme = Theme.values()[number % Theme.values().length];
            isEnteredOnce = number >= COUNT * 3 / 4;
            methods.append(method(number));
            calls.append("repeat(\"%s.s%d\", %d, %1$s::s%2$d);\n".formatted(name, number, isEnteredOnce ? 1 : CALLS));
        }
        return "abstract class " + name + " extends Small {\n" + methods + "static void runAll() {\n" + calls + "} }\n";
    }
}
