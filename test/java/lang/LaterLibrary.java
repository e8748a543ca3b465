// releases: 21 25
import java.lang.invoke.*;
import java.nio.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Parts of the library that lean on the VM in another way since Java 17. */
public class LaterLibrary {
    protected interface Nested {}

    static void attempt(String what, Callable<Object> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e);
        }
    }

    static Object classesOnStack(int depth) {
        if (depth > 0) return classesOnStack(depth - 1);
        return StackWalker.getInstance(StackWalker.Option.valueOf("DROP_METHOD_INFO"))
            .walk(frames -> frames.filter(frame -> frame.getClassName().equals("LaterLibrary")).count());
    }

    /** A large buffer is cleared lazily, even where a freed one has left its bytes. */
    static boolean buffersStartClear() {
        byte[] ones = new byte[3 << 20], zeros = new byte[ones.length];
        Arrays.fill(ones, (byte) 1);
        boolean clear = true;
        for (int i = 0; i < 4; i++) {
            ByteBuffer buffer = ByteBuffer.allocateDirect(ones.length);
            clear &= buffer.equals(ByteBuffer.wrap(zeros));
            buffer.put(ones);
            buffer = null;
            System.gc();
        }
        return clear;
    }

    public static void main(String[] args) {
        for (Class<?> type : List.of(LaterLibrary.class, Nested.class, Nested[][].class, int.class, int[].class))
            System.out.println(type + " " + type.accessFlags() + " " + type.getModifiers());
        attempt("frames without methods", () -> classesOnStack(100));
        VarHandle view = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        byte[] bytes = {0, 0, 1, 2, 0, 0, 0, 0};
        attempt("plain view", () -> (int) view.get(bytes, 0));
        attempt("volatile view", () -> (int) view.getVolatile(bytes, 0));
        attempt("atomic view", () -> (int) view.getAndAdd(bytes, 0, 1));
        attempt("direct buffers", LaterLibrary::buffersStartClear);
    }
}
