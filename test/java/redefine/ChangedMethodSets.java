// options: -XX:+AllowRedefinitionToAddDeleteMethods
// skip: train restore deopt_stored
// No snapshot is written once a method has been added.
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

/** A method may become native and stop being so, and with an option, private methods may come and go. */
public class ChangedMethodSets {
    static void show() {
        int sum = 0;
        for (int i = 0; i < 5000; i++) sum += Switched0.value();
        System.out.println(sum + " " + Arrays.stream(Switched0.class.getDeclaredMethods()).map(Method::toString).sorted().toList());
    }

    public static void main(String[] args) throws Throwable {
        show();
        MethodHandle first = Switched0.lookup.findStatic(Switched0.class, "first", MethodType.methodType(int.class));
        for (Class<?> version : List.of(Switched1.class, Switched2.class, Switched0.class, Switched2.class)) {
            System.out.println(Agent.redefine(Switched0.class, version));
            show();
        }
        Method second = Switched0.class.getDeclaredMethod("second", int.class);
        second.setAccessible(true);
        System.out.println(second.invoke(null, 4));
        try {
            System.out.println((int) first.invokeExact());
        } catch (NoSuchMethodError e) {
            System.out.println("deleted");
        }
        System.out.println(Agent.redefine(Switched0.class, Switched3.class));
    }
}

class Switched0 {
    static MethodHandles.Lookup lookup = MethodHandles.lookup();
    static int value() { return first(); }
    private static int first() { return 1; }
}

class Switched1 {
    static MethodHandles.Lookup lookup = MethodHandles.lookup();
    static native int value();
    private static int first() { return 1; }
}

class Switched2 {
    static MethodHandles.Lookup lookup = MethodHandles.lookup();
    static int value() { return second(1); }
    private static int second(int factor) { return 2 * factor; }
}

class Switched3 {
    static MethodHandles.Lookup lookup = MethodHandles.lookup();
    static int value() { return 3; }
    private static int second(int factor) { return 0; }
    static void visible() {}
}
