import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.InvocationTargetException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.objectweb.asm.*;

/** Classes that do not fit together, as after a library changed: the error and its message, on every attempt. */
public class LinkageErrors extends ClassLoader {
    static final String OBJECT = "java/lang/Object";
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;
    final Map<String, ClassWriter> classes = new HashMap<>();
    int caseCount, version = V11;

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.equals("lib.Unreadable")) throw new LinkageError("unreadable", new NoSuchFileException(name));
        ClassWriter writer = classes.get(name.replace('.', '/'));
        if (writer == null) throw new ClassNotFoundException(name);
        byte[] bytes = writer.toByteArray();
        return defineClass(name, bytes, 0, bytes.length);
    }

    static void method(ClassWriter writer, int access, String name, Consumer<MethodVisitor> body) {
        MethodVisitor code = writer.visitMethod(access, name, "()V", null, null);
        if ((access & (ACC_ABSTRACT | ACC_NATIVE)) != 0) return;
        body.accept(code);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
    }

    /** Adds a method that prints which one it is. */
    static void method(ClassWriter writer, int access, String name, String label) {
        method(writer, access, name, code -> {
            code.visitFieldInsn(GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;");
            code.visitLdcInsn(label + " ");
            code.visitMethodInsn(INVOKEVIRTUAL, "java/io/PrintStream", "print", "(Ljava/lang/String;)V", false);
        });
    }

    ClassWriter type(int access, String name, String parent, String... interfaces) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(version, access, name, null, parent, interfaces);
        classes.put(name, writer);
        if ((access & ACC_INTERFACE) == 0) Constructors.declare(writer, parent);
        return writer;
    }

    void attempt(String title, Consumer<MethodVisitor> body) throws ReflectiveOperationException {
        String name = "app/Case" + caseCount++;
        method(type(ACC_PUBLIC, name, OBJECT), ACC_PUBLIC | ACC_STATIC, "run", body);
        for (int i = 0; i < 2; i++) {
            System.out.print(title + ": ");
            try {
                loadClass(name.replace('/', '.')).getMethod("run").invoke(null);
                System.out.println("fine");
            } catch (InvocationTargetException e) {
                System.out.println(e.getCause().toString().replaceAll("@(0x)?\\p{XDigit}+", "@"));
            }
        }
    }

    void instantiate(String name) throws ReflectiveOperationException { attempt("new " + name, code -> Constructors.create(code, name)); }

    void call(int opcode, String receiver, String owner, String name) throws ReflectiveOperationException {
        attempt("call " + owner + "." + name + " on " + receiver, code -> {
            if (receiver != null) Constructors.create(code, receiver);
            code.visitMethodInsn(opcode, owner, name, "()V", opcode == INVOKEINTERFACE);
        });
    }

    void access(int opcode, String name) throws ReflectiveOperationException {
        attempt("field " + name, code -> {
            if (opcode == GETFIELD || opcode == PUTFIELD) Constructors.create(code, "lib/Members");
            if (opcode == PUTSTATIC || opcode == PUTFIELD) code.visitInsn(ICONST_1);
            code.visitFieldInsn(opcode, "lib/Members", name, "I");
        });
    }

    void members() throws ReflectiveOperationException {
        ClassWriter members = type(ACC_PUBLIC, "lib/Members", OBJECT);
        Map.of("secret", ACC_PRIVATE | ACC_STATIC, "local", ACC_STATIC, "guarded", ACC_PROTECTED | ACC_STATIC,
               "shared", ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "own", ACC_PUBLIC | ACC_FINAL).forEach((name, access) -> {
            members.visitField(access, name, "I", null, null);
            method(members, access, name, name);
        });
        method(members, ACC_PUBLIC | ACC_STATIC | ACC_NATIVE, "unbound", "");
        for (String name : new String[] {"secret", "local", "guarded", "shared", "own", "absent"}) {
            access(GETSTATIC, name);
            call(INVOKESTATIC, null, "lib/Members", name);
        }
        instantiate("java/lang/Integer");
        instantiate("java/lang/Class");
        access(GETFIELD, "shared");
        access(PUTSTATIC, "shared");
        access(PUTFIELD, "own");
        call(INVOKESTATIC, null, "lib/Members", "unbound");
        call(INVOKEVIRTUAL, "lib/Members", "lib/Members", "shared");
        call(INVOKEINTERFACE, "lib/Members", "lib/Members", "own");
    }

    void hierarchy() throws ReflectiveOperationException {
        type(0, "lib/Hidden", OBJECT);
        type(ACC_INTERFACE | ACC_ABSTRACT, "lib/HiddenFace", OBJECT);
        type(ACC_PUBLIC | ACC_ABSTRACT, "lib/Abstract", OBJECT);
        type(ACC_PUBLIC, "app/ExtendsHidden", "lib/Hidden");
        type(ACC_PUBLIC, "app/ImplementsHidden", OBJECT, "lib/HiddenFace");
        type(ACC_PUBLIC, "app/ExtendsFinal", "java/lang/String");
        type(ACC_PUBLIC, "app/ExtendsInterface", "java/lang/Runnable");
        type(ACC_PUBLIC, "app/ImplementsClass", OBJECT, "java/lang/Thread");
        type(ACC_PUBLIC, "app/ExtendsAbsent", "lib/Absent");
        type(ACC_PUBLIC, "app/Egg", "app/Hen");
        type(ACC_PUBLIC, "app/Hen", "app/Egg");
        method(type(ACC_PUBLIC, "app/OverridesFinal", "lib/Members"), ACC_PUBLIC, "own", "");
        classes.put("app/Misnamed", classes.get("lib/Members"));
        for (String name : new String[] {"lib/Absent", "lib/Hidden", "lib/Abstract", "java/lang/Runnable",
                 "jdk/internal/misc/VM", "app/ExtendsHidden", "app/ImplementsHidden", "app/ExtendsFinal",
                 "app/ExtendsInterface", "app/ImplementsClass", "app/ExtendsAbsent", "app/Egg", "app/OverridesFinal",
                 "app/Misnamed"})
            instantiate(name);
        attempt("array of a hidden class", code -> code.visitLdcInsn(Type.getType("[[Llib/Hidden;")));
        attempt("null needs no class", code -> {
            code.visitInsn(ACONST_NULL);
            code.visitTypeInsn(CHECKCAST, "lib/Absent");
            code.visitTypeInsn(INSTANCEOF, "lib/Absent");
        });
    }

    void selection() throws ReflectiveOperationException {
        method(type(INTERFACE, "lib/Face", OBJECT), ACC_PUBLIC | ACC_ABSTRACT, "act", "");
        method(type(INTERFACE, "lib/Left", OBJECT), ACC_PUBLIC, "act", "Left");
        method(type(INTERFACE, "lib/Right", OBJECT), ACC_PUBLIC, "act", "Right");
        type(ACC_PUBLIC, "lib/Lazy", OBJECT, "lib/Face");
        type(ACC_PUBLIC, "lib/Torn", OBJECT, "lib/Left", "lib/Right");
        type(ACC_PUBLIC, "lib/Mixed", OBJECT, "lib/Face", "lib/Left");
        method(type(ACC_PUBLIC, "lib/Shy", OBJECT, "lib/Face"), 0, "act", "Shy");
        method(type(ACC_PUBLIC, "lib/Private", OBJECT, "lib/Left"), ACC_PRIVATE, "act", "Private");
        for (String receiver : new String[] {"lib/Lazy", "lib/Mixed", "lib/Shy", "lib/Members"})
            call(INVOKEINTERFACE, receiver, "lib/Face", "act");
        call(INVOKEINTERFACE, "lib/Private", "lib/Left", "act");
        call(INVOKEVIRTUAL, "lib/Torn", "lib/Torn", "act");
        call(INVOKEVIRTUAL, "lib/Lazy", "lib/Lazy", "act");
        call(INVOKEVIRTUAL, "lib/Mixed", "lib/Left", "act");

        // A package-private method is overridden only from its package, or through a method that is (JVMS 5.4.5).
        method(type(ACC_PUBLIC, "app/Root", OBJECT), 0, "act", "Root");
        method(type(ACC_PUBLIC, "lib/Stranger", "app/Root"), ACC_PUBLIC, "act", "Stranger");
        method(type(ACC_PUBLIC, "app/Returning", "lib/Stranger"), ACC_PUBLIC, "act", "Returning");
        method(type(ACC_PUBLIC, "lib/Transitive", "app/Returning"), ACC_PUBLIC, "act", "Transitive");
        for (String receiver : new String[] {"lib/Stranger", "app/Returning", "lib/Transitive"}) {
            call(INVOKEVIRTUAL, receiver, "app/Root", "act");
            call(INVOKEVIRTUAL, receiver, "lib/Stranger", "act");
        }

        // One that narrows a public method hides it only from classes of old versions.
        method(type(ACC_PUBLIC, "lib/Wide", OBJECT), ACC_PUBLIC, "act", "Wide");
        method(type(ACC_PUBLIC, "lib/Narrow", "lib/Wide"), 0, "act", "Narrow");
        for (int classVersion : new int[] {V1_6, V11}) {
            version = classVersion;
            method(type(ACC_PUBLIC, "app/Beyond" + version, "lib/Narrow"), ACC_PUBLIC, "act", "Beyond");
            call(INVOKEVIRTUAL, "app/Beyond" + version, "lib/Wide", "act");
        }
    }

    void oddities() throws ReflectiveOperationException {
        attempt("a cause that needs an argument", code -> Constructors.create(code, "lib/Unreadable"));

        method(type(INTERFACE, "lib/Prying", OBJECT), ACC_PUBLIC, "act", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKEVIRTUAL, OBJECT, "finalize", "()V", false);
        });
        type(ACC_PUBLIC, "lib/Pried", OBJECT, "lib/Prying");
        call(INVOKEINTERFACE, "lib/Pried", "lib/Prying", "act");

        version = V1_5; // Which needs no stack maps.
        type(0, "lib/Secret", "java/lang/Error");
        for (boolean coversHandler : new boolean[] {false, true}) {
            attempt("catching an inaccessible class, handler covered " + coversHandler, code -> {
                Label start = new Label(), inner = new Label(), outer = new Label();
                code.visitTryCatchBlock(start, inner, inner, "lib/Secret");
                code.visitTryCatchBlock(start, coversHandler ? outer : inner, outer, "java/lang/IllegalAccessError");
                code.visitLabel(start);
                code.visitInsn(ACONST_NULL);
                code.visitInsn(ATHROW);
                code.visitLabel(inner);
                code.visitInsn(ATHROW);
                code.visitLabel(outer);
            });
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        LinkageErrors loader = new LinkageErrors();
        loader.members();
        loader.hierarchy();
        loader.selection();
        loader.oddities();
    }
}
