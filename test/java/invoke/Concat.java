/** String concatenation of every type, in both coders. */
public class Concat {
    static class Text {
        final String text;
        Text(String text) { this.text = text; }
        public String toString() {
            System.out.println("toString " + text);
            return text;
        }
    }

    static void show(String s) {
        StringBuilder escaped = new StringBuilder();
        for (char c : s.toCharArray()) escaped.append(c >= ' ' && c <= '~' ? String.valueOf(c) : "\\" + (int) c);
        boolean isCompact = s.equals(new String(s.toCharArray()));
        System.out.println(escaped.append(' ').append(s.length()).append(' ').append(isCompact));
    }

    static void primitives(boolean z, byte b, char c, short s, int i, long j, float f, double d) {
        show(z + "|" + b + "|" + c + "|" + s + "|" + i + "|" + j + "|" + f + "|" + d);
        show("" + c);
        show("\u00e9" + i + "\u00ff\0");
        show("\u0100" + j + z);
        show("\ud83d\ude00" + c + "\ud83d");
        show("tags \1 and \2 " + i + "\1" + j + "\2");
    }

    static void references(String s, Object o, char[] missing) {
        show(s + o);
        show(s + s + missing);
        String copy = "" + s;
        System.out.println(copy != s && copy != "null" && copy != "");
    }

    static void many(long a, double b, String c) {
        show("" + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b
            + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b
            + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b
            + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b
            + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a + b + c + a);
    }

    public static void main(String[] args) {
        primitives(true, (byte) -128, 'x', (short) -32768, Integer.MIN_VALUE, Long.MIN_VALUE, 1e10f, Double.NaN);
        primitives(false, (byte) 0, '\u20ac', (short) 7, 0, Long.MAX_VALUE, -0f, 0.1);
        references(null, null, null);
        references("", new Text(null), null);
        references("\u20ac", 12, null);
        show(new Text("left") + "-" + new Text("right"));
        many(1, 2, "c");
        // A primitive by itself need not give a new String.
        boolean none = args.length == 0;
        byte small = (byte) (args.length - 3);
        System.out.println(("" + none == "true") + "," + java.util.List.of("" + small, "" + (char) small, "" + small / 2f, "" + small * 1L).hashCode());
    }
}
