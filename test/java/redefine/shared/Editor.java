import java.util.function.UnaryOperator;
import org.objectweb.asm.*;

class Editor {
    private static final int MAJOR_VERSION = 7;

    /** Passes a class file through a visitor. ASM may be older than the JDK, so it is shown the version of Java 17. */
    static byte[] edit(byte[] file, UnaryOperator<ClassVisitor> visitor) {
        byte[] shown = file.clone();
        shown[MAJOR_VERSION] = Opcodes.V17;
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(shown).accept(visitor.apply(writer), 0);
        byte[] edited = writer.toByteArray();
        edited[MAJOR_VERSION] = file[MAJOR_VERSION];
        return edited;
    }
}
