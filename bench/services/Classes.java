import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

/** Defining classes, finding them, and asking about them. */
class Classes extends Rows {
    static class Small {}

    static void define(String size, Class<?> model) throws Throwable {
        byte[] classFile = model.getResourceAsStream(model.getName() + ".class").readAllBytes();
        time("class definition, " + size, n -> {
            for (int i = 0; i < n; i++) new ClassLoader() {{ escaped = defineClass(null, classFile, 0, classFile.length); }};
            return n;
        });
    }

    static void run() throws Throwable {
        define("small", Small.class);
        define("large", Texts.class);
        time("Class.forName", n -> { for (int i = 0; i < n; i++) escaped = Class.forName("java.util.ArrayList"); return n; });
        Object[] things = {"", new ArrayList<>(), 1, new ConcurrentHashMap<>()};
        time("Class.getSuperclass", n -> { long s = 0; for (int i = 0; i < n; i++) s += things[i & 3].getClass().getSuperclass().getModifiers(); return s; });
        Class<?>[] types = {Comparable.class, AbstractList.class, int[].class, Map.class};
        time("Class.isInstance", n -> { long s = 0; for (int i = 0; i < n; i++) s += types[i & 3].isInstance(things[i >> 2 & 3]) ? 1 : 0; return s; });
        time("Class.isAssignableFrom", n -> { long s = 0; for (int i = 0; i < n; i++) s += types[i & 3].isAssignableFrom(types[i >> 2 & 3]) ? 1 : 0; return s; });
        time("Class.getComponentType", n -> { for (int i = 0; i < n; i++) escaped = types[i & 3].getComponentType(); return n; });
        time("Class.getMethod", n -> { for (int i = 0; i < n; i++) escaped = String.class.getMethod("length"); return n; });
    }
}
