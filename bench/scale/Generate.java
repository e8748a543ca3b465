import static org.objectweb.asm.Opcodes.*;

import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.function.*;
import java.util.jar.*;
import org.objectweb.asm.*;

/**
 * Writes applications that use each of their classes once, as workloads for thaw-bench. Arguments: a folder, then class
 * counts. In path-COUNT the application is on the class path; in loader-COUNT a URLClassLoader loads it.
 *
 * <p>A package has one Part0 and subclasses of it. Each has a static initializer, a string constant, a field and a
 * virtual method, and Part0 has a lambda. It writes bytecode because javac would need minutes.
 */
public class Generate {
    static final int PACKAGE_SIZE = 20, MOST_CLASSES = 200_000;
    static final String OBJECT = "java/lang/Object", OPERATOR = "java/util/function/IntUnaryOperator", STRING = "Ljava/lang/String;";
    static final Handle METAFACTORY = new Handle(H_INVOKESTATIC, "java/lang/invoke/LambdaMetafactory", "metafactory",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;"
                    + "Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;", false);
    static final String HOST = """
            import java.io.File;
            import java.net.*;

            public class Host {
                public static void main(String[] args) throws Exception {
                    var loader = new URLClassLoader(new URL[] {new File(args[0]).toURI().toURL()});
                    loader.loadClass("Main").getMethod("main", String[].class).invoke(null, (Object) args);
                }
            }
            """;

    public static void main(String[] args) throws IOException {
        for (String count : List.of(args).subList(1, args.length)) {
            int classes = count.matches("\\d{1,9}") ? Integer.parseInt(count) : 0;
            if (classes == 0 || classes > MOST_CLASSES || classes % PACKAGE_SIZE != 0) {
                System.err.printf("A class count is a multiple of %d up to %d, not '%s'.%n", PACKAGE_SIZE, MOST_CLASSES, count);
                System.exit(2);
            }
            byte[] jar = application(classes / PACKAGE_SIZE);
            writeWorkload(Path.of(args[0], "path-" + count), jar, "-cp", "parts.jar", "Main");
            Path hosted = Path.of(args[0], "loader-" + count);
            writeWorkload(hosted, jar, "-cp", "app.jar", "Host", "parts.jar");
            Files.writeString(Files.createDirectories(hosted.resolve("src")).resolve("Host.java"), HOST);
        }
    }

    static void writeWorkload(Path folder, byte[] jar, String... arguments) throws IOException {
        Files.write(Files.createDirectories(folder).resolve("parts.jar"), jar);
        for (String name : List.of("train.args", "run.args")) Files.write(folder.resolve(name), List.of(arguments));
    }

    static String partName(int pack, int index) {
        return "app/p" + pack + "/Part" + index;
    }

    static byte[] application(int packages) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var jar = new JarOutputStream(bytes)) {
            addClass(jar, "Main", OBJECT, cls -> addMain(cls, packages));
            for (int pack = 0; pack < packages; pack++)
                for (int index = 0; index < PACKAGE_SIZE; index++) addPart(jar, pack, index);
        }
        return bytes.toByteArray();
    }

    static void addClass(JarOutputStream jar, String name, String parent, Consumer<ClassWriter> members) throws IOException {
        var cls = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        cls.visit(V17, ACC_PUBLIC | ACC_SUPER, name, null, parent, null);
        members.accept(cls);
        jar.putNextEntry(new JarEntry(name + ".class"));
        jar.write(cls.toByteArray());
    }

    static void addMethod(ClassWriter cls, int access, String name, String descriptor, Consumer<MethodVisitor> body) {
        MethodVisitor code = cls.visitMethod(access, name, descriptor, null, null);
        body.accept(code);
        code.visitInsn(Type.getReturnType(descriptor).getOpcode(IRETURN));
        code.visitMaxs(0, 0);
    }

    /** Prints a number that has passed through every class. */
    static void addMain(ClassWriter cls, int packages) {
        addMethod(cls, ACC_PUBLIC | ACC_STATIC, "main", "([" + STRING + ")V", code -> {
            code.visitFieldInsn(GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;");
            code.visitInsn(ICONST_1);
            for (int pack = 0; pack < packages; pack++) code.visitMethodInsn(INVOKESTATIC, partName(pack, 0), "useAll", "(I)I", false);
            code.visitMethodInsn(INVOKEVIRTUAL, "java/io/PrintStream", "println", "(I)V", false);
        });
    }

    static void addPart(JarOutputStream jar, int pack, int index) throws IOException {
        String name = partName(pack, index), parent = index == 0 ? OBJECT : partName(pack, 0);
        addClass(jar, name, parent, cls -> {
            cls.visitField(ACC_STATIC | ACC_FINAL, "LABEL", STRING, null, null);
            cls.visitField(ACC_PRIVATE, "weight", "I", null, null);
            addMethod(cls, ACC_STATIC, "<clinit>", "()V", code -> {
                code.visitLdcInsn("the label of " + name);
                code.visitFieldInsn(PUTSTATIC, name, "LABEL", STRING);
            });
            addMethod(cls, 0, "<init>", "()V", code -> {
                code.visitVarInsn(ALOAD, 0);
                code.visitInsn(DUP);
                code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
                code.visitFieldInsn(GETSTATIC, name, "LABEL", STRING);
                code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "hashCode", "()I", false);
                code.visitFieldInsn(PUTFIELD, name, "weight", "I");
            });
            addMethod(cls, 0, "apply", "(I)I", code -> {
                code.visitVarInsn(ALOAD, 0);
                code.visitFieldInsn(GETFIELD, name, "weight", "I");
                code.visitVarInsn(ILOAD, 1);
                code.visitInsn(IADD);
            });
            if (index == 0) addMethod(cls, ACC_PUBLIC | ACC_STATIC, "useAll", "(I)I", code -> useAll(code, pack));
        });
    }

    /** Applies each part of the package to the argument, and the last of them through a method reference. */
    static void useAll(MethodVisitor code, int pack) {
        String base = partName(pack, 0);
        for (int index = 0; index < PACKAGE_SIZE; index++) {
            code.visitTypeInsn(NEW, partName(pack, index));
            code.visitInsn(DUP);
            code.visitMethodInsn(INVOKESPECIAL, partName(pack, index), "<init>", "()V", false);
        }
        Type intToInt = Type.getType("(I)I");
        code.visitInvokeDynamicInsn("applyAsInt", "(L" + base + ";)L" + OPERATOR + ";", METAFACTORY, intToInt,
                new Handle(H_INVOKEVIRTUAL, base, "apply", "(I)I", false), intToInt);
        code.visitVarInsn(ILOAD, 0);
        code.visitMethodInsn(INVOKEINTERFACE, OPERATOR, "applyAsInt", "(I)I", true);
        for (int index = 1; index < PACKAGE_SIZE; index++) code.visitMethodInsn(INVOKEVIRTUAL, base, "apply", "(I)I", false);
    }
}
