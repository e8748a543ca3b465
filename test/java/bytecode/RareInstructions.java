import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.util.function.Consumer;
import org.objectweb.asm.*;

/** Instructions and shapes that javac seldom or never writes. Each case is the body of `static long run(int)`. */
public class RareInstructions {
    static int classCount;

    static void test(String name, Consumer<MethodVisitor> body) throws ReflectiveOperationException {
        test(name, (writer, className, code) -> body.accept(code));
    }

    interface Generator {
        void write(ClassWriter writer, String className, MethodVisitor code);
    }

    static void test(String name, Generator generator) throws ReflectiveOperationException {
        String className = "Case" + classCount++;
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_5, ACC_PUBLIC, className, null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "(I)J", null, null);
        generator.write(writer, className, code);
        code.visitInsn(LRETURN);
        code.visitMaxs(0, 0);
        Class<?> generated = MethodHandles.lookup().defineClass(writer.toByteArray());
        System.out.print(name + ":");
        for (int argument : new int[] {0, 3, 0x18182}) {
            try {
                System.out.print(" " + generated.getMethod("run", int.class).invoke(null, argument));
            } catch (InvocationTargetException e) {
                System.out.print(" " + e.getCause().getClass().getName());
            }
        }
        System.out.println();
    }

    static void emit(MethodVisitor code, int... opcodes) {
        for (int opcode : opcodes) code.visitInsn(opcode);
    }

    /** Pushes 1, 2, ... with the types in `before`, shuffles, and reads the types in `after` off as decimal digits. */
    static void shuffle(String name, int opcode, String before, String after) throws ReflectiveOperationException {
        test(name + " " + before, code -> {
            for (int i = 0; i < before.length(); i++) {
                code.visitLdcInsn(switch (before.charAt(i)) {
                    case 'I' -> (Object) (i + 1);
                    case 'J' -> (Object) (i + 1L);
                    case 'D' -> (Object) (i + 1.0);
                    default -> Integer.toString(i + 1);
                });
            }
            emit(code, opcode, LCONST_0);
            for (int i = after.length() - 1; i >= 0; i--) {
                code.visitVarInsn(LSTORE, 1);
                switch (after.charAt(i)) {
                    case 'I' -> emit(code, I2L);
                    case 'D' -> emit(code, D2L);
                    case 'L' -> code.visitMethodInsn(INVOKESTATIC, "java/lang/Long", "parseLong", "(Ljava/lang/String;)J", false);
                }
                code.visitVarInsn(LLOAD, 1);
                code.visitLdcInsn(10L);
                emit(code, LMUL, LADD);
            }
        });
    }

    static void shuffles() throws ReflectiveOperationException {
        shuffle("nop", NOP, "IL", "IL");
        shuffle("swap", SWAP, "IL", "LI");
        shuffle("pop2", POP2, "LIL", "L");
        shuffle("pop2", POP2, "ID", "I");
        shuffle("dup_x1", DUP_X1, "IL", "LIL");
        shuffle("dup_x2", DUP_X2, "LIL", "LLIL");
        shuffle("dup_x2", DUP_X2, "JL", "LJL");
        shuffle("dup2", DUP2, "IL", "ILIL");
        shuffle("dup2", DUP2, "D", "DD");
        shuffle("dup2_x1", DUP2_X1, "LIL", "ILLIL");
        shuffle("dup2_x1", DUP2_X1, "LJ", "JLJ");
        shuffle("dup2_x2", DUP2_X2, "ILLI", "LIILLI");
        shuffle("dup2_x2", DUP2_X2, "ILD", "DILD");
        shuffle("dup2_x2", DUP2_X2, "JIL", "ILJIL");
        shuffle("dup2_x2", DUP2_X2, "JD", "DJD");
    }

    /** An int that is stored or returned as a smaller type is cut to that type (JVMS 6.5). */
    static void narrowing(String type) throws ReflectiveOperationException {
        test("putstatic " + type, (writer, className, code) -> {
            writer.visitField(ACC_STATIC, "field", type, null, null);
            code.visitVarInsn(ILOAD, 0);
            code.visitFieldInsn(PUTSTATIC, className, "field", type);
            code.visitFieldInsn(GETSTATIC, className, "field", type);
            emit(code, I2L);
        });
        test("ireturn " + type, (writer, className, code) -> {
            MethodVisitor narrow = writer.visitMethod(ACC_STATIC, "narrow", "(I)" + type, null, null);
            narrow.visitVarInsn(ILOAD, 0);
            emit(narrow, IRETURN);
            narrow.visitMaxs(0, 0);
            code.visitVarInsn(ILOAD, 0);
            code.visitMethodInsn(INVOKESTATIC, className, "narrow", "(I)" + type, false);
            emit(code, I2L);
        });
    }

    static void wideLocals(MethodVisitor code) {
        code.visitVarInsn(ILOAD, 0);
        code.visitVarInsn(ISTORE, 300);
        code.visitIincInsn(300, -30000);
        emit(code, FCONST_2, DCONST_1, LCONST_1);
        code.visitLdcInsn("text");
        code.visitVarInsn(ASTORE, 256);
        code.visitVarInsn(LSTORE, 400);
        code.visitVarInsn(DSTORE, 500);
        code.visitVarInsn(FSTORE, 600);
        code.visitVarInsn(ALOAD, 256);
        code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "length", "()I", false);
        code.visitVarInsn(ILOAD, 300);
        emit(code, IADD, I2F);
        code.visitVarInsn(FLOAD, 600);
        emit(code, FMUL, F2D);
        code.visitVarInsn(DLOAD, 500);
        emit(code, DSUB, D2L);
        code.visitVarInsn(LLOAD, 400);
        emit(code, LXOR);
    }

    static void subroutines(MethodVisitor code) {
        Label outer = new Label(), inner = new Label(), end = new Label();
        code.visitJumpInsn(JSR, outer);
        code.visitJumpInsn(JSR, outer);
        code.visitJumpInsn(GOTO, end);
        code.visitLabel(outer);
        code.visitVarInsn(ASTORE, 1);
        code.visitIincInsn(0, 1);
        code.visitJumpInsn(JSR, inner);
        code.visitVarInsn(RET, 1);
        code.visitLabel(inner);
        code.visitVarInsn(ASTORE, 300);
        code.visitIincInsn(0, 100);
        code.visitVarInsn(RET, 300);
        code.visitLabel(end);
        code.visitVarInsn(ILOAD, 0);
        emit(code, I2L);
    }

    /** A jump back over more than 32 KB, which takes goto_w. */
    static void farJump(MethodVisitor code) {
        Label top = new Label(), end = new Label();
        emit(code, ICONST_0);
        code.visitLabel(top);
        for (int i = 0; i < 33000; i++) emit(code, NOP);
        emit(code, ICONST_1, IADD, DUP, ICONST_3);
        code.visitJumpInsn(IF_ICMPEQ, end);
        code.visitJumpInsn(GOTO, top);
        code.visitLabel(end);
        emit(code, I2L);
    }

    /** A loop with two entries, and a value on the stack throughout. */
    static void irreducibleLoop(MethodVisitor code) {
        Label first = new Label(), second = new Label();
        emit(code, LCONST_1);
        code.visitVarInsn(ILOAD, 0);
        emit(code, ICONST_1, IAND);
        code.visitJumpInsn(IFNE, second);
        code.visitLabel(first);
        emit(code, DUP2, DUP2, LADD, LADD);
        code.visitLabel(second);
        emit(code, LCONST_1, LADD);
        code.visitIincInsn(0, -1);
        code.visitVarInsn(ILOAD, 0);
        code.visitJumpInsn(IFGT, first);
    }

    static volatile boolean isSpinning;

    /** A loop with no branch back, which ends only after another thread has collected garbage. */
    static void handlerLoop(MethodVisitor code) {
        Label handler = new Label(), end = new Label();
        code.visitTryCatchBlock(handler, end, handler, null);
        code.visitMethodInsn(INVOKESTATIC, "RareInstructions", "startCollector", "()Ljava/lang/Error;", false);
        code.visitLabel(handler);
        code.visitFieldInsn(GETSTATIC, "RareInstructions", "isSpinning", "Z");
        code.visitJumpInsn(IFEQ, end);
        emit(code, ATHROW);
        code.visitLabel(end);
        emit(code, LCONST_1);
    }

    static Error startCollector() {
        isSpinning = true;
        Error error = new Error();
        new Thread(() -> {
            java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
            System.gc();
            isSpinning = false;
        }).start();
        return error;
    }

    static void monitor(MethodVisitor code, int opcode, int local) {
        code.visitVarInsn(ALOAD, local);
        emit(code, opcode);
    }

    static void unnestedLocks(MethodVisitor code) {
        for (int local = 1; local <= 2; local++) {
            code.visitLdcInsn("lock" + local);
            code.visitVarInsn(ASTORE, local);
            monitor(code, MONITORENTER, local);
        }
        monitor(code, MONITOREXIT, 1);
        monitor(code, MONITOREXIT, 2);
        emit(code, LCONST_1);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        shuffles();
        for (String type : new String[] {"Z", "B", "C", "S"}) narrowing(type);
        for (int type : new int[] {T_BOOLEAN, T_BYTE}) {
            test("bastore " + type, code -> {
                emit(code, ICONST_1);
                code.visitIntInsn(NEWARRAY, type);
                emit(code, ICONST_0, DUP2);
                code.visitVarInsn(ILOAD, 0);
                emit(code, BASTORE, BALOAD, I2L);
            });
        }
        test("wide", RareInstructions::wideLocals);
        test("jsr and ret", RareInstructions::subroutines);
        test("goto_w", RareInstructions::farJump);
        test("irreducible loop", RareInstructions::irreducibleLoop);
        test("loop through a handler", RareInstructions::handlerLoop);
        test("unnested locks", RareInstructions::unnestedLocks);
        test("monitorexit without the lock", code -> {
            code.visitLdcInsn("free");
            emit(code, MONITOREXIT, LCONST_1);
        });
        test("ldc_w", code -> {
            code.visitVarInsn(ILOAD, 0);
            for (int i = 0; i < 300; i++) {
                code.visitLdcInsn(100_000 + i);
                emit(code, IADD);
            }
            emit(code, I2L);
        });
    }
}
