import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import org.objectweb.asm.*;

/**
 * Methods whose blocks jump anywhere, and so have loops with several entries, as Kotlin's coroutines do. Some ways are taken
 * only after the method has been compiled. The arguments are the first seed and the count.
 */
public class TangledFlow {
    static final int INPUT = 1, FUEL = 2, SUM = 3, BOX = 4, CALLS = 2600, LATE = 2500;
    static final RuntimeException FAILURE = new RuntimeException();
    static final String BOX_TYPE = "TangledFlow$Box";

    static class Box { int value; }

    static int mix(int sum) {
        int mixed = sum * 31 + 7;
        for (int rest = sum & 3; rest > 0; rest--) mixed ^= mixed >>> 5;
        return mixed;
    }

    static void mayFail(int sum) { if (sum % 7 == 0) throw FAILURE; }

    static void newBox(MethodVisitor code) {
        code.visitTypeInsn(NEW, BOX_TYPE);
        code.visitInsn(DUP);
        code.visitMethodInsn(INVOKESPECIAL, BOX_TYPE, "<init>", "()V", false);
        code.visitVarInsn(ASTORE, BOX);
    }

    static void work(MethodVisitor code, Random random, Label[] blocks) {
        switch (random.nextInt(7)) {
            case 0 -> code.visitIincInsn(SUM, random.nextInt(99));
            case 1 -> newBox(code);
            case 2 -> {
                code.visitVarInsn(ILOAD, SUM);
                code.visitMethodInsn(INVOKESTATIC, "TangledFlow", "mix", "(I)I", false);
                code.visitVarInsn(ISTORE, SUM);
            }
            case 3 -> {
                code.visitVarInsn(ALOAD, BOX);
                code.visitInsn(DUP);
                code.visitFieldInsn(GETFIELD, BOX_TYPE, "value", "I");
                code.visitVarInsn(ILOAD, SUM);
                code.visitInsn(IXOR);
                code.visitInsn(DUP_X1);
                code.visitFieldInsn(PUTFIELD, BOX_TYPE, "value", "I");
                code.visitVarInsn(ISTORE, SUM);
            }
            case 4 -> {
                Label start = new Label(), end = new Label(), handler = new Label(), next = new Label();
                code.visitTryCatchBlock(start, end, handler, "java/lang/RuntimeException");
                code.visitLabel(start);
                code.visitVarInsn(ILOAD, SUM);
                code.visitMethodInsn(INVOKESTATIC, "TangledFlow", "mayFail", "(I)V", false);
                code.visitLabel(end);
                code.visitJumpInsn(GOTO, next);
                code.visitLabel(handler);
                code.visitInsn(POP);
                code.visitJumpInsn(GOTO, blocks[random.nextInt(blocks.length)]);
                code.visitLabel(next);
            }
            default -> {}
        }
    }

    static void branch(MethodVisitor code, Random random, Label target) {
        boolean isLate = random.nextInt(3) == 0;
        code.visitVarInsn(ILOAD, isLate || random.nextBoolean() ? INPUT : SUM);
        code.visitLdcInsn(isLate ? LATE : 1 + random.nextInt(7));
        if (!isLate) code.visitInsn(IAND);
        code.visitJumpInsn(isLate ? random.nextBoolean() ? IF_ICMPGT : IF_ICMPLE : IFEQ, target);
    }

    /** Each block uses fuel, so the method ends. Its `plain` label leads into it through code that has no branch. */
    static void body(MethodVisitor code, Random random) {
        Label[] blocks = new Label[3 + random.nextInt(6)], plain = new Label[blocks.length];
        for (int i = 0; i < blocks.length; i++) {
            blocks[i] = new Label();
            plain[i] = new Label();
        }
        Label end = new Label();
        code.visitIntInsn(BIPUSH, 12);
        code.visitVarInsn(ISTORE, FUEL);
        code.visitVarInsn(ILOAD, INPUT);
        code.visitVarInsn(ISTORE, SUM);
        newBox(code);
        for (int i = random.nextInt(3); i >= 0; i--) branch(code, random, plain[random.nextInt(blocks.length)]);
        for (int i = 0; i < blocks.length; i++) {
            code.visitLabel(plain[i]);
            code.visitIincInsn(SUM, i);
            code.visitLabel(blocks[i]);
            code.visitIincInsn(FUEL, -1);
            code.visitVarInsn(ILOAD, FUEL);
            code.visitJumpInsn(IFLE, end);
            work(code, random, blocks);
            for (int j = random.nextInt(3); j > 0; j--) branch(code, random, (random.nextBoolean() ? plain : blocks)[random.nextInt(blocks.length)]);
            code.visitJumpInsn(GOTO, blocks[random.nextInt(blocks.length)]);
        }
        code.visitLabel(end);
        code.visitVarInsn(ILOAD, SUM);
        code.visitInsn(IRETURN);
    }

    static IntUnaryOperator generate(int seed) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(V17, 0, "Tangle" + seed, null, "java/lang/Object", new String[] {"java/util/function/IntUnaryOperator"});
        MethodVisitor code = writer.visitMethod(0, "<init>", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        body(code = writer.visitMethod(ACC_PUBLIC, "applyAsInt", "(I)I", null, null), new Random(seed * 7919L));
        code.visitMaxs(0, 0);
        return (IntUnaryOperator) MethodHandles.lookup().defineClass(writer.toByteArray()).getDeclaredConstructor().newInstance();
    }

    public static void main(String[] args) throws Exception {
        int first = args.length > 0 ? Integer.parseInt(args[0]) : 0, count = args.length > 1 ? Integer.parseInt(args[1]) : 40;
        for (int seed = first; seed < first + count; seed++) {
            IntUnaryOperator method = generate(seed);
            int hash = 0;
            for (int input = 0; input < CALLS; input++) hash = hash * 31 + method.applyAsInt(input);
            System.out.println(seed + " " + hash);
        }
    }
}
