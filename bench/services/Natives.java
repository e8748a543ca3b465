/** JNI in both directions, and the clock and Math. The C side is in natives.c. */
class Natives extends Rows {
    static { System.loadLibrary("natives"); }

    int field;
    static int plusOne(int n) { return n + 1; }
    Object same(Object object) { return object; }

    static native int increment(int n);
    native double sum(Object object, int a, long b, double c, int d, int e, int f, float g);
    static native int callStatic(int count);
    native int callVirtual(int count);
    native int readField(int count);
    static native int makeReferences(Object object, int count);
    static native int readArray(byte[] array, int count);
    static native int copyString(String text, int count);

    static void run() throws Throwable {
        Natives owner = new Natives();
        time("JNI call, 1 argument", n -> { long s = 0; for (int i = 0; i < n; i++) s += increment(i); return s; });
        time("JNI call, 8 arguments", n -> { long s = 0; for (int i = 0; i < n; i++) s += (long) owner.sum(owner, i, 2, 3, 4, 5, 6, 7); return s; });
        time("JNI upcall, static", Natives::callStatic);
        time("JNI upcall, virtual", owner::callVirtual);
        time("JNI field", owner::readField);
        time("JNI references", n -> makeReferences(owner, n));
        time("nanoTime", n -> { long s = 0; for (int i = 0; i < n; i++) s += System.nanoTime(); return s; });
        time("Math.log, exp, sin", n -> { double s = 0; for (int i = 1; i <= n; i++) s += Math.log(i) + Math.exp(-(i & 7)) + Math.sin(i & 7); return (long) s; });
        time("Math.floor, pow", n -> { double s = 0; for (int i = 1; i <= n; i++) s += Math.floor(i / 3.0) + Math.pow(i, 1.5); return (long) s; });
        time("Math.fma", n -> { double s = 0; for (int i = 0; i < n; i++) s += Math.fma(i, 0.5, 1); return (long) s; });
    }

    static void run(int size) throws Throwable {
        byte[] bytes = new byte[size];
        time("JNI array, " + size, n -> readArray(bytes, n));
        String text = "x".repeat(size);
        time("JNI string, " + size, n -> copyString(text, n));
    }
}
