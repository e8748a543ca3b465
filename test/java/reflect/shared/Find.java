import java.lang.reflect.Method;
import java.util.Arrays;

class Find {
    /** A declared method that has no overload. */
    static Method method(Class<?> owner, String name) {
        return Arrays.stream(owner.getDeclaredMethods()).filter(m -> m.getName().equals(name)).findAny().get();
    }
}
