// releases: 21 25
import java.util.List;

/** Switches on patterns and enums, which the VM links itself. */
public class PatternSwitches {
    sealed interface Shape permits Circle, Box, Corner {}
    record Circle(int radius) implements Shape {}
    record Box(Shape inner, Object label) implements Shape {}
    enum Corner implements Shape { NORTH, SOUTH { public String toString() { return "south"; } }, EAST }
    enum Other { NORTH }
    static class Untouched { static { System.out.println("initialized by a type test"); } }

    static String describe(Object value) {
        return switch (value) {
            case null -> "null";
            case Untouched u -> "untouched";
            case Integer i when i > 10 -> "large";
            case Integer i when i > 5 -> "middling";
            case Integer i -> "small";
            case String s when s.isEmpty() -> "empty";
            case CharSequence s -> "text " + s;
            case int[] a -> "ints " + a.length;
            case Object[] a -> "objects " + a.length;
            case Corner.NORTH -> "the north corner";
            case Box(Circle(int r), String s) when r > 0 -> "labelled circle " + s;
            case Box(Box b, var label) -> "box in " + describe(b);
            case Shape s -> "shape " + s;
            default -> "other " + value;
        };
    }

    static int shapes(Shape shape) {
        return switch (shape) {
            case Corner.SOUTH -> 1;
            case Corner.NORTH -> 2;
            case Corner.EAST -> 3;
            case Circle c -> 4;
            case Box b -> 5;
        };
    }

    static String corners(Corner corner, boolean guard) {
        return switch (corner) {
            case NORTH -> "north";
            case Corner c when guard -> "guarded " + c;
            case SOUTH -> "plain south";
            case Corner c -> "rest";
        };
    }

    static String constants(Object value) {
        if (value instanceof String text)
            return switch (text) { case "a", "é€" -> "listed"; case String s when s.length() > 2 -> "long"; default -> "short"; };
        if (value instanceof Character letter)
            return switch (letter) { case 'a', '\uffff' -> "listed"; case Character c when c > 'x' -> "late"; default -> "early"; };
        if (value instanceof Byte small) return switch (small) { case -1 -> "listed"; case Byte b -> "byte"; };
        return switch ((Integer) value) { case -7, 1 << 30 -> "listed"; case Integer i when i < 0 -> "negative"; default -> "int"; };
    }

    public static void main(String[] args) {
        Object[] values = {null, 11, 6, 0, "", "a", new StringBuilder("b"), new int[2], new String[3], Corner.NORTH,
            Corner.SOUTH, Other.NORTH, new Box(new Circle(1), "x"), new Box(new Circle(0), "x"), new Box(null, 1),
            new Box(new Box(new Circle(2), "y"), null), 1.5};
        for (Object value : values) System.out.println(describe(value));
        for (Corner corner : Corner.values())
            System.out.println(shapes(corner) + " " + corners(corner, true) + ", " + corners(corner, false));
        for (Object value : List.of(new String("a"), "é€", "abc", "b", 'a', '\uffff', 'z', 'b', (byte) -1, (byte) 1, -7, 1 << 30, -1, 7))
            System.out.print(constants(value) + " ");
        try {
            shapes(null);
        } catch (NullPointerException e) {
            System.out.println(e);
        }
        long sum = 0;
        Shape[] all = {Corner.EAST, new Circle(1), Corner.SOUTH, new Box(null, null)};
        for (int i = 0; i < 100_000; i++) sum += shapes(all[i % all.length]);
        System.out.println(sum);
        Runnable lambda = () -> {};
        for (Class<?> type : List.of(lambda.getClass(), lambda.getClass().arrayType()))
            System.out.println(type.getName().replaceAll("0x\\w+", "ADDRESS"));
    }
}
