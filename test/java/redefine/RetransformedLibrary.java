import java.util.*;
import java.util.function.*;
import org.objectweb.asm.*;

/** The JDK's classes can be retransformed, under code that has inlined their methods, and be given back. */
public class RetransformedLibrary {
    /** Makes one method of a class return a constant, or with a null name, only rewrites the file. */
    static void change(Class<?> cls, String method, Object result) {
        Agent.transformer = file -> Editor.edit(file, writer -> new ClassVisitor(Opcodes.ASM9, writer) {
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                MethodVisitor next = super.visitMethod(access, name, type, generic, thrown);
                if (!(name + type).equals(method)) return next;
                next.visitLdcInsn(result);
                next.visitInsn(Type.getReturnType(type).getOpcode(Opcodes.IRETURN));
                next.visitMaxs(0, 0);
                return null;
            }
        });
        int error = Agent.retransform(cls);
        if (error != 0) System.out.println(cls + ": " + error);
    }

    static void show(Supplier<Object> call) {
        Object first = call.get(), last = first;
        for (int i = 0; i < 3000; i++) last = call.get();
        System.out.print(first + "," + last + " ");
    }

    static void check(Class<?> cls, String method, Object result, Supplier<Object> call) {
        show(call);
        change(cls, method, result);
        show(call);
        change(cls, null, null);
        show(call);
        System.out.println(cls.getName());
    }

    static class Plain {
        public int hashCode() { return 1; }
    }

    public static void main(String[] args) throws Exception {
        Plain plain = new Plain();
        check(Object.class, "toString()Ljava/lang/String;", "changed", plain::toString);
        BitSet bits = BitSet.valueOf(new long[] {7});
        check(BitSet.class, "cardinality()I", -1, bits::cardinality);
        Optional<String> empty = Optional.empty();
        check(Optional.class, "isEmpty()Z", 0, () -> empty.isEmpty());
        check(java.sql.Time.class, "toString()Ljava/lang/String;", "noon", new java.sql.Time(1, 2, 3)::toString);
        Iterator<String> iterator = Collections.emptyIterator();
        check(iterator.getClass(), "hasNext()Z", 1, iterator::hasNext);
        /* These have intrinsics. */
        int[] numbers = {1, 2, 3};
        check(Arrays.class, "hashCode([I)I", 42, () -> Arrays.hashCode(numbers));
        short[] shorts = {1, 2}, others = {1, 3};
        check(Arrays.class, "equals([S[S)Z", 1, () -> Arrays.equals(shorts, others));
        /* Whether the boot loader's classes are verified depends on the release. */
        change(Stack.class, "search(Ljava/lang/Object;)I", "no number");

        /* Among these are methods that the VM replaces, and fields that it adds. */
        for (String name : List.of("java.lang.Class", "java.lang.String", "java.lang.Thread", "java.lang.ClassLoader",
                 "java.lang.Math", "java.lang.invoke.MethodHandle", "java.lang.reflect.Method", "java.util.zip.Inflater",
                 "java.util.zip.ZipFile$CleanableResource", "jdk.internal.loader.URLClassPath$JarLoader", "Agent")) {
            change(Class.forName(name), null, null);
            change(Class.forName(name), null, null);
        }
        System.out.println(Math.class.getMethod("abs", int.class).invoke(null, -3) + " " + "abc".indexOf('c') + " "
            + Thread.currentThread().getName() + " " + ClassReader.class.getResource("Label.class").openStream().read());
    }
}
