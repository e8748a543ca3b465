// options: -XX:+RelaxAccessControlCheck --add-opens java.base/java.lang=ALL-UNNAMED
import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** The flag lifts the access rules only between old classes that a built-in loader has from one place. */
public class RelaxedAccess {
    static int count;

    static Class<?> define(ClassLoader loader, ClassWriter writer, ProtectionDomain domain) throws ReflectiveOperationException {
        Method define = ClassLoader.class.getDeclaredMethod("defineClass", String.class, byte[].class, int.class, int.class, ProtectionDomain.class);
        define.setAccessible(true);
        byte[] bytes = writer.toByteArray();
        return (Class<?>) define.invoke(loader, null, bytes, 0, bytes.length, domain);
    }

    static void attempt(String title, ClassLoader loader, int userVersion, int ownerVersion, boolean sharesDomain) throws ReflectiveOperationException {
        for (int classAccess : new int[] {ACC_PUBLIC, 0}) {
            String ownerName = "owner/Owner" + count++;
            ClassWriter owner = new ClassWriter(0), user = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            owner.visit(ownerVersion, classAccess, ownerName, null, "java/lang/Object", null);
            owner.visitField(ACC_STATIC | (classAccess == 0 ? ACC_PUBLIC : ACC_PRIVATE), "value", "I", null, 7);
            user.visit(userVersion, ACC_PUBLIC, "User" + count, null, "java/lang/Object", null);
            MethodVisitor code = user.visitMethod(ACC_PUBLIC | ACC_STATIC, "read", "()I", null, null);
            code.visitFieldInsn(GETSTATIC, ownerName, "value", "I");
            code.visitInsn(IRETURN);
            code.visitMaxs(0, 0);
            ProtectionDomain domain = new ProtectionDomain(null, null);
            define(loader, owner, domain);
            Object outcome;
            try {
                outcome = define(loader, user, sharesDomain ? domain : new ProtectionDomain(null, null)).getMethod("read").invoke(null);
            } catch (InvocationTargetException e) {
                outcome = e.getCause().getClass();
            }
            System.out.println(title + (classAccess == 0 ? ", hidden class: " : ", private field: ") + outcome);
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        ClassLoader application = RelaxedAccess.class.getClassLoader();
        int[] versions = {V1_4, V1_7, V1_8};
        for (int user : versions)
            for (int owner : versions) attempt(user + " uses " + owner, application, user, owner, true);
        attempt("two domains", application, V1_4, V1_4, false);
        attempt("own loader", new ClassLoader() {}, V1_4, V1_4, true);
    }
}
