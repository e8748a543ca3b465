import static org.objectweb.asm.Opcodes.*;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.*;

/** Every attribute in every place, damaged in several ways: whether the class is refused, and in which words. */
public class BadAttributes extends ClassLoader {
    static final String NAMES = "ConstantValue Code Exceptions SourceFile LineNumberTable LocalVariableTable LocalVariableTypeTable "
        + "InnerClasses Synthetic Deprecated EnclosingMethod Signature SourceDebugExtension RuntimeVisibleAnnotations "
        + "RuntimeInvisibleAnnotations RuntimeVisibleParameterAnnotations RuntimeVisibleTypeAnnotations AnnotationDefault "
        + "StackMapTable BootstrapMethods MethodParameters NestHost NestMembers Record PermittedSubclasses";

    enum Place { CLASS, FIELD, METHOD, CODE, COMPONENT }

    enum Damage { TWICE, SHORT, LONG, EMPTY, BAD_INDEX }

    static byte[] shorts(int... values) {
        ByteBuffer bytes = ByteBuffer.allocate(2 * values.length);
        for (int value : values) bytes.putShort((short) value);
        return bytes.array();
    }

    static byte[] validBody(String name, ClassWriter writer) {
        int other = writer.newClass("U"), text = writer.newUTF8("x"), type = writer.newUTF8("I"), number = writer.newConst(1);
        return switch (name) {
            case "ConstantValue" -> shorts(number);
            case "Code" -> shorts(1, 1, 0, 2, RETURN, 0, 0);
            case "Exceptions", "NestMembers", "PermittedSubclasses" -> shorts(1, other);
            case "SourceFile", "Signature" -> shorts(text);
            case "LineNumberTable" -> shorts(1, 0, 1);
            case "LocalVariableTable", "LocalVariableTypeTable" -> shorts(1, 0, 1, text, type, 0);
            case "InnerClasses" -> shorts(1, other, 0, text, ACC_PUBLIC);
            case "Synthetic", "Deprecated" -> shorts();
            case "EnclosingMethod" -> shorts(other, writer.newNameType("m", "()V"));
            case "BootstrapMethods" -> shorts(1, writer.newHandle(H_INVOKESTATIC, "U", "m", "()V", false), 1, number);
            case "MethodParameters" -> new byte[] {1, 0, 0, 0, 0};
            case "NestHost" -> shorts(other);
            case "Record" -> shorts(1, text, type, 0);
            default -> shorts(0);
        };
    }

    static Attribute attribute(String name, Place place, Damage damage, ClassWriter writer) {
        byte[] valid = validBody(name, writer), body = Arrays.copyOf(valid, switch (damage) {
            case SHORT -> Math.max(0, valid.length - 1);
            case LONG -> valid.length + 2;
            case EMPTY -> 0;
            default -> valid.length;
        });
        if (damage == Damage.BAD_INDEX && body.length > 0) body[Math.min(3, body.length - 1)] = 99;
        return new Attribute(name) {
            @Override
            public boolean isCodeAttribute() { return place == Place.CODE; }

            @Override
            protected ByteVector write(ClassWriter unused, byte[] code, int length, int stack, int locals) {
                return new ByteVector().putByteArray(body, 0, body.length);
            }
        };
    }

    static byte[] write(String name, Place place, Damage damage) {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V17, ACC_PUBLIC, "T", null, "java/lang/Object", null);
        FieldVisitor field = writer.visitField(ACC_STATIC, "f", "I", null, null);
        MethodVisitor method = writer.visitMethod(ACC_STATIC, "m", "()V", null, null);
        if (!name.equals("Code") || place != Place.METHOD) method.visitInsn(RETURN);
        method.visitMaxs(1, 1);
        RecordComponentVisitor component = place == Place.COMPONENT ? writer.visitRecordComponent("c", "I", null) : null;
        for (int copies = damage == Damage.TWICE ? 2 : 1; copies > 0; copies--) {
            Attribute attribute = attribute(name, place, damage, writer);
            switch (place) {
                case CLASS -> writer.visitAttribute(attribute);
                case FIELD -> field.visitAttribute(attribute);
                case COMPONENT -> component.visitAttribute(attribute);
                default -> method.visitAttribute(attribute);
            }
        }
        return writer.toByteArray();
    }

    public static void main(String[] args) throws ClassNotFoundException {
        for (String name : NAMES.split(" "))
            for (Place place : Place.values())
                for (Damage damage : Damage.values()) {
                    byte[] bytes = write(name, place, damage);
                    BadAttributes loader = new BadAttributes();
                    try {
                        Class.forName(loader.defineClass("T", bytes, 0, bytes.length).getName(), true, loader);
                    } catch (LinkageError e) {
                        System.out.println(List.of(name, place, damage, e));
                    }
                }
    }
}
