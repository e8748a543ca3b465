#!/bin/bash
# Checks that an agent sees and can rewrite the JDK's code that Thaw does without, and the classes that need no state.
source "$(dirname "$0")/../runner/snapshots.sh"
asm=/usr/share/java/asm.jar

source_file probe/Probe.java <<'END'
package probe;

/** Rewritten methods call it, so it is on the boot path. */
public class Probe {
    public static final java.util.List<String> events = new java.util.ArrayList<>();

    public static void hit(Object argument, String method) {
        String caller = argument instanceof java.lang.invoke.MethodHandles.Lookup lookup ? lookup.lookupClass().getName() : "Main";
        if (caller.startsWith("Main") || caller.endsWith("Collectors")) events.add(method.concat(" for ").concat(caller));
    }
}
END
source_file Agent.java <<'END'
import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.*;
import org.objectweb.asm.*;

/** From the start if it is "early", or when the program runs it, it makes some methods report their first argument. */
public class Agent implements ClassFileTransformer, Runnable {
    static final Map<String, String> REWRITTEN = Map.of("java/lang/invoke/InnerClassLambdaMetafactory", "<init>",
        "java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", "java/lang/runtime/ObjectMethods", "bootstrap",
        "java/lang/runtime/SwitchBootstraps", "typeSwitch", "sun/security/provider/ByteArrayAccess", "b2iBig64");
    static final Set<String> WATCHED = Set.of("java/util/Formattable", "java/util/concurrent/Delayed", "java/net/URISyntaxException");
    static Instrumentation instrumentation;

    public static void premain(String when, Instrumentation given) throws Exception {
        instrumentation = given;
        rewrite(Agent.class.getResourceAsStream("Agent.class").readAllBytes(), "transform");
        if (when.equals("early")) new Agent().run();
        else System.getProperties().put("agent", new Agent());
    }

    @Override public void run() {
        instrumentation.addTransformer(this, true);
        try {
            for (Class<?> each : instrumentation.getAllLoadedClasses())
                if (REWRITTEN.containsKey(each.getName().replace('.', '/'))) instrumentation.retransformClasses(each);
        } catch (UnmodifiableClassException e) {
            throw new AssertionError(e);
        }
    }

    @Override public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (WATCHED.contains(name)) probe.Probe.events.add("saw ".concat(name));
        return REWRITTEN.containsKey(name) ? rewrite(bytes, REWRITTEN.get(name)) : null;
    }

    static byte[] rewrite(byte[] given, String wanted) {
        byte[] bytes = given.clone();
        bytes[7] = (byte) Math.min(bytes[7], 61);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                MethodVisitor method = super.visitMethod(access, name, type, signature, thrown);
                if (!name.equals(wanted)) return method;
                method.visitVarInsn(Opcodes.ALOAD, (access & Opcodes.ACC_STATIC) != 0 ? 0 : 1);
                method.visitLdcInsn(name);
                method.visitMethodInsn(Opcodes.INVOKESTATIC, "probe/Probe", "hit", "(Ljava/lang/Object;Ljava/lang/String;)V", false);
                return method;
            }
        }, 0);
        bytes = writer.toByteArray();
        bytes[7] = given[7];
        return bytes;
    }
}
END
type_switch='"none"'
[ "$release" = 17 ] || type_switch='switch ((Object) step) { case Integer i -> "integer"; default -> "other"; }'
source_file Main.java <<END
import java.util.*;
import java.util.function.*;

public class Main {
    record Point(int x) {}

    static Object step(int step) throws Exception {
        return switch (step) {
        case 0 -> ((IntUnaryOperator) x -> x + step).applyAsInt(1) + " first";
        case 1 -> ((Supplier<String>) () -> "lambda").get();
        case 2 -> "step " + step;
        case 3 -> new Point(step);
        case 4 -> $type_switch;
        case 5 -> java.util.stream.Stream.of("a", "b").collect(java.util.stream.Collectors.joining());
        case 6, 7 -> java.security.MessageDigest.getInstance("SHA-256").digest()[0];
        case 8 -> String.format("%s", "instanceof");
        case 9 -> ((Queue) new java.util.concurrent.DelayQueue<>()).add("cast");
        default -> java.net.URI.create(null);
        };
    }

    public static void main(String[] args) throws Exception {
        for (int step : new int[] {0, -1, 0, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}) {
            try {
                if (step >= 0) System.out.println(step(step));
                else if (System.getProperties().get("agent") instanceof Runnable agent) agent.run();
            } catch (RuntimeException e) {
                System.out.println(e.getClass());
            }
            System.out.println(probe.Probe.events);
            probe.Probe.events.clear();
        }
    }
}
END
# Training has these loaded for a reason of its own.
source_file Training.java <<'END'
public class Training {
    public static void main(String[] args) throws Exception {
        Class<?>[] loaded = {java.util.Formattable.class, java.util.concurrent.Delayed.class, java.net.URISyntaxException.class};
        Main.main(args);
    }
}
END
compile -cp $asm -d classes $(find src -name '*.java')
printf 'Premain-Class: Agent\nCan-Retransform-Classes: true\nBoot-Class-Path: %s\n' $asm >manifest
mkdir boot && mv classes/probe boot
(cd classes && pack ../agent.jar -m ../manifest Agent*)

declare -A agents=([early]=-javaagent:agent.jar=early [late]=-javaagent:agent.jar=late)
paths=(-Xbootclasspath/a:boot -cp classes)
# as_on_hotspot RUN OPTIONS...
as_on_hotspot() {
    check 0 out "" "${@:2}" "${agents[$1]}" "${paths[@]}" Main
    expect "'$1' with ${*:2} prints what HotSpot does" diff "$1.expected" out
}
for run in early late; do
    hotspot -Xlog:disable "${agents[$run]}" "${paths[@]}" Main >$run.expected 2>/dev/null
done
for event in '<init> for Main' '<init> for java.util.stream.Collectors' 'makeConcatWithConstants for' 'bootstrap for' b2iBig64 \
    Formattable Delayed URISyntaxException; do
    expect "HotSpot has '$event'" grep -qF "$event" late.expected
done

check 0 out "" -Xsnapshot:write=none.snap "${paths[@]}" Training
as_on_hotspot early -Xsnapshot:write=early.snap
for run in early late; do
    for snapshot in off restore=none.snap restore=early.snap; do as_on_hotspot $run -Xsnapshot:$snapshot; done
done
as_on_hotspot late -Xsnapshot:restore=none.snap -Xint
as_on_hotspot late -Xsnapshot:restore=none.snap -Xcomp
finish
