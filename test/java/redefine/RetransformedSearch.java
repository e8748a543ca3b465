import java.net.*;
import java.nio.file.*;
import java.util.jar.*;
import org.objectweb.asm.*;

/** An agent's code in JarFile takes part in a loader's searches, however many there have been. */
public class RetransformedSearch {
    static URL jar(Path folder, String entry) throws Exception {
        Path file = folder.resolve(entry + ".jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(file))) {
            out.putNextEntry(new JarEntry(entry));
        }
        return file.toUri().toURL();
    }

    /** Makes getJarEntry ignore case. */
    static byte[] edit(byte[] file) {
        return Editor.edit(file, writer -> new ClassVisitor(Opcodes.ASM9, writer) {
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                MethodVisitor next = super.visitMethod(access, name, type, generic, thrown);
                if (!name.equals("getJarEntry")) return next;
                next.visitVarInsn(Opcodes.ALOAD, 1);
                next.visitMethodInsn(Opcodes.INVOKEVIRTUAL, "java/lang/String", "toLowerCase", "()Ljava/lang/String;", false);
                next.visitVarInsn(Opcodes.ASTORE, 1);
                return next;
            }
        });
    }

    static int found(URLClassLoader loader) {
        int count = 0;
        for (int i = 0; i < 40; i++) count += loader.findResource("FOUR") == null ? 0 : 1;
        return count;
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory(Path.of("").toAbsolutePath(), "jars");
        URL[] path = {jar(folder, "one"), jar(folder, "two"), jar(folder, "three"), jar(folder, "four")};
        try (URLClassLoader loader = new URLClassLoader(path, null)) {
            int before = found(loader);
            Agent.transformer = RetransformedSearch::edit;
            System.out.println(before + " " + Agent.retransform(JarFile.class) + " " + found(loader));
        }
    }
}
