/** A static initializer calls a native before, and after, another class has loaded its library. */
public class LoadOrder {
    static class Early {
        static native int answer();
        static {
            try {
                System.out.println(answer());
            } catch (UnsatisfiedLinkError e) {
                System.out.println("before the library: " + e);
            }
        }
    }

    static class Late {
        static native int answer();
        static { System.out.println("after the library: " + answer()); }
    }

    static class Library {
        static { System.loadLibrary("LoadOrder"); }
    }

    static int loads;
    static native int registered();
    static native void unregister();

    public static void main(String[] args) {
        new Early();
        new Library();
        new Late();
        System.out.println("retried: " + Early.answer());
        System.out.println("JNI_OnLoad ran " + loads + " time, and registered " + registered());
        unregister();
        System.out.println("by name again: " + registered());
        try {
            System.loadLibrary("NoSuchLibrary");
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e.getMessage().split(":")[0]);
        }
    }
}
