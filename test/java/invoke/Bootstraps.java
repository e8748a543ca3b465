import static org.objectweb.asm.Opcodes.*;

import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;
import org.objectweb.asm.*;
import org.objectweb.asm.Type;

/** Call sites and constants that javac does not write, each in a hidden class and evaluated twice. */
public class Bootstraps {
    public interface Task extends Runnable, Serializable {}

    static final MutableCallSite MUTABLE = new MutableCallSite(MethodHandles.constant(Object.class, "first"));
    static int bootstrapCalls;

    static CallSite listing(MethodHandles.Lookup caller, String name, MethodType type, Object... arguments) {
        bootstrapCalls++;
        return new ConstantCallSite(MethodHandles.constant(Object.class, name + type + Arrays.deepToString(arguments)));
    }
    static CallSite mutable(MethodHandles.Lookup caller, String name, MethodType type) { return MUTABLE; }
    static Object anything(MethodHandles.Lookup caller, String name, Object type) throws Exception {
        bootstrapCalls++;
        return switch (name) {
            case "exception" -> throw new IOException("checked");
            case "error" -> throw new AssertionError("not a linkage error");
            case "linkage" -> throw new NoClassDefFoundError("passed on");
            case "bare" -> throw new UnsatisfiedLinkError();
            case "number" -> -7;
            case "array" -> new int[] {1, 2};
            case "none" -> null;
            default -> name;
        };
    }
    static void nothing() {}

    static Handle own(String name) { return StaticHandle.of(Bootstraps.class, name); }
    static ConstantDynamic constant(String name, String type) { return new ConstantDynamic(name, type, own("anything")); }

    static Supplier<Object> define(Consumer<MethodVisitor> body) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_SUPER, "Made", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_STATIC, "run", "()Ljava/lang/Object;", null, null);
        body.accept(code);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        Method run = MethodHandles.lookup().defineHiddenClass(writer.toByteArray(), true).lookupClass()
            .getDeclaredMethod("run");
        return () -> {
            try {
                return run.invoke(null);
            } catch (ReflectiveOperationException e) {
                return e.getCause();
            }
        };
    }

    static String describe(Throwable e) {
        return (e + " <- " + e.getCause()).replaceAll("[/@]0?x?\\p{XDigit}{6,}", "");
    }

    static void check(String what, Consumer<MethodVisitor> body) throws Exception {
        Supplier<Object> made = define(body);
        bootstrapCalls = 0;
        Object first = made.get(), second = made.get();
        if (first instanceof Throwable e) first = describe(e) + " " + (e == second);
        if (second instanceof Throwable e) second = describe(e);
        System.out.println(what + ": " + first + ", " + second + ", " + bootstrapCalls);
    }
    static void checkSite(String name, String type, Handle bootstrap, Object... arguments) throws Exception {
        check("site " + name, code -> code.visitInvokeDynamicInsn(name, type, bootstrap, arguments));
    }
    static void checkConstant(String what, Object constant) throws Exception {
        check("constant " + what, code -> code.visitLdcInsn(constant));
    }

    static void constants() throws Exception {
        for (String name : List.of("text", "none", "exception", "error", "linkage", "bare", "number"))
            checkConstant(name, constant(name, "Ljava/lang/String;"));
        check("constant long", code -> {
            code.visitLdcInsn(constant("number", "J"));
            code.visitMethodInsn(INVOKESTATIC, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", false);
        });
        checkConstant("type", Type.getMethodType("([JLjava/util/List;)V"));
        checkConstant("missing type", Type.getMethodType("(LMissing;)V"));
        checkConstant("inaccessible type", Type.getMethodType("()Ljava/lang/AbstractStringBuilder;"));
        checkConstant("handle", own("nothing"));
        checkConstant("field handle", new Handle(H_PUTSTATIC, "Bootstraps", "bootstrapCalls", "I", false));
        checkConstant("missing handle", new Handle(H_INVOKESTATIC, "Bootstraps", "missing", "()V", false));
        checkConstant("wrong tag", new Handle(H_INVOKESTATIC, "Bootstraps", "nothing", "()V", true));
    }

    static void sites() throws Exception {
        String type = "()Ljava/lang/Object;";
        checkSite("bare", type, own("listing"));
        checkSite("all", type, own("listing"), 1, 2L, 3f, 4d, "5", Type.getType(int[].class), Type.getMethodType("()V"),
            own("nothing"), constant("none", "Ljava/lang/Object;"), constant("number", "D"));
        checkSite("oneArray", type, own("listing"), constant("array", "[I"));
        checkSite("wrongType", "()Ljava/lang/String;", own("listing"));
        for (String name : List.of("text", "none", "exception", "error", "linkage", "bare"))
            checkSite(name, type, own("anything"));
        Supplier<Object> site = define(code -> code.visitInvokeDynamicInsn("mutable", type, own("mutable")));
        System.out.println(site.get());
        MUTABLE.setTarget(MethodHandles.constant(Object.class, "second"));
        System.out.println(site.get());
    }

    static void libraryBootstraps() throws Exception {
        Handle concat = StaticHandle.of(StringConcatFactory.class, "makeConcatWithConstants");
        Handle lambda = StaticHandle.of(LambdaMetafactory.class, "metafactory");
        Type plain = Type.getMethodType("()V"), takesInt = Type.getMethodType("(I)V");
        checkSite("numberConstant", "()Ljava/lang/String;", concat, "a\2b", 5);
        checkSite("missingArgument", "()Ljava/lang/String;", concat, "\1");
        checkSite("noParts", "()Ljava/lang/String;", StaticHandle.of(StringConcatFactory.class, "makeConcat"));
        checkSite("run", "()Ljava/lang/Thread;", lambda, plain, own("nothing"), plain);
        checkSite("run", "()LMissing;", lambda, plain, own("nothing"), plain);
        checkSite("run", "()Ljava/lang/Runnable;", lambda, takesInt, own("nothing"), takesInt);
        checkSite("run", "()Ljava/lang/Runnable;", lambda, plain, own("mutable"), plain);
        Object task = define(code -> code.visitInvokeDynamicInsn("run", "()LBootstraps$Task;", lambda, plain,
            own("nothing"), plain)).get();
        ((Task) task).run();
        try {
            new ObjectOutputStream(new ByteArrayOutputStream()).writeObject(task);
        } catch (NotSerializableException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        constants();
        sites();
        libraryBootstraps();
    }
}
