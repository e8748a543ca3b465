import static java.nio.charset.StandardCharsets.*;

import java.nio.*;
import java.nio.charset.*;
import java.util.*;

/** The loops under String agree with the library's at each length and start, wherever the odd character is. */
public class StringLoops {
    interface Case { Object run(int length, int at) throws Exception; }

    static final String LETTERS = "abcdefghijklmnopqrstuvw\u0000".repeat(100);
    static final String EDGES = "\u007f\u0080\u07ff\u0800\ud7ff\ue000\uffff\ud800\udc00\udbff\udfff";
    static final byte[] ODD_BYTES = HexFormat.of().parseHex("007f808f909fa0bfc0c1c2e0edf0f4f5f8ff");

    /** Every place in the short lengths, and in the long ones those near a vector's edge. `at` may be the length. */
    static void each(String name, Case body) {
        long hash = 0;
        for (int length = 0; length < 1400; length += length < 36 ? 1 : length / 3 + 2) {
            for (int at = 0; at <= length; at += at < 18 || at >= length - 18 ? 1 : Math.min(at / 2, length - 18 - at)) {
                Object result;
                try {
                    result = body.run(length, at);
                } catch (Exception e) {
                    result = e.getClass().getName();
                }
                hash = hash * 1000003 + Arrays.deepHashCode(new Object[] {result});
            }
        }
        System.out.println(name + " " + hash);
    }

    static String text(int length, int at, char odd) {
        return at < length ? LETTERS.substring(0, at) + odd + LETTERS.substring(at + 1, length) : LETTERS.substring(0, length);
    }

    static int[] compare(String a, String b) {
        return new int[] {a.equals(b) ? 1 : 0, a.compareTo(b), b.compareTo(a), a.compareTo(b.substring(0, b.length() / 2))};
    }

    static int[] find(String text, int c, int at) {
        return new int[] {text.indexOf(c), text.indexOf(c, at - 3), text.indexOf(c, at), text.indexOf(c, at + 1), text.indexOf(0, at),
            text.lastIndexOf(c), text.lastIndexOf(c, at - 1), text.lastIndexOf('c', at), text.indexOf(c + 256), text.indexOf(c - 65536)};
    }

    static int[] find(String text, String part, int at) {
        return new int[] {text.indexOf(part), text.indexOf(part, at - 2), text.indexOf(part, at + 1), text.indexOf(part + "#"),
            text.indexOf("abXd"), new StringBuilder(text).append(part).delete(text.length(), 9999).indexOf(part, at / 2)};
    }

    static Object[] encode(Charset charset, String text, int start) {
        ByteBuffer out = ByteBuffer.allocate(text.length() + 9).position(start % 5);
        CharBuffer in = CharBuffer.wrap(text.toCharArray()).position(Math.min(start % 3, text.length()));
        return new Object[] {charset.newEncoder().encode(in, out, true).toString(), in.position(), out.array(), text.getBytes(charset)};
    }

    static Object[] decode(Charset charset, byte[] bytes, int start) {
        CharBuffer out = CharBuffer.allocate(bytes.length + 9).position(start % 5);
        return new Object[] {charset.newDecoder().decode(ByteBuffer.wrap(bytes), out, true).toString(), out.array(),
            new String(bytes, charset), new String(bytes, start % 3, bytes.length - 3, charset)};
    }

    /** The hash and the interning of the original must not carry over. */
    static Object[] replace(String text, char old, char fresh) {
        String replaced = text.intern().hashCode() == 0 ? text : text.intern().replace(old, fresh);
        return new Object[] {replaced, replaced == text.intern(), replaced.intern().equals(replaced), text, text.replace('b', '/')};
    }

    public static void main(String[] args) {
        for (String pair : List.of("./", "..", "\u00e9\u0000", ".\u0100", "\u0161a"))
            each("replace " + pair.hashCode(), (length, at) -> replace(text(length, at, pair.charAt(0)), pair.charAt(0), pair.charAt(1)));
        each("compare Latin-1", (n, at) -> compare(text(n, at, '\u00e9'), text(n, n, ' ')));
        each("compare UTF-16", (n, at) -> compare(text(n, at, at % 2 == 0 ? '\uff61' : '\u0161') + '\u20ac', text(n, n, ' ') + '\u20ac'));
        each("hash", (n, at) -> new int[] {text(n, at, '\u00ff').hashCode(), text(n, at, '\uffee').hashCode()});
        each("find a byte", (n, at) -> find(text(n, at, '\u00e9'), 0xe9, at));
        each("find a char", (n, at) -> find(text(n, at, '\uf061'), 0xf061, at));
        for (String odd : List.of("\u00e9", "\u6162")) {
            each("find a string", (n, at) -> {
                String text = text(n, at, odd.charAt(0));
                return new Object[] {find(text, text.substring(at, Math.min(n, at + 1 + at % 20)), at),
                    find(text, text.substring(Math.max(0, at - 4), at), at)};
            });
        }
        for (char odd : "\u00ff\u0100\u8041".toCharArray()) {
            each("to and from chars", (n, at) -> {
                char[] chars = new char[n + 5];
                text(n, at, odd).getChars(at % 3, n, chars, at % 7);
                return new Object[] {chars, new String(chars, at % 4, n), (text(n, at, odd) + '\u20ac').substring(at % 2, n)};
            });
        }
        each("encode ASCII", (n, at) -> encode(US_ASCII, text(n, at, '\u0080'), at));
        each("encode Latin-1", (n, at) -> encode(ISO_8859_1, text(n, at, '\u0100'), at));
        each("encode UTF-8", (n, at) -> encode(UTF_8, text(n, at, at % 2 == 0 ? '\u00e9' : '\u8000'), at));
        each("decode", (n, at) -> decode(at % 2 == 0 ? UTF_8 : US_ASCII, text(n, at, '\u00e9').getBytes(UTF_8), at));
        each("edges of UTF-8", (n, at) -> {
            byte[] bytes = (text(n, at, EDGES.charAt((n + at) % EDGES.length())) + EDGES.substring(n % 11, 11)).getBytes(UTF_8);
            String whole = new String(bytes, UTF_8), cut = new String(bytes, 0, Math.max(0, bytes.length - at % 4), UTF_8);
            if (bytes.length > 0) bytes[Math.max(0, bytes.length - 1 - at % 13)] = ODD_BYTES[(n + at / 13) % ODD_BYTES.length];
            return new Object[] {whole, cut, bytes, new String(bytes, UTF_8)};
        });
        int hash = 0;
        for (int lead = 0x80; lead <= 0xff; lead++)
            for (byte second : ODD_BYTES)
                hash = hash * 31 + new String(new byte[] {-30, -126, -84, (byte) lead, second, -128, -65}, 0, 5 + lead / 0xe0 + lead / 0xf0, UTF_8).hashCode();
        System.out.println("each lead byte " + hash);
    }
}
