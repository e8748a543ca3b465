import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;
import org.objectweb.asm.*;
import org.objectweb.asm.Type;

/** Each kind of call at the limit of 255 slots, and beyond it. */
public class ManyArguments {
    static final String OBJECT = "Ljava/lang/Object;";
    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);
    static final MethodHandle SUM;
    static int made;

    static {
        try {
            SUM = MethodHandles.lookup().findStatic(ManyArguments.class, "sum",
                MethodType.methodType(Object.class, int[].class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static Object sum(int... values) { return Arrays.hashCode(values); }
    static CallSite summing(MethodHandles.Lookup caller, String name, MethodType type) {
        return new ConstantCallSite(SUM.asType(type));
    }
    static Object counting(MethodHandles.Lookup caller, String name, Class<?> type, Object... arguments) {
        return Arrays.hashCode(arguments);
    }

    static String ints(int count, String result) { return "(" + "I".repeat(count) + ")" + result; }
    static void push(MethodVisitor code, int count) {
        for (int i = 0; i < count; i++) code.visitIntInsn(SIPUSH, i);
    }
    static void method(ClassWriter writer, int access, String name, String type, Consumer<MethodVisitor> body) {
        MethodVisitor code = writer.visitMethod(access, name, type, null, null);
        body.accept(code);
        code.visitInsn(type.endsWith("V") ? RETURN : ARETURN);
        code.visitMaxs(600, 256);
    }

    /** A class with `run`, and a static method, an instance method and a constructor that take `slots` slots. */
    static Class<?> define(int slots, BiConsumer<MethodVisitor, String> body) throws Exception {
        String name = "Made" + made++;
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V17, ACC_SUPER, name, null, "java/lang/Object", null);
        method(writer, ACC_STATIC, "run", "()" + OBJECT, code -> body.accept(code, name));
        Consumer<MethodVisitor> last = code -> {
            code.visitVarInsn(ILOAD, slots - 1);
            code.visitMethodInsn(INVOKESTATIC, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", false);
        };
        method(writer, ACC_STATIC, "lastStatic", ints(slots, OBJECT), last);
        method(writer, 0, "last", ints(slots - 1, OBJECT), last);
        method(writer, 0, "<init>", ints(slots - 1, "V"), code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        });
        return MethodHandles.lookup().defineClass(writer.toByteArray());
    }

    static void show(String what, Action action) {
        String outcome = "";
        try {
            outcome = "" + action.run();
        } catch (Throwable e) {
            for (; e != null; e = e.getCause()) outcome += " " + e;
        }
        System.out.println(what + ": " + outcome.replaceAll("(int, ?){3,}|I{3,}", "...").replaceAll("\\$\\$Lambda.*", ""));
    }
    static void check(String what, int slots, BiConsumer<MethodVisitor, String> body) {
        show(what + " " + slots, () -> {
            Method run = define(Math.min(slots, 255), body).getDeclaredMethod("run");
            return run.invoke(null);
        });
    }

    static void sites(int count) {
        check("invoke", count, (code, self) -> {
            code.visitFieldInsn(GETSTATIC, "ManyArguments", "SUM", "Ljava/lang/invoke/MethodHandle;");
            push(code, count);
            code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invoke", ints(count, OBJECT), false);
        });
        check("VarHandle", count, (code, self) -> {
            code.visitFieldInsn(GETSTATIC, "ManyArguments", "ELEMENT", "Ljava/lang/invoke/VarHandle;");
            push(code, count);
            code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/invoke/VarHandle", "get", ints(count, OBJECT), false);
        });
        check("site", count, (code, self) -> {
            push(code, count);
            code.visitInvokeDynamicInsn("sum", ints(count, OBJECT), StaticHandle.of(ManyArguments.class, "summing"));
        });
        check("lambda", count, (code, self) -> {
            Type type = Type.getMethodType("()" + OBJECT);
            push(code, count);
            code.visitInvokeDynamicInsn("get", ints(count, "Ljava/util/function/Supplier;"),
                StaticHandle.of(LambdaMetafactory.class, "metafactory"), type,
                new Handle(H_INVOKESTATIC, self, "lastStatic", ints(Math.min(count, 255), OBJECT), false), type);
            code.visitMethodInsn(INVOKEINTERFACE, "java/util/function/Supplier", "get", "()" + OBJECT, true);
        });
        Object[] arguments = new Object[count];
        Arrays.setAll(arguments, i -> i);
        check("constant", count, (code, self) -> code.visitLdcInsn(
            new ConstantDynamic("count", OBJECT, StaticHandle.of(ManyArguments.class, "counting"), arguments)));
    }

    static void reflection(int slots) throws Exception {
        Class<?> type = define(slots, (code, self) -> code.visitInsn(ACONST_NULL));
        Class<?>[] all = new Class<?>[slots];
        Arrays.fill(all, int.class);
        Object[] values = new Object[slots];
        Arrays.setAll(values, i -> i);
        Object[] rest = Arrays.copyOf(values, slots - 1);
        Object instance = type.getDeclaredConstructors()[0].newInstance(rest);
        Method last = type.getDeclaredMethod("last", Arrays.copyOf(all, slots - 1));
        Method lastStatic = type.getDeclaredMethod("lastStatic", all);
        show("reflection " + slots, () -> last.invoke(instance, rest) + " " + lastStatic.invoke(null, values));
        show("wrong type " + slots, () -> lastStatic.invoke(null, new Object[slots]) == null);
        show("handle " + slots, () -> MethodHandles.lookup().unreflect(lastStatic).invokeWithArguments(values));
    }

    public static void main(String[] args) throws Exception {
        for (int count : new int[] {250, 253, 254, 255, 256, 300}) sites(count);
        for (int count : new int[] {200, 201, 255, 256})
            check("concat", count, (code, self) -> {
                push(code, count);
                code.visitInvokeDynamicInsn("join", ints(count, "Ljava/lang/String;"),
                    StaticHandle.of(StringConcatFactory.class, "makeConcat"));
            });
        for (int slots = 253; slots <= 255; slots++) reflection(slots);
    }
}
