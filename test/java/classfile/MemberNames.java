import java.lang.invoke.MethodHandles;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;

/** The application loader holds names to the rules of the class's version, like any other loader. */
public class MemberNames {
    public static void main(String[] args) throws Exception {
        Handle bootstrap = new Handle(Opcodes.H_INVOKESTATIC, "Owner", "bootstrap", "()V", false);
        int count = 0;
        for (int version : new int[] {Opcodes.V1_4, Opcodes.V11}) {
            for (String name : new String[] {"plain", "a-b", "a.b", "a;"}) {
                for (int use = 0; use < (version == Opcodes.V11 ? 3 : 2); use++) {
                    ClassWriter writer = new ClassWriter(0);
                    writer.visit(version, 0, "Named" + count++, null, "java/lang/Object", null);
                    if (use == 0) writer.visitField(0, name, "I", null, null);
                    if (use == 1) writer.newMethod("Owner", name, "()V", false);
                    if (use == 2) writer.newConstantDynamic(name, "I", bootstrap);
                    try {
                        System.out.println(MethodHandles.lookup().defineClass(writer.toByteArray()));
                    } catch (ClassFormatError e) {
                        System.out.println(e);
                    }
                }
            }
        }
    }
}
