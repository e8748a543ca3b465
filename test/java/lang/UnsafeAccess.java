// javac: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
// options: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import java.lang.reflect.Field;
import java.util.Arrays;
import jdk.internal.misc.Unsafe;

/** Unsafe on instance fields, statics, arrays and native memory. */
public class UnsafeAccess {
    static final Unsafe U = Unsafe.getUnsafe();

    boolean z;
    byte b;
    char c;
    short s;
    int i = 7;
    long j;
    float f;
    double d;
    Object o;
    static long staticLong;
    static Object staticObject;

    static class Lazy {
        static { System.out.println("Lazy is initialized"); }
    }

    static long offset(String name) { return U.objectFieldOffset(UnsafeAccess.class, name); }

    static Field field(String name) throws Exception { return UnsafeAccess.class.getDeclaredField(name); }

    static void fields() throws Exception {
        UnsafeAccess x = (UnsafeAccess) U.allocateInstance(UnsafeAccess.class);
        System.out.println(x.i + " " + (offset("j") == U.objectFieldOffset(field("j"))));
        U.putBoolean(x, offset("z"), true);
        U.putByteVolatile(x, offset("b"), (byte) -2);
        U.putChar(x, offset("c"), '\ufffe');
        U.putShortVolatile(x, offset("s"), (short) -3);
        U.putLong(x, offset("j"), Long.MIN_VALUE + 1);
        U.putFloat(x, offset("f"), 1.5f);
        U.putDoubleVolatile(x, offset("d"), -2.5);
        U.putReference(x, offset("o"), "first");
        System.out.println(x.z + " " + x.b + " " + (int) x.c + " " + x.s + " " + x.j + " " + x.f + " " + x.d + " " + x.o);
        System.out.println(U.getBooleanVolatile(x, offset("z")) + " " + U.getByte(x, offset("b")) + " " + (int) U.getCharVolatile(x, offset("c"))
            + " " + U.getShort(x, offset("s")) + " " + U.getFloatVolatile(x, offset("f")) + " " + U.getDouble(x, offset("d")));
        System.out.println(U.compareAndSetInt(x, offset("i"), 1, 2) + " " + U.compareAndSetInt(x, offset("i"), 0, -1) + " " + U.compareAndExchangeInt(x, offset("i"), 5, 6));
        System.out.println(U.compareAndExchangeLong(x, offset("j"), x.j, 1L << 40) + " " + U.compareAndSetLong(x, offset("j"), 0, 1) + " " + x.j);
        System.out.println(U.compareAndExchangeReference(x, offset("o"), "first", "second") + " " + U.compareAndSetReference(x, offset("o"), null, x) + " " + x.o);
        System.out.println(U.getAndAddByte(x, offset("b"), (byte) 3) + " " + U.getAndSetShort(x, offset("s"), (short) 9) + " " + x.b + " " + x.s);
    }

    static void statics() throws Exception {
        Object base = U.staticFieldBase(field("staticLong"));
        U.getAndAddLong(base, U.staticFieldOffset(field("staticLong")), 1L << 33);
        U.putReference(base, U.staticFieldOffset(field("staticObject")), new StringBuilder("kept"));
        System.gc();
        System.out.println(base + " " + staticLong + " " + staticObject);
        System.out.println(U.shouldBeInitialized(Lazy.class) + " " + U.shouldBeInitialized(int[].class));
        U.ensureClassInitialized(Lazy.class);
        System.out.println(U.shouldBeInitialized(Lazy.class));
    }

    static void memory() {
        byte[] bytes = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
        long address = U.reallocateMemory(U.allocateMemory(8), 16);
        for (int size = 2; size <= 8; size *= 2) {
            byte[] swapped = new byte[16];
            U.copySwapMemory(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, null, address, 16, size);
            U.copyMemory(null, address, swapped, Unsafe.ARRAY_BYTE_BASE_OFFSET, 16);
            System.out.println(Arrays.toString(swapped));
        }
        U.setMemory(address + 1, 3, (byte) 0xfe);
        System.out.println(Long.toHexString(U.getLong(address)) + " " + U.getBoolean(null, address + 1) + " " + U.getIntUnaligned(null, address + 3));
        U.freeMemory(address);
        String[] strings = {"a", "b"};
        System.out.println(U.getReference(strings, U.arrayBaseOffset(String[].class) + (long) U.arrayIndexScale(String[].class)));
    }

    public static void main(String[] args) throws Exception {
        fields();
        statics();
        memory();
        for (Class<?> c : new Class<?>[] {Runnable.class, Number.class, int.class, int[].class, Class.class})
            Attempt.show(() -> U.allocateInstance(c));
        Attempt.show(() -> offset("missing"));
        Attempt.show(() -> U.objectFieldOffset(field("staticLong")));
        Attempt.show(() -> U.staticFieldOffset(field("i")));
        Attempt.show(() -> U.allocateMemory(Long.MAX_VALUE - 8));
        Attempt.show(() -> { U.throwException(new java.io.IOException("checked")); return null; });
    }
}
