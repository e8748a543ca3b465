/** Fields of every type and size, inherited and hidden, static and volatile, and constants of every kind. */
public class FieldAccess {
    static class Base {
        byte small = -1;
        long wide = Long.MIN_VALUE;
        boolean flag = true;
        String hidden = "base";
        static int shared = 1;

        Base() { System.out.println("during construction " + this); }
    }

    interface Limits {
        long[] RANGE = {1, 2};
    }

    static class Derived extends Base implements Limits, Cloneable {
        char letter = 0xffff;
        double real = -0.5;
        short half = Short.MIN_VALUE;
        String hidden = "derived";
        float single = Float.MAX_VALUE;
        byte tiny = 127;
        volatile long ticks = -1;
        final int fixed = Integer.parseInt("7");

        @Override
        public String toString() {
            return small + " " + wide + " " + flag + " " + super.hidden + " " + (int) letter + " " + real + " " + half + " "
                + hidden + " " + single + " " + tiny + " " + ticks + " " + fixed;
        }

        Derived copy() throws CloneNotSupportedException { return (Derived) clone(); }
    }

    static boolean flag;
    static byte small;
    static char letter;
    static short half;
    static int whole;
    static float single;
    static volatile long wide;
    static volatile double real;
    static Object reference;

    static final byte BYTE_CONSTANT = -128;
    static final char CHAR_CONSTANT = 0xfffe;
    static final long LONG_CONSTANT = 0x8000000000000001L;
    static final float FLOAT_CONSTANT = -0f;
    static final double DOUBLE_CONSTANT = Double.MIN_VALUE;
    static final String STRING_CONSTANT = "nul \0, two bytes \u00e9, three \u20ac, pair \ud83d\ude00, half \ud800";

    static String statics() {
        return flag + " " + small + " " + (int) letter + " " + half + " " + whole + " " + single + " " + wide + " " + real
            + " " + reference;
    }

    /** The second read may not reuse the first, because the two parameters can be one object. */
    static int aliased(Base a, Base b) {
        int before = a.small;
        b.small = 5;
        return before * 100 + a.small;
    }

    public static void main(String[] args) throws Exception {
        Derived object = new Derived(), copy = object.copy();
        System.out.println(object);
        object.small -= 128; object.tiny++; object.letter++; object.half--; object.flag ^= true;
        object.real *= object.single++; object.ticks = object.wide--;
        ((Base) object).hidden += "!";
        System.out.println(object + "\nthe clone " + copy);
        System.out.println("aliased " + aliased(copy, object) + " " + aliased(copy, copy));

        System.out.println(statics());
        flag = !flag; small--; letter--; half--; whole--; single--; wide--; real--; reference = "set";
        System.out.println(statics());
        Derived.shared += 2;
        Derived none = null;
        System.out.println("inherited statics " + Base.shared + " " + none.shared + " " + Derived.RANGE[1]);

        for (String type : new String[] {"BYTE", "CHAR", "LONG", "FLOAT", "DOUBLE", "STRING"})
            System.out.println(type + " " + FieldAccess.class.getDeclaredField(type + "_CONSTANT").get(null).hashCode());
        System.out.println("interned " + (STRING_CONSTANT == new String(STRING_CONSTANT).intern()));
        for (Runnable access : new Runnable[] {() -> none.wide = 1, () -> whole = none.half, () -> none.hidden = null}) {
            try {
                access.run();
            } catch (NullPointerException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
