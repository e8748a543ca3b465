import java.lang.reflect.Method;
import java.util.Arrays;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

class StaticHandle {
    /** The constant for a static method that has no overload. */
    static Handle of(Class<?> owner, String name) {
        Method method = Arrays.stream(owner.getDeclaredMethods()).filter(m -> m.getName().equals(name)).findAny().get();
        return new Handle(Opcodes.H_INVOKESTATIC, Type.getInternalName(owner), name, Type.getMethodDescriptor(method), false);
    }
}
