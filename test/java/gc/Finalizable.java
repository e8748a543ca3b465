import java.io.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** An object is finalized if, and only if, Object's constructor has run on it or it is a clone (JLS 12.6.1). */
@SuppressWarnings({"deprecation", "removal"})
public class Finalizable {
    static final AtomicInteger finalized = new AtomicInteger();
    static final RuntimeException FAILURE = new RuntimeException();

    static int passOrFail(boolean fails) {
        if (fails) throw FAILURE;
        return 0;
    }

    /** Its constructors also serve objects that have no finalizer. */
    static class Base {
        Base() {}
        Base(int unused, boolean failsLate) { passOrFail(failsLate); }
        Base(boolean failsEarly, boolean failsLate) { this(passOrFail(failsEarly), failsLate); }
    }

    static class Mortal extends Base implements Cloneable, Serializable {
        Mortal() {}
        Mortal(int unused) {}
        Mortal(boolean failsEarly, boolean failsLate) { super(failsEarly, failsLate); }

        Object copy() throws CloneNotSupportedException { return clone(); }

        @Override
        protected void finalize() { finalized.incrementAndGet(); }
    }

    static final class Heir extends Mortal {}

    static final class Exempt extends Mortal {
        @Override
        protected void finalize() {}
    }

    static void count(String what, int times, Callable<?> maker) throws Exception {
        for (int i = 0; i < times; i++) {
            try {
                maker.call();
            } catch (RuntimeException e) {
                if (e != FAILURE) throw e;
            }
        }
        System.gc();
        System.runFinalization();
        int expected = what.startsWith("not") ? 0 : times;
        while (finalized.get() < expected) Thread.sleep(1);
        System.out.println(what + ": " + finalized.getAndSet(0) + " of " + times);
    }

    public static void main(String[] args) throws Throwable {
        count("not with no finalizer", 3000, () -> new Base(false, false));
        count("not when an argument fails", 600, () -> new Mortal(passOrFail(true)));
        count("not when a superclass fails early", 600, () -> new Mortal(true, false));
        count("when a superclass fails late", 600, () -> new Mortal(false, true));
        count("when it does not escape", 3000, () -> new Mortal() == null);
        count("with an inherited finalizer", 600, Heir::new);
        count("not with an empty finalizer", 600, Exempt::new);
        count("by reflection", 40, () -> Mortal.class.getDeclaredConstructor().newInstance());

        MethodHandle constructor = MethodHandles.lookup().findConstructor(Mortal.class, MethodType.methodType(void.class, boolean.class, boolean.class));
        for (boolean fails : new boolean[] {true, false}) {
            count(fails ? "not by a handle that fails" : "by a handle", 300, () -> {
                try {
                    return (Mortal) constructor.invokeExact(fails, false);
                } catch (Throwable e) {
                    throw (RuntimeException) e;
                }
            });
        }

        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) field.get(null);
        count("not without a constructor", 600, () -> unsafe.allocateInstance(Mortal.class));
        Mortal blank = (Mortal) unsafe.allocateInstance(Mortal.class);
        count("as a clone", 600, blank::copy);

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(blank);
        }
        count("when deserialized", 20, () -> new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject());
    }
}
