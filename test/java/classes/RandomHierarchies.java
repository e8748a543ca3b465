import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;

/**
 * Makes hierarchies that declare one method with every access, in two packages and two loaders, and prints what each kind
 * of call of it runs or throws. The arguments, for a longer search, are the seed, the number of hierarchies, and any word
 * to print the messages too. A longer search also finds HotSpot's departures from JVMS 5.4.6: a private method of a
 * class may hide a default one, a final package-private one may be overridden from elsewhere, and on 17 an interface
 * call of conflicting defaults is an AbstractMethodError.
 */
public class RandomHierarchies {
    static final String OBJECT = "java/lang/Object", DESCRIPTOR = "(I)Ljava/lang/String;";
    static final int ABSENT = -1;
    static final int[] IN_CLASSES = {ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, ACC_PUBLIC, ACC_PUBLIC, ACC_PROTECTED, 0, 0, 0, 0,
        ACC_PRIVATE, ACC_PUBLIC | ACC_STATIC, ACC_PUBLIC | ACC_ABSTRACT, ACC_ABSTRACT, ACC_FINAL};
    static final int[] IN_INTERFACES = {ABSENT, ABSENT, ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC | ACC_ABSTRACT,
        ACC_PUBLIC | ACC_ABSTRACT, ACC_PRIVATE, ACC_PUBLIC | ACC_STATIC};

    static Random random;
    static boolean withMessages;

    static class Loader extends ClassLoader {
        final Map<String, byte[]> files = new HashMap<>();

        Loader(String name, ClassLoader parent) { super(name, parent); }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = files.get(name.replace('.', '/'));
            if (bytes == null) throw new ClassNotFoundException(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    record Type(String name, boolean isInterface, Type parent, List<Type> interfaces, int access, Loader loader) {
        ClassWriter write() {
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            String parentName = parent == null ? OBJECT : parent.name;
            writer.visit(V11, ACC_PUBLIC | (isInterface ? ACC_INTERFACE | ACC_ABSTRACT : ACC_SUPER), name, null, parentName,
                interfaces.stream().map(Type::name).toArray(String[]::new));
            if (!isInterface) Constructors.declare(writer, parentName);
            MethodVisitor code = access == ABSENT ? null : writer.visitMethod(access, "m", DESCRIPTOR, null, null);
            if (code != null && (access & ACC_ABSTRACT) == 0) {
                code.visitLdcInsn(name);
                code.visitVarInsn(ILOAD, (access & ACC_STATIC) == 0 ? 1 : 0);
                code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "substring", DESCRIPTOR, false);
                code.visitInsn(ARETURN);
                code.visitMaxs(0, 0);
            }
            return writer;
        }

        String describe() {
            return name + " in " + loader.getName() + interfaces.stream().map(Type::name).toList()
                + (access == ABSENT ? "" : " " + java.lang.reflect.Modifier.toString(access) + " m");
        }
    }

    static <T> T any(List<T> list) { return list.get(random.nextInt(list.size())); }

    /** Three interfaces, then a chain of four classes. The first few belong to the parent loader. */
    static List<Type> makeTypes() {
        Loader outer = new Loader("outer", null), inner = new Loader("inner", outer);
        int outerCount = random.nextInt(3) == 0 ? random.nextInt(7) : 0, rarity = 2 + random.nextInt(8);
        List<Type> types = new ArrayList<>();
        for (int i = 0; i < 7; i++) {
            boolean isInterface = i < 3;
            List<Type> interfaces = new ArrayList<>();
            for (Type type : types) if (type.isInterface && random.nextInt(isInterface ? 2 : rarity) == 0) interfaces.add(type);
            int[] choices = isInterface ? IN_INTERFACES : IN_CLASSES;
            types.add(new Type((random.nextBoolean() ? "a/" : "b/") + (isInterface ? "I" : "C") + i, isInterface,
                i > 3 ? types.get(i - 1) : null, interfaces, choices[random.nextInt(choices.length)], i < outerCount ? outer : inner));
        }
        return types;
    }

    record Call(Type caller, int opcode, Type named, Type receiver, boolean byHandle) {
        void write(ClassWriter writer, String name) {
            MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, name, "()Ljava/lang/String;", null, null);
            int kind = opcode == INVOKEVIRTUAL ? H_INVOKEVIRTUAL : opcode == INVOKESPECIAL ? H_INVOKESPECIAL
                : opcode == INVOKESTATIC ? H_INVOKESTATIC : H_INVOKEINTERFACE;
            if (byHandle) code.visitLdcInsn(new Handle(kind, named.name, "m", DESCRIPTOR, named.isInterface));
            if (opcode != INVOKESTATIC) Constructors.create(code, receiver.name);
            code.visitInsn(ICONST_2);
            if (byHandle)
                code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invoke",
                    opcode == INVOKESTATIC ? DESCRIPTOR : "(Ljava/lang/Object;I)Ljava/lang/String;", false);
            else code.visitMethodInsn(opcode, named.name, "m", DESCRIPTOR, named.isInterface);
            code.visitInsn(ARETURN);
            code.visitMaxs(0, 0);
        }

        String describe() {
            String instruction = List.of("virtual", "special", "static", "interface").get(opcode - INVOKEVIRTUAL);
            return caller.name + ": " + (byHandle ? "handle " : "") + instruction + " " + named.name + " on " + receiver.name;
        }
    }

    /** A call that verifies. Its receiver is below a calling class, as a protected method demands. */
    static Call makeCall(List<Type> types) {
        int lowest = 3 + random.nextInt(4), receiver = lowest + random.nextInt(7 - lowest);
        if (types.get(receiver).loader != types.get(6).loader) receiver = 6;
        List<Type> visible = types.subList(0, receiver + 1);
        Type caller = any(visible.stream().filter(type -> type.loader == types.get(6).loader).toList()), named = any(visible);
        int opcode = named.isInterface ? INVOKEINTERFACE : INVOKEVIRTUAL, choice = random.nextInt(8);
        if (choice == 0) opcode = INVOKESTATIC;
        if (choice > 5) {
            List<Type> supertypes = new ArrayList<>(caller.interfaces);
            for (Type type = caller; type != null; type = type.parent) supertypes.add(type);
            named = any(supertypes);
            opcode = INVOKESPECIAL;
        }
        return new Call(caller, opcode, named, types.get(receiver), random.nextInt(6) == 0);
    }

    static String outcome(Type caller, String method) throws ReflectiveOperationException {
        Throwable error;
        try {
            return (String) caller.loader.loadClass(caller.name.replace('/', '.')).getMethod(method).invoke(null);
        } catch (InvocationTargetException e) {
            error = e.getCause();
        } catch (LinkageError e) {
            error = e;
        }
        return withMessages ? error.toString().replaceAll("@(0x)?\\p{XDigit}+|\n", "@") : error.getClass().getSimpleName();
    }

    static void tryHierarchy(StringBuilder out) throws ReflectiveOperationException {
        List<Type> types = makeTypes();
        List<Call> calls = new ArrayList<>();
        for (int i = 0; i < 24; i++) calls.add(makeCall(types));
        for (Type type : types) {
            ClassWriter writer = type.write();
            for (int i = 0; i < calls.size(); i++) if (calls.get(i).caller == type) calls.get(i).write(writer, "call" + i);
            type.loader.files.put(type.name, writer.toByteArray());
        }
        out.append(types.stream().map(Type::describe).toList()).append('\n');
        for (int i = 0; i < calls.size(); i++) {
            Call call = calls.get(i);
            out.append("  ").append(call.describe()).append(" = ").append(outcome(call.caller, "call" + i));
            if (!withMessages) out.append(", then ").append(outcome(call.caller, "call" + i));
            out.append('\n');
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        random = new Random(args.length > 0 ? Long.parseLong(args[0]) : 1);
        withMessages = args.length > 2;
        StringBuilder out = new StringBuilder();
        for (int count = args.length > 1 ? Integer.parseInt(args[1]) : 40; count > 0; count--) tryHierarchy(out);
        System.out.print(out);
    }
}
