// skip: gc int
// Verifying the heap thousands of times adds nothing here, and nor does interpreting loops over the long texts.
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.reflect.Array;
import java.util.function.Supplier;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** What is unloaded, refused or only looked for leaves nothing behind in class space, also in a training run. */
public class Churning {
    /** Long texts make a leak show after few rounds. */
    static final String LONG = "x".repeat(30_000);
    static final long SLACK = 4 << 20;

    static class Definer extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    /** A Supplier of `text`, with a method whose descriptor names an array of the class. */
    static byte[] supplier(String name, String text) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, name, null, "java/lang/Object", new String[] {"java/util/function/Supplier"});
        Constructors.declare(writer, "java/lang/Object");
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "get", "()Ljava/lang/Object;", null, null);
        code.visitLdcInsn(text);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        code = writer.visitMethod(ACC_STATIC, "take", "([[L" + name + ";)V", null, null);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    static long classSpace() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.NON_HEAP && !pool.getName().contains("Code"))
            .mapToLong(pool -> pool.getUsage().getUsed()).sum();
    }

    interface Round { void run(int number) throws Exception; }

    static void repeat(String what, int rounds, Class<?> expected, Round round) {
        long before = 0;
        int failures = 0;
        for (int i = 0; i < rounds; i++) {
            try {
                round.run(i);
            } catch (Exception | LinkageError e) {
                if (e.getClass() != expected) throw new AssertionError(e);
                failures++;
            }
            if (i == 0) before = classSpace();
        }
        System.out.println(what + ": " + failures + " failures, level: " + (classSpace() - before < SLACK));
    }

    static Object ask(Class<?> cls) throws Exception { return ((Supplier<?>) cls.getConstructor().newInstance()).get(); }

    public static void main(String[] args) throws Exception {
        // The survivor shares a text with classes that die.
        Class<?> survivor = new Definer().define(supplier("Survivor", LONG + 1));
        repeat("unloaded classes", 400, null, i -> {
            Class<?> cls = new Definer().define(supplier("p" + i + LONG + "/C", LONG + i));
            Array.newInstance(cls, 0, 0);
            if (!ask(cls).equals(LONG + i)) throw new AssertionError("another class's text");
        });
        repeat("hidden classes", 200, null, i ->
            ask(MethodHandles.lookup().defineHiddenClass(supplier("H" + i, i + LONG), true).lookupClass()));
        repeat("missing classes", 200, ClassNotFoundException.class, i -> Class.forName(LONG + i, false, null));
        repeat("missing arrays", 200, ClassNotFoundException.class, i -> Class.forName("[La" + i + "." + LONG + ";", false, null));
        repeat("missing methods", 200, NoSuchMethodException.class, i ->
            MethodHandles.lookup().findStatic(Churning.class, LONG + i, MethodType.methodType(void.class)));

        Definer lasting = new Definer();
        ClassWriter orphan = new ClassWriter(0);
        orphan.visit(V17, ACC_PUBLIC, "Orphan", null, "Missing", null);
        for (int i = 0; i < 5000; i++) orphan.newConst(i);
        byte[] orphanBytes = orphan.toByteArray();
        repeat("a missing superclass", 200, NoClassDefFoundError.class, i -> lasting.define(orphanBytes));
        repeat("duplicates", 200, LinkageError.class, i -> lasting.define(supplier("Twice", i + LONG)));
        repeat("duplicates in a built-in loader", 200, LinkageError.class, i ->
            MethodHandles.lookup().defineClass(supplier("Twice", i + LONG)));
        System.out.println("the survivor keeps its text: " + ask(survivor).equals(LONG + 1));
    }
}
