// skip: int comp gc deopt tiered
/** A library that is linked against neither sees the C++ runtime and zlib exactly if it would on this JDK's HotSpot. No skipped way bears on that. */
public class AmbientLibraries {
    static native boolean sees(String symbol);

    public static void main(String[] args) {
        System.loadLibrary("AmbientLibraries");
        for (String symbol : new String[] {"_ZSt4cout", "__cxa_throw", "_Unwind_Resume", "inflate"}) System.out.println(symbol + " " + sees(symbol));
    }
}
