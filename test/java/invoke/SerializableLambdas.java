import java.io.*;
import java.lang.reflect.Method;
import java.util.*;
import java.util.function.*;

/** Serializable lambdas describe themselves as the library's do, and survive a round trip. */
public class SerializableLambdas implements Serializable {
    interface Action<T, R> extends Function<T, R>, Serializable {}
    interface Greeter {
        default String greet() { return "hello"; }
    }
    interface General<T> { T echo(T value); }
    interface Special { String echo(String value); }
    interface Both extends General<String>, Special {}
    static class Polite implements Greeter {}

    private final String name = String.valueOf('n');

    static Object copy(Object original) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(original);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static <T> void describe(Action<T, ?> action) throws Exception {
        Method replace = action.getClass().getDeclaredMethod("writeReplace");
        replace.setAccessible(true);
        System.out.println(replace.invoke(action));
    }

    @SuppressWarnings("unchecked")
    static <T> void check(Action<T, ?> action, T argument) throws Exception {
        describe(action);
        System.out.println(((Action<T, ?>) copy(action)).apply(argument));
    }

    Action<String, String> capturingThis(long number, double fraction) { return s -> s + name + number + fraction; }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        check(String::length, "four");
        check(Integer::toHexString, 255);
        check((Action<String, StringBuilder>) StringBuilder::new, "made");
        check(List<Integer>::size, List.of(1, 2));
        describe(List<Integer>::hashCode);
        Both both = (Both & Serializable) text -> text;
        System.out.println(Arrays.stream(both.getClass().getDeclaredMethods()).filter(Method::isBridge).count());
        check(Greeter::greet, new Polite());
        check(new SerializableLambdas().capturingThis(1L << 40, 0.5), "s");
        Supplier<String> marked = (Supplier<String> & Serializable) () -> "marked";
        System.out.println(List.of(marked.getClass().getInterfaces()) + ((Supplier<String>) copy(marked)).get());
        System.out.println(((Comparator<String>) copy(Map.Entry.comparingByKey())).getClass().isHidden());
        try {
            copy((Runnable) () -> {});
        } catch (NotSerializableException e) {
            System.out.println("a plain lambda is refused");
        }
    }
}
