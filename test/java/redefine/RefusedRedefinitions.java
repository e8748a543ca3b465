import java.util.*;
import java.util.function.*;
import org.objectweb.asm.*;

/** A redefinition that changes more than it may gets HotSpot's error, and nothing changes. */
public class RefusedRedefinitions {
    static byte[] edited(UnaryOperator<ClassVisitor> visitor) throws Exception {
        return Editor.edit(Agent.file(Thing0.class, Thing1.class), visitor);
    }

    static byte[] withHeader(int moreAccess, String parent, String... interfaces) throws Exception {
        return edited(next -> new ClassVisitor(Opcodes.ASM9, next) {
            public void visit(int version, int access, String name, String signature, String s, String[] i) {
                super.visit(version, access | moreAccess, name, signature, parent, interfaces);
            }
        });
    }

    static byte[] withExtra(Consumer<ClassVisitor> extra) throws Exception {
        return edited(next -> new ClassVisitor(Opcodes.ASM9, next) {
            public void visitEnd() { extra.accept(cv); }
        });
    }

    /** A null name removes the member. */
    static byte[] withMember(String old, String name, int moreAccess) throws Exception {
        return edited(next -> new ClassVisitor(Opcodes.ASM9, next) {
            public FieldVisitor visitField(int access, String n, String type, String signature, Object value) {
                if (!n.equals(old)) return super.visitField(access, n, type, signature, value);
                return name == null ? null : super.visitField(access | moreAccess, name, type, signature, value);
            }

            public MethodVisitor visitMethod(int access, String n, String type, String signature, String[] thrown) {
                if (!n.equals(old)) return super.visitMethod(access, n, type, signature, thrown);
                return name == null ? null : super.visitMethod(access | moreAccess, name, type, signature, thrown);
            }
        });
    }

    static byte[] withCode(Consumer<MethodVisitor> code) throws Exception {
        return Editor.edit(withMember("spare", null, 0), next -> new ClassVisitor(Opcodes.ASM9, next) {
            public void visitEnd() {
                MethodVisitor method = visitMethod(Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC, "spare", "()V", null, null);
                code.accept(method);
                method.visitInsn(Opcodes.RETURN);
                method.visitMaxs(0, 0);
            }
        });
    }

    /** The request's first class would be fine. */
    static void attempt(String what, byte[] file) throws Exception {
        int error = Agent.redefine(new Class<?>[] {Other0.class, Thing0.class},
            new byte[][] {Agent.file(Other0.class, Other1.class), file});
        System.out.println(what + ": " + error + ", then " + Other0.value() + " " + new Thing0().value());
    }

    public static void main(String[] args) throws Exception {
        String object = "java/lang/Object", cloneable = "java/lang/Cloneable", serializable = "java/io/Serializable";
        byte[] good = Agent.file(Thing0.class, Thing1.class), newer = good.clone();
        newer[7] = 100;
        attempt("empty", new byte[0]);
        attempt("cut", Arrays.copyOf(good, good.length - 3));
        attempt("newer", newer);
        attempt("other name", Agent.file(Thing1.class, Thing1.class));
        attempt("superclass", withHeader(0, "java/util/Random", cloneable, serializable));
        attempt("fewer interfaces", withHeader(0, object, cloneable));
        attempt("reordered interfaces", withHeader(0, object, serializable, cloneable));
        attempt("final", withHeader(Opcodes.ACC_FINAL, object, cloneable, serializable));
        attempt("nest host", withExtra(c -> c.visitNestHost("Other0")));
        attempt("nest member", withExtra(c -> c.visitNestMember("Other0")));
        attempt("sealed", withExtra(c -> c.visitPermittedSubclass("Other0")));
        attempt("new field", withExtra(c -> c.visitField(0, "more", "I", null, null)));
        attempt("no field", withMember("count", null, 0));
        attempt("renamed field", withMember("count", "total", 0));
        attempt("volatile field", withMember("count", "count", Opcodes.ACC_VOLATILE));
        attempt("new method", withExtra(c -> c.visitMethod(Opcodes.ACC_NATIVE, "more", "()V", null, null)));
        attempt("no method", withMember("spare", null, 0));
        attempt("synchronized method", withMember("spare", "spare", Opcodes.ACC_SYNCHRONIZED));
        attempt("bad code", withCode(m -> m.visitInsn(Opcodes.POP)));
        attempt("missing class", withCode(m -> {
            m.visitMethodInsn(Opcodes.INVOKESTATIC, "Missing", "make", "()LMissing;", false);
            m.visitInsn(Opcodes.ATHROW);
        }));
        attempt("good", good);
        for (Class<?> version : List.of(Box1.class, Box2.class, Box0.class))
            System.out.println("record: " + Agent.redefine(Box0.class, version));

        Runnable lambda = () -> {};
        for (Class<?> cls : List.of(int.class, int[].class, Thing0[].class, lambda.getClass(), Runnable.class))
            System.out.println(Agent.isModifiable(cls) + " " + Agent.redefine(new Class<?>[] {cls}, new byte[][] {good}));
    }
}

class Thing0 implements Cloneable, java.io.Serializable {
    int count;
    int value() { return 0; }
    private static void spare() {}
}

class Thing1 implements Cloneable, java.io.Serializable {
    int count;
    int value() { return 1; }
    private static void spare() {}
}

record Box0(List<String> items) {}
record Box1(List<Integer> items) {}
record Box2(List<String> others) {}

class Other0 { static int value() { return 0; } }
class Other1 { static int value() { return 1; } }
