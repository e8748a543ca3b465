import java.io.Serializable;
import java.util.*;
import java.util.function.Function;

/** instanceof and checkcast between classes, interfaces and arrays, in a hierarchy deeper than any fixed table. */
public class TypeChecks {
    interface Root {}
    interface Left extends Root {}
    interface Right extends Root {}
    static class C0 {}
    static class C1 extends C0 implements Left {}
    static class C2 extends C1 {}
    static class C3 extends C2 {}
    static class C4 extends C3 {}
    static class C5 extends C4 {}
    static class C6 extends C5 {}
    static class C7 extends C6 implements Right {}
    static class C8 extends C7 {}
    static class C9 extends C8 {}
    static class C10 extends C9 {}
    static final class C11 extends C10 {}
    static class Sibling extends C9 {}

    static String instanceOf(Object o) {
        StringBuilder answers = new StringBuilder();
        for (boolean answer : new boolean[] {o instanceof Object, o instanceof C0, o instanceof C6, o instanceof C7,
                 o instanceof C8, o instanceof C10, o instanceof C11, o instanceof Root, o instanceof Left,
                 o instanceof Right, o instanceof Serializable, o instanceof Cloneable, o instanceof Iterable,
                 o instanceof Object[], o instanceof Object[][], o instanceof C0[], o instanceof C10[],
                 o instanceof Root[], o instanceof Root[][], o instanceof Cloneable[], o instanceof int[],
                 o instanceof int[][], o instanceof byte[], o instanceof boolean[]})
            answers.append(answer ? 'y' : '-');
        return answers.toString();
    }

    public static void main(String[] args) {
        List<Function<Object, Object>> casts = List.of(o -> (C1) o, o -> (C10) o, o -> (Right) o, o -> (String) o,
            o -> (Root[]) o, o -> (int[]) o, o -> (Object[][]) o);
        for (Object o : new Object[] {null, new Object(), "s", new ArrayList<>(), new java.sql.Date(0), new C0(), new C6(),
                 new C8(), new C11(), new Sibling(), new C1[0], new C11[0], new Left[0], new C7[0][], new Object[0],
                 new int[0], new int[0][], new byte[0], new boolean[0]}) {
            System.out.println((o == null ? null : o.getClass().getName()) + " " + instanceOf(o));
            for (Function<Object, Object> cast : casts) {
                try {
                    System.out.println("  same object " + (cast.apply(o) == o));
                } catch (ClassCastException e) {
                    System.out.println("  " + e.getMessage());
                }
            }
        }
    }
}
