import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.ref.WeakReference;
import java.time.Instant;

/** Cloning, identity, clocks, floating-point bits and the standard streams. */
public class SystemBasics {
    static class Plain {
        long value = 1L << 40;
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static class Copyable extends Plain implements Cloneable {}

    static class CopyableReference extends WeakReference<Object> implements Cloneable {
        CopyableReference() { super(null); }
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(((Plain) new Copyable().copy()).value);
        try {
            new Plain().copy();
        } catch (CloneNotSupportedException e) {
            System.out.println(e);
        }
        try {
            new CopyableReference().copy();
        } catch (CloneNotSupportedException e) {
            System.out.println(e);
        }

        Object object = new Object();
        int hash = object.hashCode();
        System.gc();
        System.out.println((hash == System.identityHashCode(object)) + " " + (hash >= 0) + " " + System.identityHashCode(null));

        long before = System.nanoTime();
        Thread.sleep(2);
        System.out.println(System.nanoTime() - before >= 2_000_000);
        System.out.println(Math.abs(Instant.now().toEpochMilli() - System.currentTimeMillis()) < 60_000);
        System.out.println(Float.floatToRawIntBits(Float.intBitsToFloat(0xffc00123)) + " " + Double.doubleToRawLongBits(-0.0));

        PrintStream original = System.out;
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        for (int i = 0; i < 1000; i++) {
            System.setOut(i % 2 == 0 ? new PrintStream(captured) : new PrintStream(new ByteArrayOutputStream()));
            System.out.print('x');
        }
        System.setOut(original);
        System.out.println(captured.size());
        System.out.println(Object.class.getResourceAsStream("Object.class").read());
        Runtime.getRuntime().halt(3);
    }
}
