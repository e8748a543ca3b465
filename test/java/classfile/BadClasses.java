import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Classes that javac would not write, each with the error and message that defining, verifying or linking it gives. */
public class BadClasses {
    static final String OBJECT = "java/lang/Object";

    /** Opcodes by their name, and flags joined by '+' by theirs. */
    static int constant(String prefix, String names) {
        int value = 0;
        try {
            for (String name : names.split("\\+")) value |= Opcodes.class.getField(prefix + name.toUpperCase()).getInt(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(e);
        }
        return value;
    }

    /** Assembles one class from statements that are separated by commas. A method's instructions follow it. */
    static class Assembler {
        final ClassWriter writer = new ClassWriter(0);
        final Map<String, Label> labels = new HashMap<>();
        MethodVisitor code;
        String name;

        Assembler(String source) {
            for (String statement : source.split(",")) declare(statement.trim().split(" +"));
        }

        Label label(String text) { return labels.computeIfAbsent(text, unused -> new Label()); }

        void declare(String[] w) {
            switch (w[0]) {
                case "class" -> writer.visit(Opcodes.V17, constant("ACC_", w[1]), name = w[2], null, w.length > 3 ? w[3] : OBJECT,
                        Arrays.copyOfRange(w, Math.min(4, w.length), w.length));
                case "field" -> writer.visitField(constant("ACC_", w[1]), w[2], w[3], null, w.length > 4 ? w[4] : null);
                case "unused" -> writer.newNameType(w[1], w[2]);
                case "permits" -> writer.visitPermittedSubclass(w[1]);
                case "host" -> writer.visitNestHost(w[1]);
                case "member" -> writer.visitNestMember(w[1]);
                case "method" -> {
                    code = writer.visitMethod(constant("ACC_", w[1]), w[2], w[3], null, null);
                    code.visitMaxs(4, 4);
                }
                case "catch" -> code.visitTryCatchBlock(label(w[1]), label(w[2]), label(w[3]), w[4]);
                case "frame" -> frame(w);
                default -> {
                    if (w[0].endsWith(":")) code.visitLabel(label(w[0].replace(":", "")));
                    else instruction(constant("", w[0]), w);
                }
            }
        }

        /** The locals, then after a '|' the stack. */
        void frame(String[] w) {
            List<Object> locals = new ArrayList<>(), stack = new ArrayList<>(), into = locals;
            for (String type : Arrays.copyOfRange(w, 1, w.length)) {
                if (type.equals("|")) into = stack;
                else into.add(switch (type) {
                    case "top" -> Opcodes.TOP;
                    case "int" -> Opcodes.INTEGER;
                    case "this" -> Opcodes.UNINITIALIZED_THIS;
                    default -> labels.containsKey(type) ? label(type) : type;
                });
            }
            code.visitFrame(Opcodes.F_FULL, locals.size(), locals.toArray(), stack.size(), stack.toArray());
        }

        void instruction(int op, String[] w) {
            if (w.length == 1) code.visitInsn(op);
            else if (op == Opcodes.LDC) code.visitLdcInsn(w[1]);
            else if (op == Opcodes.NEWARRAY) code.visitIntInsn(op, Integer.parseInt(w[1]));
            else if (op == Opcodes.MULTIANEWARRAY) code.visitMultiANewArrayInsn(w[1], Integer.parseInt(w[2]));
            else if (op <= Opcodes.ASTORE || op == Opcodes.RET) code.visitVarInsn(op, Integer.parseInt(w[1]));
            else if (op <= Opcodes.JSR || op >= Opcodes.IFNULL) code.visitJumpInsn(op, label(w[1]));
            else if (op <= Opcodes.PUTFIELD) code.visitFieldInsn(op, w[1], w[2], w[3]);
            else if (op <= Opcodes.INVOKEINTERFACE) code.visitMethodInsn(op, w[1], w[2], w[3], op == Opcodes.INVOKEINTERFACE || w.length > 4);
            else code.visitTypeInsn(op, w[1]);
        }
    }

    /** Defines its own classes before it asks its parent. */
    static class Loader extends ClassLoader {
        final Map<String, byte[]> files = new HashMap<>();

        Loader(ClassLoader parent, int version, String... sources) {
            super(parent);
            for (String source : sources) add(version, source);
        }

        void add(int version, String source) {
            Assembler assembler = new Assembler(source);
            files.put(assembler.name.replace('/', '.'), ByteBuffer.wrap(assembler.writer.toByteArray()).putInt(4, version).array());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            byte[] bytes = files.get(name);
            return loaded != null ? loaded : bytes != null ? defineClass(name, bytes, 0, bytes.length) : super.loadClass(name, resolve);
        }
    }

    interface Action {
        void run() throws ReflectiveOperationException;
    }

    static void report(String title, Action action) {
        Throwable error = null;
        try {
            action.run();
        } catch (InvocationTargetException e) {
            error = e.getCause();
        } catch (ReflectiveOperationException | LinkageError e) {
            error = e;
        }
        System.out.println(title + ": " + (error == null ? "ok" : describe(error)));
    }

    /** Without hash codes, a misspelling of 17's, and the operands that HotSpot has half moved when its stack overflows. */
    static String describe(Throwable error) {
        String text = error.toString().replaceAll("@(0x)?\\p{XDigit}{4,}", "@").replace("unitialized", "uninitialized");
        return text.contains("Operand stack overflow") ? text.replaceAll("stack: .*", "") : text;
    }

    static void run(String title, Loader loader) {
        report(title, () -> Class.forName("T", true, loader).getMethod("run").invoke(null));
    }

    static void run(String title, String... sources) { run(title, new Loader(null, Opcodes.V17, sources)); }

    static String test(String code) { return "class public T, method public+static run ()V, " + code + ", return"; }

    static String constructor(String parent) {
        return ", method public <init> ()V, aload 0, invokespecial " + parent + " <init> ()V, return";
    }

    static String create(String name) { return "new " + name + ", dup, invokespecial " + name + " <init> ()V"; }

    static void link(String source) {
        for (int version : new int[] {Opcodes.V1_4, Opcodes.V1_6, Opcodes.V17}) {
            Loader loader = new Loader(null, version, source);
            report(version + " " + source, () -> Class.forName("T", true, loader));
        }
    }

    static void formats() {
        for (String flags : List.of("final+abstract", "interface", "interface+abstract+super", "annotation", "module"))
            link("class " + flags + " T");
        link("class interface+abstract T java/lang/Number");
        link("class public T [I");
        link("class public T T");
        link("class public T, method static m ()V, aconst_null, invokespecial T <init> ()I, return");
        link("class interface+abstract T, method public+abstract <init> ()V");
        if (Runtime.version().feature() > 17) link("class public T, unused <init> ()I"); // 17 is stricter than JVMS 4.4.6.
        link("class public T, method static m ()V, new a/, return");
        link("class public T " + OBJECT + " java/lang/Cloneable java/lang/Cloneable");
        for (String member : List.of("field public+private a I", "field final+volatile a I", "field public a.b I",
                "field public a-b I", "field public a V", "field public a La;b;", "field public a " + "[".repeat(256) + "I",
                "field public a I, field private a I", "field static a I text", "field public a I text", "method public a ()V",
                "method native a ()V, return", "method abstract+private a ()V", "method native <a> ()V", "method native a (V)V",
                "method native a (" + "J".repeat(128) + ")V", "method static a (JJI)V, return", "method static <init> ()V, return",
                "method public <init> ()I, return", "method public <clinit> ()V, return", "method static <clinit> (I)V, return",
                "host A, member B"))
            link("class public T, " + member);
        for (int version : new int[] {44, 62, 1 << 16 | 61, 0xFFFF << 16 | 61, 0xFFFF << 16 | 60, 7 << 16 | 55})
            run("version " + Integer.toHexString(version), new Loader(null, version, test("nop")));
    }

    static void code() {
        for (String body : List.of("nop", "pop, return", "lconst_0, lconst_0, iconst_0, return", "iload 1, return",
                "lconst_0, lstore 3, return", "lconst_0, lstore 1, iconst_0, istore 2, lload 1, return", "lconst_0, pop, return",
                "lconst_0, dup_x1, return", "iconst_0, lconst_0, dup2_x1, pop2, pop, pop2, return", "lconst_0, swap, return",
                "fconst_0, iconst_0, iadd, return", "iconst_0, ireturn", "aload 0, athrow", "aconst_null, athrow",
                "aload 0, arraylength, return", "iconst_1, newarray 3, return", "iconst_1, newarray 4, iconst_0, baload, return",
                "iconst_1, newarray 10, iconst_0, aaload, return", "iconst_1, iconst_1, multianewarray [I 2, return", "new [I, return",
                "new T, checkcast T, return", "new T, monitorenter, return", "new T, invokespecial " + OBJECT + " <init> ()V, return",
                "aload 0, invokespecial T <init> ()V, return", "aload 0, invokevirtual T <init> ()V, return",
                "aload 0, invokevirtual java/lang/Number intValue ()I, return", "aload 0, putstatic T a LMissing;, return",
                "aload 0, invokeinterface java/lang/Runnable run ()V, return",
                "iconst_1, newarray 10, invokeinterface java/lang/Runnable run ()V, return",
                "aload 0, invokevirtual " + OBJECT + " clone ()Ljava/lang/Object;, return",
                "iconst_1, newarray 10, invokevirtual " + OBJECT + " clone ()Ljava/lang/Object;, return",
                "aconst_null, invokespecial java/lang/String length ()I, return", "goto a, a:, return",
                "goto a, a:, frame int, return", "goto a, a:, frame top, aload 0, return", "return, iload 9, return",
                "iconst_0, iconst_0, ifeq a, pop, a:, frame top, return", "iconst_0, goto a, a:, frame top | top, pop, return",
                "n:, new T, a:, frame top | n, goto a",
                "catch a b b java/lang/String, a:, nop, b:, frame top | java/lang/String, return",
                "catch a b h java/lang/Error, a:, iconst_0, istore 0, b:, return, h:, frame java/lang/String | java/lang/Error, aload 0, return",
                "catch a b h java/lang/Error, a:, iconst_0, istore 0, nop, b:, return, h:, frame java/lang/String | java/lang/Error, return",
                "jsr s, aload 0, return, s:, astore 1, ret 1", "jsr s, aload 0, return, s:, astore 0, ret 0",
                "jsr s, iconst_0, istore 0, jsr s, iload 0, return, s:, astore 1, ret 1", "jsr s, ret 1, s:, astore 1, ret 1",
                "jsr s, return, s:, astore 1, jsr s, ret 1", "jsr s, return, s:, astore 1, aload 1, ret 1", "ret 0",
                "jsr s, jsr t, return, s:, astore 1, jsr t, ret 1, t:, astore 2, ret 2",
                "jsr s, jsr s, return, s:, astore 1, jsr t, jsr t, ret 1, t:, astore 2, ret 2",
                "jsr s, return, s:, astore 1, jsr t, return, t:, pop, ret 1", "new T, astore 2, jsr s, aload 2, return, s:, astore 1, ret 1"))
            link("class public T, method static m (Ljava/lang/String;)V, " + body);
        String superCall = "aload 0, invokespecial " + OBJECT + " <init> ()V";
        for (String body : List.of("return", "aload 0, invokespecial java/lang/String <init> ()V, return", superCall + ", " + superCall + ", return",
                "aload 0, iconst_0, putfield T own I, " + superCall + ", return", "aload 0, iconst_0, putfield T other I, " + superCall + ", return",
                "aload 0, getfield T own I, " + superCall + ", return", "goto a, a:, frame top, return",
                "catch a b h java/lang/Error, a:, " + superCall + ", b:, return, h:, frame top | java/lang/Error, return"))
            link("class public T, field public own I, method public <init> ()V, " + body);
        link("class public T java/util/AbstractList, method static m (Ljava/util/ArrayList;)I, aload 0, getfield java/util/AbstractList modCount I, ireturn");
        link("class public T java/util/AbstractList, method static m ()V, " + create("java/util/AbstractList") + ", return");
        for (String tag : List.of("", " interface"))
            run("indirect superinterface" + tag, test("nop").replaceFirst(" T", " T java/lang/Thread")
                    + ", method static m (LT;)V, aload 0, invokespecial java/lang/Runnable run ()V" + tag + ", return");
        byte[] hidden = new Assembler("class public T, method public m ()LT;, aload 0, areturn").writer.toByteArray();
        report("a hidden class passes for its name", () -> MethodHandles.lookup().defineHiddenClass(hidden, true));
    }

    /** Which classes the verifier for old versions loads to merge or assign two types. */
    static void missingTypes() {
        List<String> types = List.of("Ljava/lang/Object;", "LMissing;", "Ljava/lang/Runnable;", "[I", "[[I", "[LMissing;", "[[Ljava/lang/String;");
        for (String a : types)
            for (String b : types)
                for (String use : List.of("iconst_0, ifeq j, pop, aload 1, j:", "putstatic T f " + b)) {
                    String source = "class public T, method static m (" + a + b + ")V, aload 0, " + use + ", return";
                    if ((a + b).contains("Missing")) report(source, () -> Class.forName("T", true, new Loader(null, Opcodes.V1_4, source)));
                }
    }

    static void supertypes() {
        run("missing superclass", "class public T A");
        run("circle", "class public T A", "class public A T");
        run("final superclass", "class public T A", "class public+final A");
        run("interface as superclass", "class public T java/lang/Runnable");
        run("class as interface", "class public T " + OBJECT + " java/lang/Number");
        run("superclass of another package", "class public T p/A", "class super p/A");
        run("superclass not exported", "class public T jdk/internal/loader/BuiltinClassLoader");
        run("sealed superclass", "class public T A", "class public A, permits B");
        run("sealed superinterface", "class public T " + OBJECT + " A", "class public+interface+abstract A, permits B");
        run("sealed in another package", "class super T p/A", "class public p/A, permits T");
        run("sealed in another package than one with a name", "class public T q/r/B", "class super q/r/B p/s/A", "class public p/s/A, permits q/r/B");
        run("sealed in another module", new Loader(new Loader(null, Opcodes.V17, "class public A, permits T"), Opcodes.V17, "class public T A"));
        run("superinterface not exported", "class public T " + OBJECT + " jdk/internal/access/JavaLangAccess");
        run("final method past a namesake", "class public T p/B, method public m ()V, return",
                "class public p/B A, method public m ()V, return", "class public A, method final m ()V, return");
        run("final method", "class public T, method public notify ()V, return");
    }

    static void members() {
        String a = "class public p/A, field public f I, field public+static+final c I, field private+static s I, method static n ()V, return, "
                + "method protected+static p ()V, return, method public v ()V, return" + constructor(OBJECT);
        for (String use : List.of("getstatic p/A x I", "getstatic p/A f I", "getstatic p/A s I", "aconst_null, getfield p/A c I",
                "iconst_0, putstatic p/A c I", "invokestatic p/A x ()V", "invokestatic p/A n ()V", "invokestatic p/A p ()V",
                "invokestatic p/A v ()V", "aconst_null, invokeinterface p/A v ()V", "aconst_null, invokevirtual java/lang/Runnable run ()V",
                "new java/lang/Number", "new java/lang/AbstractStringBuilder", "new jdk/internal/misc/VM"))
            run(use, test(use), a);
        String caller = test("getstatic A s I") + ", host A", owner = "class public A, field private+static s I";
        run("nestmate", caller, owner + ", member T");
        run("disowned nestmate", caller, owner);
        run("missing hosts", caller.replace("host A", "host p/H"), owner + ", host G");
        run("host in another package", caller.replace("host A", "host p/H"), owner, "class public p/H, member T");

        String i = "class public+interface+abstract I, method public m ()V, return", call = test(create("A") + ", invokeinterface I m ()V");
        String implementer = "class public A " + OBJECT + " I", body = constructor(OBJECT);
        run("abstract again", test(create("A") + ", invokevirtual C m ()V"), "class public A B" + constructor("B"),
                "class public+abstract B C, method public+abstract m ()V" + constructor("C"), "class public C, method public m ()V, return" + body);
        run("no such interface", call, i, "class public A" + body);
        run("no implementation", call, "class public+interface+abstract I, method public+abstract m ()V", implementer + body);
        run("implementation not public", call, i, implementer + body + ", method protected m ()V, return");
        run("two defaults", test(create("A") + ", invokevirtual A m ()V"), i, i.replace(" I,", " J,"), implementer + " J" + body);
        run("only the superinterface", test(create("A") + ", invokeinterface J m ()V"), i, implementer + body,
                "class public+interface+abstract J " + OBJECT + " I");
        run("a method of Object through no such interface", test("ldc text, invokeinterface I hashCode ()I"), i);
        run("a private method through no such interface", "class public+interface+abstract T, method private m ()V, return, "
                + "method public+static run ()V, ldc text, invokeinterface T m ()V, return");

        Loader late = new Loader(null, Opcodes.V17, test("new Late"));
        run("missing class", late);
        late.add(Opcodes.V17, "class public Late");
        run("the same constant, once the class is there", late);
    }

    static void loaderConstraints() {
        String shared = "class public S" + constructor(OBJECT);
        String library = "class public L, field public+static f LS;, method public+static take (LS;)V, return, method public v (LS;)V, return, "
                + "method public+static load ()V, new S, return";
        String face = "class public+interface+abstract I, method public+abstract v (LS;)V";
        String bothLoad = "new S, invokestatic L load ()V, ", take = "aconst_null, invokestatic L take (LS;)V";
        String override = ", method public v (LS;)V, return";
        for (String source : List.of(test(bothLoad + take), test(bothLoad + "getstatic L f LS;"), test(take), test(take + ", new S"),
                test(take + ", " + bothLoad + "nop"), test(bothLoad + "nop").replaceFirst(" T", " T L") + override,
                test(bothLoad + "nop").replaceFirst(" T", " T " + OBJECT + " I") + override)) {
            run("own S: " + source, new Loader(new Loader(null, Opcodes.V17, shared, library, face), Opcodes.V17, source, shared));
            run("one S: " + source, new Loader(new Loader(null, Opcodes.V17, shared, library, face), Opcodes.V17, source));
        }
    }

    static void overridesInDispute() {
        for (String header : List.of("class public T L", "class public T " + OBJECT + " I")) {
            String shared = "class public S", override = ", method public v (LS;)V, return";
            Loader outer = new Loader(null, Opcodes.V17, shared, "class public L" + override,
                    "class public+interface+abstract I, method public+abstract v (LS;)V");
            Loader inner = new Loader(outer, Opcodes.V17, shared, header + override);
            report(header, () -> {
                outer.loadClass("S");
                inner.loadClass("S");
                Class.forName("T", true, inner);
            });
        }
    }

    public static void main(String[] args) {
        formats();
        code();
        missingTypes();
        supertypes();
        members();
        loaderConstraints();
        overridesInDispute();
    }
}
