import static java.nio.charset.StandardCharsets.UTF_8;

/** Strings. `size` counts their characters. */
class Texts extends Rows {
    static void run(int size) throws Throwable {
        String text = "x".repeat(size), equal = "x".repeat(size), wide = "\u20ac".repeat(size), equalWide = "\u20ac".repeat(size);
        String mixed = text.substring(1) + "\u20ac";
        char[] chars = text.toCharArray();
        time("intern, " + size, n -> { for (int i = 0; i < n; i++) escaped = text.intern(); return n; });
        time("intern, fresh, " + size, n -> { for (int i = 0; i < n; i++) escaped = new String(chars).intern(); return n; });
        time("concat, " + size, n -> { for (int i = 0; i < n; i++) escaped = text + i; return n; });
        time("String.equals, " + size, n -> { long s = 0; for (int i = 0; i < n; i++) s += text.equals(equal) ? 1 : 0; return s; });
        time("String.compareTo, " + size, n -> { long s = 0; for (int i = 0; i < n; i++) s += text.compareTo(equal) + wide.compareTo(equalWide); return s; });
        time("String.hashCode, " + size, n -> { long s = 0; for (int i = 0; i < n; i++) s += text.substring(1).hashCode(); return s; });
        time("indexOf, char, " + size, n -> { long s = 0; for (int i = 0; i < n; i++) s += text.indexOf('y') + wide.indexOf('y'); return s; });
        time("indexOf, string, " + size, n -> { long s = 0; for (int i = 0; i < n; i++) s += text.indexOf("yz") + wide.indexOf("yz"); return s; });
        time("inflate, " + size, n -> { for (int i = 0; i < n; i++) text.getChars(0, size, chars, 0); return n; });
        time("compress, " + size, n -> { for (int i = 0; i < n; i++) escaped = new String(chars); return n; });
        time("UTF-8, ASCII, " + size, n -> { for (int i = 0; i < n; i++) escaped = new String(text.getBytes(UTF_8), UTF_8); return n; });
        time("UTF-8, mixed, " + size, n -> { for (int i = 0; i < n; i++) escaped = new String(mixed.getBytes(UTF_8), UTF_8); return n; });
        time("UTF-8, wide, " + size, n -> { for (int i = 0; i < n; i++) escaped = new String(wide.getBytes(UTF_8), UTF_8); return n; });
    }
}
