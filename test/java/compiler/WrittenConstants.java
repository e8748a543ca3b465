// HotSpot's compilers would miss these writes, so its interpreter gives the expected output.
// options: -XX:-UseCompiler --add-opens java.base/java.lang.invoke=ALL-UNNAMED --add-opens java.base/java.lang=ALL-UNNAMED
// options: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
// javac: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
import static org.objectweb.asm.Opcodes.*;

import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.Field;
import java.util.function.*;
import jdk.internal.misc.Unsafe;
import org.objectweb.asm.*;

/** A field that compiled code has taken for a constant is written after all, and the code must see that at once. */
public class WrittenConstants {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();

    static native void setStatic(Class<?> owner, int value);
    static native void setInstance(Object holder, int value);

    static int one() { return 1; }

    static class ByUnsafe { static final int VALUE = one(); }
    static class ByEarlyOffset { static final int VALUE = one(); }
    static class ByJni { static final int VALUE = one(); }
    static class ByHandle { static final int VALUE = one(); }
    static class ByReference { static final Object VALUE = "x"; }
    static class ByOtherThread { static final int VALUE = one(); }
    record UnsafeBox(int value) {}
    record JniBox(int value) {}

    static final UnsafeBox UNSAFE_BOX = new UnsafeBox(1);
    static final JniBox JNI_BOX = new JniBox(1);
    static final String TEXT = new String("a");
    static final PrintStream OUT = System.out;

    interface Write { void run(int value) throws Throwable; }

    static Write throughUnsafe(Class<?> owner) {
        return value -> {
            Field field = owner.getDeclaredField("VALUE");
            UNSAFE.putInt(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field), value);
        };
    }

    static long sum(IntSupplier read) throws InterruptedException {
        long sum = 0;
        for (int round = 0; round < 4; round++) {
            for (int i = 0; i < 1000; i++) sum += read.getAsInt();
            Thread.sleep(1); // For the compiler's thread.
        }
        return sum;
    }

    static void check(String name, IntSupplier read, Write write) throws Throwable {
        String sums = name + ": " + sum(read);
        for (int value = 2; value <= 3; value++) {
            write.run(value);
            sums += " " + sum(read);
        }
        OUT.println(sums);
    }

    /** The frame that has folded the field is waiting for the call that writes it. */
    static long writeInMidLoop() {
        long sum = 0;
        for (int i = 0; i < 300_000; i++) sum += InLoop.VALUE + writeAt(i);
        return sum;
    }

    static class InLoop { static final int VALUE = one(); }

    static int writeAt(int turn) {
        if (turn == 290_000) setStatic(InLoop.class, 5);
        return 0;
    }

    static volatile int turns;

    static void spinUntilWritten() throws Throwable {
        Thread spinner = new Thread(() -> { while (ByOtherThread.VALUE == 1) turns++; });
        spinner.setDaemon(true);
        spinner.start();
        while (turns < 200_000) Thread.sleep(1);
        throughUnsafe(ByOtherThread.class).run(2);
        spinner.join(20_000);
        OUT.println("still spinning: " + spinner.isAlive());
    }

    /** Before version 53, any method of a class may write its finals. */
    static Object oldClass() throws Throwable {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_8, ACC_PUBLIC, "OldConstant", null, "java/lang/Object",
                new String[] {"java/util/function/IntSupplier", "java/util/function/IntConsumer"});
        writer.visitField(ACC_STATIC | ACC_FINAL, "VALUE", "I", null, 1);
        MethodVisitor method = writer.visitMethod(ACC_PUBLIC, "getAsInt", "()I", null, null);
        method.visitFieldInsn(GETSTATIC, "OldConstant", "VALUE", "I");
        method.visitInsn(IRETURN);
        method.visitMaxs(0, 0);
        method = writer.visitMethod(ACC_PUBLIC, "accept", "(I)V", null, null);
        method.visitVarInsn(ILOAD, 1);
        method.visitFieldInsn(PUTSTATIC, "OldConstant", "VALUE", "I");
        method.visitInsn(RETURN);
        method.visitMaxs(0, 0);
        return UNSAFE.allocateInstance(MethodHandles.lookup().defineClass(writer.toByteArray()));
    }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("WrittenConstants");
        check("Unsafe", () -> ByUnsafe.VALUE, throughUnsafe(ByUnsafe.class));
        long early = UNSAFE.staticFieldOffset(ByEarlyOffset.class.getDeclaredField("VALUE"));
        check("an early offset", () -> ByEarlyOffset.VALUE, value -> UNSAFE.putInt(ByEarlyOffset.class, early, value));
        check("a reference", () -> ((String) ByReference.VALUE).length(), value -> UNSAFE.putReference(
                ByReference.class, UNSAFE.staticFieldOffset(ByReference.class.getDeclaredField("VALUE")), "x".repeat(value)));
        check("JNI", () -> ByJni.VALUE, value -> setStatic(ByJni.class, value));

        Field trusted = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        trusted.setAccessible(true);
        MethodHandles.Lookup lookup = (MethodHandles.Lookup) trusted.get(null);
        check("a handle", () -> ByHandle.VALUE, value -> lookup.findStaticSetter(ByHandle.class, "VALUE", int.class).invoke(value));

        check("a record and Unsafe", () -> UNSAFE_BOX.value(),
                value -> UNSAFE.putInt(UNSAFE_BOX, UNSAFE.objectFieldOffset(UnsafeBox.class, "value"), value));
        check("a record and JNI", () -> JNI_BOX.value(), value -> setInstance(JNI_BOX, value));
        check("reflection", () -> TEXT.length(), value -> {
            Field field = String.class.getDeclaredField("value");
            field.setAccessible(true);
            field.set(TEXT, new byte[value]);
        });
        Object old = oldClass();
        check("an old class", (IntSupplier) old, ((IntConsumer) old)::accept);
        check("System.out", () -> System.out == OUT ? 1 : 0,
                value -> System.setOut(value == 2 ? new PrintStream(OutputStream.nullOutputStream()) : OUT));
        OUT.println("in a loop: " + writeInMidLoop());
        spinUntilWritten();
    }
}
