#!/bin/bash
# Checks that a snapshot stores redefined classes as they were defined, and serves a version only for the same bytes.
source "$(dirname "$0")/../runner/snapshots.sh"
asm=/usr/share/java/asm.jar

source_file Agent.java <<'END'
import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.List;
import org.objectweb.asm.*;

/** Retransforms three classes, so that one method of each gives the text of its option. "Clock" also gives a native a body. */
public class Agent implements ClassFileTransformer {
    static final List<String> METHODS = List.of("Greeter.text", "java/util/Optional.toString", "java/lang/Object.toString");
    static Instrumentation instrumentation;
    static String text;

    public static void premain(String option, Instrumentation given) {
        instrumentation = given;
        text = option;
    }

    static void change() throws Exception {
        if (instrumentation == null) return;
        instrumentation.addTransformer(new Agent(), true);
        instrumentation.retransformClasses(Greeter.class, java.util.Optional.class, Object.class);
        if (text.equals("Clock")) instrumentation.retransformClasses(System.class);
    }

    public byte[] transform(ClassLoader loader, String owner, Class<?> redefined, ProtectionDomain domain, byte[] file) {
        if (redefined == null) return null;
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(file).accept(new ClassVisitor(Opcodes.ASM9, writer) {
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                boolean isClock = name.equals("currentTimeMillis");
                MethodVisitor next = super.visitMethod(isClock ? access & ~Opcodes.ACC_NATIVE : access, name, type, generic, thrown);
                if (isClock) {
                    next.visitMethodInsn(Opcodes.INVOKESTATIC, owner, "nanoTime", "()J", false);
                    next.visitInsn(Opcodes.LNEG);
                    next.visitInsn(Opcodes.LRETURN);
                    next.visitMaxs(2, 0);
                }
                if (!METHODS.contains(owner + "." + name)) return next;
                next.visitLdcInsn(" " + text);
                next.visitMethodInsn(Opcodes.INVOKEVIRTUAL, "java/lang/String", "trim", "()Ljava/lang/String;", false);
                next.visitInsn(Opcodes.ARETURN);
                next.visitMaxs(1, 1);
                return null;
            }
        }, 0);
        return writer.toByteArray();
    }
}
END
source_file Main.java <<'END'
import java.util.Optional;
import java.util.function.Supplier;

class Greeter {
    String text() { return "original"; }
    Supplier<String> untouched() { return () -> "kept " + text(); }
    public int hashCode() { return 1; }
}

public class Main {
    static String describe(Greeter greeter) { return greeter.untouched().get() + " " + Optional.empty() + " " + greeter; }

    static void show() {
        String last = null;
        for (int i = 0; i < 300; i++) last = describe(new Greeter());
        if (System.currentTimeMillis() < 0 != last.contains("Clock")) throw new AssertionError("the wrong clock");
        System.out.println(last);
    }

    public static void main(String[] args) throws Exception {
        show();
        Agent.change();
        show();
    }
}
END
compile -cp $asm -d classes src/*.java
printf 'Premain-Class: Agent\nCan-Retransform-Classes: true\n' >manifest
pack app.jar -m manifest -C classes .

original='kept original Optional.empty Greeter@1'
# gives TEXT OPTIONS...: without a text there is no agent.
gives() {
    check 0 out "" "${@:2}" -verbose:class ${1:+"-javaagent:app.jar=$1"} -cp app.jar:$asm Main
    local second=${1:+"kept $1 $1 $1"}
    expect "'$1' with ${*:2} runs the right bodies" diff <(grep -v '^\[class' out) <(echo "$original"$'\n'"${second:-$original}")
}
versions_from() { expect "the versions come from the $1" test "$(grep -c "^\[class,redefine\].* source: $1" out)" = 3; }

gives Swordfish -Xsnapshot:write=a.snap
versions_from agent
expect "a version's strings are not stored" test "$(grep -c Swordfish a.snap)" = 0
gives "" -Xsnapshot:restore=a.snap
gives Marlin -Xsnapshot:restore=a.snap
versions_from agent
gives Swordfish -Xsnapshot:restore=a.snap -Xint
versions_from snapshot
gives Swordfish -Xsnapshot:restore=a.snap -Xgc:verify -Xgc:stress=100003
gives Swordfish -Xsnapshot:restore=a.snap -Xbatch -verbose:jit
versions_from snapshot
expect "the new bodies, their callers and the untouched methods all run stored code" \
    test "$(grep -cE '(Greeter\.|Main\.describe|Optional\.toString|Object\.toString).* interpreted' err)" = 0

# A snapshot that is written from a restored one.
for text in Swordfish Marlin; do
    gives $text -Xsnapshot:restore=a.snap -Xsnapshot:write=b.snap
    gives "" -Xsnapshot:restore=b.snap
    gives $text -Xsnapshot:restore=b.snap
    versions_from snapshot
done
gives Swordfish -Xsnapshot:write=c.snap -Xjit:stress=deoptimize
gives Swordfish -Xsnapshot:restore=c.snap
gives Clock -Xsnapshot:write=d.snap
gives Clock -Xsnapshot:restore=d.snap
gives "" -Xsnapshot:write=plain.snap
gives Swordfish -Xsnapshot:restore=plain.snap

# The cache counts the versions that a run has made, also if it shares the snapshot of a far longer class path.
sharing=(-Xsnapshot -verbose:snapshot)
check 0 err "] writing" "${sharing[@]}" -javaagent:app.jar=Swordfish -cp "$(seq -s : 2000):app.jar:$asm" Main
"$snapshot_tool" cache >listing
many_classes More 200 && sed -i 's/} }$/} public static void main(String[] args) throws Exception { Main.main(args); } }/' More.java
compile -cp classes -d more More.java
check 0 err "] using $XDG_CACHE_HOME/thaw/Main-*] writing" "${sharing[@]}" -javaagent:app.jar=Marlin -cp app.jar:$asm:more More
finish
