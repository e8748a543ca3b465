import java.util.Arrays;

/** Values of every type cross JNI in both directions, by each form of call and through fields. */
public class Calls {
    interface Named {
        default String name() { return "default"; }
    }

    static class Base implements Named {
        int twice(int x) { return 2 * x; }
    }

    static class Derived extends Base {
        @Override int twice(int x) { return -2 * x; }
    }

    abstract static class Shape {}

    boolean z = true;
    byte b = -2;
    char c = 0xfffe;
    short s = -4;
    int i = -5;
    long j = -6L << 40;
    float f = 7.5f;
    double d = -8.25;
    static String text = "old";
    static long total = 1;

    Calls() {}
    Calls(int i) { this.i = i; }

    static String show(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o) {
        return Arrays.asList(z, b, (int) c, s, i, j, f, d, o).toString();
    }

    static native String[] threeForms(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o);
    static native double manyFloats(float a, double b, float c, double d, float e, double f, float g, double h, float i, double j);
    static native long manyIntegers(int a, long b, byte c, int d, long e, short f, int g, long h, int i, long j, char k, long l,
        int m, Object n, float o);
    static native boolean narrow(boolean unused);
    static native byte narrow(byte unused);
    static native char narrow(char unused);
    static native short narrow(short unused);
    static native int mangled_\u00e9$(String[] unused);
    static native String dispatch(Base receiver);
    static native Object construct(int i);
    static native Object allocate(Class<?> cls);
    native void changeFields();
    synchronized native boolean holdsOwnLock();
    static native Object roundTrip(java.lang.reflect.Method method);
    static native Object roundTripField(java.lang.reflect.Field field);
    static native Class<?> superOf(Class<?> cls);
    static native Module moduleOf(Class<?> cls);

    public static void main(String[] args) throws Exception {
        System.loadLibrary("Calls");
        for (String form : threeForms(true, (byte) -1, (char) 0xffff, (short) -3, -4, 5L << 33, 6.5f, -7.25, "o"))
            System.out.println(form);
        System.out.println(manyFloats(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
        long sum = 0;
        for (int n = 0; n < 20_000; n++) sum += manyIntegers(n, 0, (byte) 0, 0, -1, (short) 0, 0, -1, -n, -1, 'a', -1, n, "ab", n);
        System.out.println(sum);
        System.out.println(manyIntegers(1, 2, (byte) -3, 4, 5, (short) -6, 7, 8, 9, 1L << 40, '\uffff', 12, -13, "", 15));
        System.out.println(Arrays.asList(narrow(true), narrow((byte) 0), (int) narrow('a'), narrow((short) 0)));
        System.out.println(mangled_\u00e9$(null));
        System.out.println(dispatch(new Derived()));
        System.out.println(((Calls) construct(42)).i + " " + ((Calls) allocate(Calls.class)).i);
        for (Class<?> cls : new Class<?>[] {Shape.class, Named.class, int.class, int[].class, Class.class}) {
            try {
                allocate(cls);
            } catch (Exception e) {
                System.out.println(e);
            }
        }
        Calls o = new Calls();
        o.changeFields();
        System.out.println(show(o.z, o.b, o.c, o.s, o.i, o.j, o.f, o.d, text) + " " + total);
        System.out.println(o.holdsOwnLock());
        System.out.println(roundTrip(Base.class.getDeclaredMethod("twice", int.class)));
        System.out.println(roundTripField(Calls.class.getDeclaredField("j")));
        System.out.println(Arrays.asList(superOf(Derived.class), superOf(Named.class), superOf(int[].class), superOf(int.class)));
        System.out.println(Arrays.asList(moduleOf(int[][].class), moduleOf(java.sql.Date.class), moduleOf(Calls.class).isNamed()));
    }
}
