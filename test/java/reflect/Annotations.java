import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.Arrays;
import java.util.List;

/** Annotations, with each kind of value, on each kind of declaration and on types. */
public class Annotations {
    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @interface Values {
        boolean z() default true;
        char c() default 'c';
        int i() default 1 << 20;
        long j() default 1L << 40;
        float f() default 1.5f;
        double d() default -2.5;
        String text() default "\u20ac";
        Class<?> type() default int[].class;
        Thread.State state() default Thread.State.NEW;
        Tag[] tags() default {@Tag("nested")};
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag { String value(); }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Use { int value(); }

    @interface Invisible {}

    @Values(j = -1, tags = {})
    static class Base {}

    @Tag("class") @Invisible
    static class Sample extends @Use(1) Base {
        @Tag("field") List<@Use(2) String> field;
        @Tag("constructor") Sample(@Tag("first") int first, @Use(3) int second) {}
        @Values @Use(4) String method(@Invisible int first, @Tag("second") int second) { return null; }
    }

    record Point(@Tag("component") @Use(5) int x) {}

    static void print(Values v) {
        System.out.println(List.of(v.z(), v.c(), v.i(), v.j(), v.f(), v.d(), (int) v.text().charAt(0), v.type(), v.state(), List.of(v.tags())));
    }

    public static void main(String[] args) throws Exception {
        print(Sample.class.getAnnotation(Values.class));
        System.out.println(List.of(Sample.class.getDeclaredAnnotations()) + " " + Sample.class.getAnnotatedSuperclass());
        Field field = Sample.class.getDeclaredField("field");
        System.out.println(List.of(field.getAnnotations()) + " " + field.getAnnotatedType());
        Constructor<?> constructor = Sample.class.getDeclaredConstructors()[0];
        System.out.println(List.of(constructor.getAnnotations()) + " " + Arrays.deepToString(constructor.getParameterAnnotations())
            + " " + List.of(constructor.getAnnotatedParameterTypes()));
        Method method = Sample.class.getDeclaredMethod("method", int.class, int.class);
        print(method.getAnnotation(Values.class));
        System.out.println(Arrays.deepToString(method.getParameterAnnotations()) + " " + method.getAnnotatedReturnType());
        RecordComponent x = Point.class.getRecordComponents()[0];
        System.out.println(List.of(x.getAnnotations()) + " " + x.getAnnotatedType());
        System.out.println(Values.class.getMethod("d").getDefaultValue() + " " + Tag.class.getMethod("value").getDefaultValue());
        System.out.println(List.of(Runnable.class.getAnnotations()) + " " + int.class.getAnnotations().length + " " + Sample[].class.getAnnotations().length);
        System.out.println(Thread.class.getMethod("stop").getAnnotation(Deprecated.class).since());
    }
}
