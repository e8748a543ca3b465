import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** What Class says about each kind of class and its relatives. */
public class ClassShapes {
    sealed interface Shape permits Circle, Square {}
    record Circle(double radius) implements Shape {}
    private static non-sealed class Square implements Shape, Cloneable {}
    protected abstract class Inner<T extends Comparable<T>> extends java.util.AbstractList<T> {}
    enum Colour { RED, GREEN {} }
    @interface Marker {}

    static final Object IN_INITIALIZER = new Object() {};
    final Object inConstructor;

    ClassShapes(int unused) { inConstructor = new Runnable() { public void run() {} }; }

    static String sorted(Class<?>[] classes) {
        return classes == null ? null : Arrays.stream(classes).sorted(Comparator.comparing(Class::getName)).toList().toString();
    }

    static void describe(Class<?> c) {
        System.out.println(c.getName() + " '" + c.getSimpleName() + "' " + c.getCanonicalName() + " " + c.getModifiers() + " " + c.toGenericString());
        System.out.println("  " + List.of(c.isInterface(), c.isArray(), c.isPrimitive(), c.isEnum(), c.isRecord(), c.isSealed(),
            c.isAnonymousClass(), c.isLocalClass(), c.isMemberClass(), c.isHidden()));
        System.out.println("  " + c.getGenericSuperclass() + " " + Arrays.toString(c.getInterfaces()) + " " + c.getComponentType());
        System.out.println("  " + c.getDeclaringClass() + " " + c.getEnclosingClass() + " " + c.getEnclosingMethod() + " " + c.getEnclosingConstructor());
        System.out.println("  " + c.getNestHost() + " " + c.getNestMembers().length + " " + c.isNestmateOf(ClassShapes.class) + " "
            + sorted(c.getDeclaredClasses()) + " " + sorted(c.getPermittedSubclasses()));
    }

    public static void main(String[] args) {
        class Local {}
        Class<?>[] classes = {ClassShapes.class, Shape.class, Circle.class, Square.class, Inner.class, Colour.class,
            Colour.GREEN.getClass(), Marker.class, Local.class, IN_INITIALIZER.getClass(), new ClassShapes(0).inConstructor.getClass(),
            Object.class, Cloneable.class, Object[].class, Square[][].class, Shape[].class, int[].class, int.class, long.class, void.class};
        for (Class<?> c : classes) describe(c);
        for (Class<?> target : classes) {
            StringBuilder row = new StringBuilder();
            for (Class<?> source : classes) row.append(target.isAssignableFrom(source) ? '1' : '0');
            System.out.println(row + " " + target.isInstance(new Square[0][]) + " " + target.isInstance(null));
        }
    }
}
