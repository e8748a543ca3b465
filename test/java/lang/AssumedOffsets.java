import java.lang.invoke.*;
import java.lang.reflect.*;
import sun.misc.Unsafe;

/** Libraries reach two fields that reflection hides at HotSpot's offsets, or at those of a class with the same fields, and set identity hashes. */
public class AssumedOffsets {
    static class LikeLookup { Object lookupClass, previousClass; int allowedModes; Object domain; }
    static class LikeAccessible { boolean override; Object cache; }

    public static void main(String[] args) throws Throwable {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        for (long offset : new long[] {12, unsafe.objectFieldOffset(LikeLookup.class.getDeclaredField("allowedModes"))}) {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            unsafe.putInt(lookup, offset, -1);
            System.out.println((byte) lookup.findGetter(String.class, "coder", byte.class).invokeExact("\u20ac"));
        }
        for (long offset : new long[] {12, unsafe.objectFieldOffset(LikeAccessible.class.getDeclaredField("override"))}) {
            Field coder = String.class.getDeclaredField("coder");
            unsafe.putBoolean(coder, offset, true);
            System.out.println(coder.get("\u20ac"));
        }
        if (Runtime.version().feature() >= 24) return; /* HotSpot's hash has moved to other bits. */
        int wrong = 0;
        for (int i = 0; i < 3000; i++) {
            Object constant = new LikeLookup(), variable = new int[1];
            unsafe.putInt(constant, 1L, i);
            unsafe.putInt(variable, i < 2000 ? Unsafe.ARRAY_INT_BASE_OFFSET : 1L, i);
            if (i > 0 && constant.hashCode() != i || (i < 2000 ? ((int[]) variable)[0] : variable.hashCode()) != i) wrong++;
            unsafe.putInt(constant, 1L, 0);
            if (constant.hashCode() == 0 || constant.getClass() != LikeLookup.class) wrong++;
        }
        System.out.println(wrong + " wrong");
    }
}
