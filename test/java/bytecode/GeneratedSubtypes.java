import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Every way to test for a subtype agrees with the direct supertypes, over a generated hierarchy. */
public class GeneratedSubtypes extends ClassLoader {
    static final GeneratedSubtypes LOADER = new GeneratedSubtypes();
    static final Random RANDOM = new Random(1);
    static final List<Class<?>> INTERFACES = new ArrayList<>(), TYPES = new ArrayList<>();
    static int defined;

    public interface Tester {
        boolean test(Object object);
        Object cast(Object object);
    }

    static Class<?> define(int access, Class<?> parent, List<Class<?>> interfaces, Class<?> target) {
        String superName = Type.getInternalName(parent);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_8, ACC_PUBLIC | access, "Generated" + defined++, null, superName,
                     interfaces.stream().distinct().map(Type::getInternalName).toArray(String[]::new));
        if ((access & ACC_INTERFACE) == 0) {
            MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, superName, "<init>", "()V", false);
            code.visitInsn(RETURN);
            code.visitMaxs(0, 0);
        }
        if (target != null) {
            addCheck(writer, "test", "Z", INSTANCEOF, target, IRETURN);
            addCheck(writer, "cast", "Ljava/lang/Object;", CHECKCAST, target, ARETURN);
        }
        byte[] bytes = writer.toByteArray();
        return LOADER.defineClass(null, bytes, 0, bytes.length);
    }

    static void addCheck(ClassWriter writer, String name, String result, int check, Class<?> target, int exit) {
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, name, "(Ljava/lang/Object;)" + result, null, null);
        code.visitVarInsn(ALOAD, 1);
        code.visitTypeInsn(check, Type.getInternalName(target));
        code.visitInsn(exit);
        code.visitMaxs(0, 0);
    }

    static Class<?> add(int access, Class<?> parent) {
        List<Class<?>> chosen = new ArrayList<>();
        for (int i = RANDOM.nextInt(3); i > 0 && !INTERFACES.isEmpty(); i--)
            chosen.add(INTERFACES.get(RANDOM.nextInt(INTERFACES.size())));
        TYPES.add(define(access, parent, chosen, null));
        return TYPES.get(TYPES.size() - 1);
    }

    static void generate() {
        for (int i = 0; i < 20; i++) INTERFACES.add(add(ACC_INTERFACE | ACC_ABSTRACT, Object.class));
        Class<?> parent = Object.class;
        for (int depth = 1; depth <= 11; depth++) {
            if (depth % 4 == 2) add(ACC_FINAL, parent);
            parent = add(0, parent);
        }
        // With more interfaces than buckets, some of the tested ones are not the first in theirs.
        List<Class<?>> many = new ArrayList<>();
        for (int i = 0; i < 64; i++) many.add(define(ACC_INTERFACE | ACC_ABSTRACT, Object.class, List.of(), null));
        many.addAll(INTERFACES.subList(0, 10));
        TYPES.add(define(0, Object.class, many, null));
        TYPES.addAll(List.of(Object.class, Cloneable.class, int[].class, Object[].class, Cloneable[].class));
        for (int i = 0; i < 36; i += 5) TYPES.add(TYPES.get(i).arrayType());
        TYPES.addAll(List.of(int[][].class, parent.arrayType(), parent.arrayType().arrayType()));
    }

    static boolean byTheRules(Class<?> type, Class<?> target) {
        if (type == target || target == Object.class) return !type.isPrimitive() || type == target;
        if (type.isArray() && target.isArray()) return byTheRules(type.componentType(), target.componentType());
        for (Class<?> direct : type.getInterfaces())
            if (byTheRules(direct, target)) return true;
        return type.getSuperclass() != null && byTheRules(type.getSuperclass(), target);
    }

    static boolean passes(Function<Object, ?> check, Object object) {
        try {
            check.apply(object);
            return true;
        } catch (ClassCastException | ArrayStoreException refused) {
            return false;
        }
    }

    static void check(Class<?> target, List<Object> objects) throws Exception {
        Tester tester = (Tester) define(0, Object.class, List.of(Tester.class), target).getConstructor().newInstance();
        Object[] array = (Object[]) Array.newInstance(target, 1);
        List<Function<Object, ?>> checks = List.of(tester::cast, object -> array[0] = object, object -> {
            System.arraycopy(new Object[] {object}, 0, array, 0, 1);
            return null;
        });
        StringBuilder line = new StringBuilder();
        // Those that pass come first, as a failed cast sends compiled code back to the interpreter.
        for (boolean expected : new boolean[] {true, false}) {
            for (Object object : objects) {
                if (byTheRules(object.getClass(), target) != expected) continue;
                boolean agrees = tester.test(object) == expected && target.isInstance(object) == expected
                                 && target.isAssignableFrom(object.getClass()) == expected;
                for (Function<Object, ?> check : checks) agrees &= passes(check, object) == expected;
                line.append(agrees ? expected ? "+" : "-" : object.getClass().getName());
            }
        }
        System.out.println(line + " " + target.getName());
    }

    public static void main(String[] arguments) throws Exception {
        generate();
        List<Object> objects = new ArrayList<>();
        for (Class<?> type : TYPES)
            if (!type.isInterface())
                objects.add(type.isArray() ? Array.newInstance(type.componentType(), 0) : type.getConstructor().newInstance());
        for (Class<?> target : TYPES) check(target, objects);
    }
}
