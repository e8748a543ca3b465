// releases: 25
// options: --enable-native-access=ALL-UNNAMED
// skip: int gc deopt comp
// It takes over a million calls, which those ways make too slow.
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;

/** A thread that makes so many calls that they lose their fence still stops for each collection, even if the kernel stops helping. */
public class ManyDowncalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final MethodHandle ABS = LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow("abs"), FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    static volatile boolean isDone;

    record Link(int value, Link next) {}

    static native boolean refuseMembarrier();

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("ManyDowncalls");
        Thread collector = new Thread(() -> {
            while (!isDone) {
                System.gc();
                java.util.concurrent.locks.LockSupport.parkNanos(5_000_000);
            }
        });
        collector.start();
        long sum = 0;
        for (int round = 0; round < 2000; round++) {
            if (round == 1700) {
                System.out.println(refuseMembarrier());
                System.gc();
            }
            Link head = null;
            for (int i = 0; i < 1000; i++) head = new Link((int) ABS.invokeExact(round - i), head);
            for (; head != null; head = head.next) sum += head.value;
        }
        isDone = true;
        System.out.println(sum);
    }
}
