// options: -Xmx32m
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Strings, arrays, buffers, references and threads as C sees them, and the exception for each misuse. */
public class Data {
    static native String reverse(String text);
    static native byte[] utf8(String text, int start, int length);
    static native void square(int[] numbers);
    static native long[] slice(long[] numbers, int start, int length);
    static native ByteBuffer buffer();
    static native long capacity(Object buffer);
    static native void fail(int which);
    static native Throwable caught(Runnable body);
    static native int churn(int megabytes);
    static native String references();
    static native int onAttachedThread(Runnable body);

    static void attempt(Runnable body) {
        Throwable thrown = caught(body);
        System.out.println(thrown == null ? "no exception" : thrown.toString());
    }

    public static void main(String[] args) {
        System.loadLibrary("Data");
        System.out.println(reverse("plain") + " " + reverse("a\u20ac\u00e9").equals("\u00e9\u20aca"));
        System.out.println(Arrays.toString(utf8("xa\0\u00e9\u20ac\ud83d\ude00", 1, 6)));
        attempt(() -> utf8("abc", 2, 2));
        int[] numbers = {1, -2, 3};
        square(numbers);
        System.out.println(Arrays.toString(numbers) + Arrays.toString(slice(new long[] {1, 2, 3, 4}, 1, 2)));
        attempt(() -> slice(new long[4], 3, 2));
        attempt(() -> slice(new long[4], 0, -1));
        System.out.println((char) buffer().get(1) + " " + capacity(buffer()) + " " + capacity(ByteBuffer.allocate(3)));
        for (int i = 0; i < 13; i++) {
            int which = i;
            attempt(() -> fail(which));
        }
        System.out.println(churn(100));
        System.out.println(references());
        System.out.println(onAttachedThread(() -> {
            Thread self = Thread.currentThread();
            System.out.println(self.getName() + " " + self.isDaemon() + " " + self.getThreadGroup().getName());
        }));
    }
}
