// options: -Xmx64m
import java.lang.invoke.*;
import java.lang.ref.*;
import java.util.*;

/** Compiled code keeps alive what it has folded only while it runs, and calls find their way once it is freed. */
public class CodeLifetime {
    static final MutableCallSite SITE = new MutableCallSite(MethodType.methodType(int.class));
    static final MethodHandle CALL = SITE.dynamicInvoker();
    static final List<WeakReference<Object>> watched = new ArrayList<>();

    static int first(int[] numbers) { return numbers[0]; }

    static MethodHandle reader(int number) throws ReflectiveOperationException {
        int[] numbers = {number};
        watched.add(new WeakReference<>(numbers));
        return MethodHandles.lookup().findStatic(CodeLifetime.class, "first", MethodType.methodType(int.class, int[].class)).bindTo(numbers);
    }

    /** The compiler may be at work on a method that has folded one of them. */
    static void report(String what, int mayStay) throws InterruptedException {
        for (int tries = 0; tries < 200 && watched.size() > mayStay; tries++) {
            System.gc();
            watched.removeIf(each -> each.refersTo(null));
            Thread.sleep(tries);
        }
        System.out.println(what + ": " + watched.size() + " alive");
    }

    static long callOften(MethodHandle handle) throws Throwable {
        long sum = 0;
        for (int i = 0; i < 400; i++) sum += (int) handle.invokeExact();
        return sum;
    }

    static long callSite(int times) throws Throwable {
        long sum = 0;
        for (int i = 0; i < times; i++) sum += (int) CALL.invokeExact();
        return sum;
    }

    static long callCallSite(int times) throws Throwable {
        long sum = 0;
        for (int i = 0; i < times; i++) sum += callSite(10);
        return sum;
    }

    /** Its code is still running when the target that it may have folded is dropped. */
    static long retargetInMidLoop() throws Throwable {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) {
            sum += (int) CALL.invokeExact();
            if (i % 10_000 == 9_999) retarget(i);
        }
        return sum;
    }

    static void retarget(int number) throws ReflectiveOperationException {
        SITE.setTarget(reader(number));
        System.gc();
    }

    static int depth(int calls) { return calls == 0 ? new Throwable().getStackTrace().length : depth(calls - 1); }

    public static void main(String[] args) throws Throwable {
        for (int i = 1; i <= 5; i++) System.out.println(callOften(reader(i)));
        report("handles that were called often", 0);

        for (int i = 1; i <= 3; i++) {
            retarget(i);
            System.out.println(callCallSite(3000) + " " + depth(50));
        }
        System.out.println(retargetInMidLoop());
        retarget(7);
        report("targets of a call site", 1);
        System.out.println(callCallSite(3000));
    }
}
