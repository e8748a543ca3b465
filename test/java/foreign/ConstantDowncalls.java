// releases: 25
// options: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;

/** Compiled code calls C itself through a constant handle, with each kind of register and result, and its frame outlasts what happens meanwhile. */
public class ConstantDowncalls {
    static { System.loadLibrary("ConstantDowncalls"); }

    static final Linker LINKER = Linker.nativeLinker();
    static final MethodHandle FILL = function("fill_registers", JAVA_DOUBLE, JAVA_BYTE, JAVA_FLOAT, JAVA_LONG, JAVA_DOUBLE, JAVA_SHORT, JAVA_FLOAT,
            JAVA_CHAR, JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE, JAVA_LONG, JAVA_FLOAT, JAVA_DOUBLE, JAVA_FLOAT);
    static final MethodHandle SUBTRACT = function("subtract", JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT), WIDEN = function("widen", JAVA_LONG, JAVA_INT);
    static final MethodHandle CALL_BACK = function("call_back", JAVA_INT, ADDRESS, JAVA_INT);
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle FACTOR = SITE.dynamicInvoker();

    static MethodHandle function(String name, MemoryLayout result, MemoryLayout... arguments) {
        return LINKER.downcallHandle(SymbolLookup.loaderLookup().findOrThrow(name), FunctionDescriptor.of(result, arguments));
    }

    static int calledBack(int turn) {
        if (turn == 2900) System.gc();
        if (turn == 2950) System.out.println(StackWalker.getInstance().walk(frames -> frames.map(frame -> frame.getMethodName()).toList()).toString());
        if (turn == 2970) SITE.setTarget(MethodHandles.constant(int.class, 3));
        return turn;
    }

    static double step(MemorySegment callback, int i, float x, float y) throws Throwable {
        float difference = (float) SUBTRACT.invokeExact(y, x);
        double[] kept = {(double) FILL.invokeExact((byte) -i, x, -3L * i, 0.5, (short) -i, y, (char) -i, i / 8.0, -i, -1.25, (long) i << 20, difference, 0.0, x)};
        int returned = (int) CALL_BACK.invokeExact(callback, i);
        return kept[0] + returned * (int) FACTOR.invokeExact() + (long) WIDEN.invokeExact(returned) % 1001;
    }

    public static void main(String[] args) throws Throwable {
        MethodHandle target = MethodHandles.lookup().findStatic(ConstantDowncalls.class, "calledBack", MethodType.methodType(int.class, int.class));
        MemorySegment callback = LINKER.upcallStub(target, FunctionDescriptor.of(JAVA_INT, JAVA_INT), Arena.global());
        double sum = 0;
        for (int i = 0; i < 3000; i++) sum += step(callback, i, i + 0.5f, 7 - i);
        System.out.println(sum);
    }
}
