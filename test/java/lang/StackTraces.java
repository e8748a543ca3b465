import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.function.*;

/** Which frames a Throwable records, and what its elements say. */
public class StackTraces {
    static class Custom extends RuntimeException {
        Custom() { this("nested constructor"); }
        Custom(String message) { super(message); }
        @Override public Throwable fillInStackTrace() { return super.fillInStackTrace(); }
    }

    static class Holder {
        static final Throwable FROM_INITIALIZER = new Throwable("initializer");
        final Throwable fromConstructor = new Throwable("constructor");
    }

    static void print(Throwable thrown) { thrown.printStackTrace(System.out); }

    public static Throwable make() { return new Error("made"); }

    /** Each bit of `path` chooses a line, and the second has a hidden frame. */
    static Throwable wander(long path) {
        if (path == 1) return new Throwable();
        if (path % 2 == 0) return wander(path / 2);
        return ((LongFunction<Throwable>) StackTraces::wander).apply(path / 2);
    }

    static Throwable deepAndHidden(int depth) {
        return depth == 0 ? new Throwable() : ((IntFunction<Throwable>) StackTraces::deepAndHidden).apply(depth - 1);
    }

    /** Traces that share more or less with the one before, while their methods get compiled. */
    static int successiveTraces() {
        int hash = 0;
        for (long n = 1; n < 1500; n++) hash = hash * 31 + List.of(wander(n * n).getStackTrace()).toString().hashCode();
        return hash;
    }

    public static void main(String[] args) throws Throwable {
        print(new Custom());
        print(Holder.FROM_INITIALIZER);
        print(new Holder().fromConstructor);
        List.of(1).forEach(i -> print(new Exception("lambda", make())));
        print((Throwable) StackTraces.class.getMethod("make").invoke(null));
        print((Throwable) MethodHandles.lookup().findStatic(StackTraces.class, "make", MethodType.methodType(Throwable.class)).invokeExact());
        print(make().fillInStackTrace());
        print(new RuntimeException("no trace", null, false, false) {});
        try {
            System.arraycopy(args, 0, args, 0, -1);
        } catch (IndexOutOfBoundsException e) {
            StackTraceElement top = e.getStackTrace()[0];
            System.out.println(top + " " + top.isNativeMethod() + " " + top.getLineNumber() + " " + top.getModuleName()
                + " " + top.getClassLoaderName() + " " + Object.class.getModule().getDescriptor().rawVersion().get().equals(top.getModuleVersion()));
        }
        StackTraceElement own = make().getStackTrace()[0];
        System.out.println(own.getClassLoaderName() + " " + own.getModuleName() + " " + (own.getMethodName() == "make"));
        System.out.println(Deep.below(500).getStackTrace().length + " " + Deep.below(1500).getStackTrace().length);
        System.out.println(deepAndHidden(1100).getStackTrace().length + " " + successiveTraces());
        System.out.println(List.of(Thread.currentThread().getStackTrace()));
    }
}
