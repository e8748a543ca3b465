// thaw-options: -Xbatch
// options: -Xmx64m -Xverify:none
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.nio.file.*;
import java.util.stream.IntStream;
import org.objectweb.asm.*;

/** Methods of nearly 64 KB, shaped to make passes quadratic. Each compiles or stays interpreted, in little memory. */
public class HugeMethods {
    static final int ARGUMENT = 0, SUM = 1, ARRAY = 2, FIRST_FREE = 3;

    interface Shape {
        void write(MethodVisitor code);
    }

    static void addToSum(MethodVisitor code) {
        code.visitVarInsn(ILOAD, SUM);
        code.visitInsn(IADD);
        code.visitVarInsn(ISTORE, SUM);
    }

    static void jumpIfArgumentIs(MethodVisitor code, int value, Label target) {
        code.visitVarInsn(ILOAD, ARGUMENT);
        code.visitIntInsn(SIPUSH, value);
        code.visitJumpInsn(IF_ICMPEQ, target);
    }

    static void clearLocals(MethodVisitor code, int count) {
        for (int i = 0; i < count; i++) {
            code.visitVarInsn(ILOAD, ARGUMENT);
            code.visitVarInsn(ISTORE, FIRST_FREE + i);
        }
    }

    static void sumLocals(MethodVisitor code, int count) {
        for (int i = 0; i < count; i++) {
            code.visitVarInsn(ILOAD, FIRST_FREE + i);
            addToSum(code);
        }
    }

    static void diamonds(MethodVisitor code) {
        clearLocals(code, 2300);
        for (int i = 0; i < 2300; i++) {
            Label merge = new Label();
            jumpIfArgumentIs(code, i % 5, merge);
            code.visitIincInsn(FIRST_FREE + i, 1);
            code.visitLabel(merge);
        }
        sumLocals(code, 2300);
    }

    /** Each turns once, and the innermost indexes an array. */
    static void nestedLoops(MethodVisitor code) {
        Label[] headers = new Label[2700];
        for (int i = 0; i < headers.length; i++) {
            code.visitInsn(ICONST_0);
            code.visitVarInsn(ISTORE, FIRST_FREE + i);
            code.visitLabel(headers[i] = new Label());
        }
        code.visitVarInsn(ALOAD, ARRAY);
        code.visitVarInsn(ILOAD, FIRST_FREE);
        code.visitInsn(IALOAD);
        addToSum(code);
        for (int i = headers.length; i-- > 0;) {
            code.visitIincInsn(FIRST_FREE + i, 1);
            code.visitVarInsn(ILOAD, FIRST_FREE + i);
            code.visitJumpInsn(IFLE, headers[i]);
        }
    }

    static void manyBackEdges(MethodVisitor code) {
        Label header = new Label(), exit = new Label();
        clearLocals(code, 1);
        code.visitLabel(header);
        code.visitIincInsn(FIRST_FREE, 1);
        code.visitVarInsn(ILOAD, FIRST_FREE);
        code.visitIntInsn(BIPUSH, 12);
        code.visitJumpInsn(IF_ICMPGE, exit);
        for (int i = 0; i < 3200; i++) {
            code.visitIincInsn(SUM, 1);
            jumpIfArgumentIs(code, i, header);
        }
        code.visitLabel(exit);
    }

    /** All are alive at each other's tests. */
    static void localObjects(MethodVisitor code) {
        int count = 2200;
        for (int i = 0; i < count; i++) {
            code.visitInsn(ICONST_2);
            code.visitIntInsn(NEWARRAY, T_INT);
            code.visitVarInsn(ASTORE, FIRST_FREE + i);
        }
        for (int i = 0; i < count; i++) {
            Label next = new Label();
            jumpIfArgumentIs(code, -1, next);
            code.visitVarInsn(ALOAD, FIRST_FREE + i);
            code.visitInsn(ICONST_1);
            code.visitInsn(IALOAD);
            addToSum(code);
            code.visitIincInsn(SUM, 1);
            code.visitLabel(next);
        }
    }

    static void wideSwitch(MethodVisitor code) {
        Label[] cases = IntStream.range(0, 4200).mapToObj(i -> new Label()).toArray(Label[]::new);
        Label end = new Label();
        code.visitVarInsn(ILOAD, ARGUMENT);
        code.visitLookupSwitchInsn(end, IntStream.range(0, cases.length).map(i -> i * i).toArray(), cases);
        for (int i = 0; i < cases.length; i++) {
            code.visitLabel(cases[i]);
            code.visitIincInsn(SUM, i % 100);
            code.visitJumpInsn(GOTO, end);
        }
        code.visitLabel(end);
    }

    static void nestedHandlers(MethodVisitor code) {
        Label end = new Label(), handler = new Label();
        clearLocals(code, 1500);
        for (int i = 0; i < 3000; i++) {
            Label start = new Label();
            code.visitTryCatchBlock(start, end, handler, "java/lang/ArithmeticException");
            code.visitLabel(start);
            code.visitIntInsn(SIPUSH, i);
            code.visitVarInsn(ILOAD, FIRST_FREE + i / 2);
            code.visitInsn(IDIV);
            addToSum(code);
        }
        code.visitLabel(end);
        code.visitInsn(ACONST_NULL);
        code.visitLabel(handler);
        code.visitInsn(POP);
        sumLocals(code, 1500);
    }

    static void test(String name, Shape shape) throws ReflectiveOperationException {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V1_5, ACC_PUBLIC, name, null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "(II[I)I", null, null);
        shape.write(code);
        code.visitVarInsn(ILOAD, SUM);
        code.visitInsn(IRETURN);
        code.visitMaxs(4, FIRST_FREE + 2700);
        var run = MethodHandles.lookup().defineClass(writer.toByteArray()).getMethod("run", int.class, int.class, int[].class);
        long sum = 0;
        for (int i = 0; i < 300; i++) sum += (int) run.invoke(null, 1 + i % 4, i, new int[] {i});
        System.out.println(name + ": " + sum);
    }

    public static void main(String[] args) throws Exception {
        test("Diamonds", HugeMethods::diamonds);
        test("NestedLoops", HugeMethods::nestedLoops);
        test("ManyBackEdges", HugeMethods::manyBackEdges);
        test("LocalObjects", HugeMethods::localObjects);
        test("WideSwitch", HugeMethods::wideSwitch);
        test("NestedHandlers", HugeMethods::nestedHandlers);
        String peak = Files.readAllLines(Path.of("/proc/self/status")).stream().filter(line -> line.startsWith("VmHWM")).findAny().get();
        System.out.println("under 500 MB: " + (Long.parseLong(peak.replaceAll("\\D", "")) < 500 << 10));
    }
}
