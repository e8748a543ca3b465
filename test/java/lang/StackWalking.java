import java.lang.StackWalker.Option;
import java.lang.invoke.MethodHandles;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** StackWalker's options and batches, and the caller that caller-sensitive methods see. */
public class StackWalking {
    static final StackWalker RETAINING = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

    static class Callee {
        public static Class<?> caller() { return RETAINING.getCallerClass(); }
    }

    public static void walkAll(long unused, String[] alsoUnused) {
        RETAINING.forEach(f -> System.out.println(f + " " + f.getDeclaringClass() + " " + f.getMethodName() + " "
            + f.getDescriptor() + " " + f.getMethodType() + " " + f.getByteCodeIndex() + " " + f.getLineNumber()));
        StackWalker.getInstance(Option.SHOW_REFLECT_FRAMES).forEach(f -> System.out.println(f + " " + f.isNativeMethod()));
        boolean hiddenShows = StackWalker.getInstance(Set.of(Option.SHOW_HIDDEN_FRAMES, Option.RETAIN_CLASS_REFERENCE))
            .walk(s -> s.anyMatch(f -> f.getDeclaringClass().isHidden() && f.getClassName().startsWith("StackWalking")));
        System.out.println("hidden frame: " + hiddenShows);
    }

    static long countFrom(int depth) { return depth == 0 ? RETAINING.walk(Stream::count) : countFrom(depth - 1); }

    public static void main(String[] args) throws Throwable {
        Runnable direct = () -> walkAll(0, args);
        direct.run();
        StackWalking.class.getMethod("walkAll", long.class, String[].class).invoke(null, 0, args);
        for (int depth : new int[] {0, 3, 4, 5, 6, 40, 300}) System.out.println(countFrom(depth));

        System.out.println(Callee.caller());
        System.out.println(Callee.class.getMethod("caller").invoke(null));
        System.out.println(((Supplier<Class<?>>) Callee::caller).get());
        System.out.println(MethodHandles.lookup().lookupClass());
        System.out.println(((MethodHandles.Lookup) MethodHandles.class.getMethod("lookup").invoke(null)).lookupClass());
        System.out.println(((Supplier<MethodHandles.Lookup>) MethodHandles::lookup).get().lookupClass().isHidden());
        Class<?> viaHandle = (Class<?>) MethodHandles.lookup().unreflect(Class.class.getMethod("forName", String.class)).invoke("StackWalking$Callee");
        System.out.println(viaHandle);
        Class<?> invoker = ((MethodHandles.Lookup) MethodHandles.lookup().unreflect(MethodHandles.class.getMethod("lookup")).invoke()).lookupClass();
        System.out.println(invoker.getName().replaceAll("/.*", ""));
        try {
            RETAINING.getCallerClass();
        } catch (IllegalCallerException e) {
            System.out.println(e);
        }
        try {
            RETAINING.walk(s -> s).count();
        } catch (IllegalStateException e) {
            System.out.println(e);
        }
    }
}
