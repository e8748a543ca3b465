// options: -XX:-RestrictContended -XX:ContendedPaddingWidth=256 --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
// javac: --add-exports java.base/jdk.internal.vm.annotation=ALL-UNNAMED --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.Contended;

/** Which fields @Contended keeps apart, and that the collector still finds the references among them. */
public class ContendedFields {
    static final int PADDING = 256;

    static class Groups {
        int plain;
        @Contended long alone;
        @Contended("") Object alsoAlone;
        @Contended("pair") byte first;
        @Deprecated @Contended("other") Object other;
        @Contended("pair") Object second;
        Object plainToo;
        @Contended static Object ignored = "static";
    }

    static class BelowGroups extends Groups { int below; }

    @Contended static class Whole { int one; long two; }

    static class BelowWhole extends Whole { byte below; }

    static long offset(Field field) { return Unsafe.getUnsafe().objectFieldOffset(field); }

    static void show(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> level = type; level != null; level = level.getSuperclass())
            for (Field field : level.getDeclaredFields()) if (!Modifier.isStatic(field.getModifiers())) fields.add(field);
        for (Field field : fields)
            System.out.println(type.getName() + "." + field.getName() + (offset(field) < PADDING ? " is near the header and" : " is") + " near "
                + fields.stream().filter(other -> Math.abs(offset(other) - offset(field)) < PADDING).map(Field::getName).toList());
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        show(BelowGroups.class);
        show(BelowWhole.class);
        // HotSpot's class data archive may hold this one with the default padding.
        System.out.println("LongAdder's cells are padded: "
            + (offset(Class.forName("java.util.concurrent.atomic.Striped64$Cell").getDeclaredField("value")) >= 128));
        Groups groups = new BelowGroups();
        groups.alsoAlone = new StringBuilder("a");
        groups.other = new StringBuilder("b");
        groups.second = new StringBuilder("c");
        System.gc();
        System.out.println(List.of(groups.alsoAlone, groups.other, groups.second, Groups.ignored));
    }
}
