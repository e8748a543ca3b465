import java.util.List;

/** Virtual, interface, default, super and private calls, also at call sites that meet a new receiver once hot. */
public class MethodSelection {
    interface Top {
        default String name() { return "Top"; }
        default String viaPrivate() { return secret() + name(); }
        private String secret() { return "private "; }
        static String utility() { return "static Top"; }
    }
    interface Left extends Top { default String name() { return "Left"; } }
    interface Right extends Top {}
    interface Other { default String name() { return "Other"; } }
    interface Abstracted extends Top { String name(); }

    static class OnlyTop implements Top {}
    static class Diamond implements Right, Left {}
    static class InheritsTop extends OnlyTop implements Left {}
    static class Named { public String name() { return "class"; } }
    static class ClassWins extends Named implements Left, Abstracted {}
    static class Both implements Left, Other { public String name() { return Left.super.name() + Other.super.name(); } }
    static class SuperDefault extends Diamond { public String name() { return "super " + super.name(); } }
    abstract static class Miranda implements Abstracted { String call() { return name(); } }
    static class Concrete extends Miranda { public String name() { return "Concrete"; } }

    static class A {
        private String own() { return "A.own"; }
        static String hidden() { return "A.hidden"; }
        Object covariant() { return "A"; }
        String chain() { return "A"; }
    }
    static class B extends A {
        String own() { return "B.own"; }
        static String hidden() { return "B.hidden"; }
        String covariant() { return "B"; }
    }
    static class C extends B { String chain() { return "C" + super.chain(); } }

    /** Object.clone is protected, and ArrayList.elementData(int) is not visible from this package. */
    static class Foreign extends java.util.ArrayList<String> {
        String elementData(int index) { return "not an override"; }
    }

    static class Shape { int sides() { return 1; } }
    static class Square extends Shape { int sides() { return 4; } }
    static class Factory { static Shape square() { return new Square(); } }

    static Shape current = new Shape();

    /** Square is first loaded while this loop runs, so code that assumed no override has to notice. */
    static int sumSides() {
        int sum = 0;
        for (int i = 0; i < 200_000; i++) {
            if (i == 190_000) current = Factory.square();
            sum += current.sides();
        }
        return sum;
    }

    public static void main(String[] args) {
        List<Top> tops = List.of(new OnlyTop(), new Diamond(), new InheritsTop(), new ClassWins(), new Both(),
            new SuperDefault(), new Concrete(), (Abstracted) () -> "lambda");
        for (Top top : tops) System.out.println(top.name() + ", " + top.viaPrivate() + ", " + top.equals(top));
        System.out.println(new Diamond().name() + " " + new Concrete().call() + " " + Top.utility());
        A a = new C();
        System.out.println(a.own() + " " + ((B) a).own() + " " + a.hidden() + " " + C.hidden() + " " + a.covariant() + " "
            + a.chain());
        Foreign foreign = new Foreign();
        foreign.add("element");
        System.out.println(foreign.get(0) + ", " + foreign.elementData(0));

        System.out.println("new subclass " + sumSides());
        int length = 0;
        for (int i = 0; i < 60_000; i++) length += tops.get(i < 50_000 ? 1 : i % 4).name().length();
        System.out.println("more receivers " + length);
        for (Runnable call : new Runnable[] {() -> ((Top) null).name(), () -> ((A) null).own(), () -> ((A) null).chain()}) {
            try {
                call.run();
            } catch (NullPointerException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
