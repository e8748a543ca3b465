// javac: -parameters
import java.io.IOException;
import java.lang.reflect.*;
import java.util.*;

/** The Field, Method, Constructor, Parameter and RecordComponent objects of a class. */
public class Members {
    static abstract class Sample<T> implements Comparable<Sample<T>> {
        public static final int CONSTANT = 1;
        static Object initialized = new Object();
        private transient volatile List<? extends T>[] lists;
        protected double ratio;

        public Sample() {}
        private <X extends Exception> Sample(final T first, long... rest) throws X, IOException {}
        public int compareTo(Sample<T> other) { return 0; }
        abstract Map<String, T> map(int[][] table, char letter) throws IllegalStateException;
        private static synchronized native void outside();
    }

    record Pair<A>(A first, List<String> second, int... rest) {}
    record Empty() {}
    class Inner { Inner(String name) {} }

    static void print(Member[] members) {
        List<String> lines = new ArrayList<>();
        for (Member member : members) {
            lines.add(member.getModifiers() + " " + (member instanceof Executable e
                ? e.toGenericString() + " " + Arrays.toString(e.getExceptionTypes()) + " " + Arrays.toString(e.getParameters())
                : ((Field) member).toGenericString()));
        }
        lines.stream().sorted().forEach(System.out::println);
    }

    static void trySet(Object target, Class<?> c, String name) throws Exception {
        Field field = c.getDeclaredField(name);
        field.setAccessible(true);
        try {
            field.set(target, field.get(target));
            System.out.println("set " + name);
        } catch (IllegalAccessException e) {
            System.out.println(e.getMessage());
        }
    }

    final String instanceFinal = new String();

    public static void main(String[] args) throws Exception {
        for (Class<?> c : new Class<?>[] {Sample.class, Pair.class, Empty.class, Inner.class, Runnable.class, int[].class, int.class}) {
            System.out.println(c + " " + c.getFields().length + " " + c.getMethods().length + " " + c.getConstructors().length);
            print(c.getDeclaredFields());
            print(c.getDeclaredConstructors());
            print(c.getDeclaredMethods());
            if (c.getRecordComponents() == null) continue;
            for (RecordComponent r : c.getRecordComponents())
                System.out.println(r + " " + r.getGenericType() + " " + r.getAccessor() + " " + r.getDeclaringRecord());
        }
        System.out.println(Arrays.stream(Sample.class.getDeclaredFields()).map(Field::getName).toList());
        for (Class<?> c : new Class<?>[] {Class.class, ClassLoader.class, Module.class, Class.forName("java.lang.invoke.MemberName")})
            System.out.println(c + " has " + c.getDeclaredFields().length + " fields");
        trySet(new Members(), Members.class, "instanceFinal");
        trySet(null, Sample.class, "CONSTANT");
        trySet(null, Sample.class, "initialized");
        trySet(new Pair<>(1, null), Pair.class, "first");
    }
}
