// javac: --add-exports java.base/jdk.internal.reflect=ALL-UNNAMED --add-exports java.base/jdk.internal.access=ALL-UNNAMED
// options: --add-exports=java.base/jdk.internal.reflect=ALL-UNNAMED --add-exports=java.base/jdk.internal.access=ALL-UNNAMED
import java.util.List;
import jdk.internal.access.SharedSecrets;
import jdk.internal.reflect.ConstantPool;

/** Reads every constant of a class through the library's ConstantPool. */
public class ConstantPoolAccess {
    static class Sample {
        static Object field;

        static Object[] constants(Runnable runnable) {
            runnable.run();
            return new Object[] {field, 1 << 20, 1L << 40, 1.5f, 2.5, "text", int[].class};
        }
    }

    static Object read(ConstantPool pool, int i) {
        return switch (pool.getTagAt(i)) {
            case UTF8 -> pool.getUTF8At(i);
            case INTEGER -> pool.getIntAt(i);
            case LONG -> pool.getLongAt(i);
            case FLOAT -> pool.getFloatAt(i);
            case DOUBLE -> pool.getDoubleAt(i);
            case STRING -> pool.getStringAt(i);
            case CLASS -> pool.getClassAt(i) + " " + pool.getClassAtIfLoaded(i);
            case NAMEANDTYPE -> List.of(pool.getNameAndTypeRefInfoAt(i));
            case FIELDREF -> pool.getFieldAt(i) + " " + pool.getFieldAtIfLoaded(i) + " " + pool.getClassRefIndexAt(i);
            case METHODREF, INTERFACEMETHODREF -> pool.getMethodAt(i) + " " + pool.getMethodAtIfLoaded(i) + " "
                + List.of(pool.getMemberRefInfoAt(i)) + " " + pool.getNameAndTypeRefIndexAt(i);
            default -> "unused";
        };
    }

    public static void main(String[] args) {
        Sample.constants(() -> {}); // HotSpot can read the strings of a linked class only.
        ConstantPool pool = SharedSecrets.getJavaLangAccess().getConstantPool(Sample.class);
        for (int i = 1; i < pool.getSize(); i++) System.out.println(i + " " + read(pool, i));
        for (int i : new int[] {-1, 0, 1, pool.getSize()}) {
            try {
                pool.getIntAt(i);
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }
    }
}
