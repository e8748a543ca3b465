/** An agent comes between Java and JNI code: by prefixes, by NativeMethodBind, and by the table of functions. */
public class NativeBinding {
    static native void register();
    static native int redirected();
    static native int lengthOf(int[] array);
    static native void interceptLengths(boolean isOn);

    static int found() { return 10 * one_found(); }
    static int one_found() { return 10 * two_one_found(); }
    static native int two_one_found();

    static int registered() { return -two_registered(); }
    static native int two_registered();

    static native int one_unwrapped();

    public static void main(String[] args) {
        System.out.println(found());
        register();
        System.out.println(registered());
        try {
            one_unwrapped();
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e.getMessage());
        }
        System.out.println(redirected() + " " + redirected());
        for (boolean isOn : new boolean[] {true, false}) {
            interceptLengths(isOn);
            System.out.println(lengthOf(new int[4]));
        }
    }
}
