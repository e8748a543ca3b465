// releases: 21 25
import java.lang.invoke.*;
import java.nio.*;
import java.util.*;

/** Parts of the library that lean on the VM in another way since Java 17. */
public class LaterLibrary {
    protected interface Nested {}

    static Object classesOnStack(int depth) {
        if (depth > 0) return classesOnStack(depth - 1);
        return StackWalker.getInstance(StackWalker.Option.valueOf("DROP_METHOD_INFO"))
            .walk(frames -> frames.filter(frame -> frame.getClassName().equals("LaterLibrary")).count());
    }

    public static void main(String[] args) {
        for (Class<?> type : List.of(LaterLibrary.class, Nested.class, Nested[][].class, int.class, int[].class))
            System.out.println(type + " " + type.accessFlags() + " " + type.getModifiers());
        Attempt.show(() -> classesOnStack(100));
        VarHandle view = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        byte[] bytes = {0, 0, 1, 2, 0, 0, 0, 0};
        Attempt.show(() -> (int) view.get(bytes, 0));
        Attempt.show(() -> (int) view.getVolatile(bytes, 0));
        Attempt.show(() -> (int) view.getAndAdd(bytes, 0, 1));
    }
}
