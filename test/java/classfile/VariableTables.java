import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import org.objectweb.asm.Attribute;
import org.objectweb.asm.ByteVector;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** A method may have several LocalVariableTables (JVMS 4.7.13). The verifier and a NullPointerException read them all. */
public class VariableTables {
    static final int CODE_LENGTH = 7;

    /** A table of one variable, or with no name an empty one. */
    static class Table extends Attribute {
        final String name;
        final int slot, start, length;

        Table(String name, int slot, int start, int length) {
            super("LocalVariableTable");
            this.name = name;
            this.slot = slot;
            this.start = start;
            this.length = length;
        }

        @Override public boolean isCodeAttribute() { return true; }

        @Override protected ByteVector write(ClassWriter writer, byte[] code, int codeLength, int stack, int locals) {
            if (name == null) return new ByteVector().putShort(0);
            return new ByteVector().putShort(1).putShort(start).putShort(length).putShort(writer.newUTF8(name))
                    .putShort(writer.newUTF8("[I")).putShort(slot);
        }
    }

    static int count;

    static void run(Table... tables) throws ReflectiveOperationException {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V17, ACC_PUBLIC, "T" + count++, null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "read", "([I[I)V", null, null);
        for (Table table : tables) code.visitAttribute(table);
        code.visitVarInsn(ALOAD, 1);
        code.visitIntInsn(SIPUSH, 300);
        code.visitInsn(IALOAD);
        code.visitInsn(POP);
        code.visitInsn(RETURN);
        code.visitMaxs(2, 2);
        try {
            MethodHandles.lookup().defineClass(writer.toByteArray()).getMethod("read", int[].class, int[].class)
                    .invoke(null, null, null);
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause());
        } catch (LinkageError e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Table[][] pairs = {
            {new Table("other", 0, 0, CODE_LENGTH), new Table("wanted", 1, 0, CODE_LENGTH)},
            {new Table(null, 0, 0, 0), new Table("wanted", 1, 0, CODE_LENGTH)},
            {new Table("other", 0, 0, CODE_LENGTH), new Table("startsInOperand", 1, 2, 2)},
            {new Table("other", 0, 0, CODE_LENGTH), new Table("endsInOperand", 1, 0, 2)},
        };
        for (Table[] pair : pairs) {
            run(copy(pair[0]), copy(pair[1]));
            run(copy(pair[1]), copy(pair[0]));
        }
    }

    /** ASM links the attributes that it is given. */
    static Table copy(Table table) { return new Table(table.name, table.slot, table.start, table.length); }
}
