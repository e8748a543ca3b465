// releases: 21 25

/** What JNI has gained since Java 17. */
public class LaterFunctions {
    static native int version();
    static native boolean supports(int version);
    static native boolean isVirtual(Object thread);
    static native long utfLength(String text);
    static native java.nio.ByteBuffer buffer(long capacity);

    public static void main(String[] args) {
        System.loadLibrary("LaterFunctions");
        System.out.printf("%x%n", version());
        for (int release = 9; release <= 25; release++) System.out.print(supports(release << 16) ? release + " " : "");
        System.out.println(isVirtual(Thread.ofVirtual().unstarted(() -> {})) + " " + isVirtual(Thread.currentThread())
            + " " + isVirtual(null) + " " + isVirtual(""));
        System.out.println(utfLength("a\0é€") + " " + buffer(8).capacity());
        try {
            buffer(1L << 32);
        } catch (IllegalArgumentException e) {
            System.out.println(e);
        }
    }
}
