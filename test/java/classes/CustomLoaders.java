import java.io.IOException;
import java.lang.reflect.Array;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** Loaders written in Java: separate name spaces, when they are asked, what they may define, and loader constraints. */
public class CustomLoaders {
    public static class Counter implements Supplier<String> {
        static int count;

        public String get() { return "count " + ++count + ", " + Helper.describe(); }
    }

    static class Helper {
        static String describe() { return "helper of " + Helper.class.getClassLoader().getName(); }
    }

    public static class Token {}

    public static class Issuer {
        public static Token issue() { return new Token(); }
    }

    public static class Spender implements Supplier<String> {
        public String get() { return new Token().equals(Issuer.issue()) ? "same" : "different"; }
    }

    /** Defines the given classes itself, and leaves the rest to its parent. */
    static class ChildFirst extends ClassLoader {
        final Set<String> own = new HashSet<>();
        final List<String> requests = new ArrayList<>();

        ChildFirst(String name, Class<?>... classes) {
            super(name, CustomLoaders.class.getClassLoader());
            for (Class<?> type : classes) own.add(type.getName());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("CustomLoaders$")) requests.add(name);
            if (!own.contains(name)) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name, OwnClasses.file(name));
        }

        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }

        boolean knows(Class<?> type) { return findLoadedClass(type.getName()) != null; }

        Supplier<?> create(Class<?> type) throws ReflectiveOperationException {
            return (Supplier<?>) loadClass(type.getName()).getConstructor().newInstance();
        }
    }

    static void show(String title, Callable<Object> action) {
        Object result;
        try {
            result = action.call();
        } catch (Exception | LinkageError e) {
            result = e;
        }
        System.out.println(title + ": " + String.valueOf(result).replaceAll("@\\p{XDigit}+", "@"));
    }

    static ClassLoader answering(Callable<Class<?>> answer) {
        return new ClassLoader() {
            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                try {
                    return answer.call();
                } catch (Exception e) {
                    throw new ClassNotFoundException("refused", e);
                }
            }
        };
    }

    public static void main(String[] args) throws Exception {
        ChildFirst one = new ChildFirst("one", Counter.class, Helper.class);
        ChildFirst two = new ChildFirst("two", Counter.class, Helper.class);
        Supplier<?> first = one.create(Counter.class), second = two.create(Counter.class);
        show("before the first call", () -> one.requests + " " + one.knows(Helper.class));
        show("separate statics", () -> first.get() + "; " + first.get() + "; " + second.get() + "; " + new Counter().get());
        show("asked once", () -> one.requests + " " + one.knows(Helper.class));
        show("cast", () -> (Counter) first);
        show("array's loader", () -> Array.newInstance(first.getClass(), 1, 1).getClass().getClassLoader().getName());
        show("array by name", () -> Class.forName("[LCustomLoaders$Counter;", false, two).getComponentType() == second.getClass());
        show("delegated", () -> Class.forName(Token.class.getName(), false, one) == Token.class && one.knows(Token.class));
        show("another runtime package", () -> new ChildFirst("split", Counter.class).create(Counter.class).get());
        show("constraint kept", () -> new ChildFirst("kept", Spender.class).create(Spender.class).get());
        show("constraint broken", () -> new ChildFirst("broken", Spender.class, Token.class).create(Spender.class).get());

        byte[] token = OwnClasses.file(Token.class.getName());
        show("twice", () -> one.define(null, OwnClasses.file(Counter.class.getName())));
        show("name from the bytes", () -> new ChildFirst("a").define(null, token));
        show("wrong name", () -> new ChildFirst("b").define("Other", token));
        show("reserved package", () -> new ChildFirst("c").define("java.lang.Token", token));
        show("cut short", () -> {
            try {
                return new ChildFirst("d").define(null, Arrays.copyOf(token, 40));
            } catch (ClassFormatError e) {
                return e.getClass();
            }
        });
        show("null answer", () -> Class.forName("Wanted", false, answering(() -> null)));
        show("wrong answer", () -> Class.forName("Wanted", false, answering(() -> String.class)));
        show("refusal", () -> Class.forName("Wanted", false, answering(() -> { throw new IOException(); })));
        for (String name : new String[] {"java/lang/String", "[I", "[[Ljava.lang.String;", "[V", "[Labsent;", "int", ""})
            show("forName '" + name + "'", () -> Class.forName(name));
        show("boot loader", () -> Class.forName("CustomLoaders", false, null));
        show("platform class", () -> Class.forName("java.sql.Date").getClassLoader().getName());
    }
}
