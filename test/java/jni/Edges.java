import java.util.stream.Collectors;

/** JNI functions with unusual arguments, or at unusual moments. */
public class Edges {
    interface Limits {
        int MOST = 12;
        String NAME = "limits";
        Object WITNESS = say("the interface is initialized");
    }

    static class Limited implements Limits {}

    /** Its initializer waits for another thread, which calls back. */
    static class Starting {
        static int count = 3;
        static { say("called back: " + callFromThread(Starting.class)); }
        static int twice(int n) { return 2 * n; }
    }

    static Object say(Object what) {
        System.out.println(what);
        return what;
    }

    static native int callFromThread(Class<?> cls);
    static native String readConstants(Class<?> cls);
    static native String fromBytes(byte[] bytes, boolean throwing);
    static native String negativeLength();
    static native String blankString();
    static native void misuse(int how, Runnable receiver);
    static native void workWhilePending(Throwable pending);

    static String units(String text) { return text.chars().mapToObj(Integer::toHexString).collect(Collectors.joining(" ")); }

    public static void main(String[] args) {
        System.loadLibrary("Edges");
        say(Starting.count);
        say(readConstants(Limited.class));
        String[] texts = {"", "\u00c0\u0080", "caf\u00e9", "caf\u00c3\u00a9", "\u0080\u0081", "a\u00e2\u0082", "\u00ff\u00fez",
            "\u00f0\u009f\u0098\u0080 ok", "\u00ed\u00a0\u00bd\u00ed\u00b8\u0080", "\u00e2\u0082\u00ac\u00a3!", "\u00c1\u0081"};
        for (String text : texts) {
            byte[] bytes = (text + '\0').getBytes(java.nio.charset.StandardCharsets.ISO_8859_1);
            try {
                System.out.print(units(text) + ": " + units(fromBytes(bytes, false)));
                fromBytes(bytes, true);
            } catch (IllegalStateException e) {
                say(", thrown as " + units(e.getMessage()));
            }
        }
        try {
            say(negativeLength());
        } catch (RuntimeException e) {
            say(e);
        }
        say(blankString());
        for (int how = 0; how < 4; how++)
            try {
                misuse(how, new Thread());
                say("accepted");
            } catch (LinkageError e) {
                say(e);
            }
        try {
            workWhilePending(new ArithmeticException("pending"));
        } catch (ArithmeticException e) {
            say(e);
        }
    }

    static class Unused {
        static int value = Integer.parseInt("41") + 1;
        static void show() { say("called with an exception pending: " + value); }
    }
}
