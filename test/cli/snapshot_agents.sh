#!/bin/bash
# Checks that transformers see and change classes as on HotSpot, whatever they answered when the snapshot was trained.
source "$(dirname "$0")/../runner/snapshots.sh"
asm=/usr/share/java/asm.jar

source_file boot/probe/Probe.java <<'END'
package probe;

/** Transformed methods call it, so it is on the boot path. */
public class Probe {
    public static final java.util.Set<String> hits = new java.util.HashSet<>();

    public static void hit(String name) { hits.add(name); }
}
END
source_file agent/Agent.java <<'END'
import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.jar.JarFile;
import org.objectweb.asm.*;

/** Its options name the classes to change. Those gain fields in front of their own, and calls of the probe. */
public class Agent implements ClassFileTransformer, Runnable {
    /** The JDK's own code reaches these by new, static members, arrays, lambdas and subclasses. */
    static final List<String> JDK = List.of("Streams$RangeLongSpliterator", "LongPipeline", "LongBinaryOperator",
        "LongSummaryStatistics", "ConcurrentSkipListMap$Node", "DualPivotQuicksort", "IsoChronology", "ChronoField", "SQLException");
    static Instrumentation instrumentation;
    static List<String> options;
    static final Set<String> seen = new TreeSet<>();

    public static void premain(String text, Instrumentation given) throws Exception {
        instrumentation = given;
        options = List.of(text.split(","));
        given.appendToBootstrapClassLoaderSearch(new JarFile("probe.jar"));
        if (options.contains("shadow")) given.appendToBootstrapClassLoaderSearch(new JarFile("shadow.jar"));
        change("Agent", Agent.class.getResourceAsStream("Agent.class").readAllBytes());
        seen.add("");
        if (!options.contains("late")) given.addTransformer(new Agent());
        System.getProperties().put("agent", new Agent());
    }

    static boolean isWatched(String name) { return name.startsWith("app/") || JDK.contains(simple(name)); }

    static String simple(String name) { return name.substring(name.lastIndexOf('/') + 1); }

    @Override public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (name == null || !isWatched(name)) return name != null && options.contains("everything") ? renumber(bytes) : null;
        seen.add(new StringBuilder(name).append(' ').append(loader == null ? null : loader.getName()).append(' ')
            .append(domain == null ? null : domain.getCodeSource().getLocation()).append(' ').append(Arrays.hashCode(bytes)).toString());
        if (options.contains("break-".concat(simple(name)))) return Arrays.copyOf(bytes, bytes.length / 2);
        return options.contains(simple(name)) || options.contains("everything") ? change(name, bytes) : bytes.clone();
    }

    /** Gives other bytes that mean the same. */
    static byte[] renumber(byte[] bytes) { return rewrite(bytes, null); }

    static byte[] change(String name, byte[] bytes) { return rewrite(bytes, name); }

    static byte[] rewrite(byte[] given, String name) {
        byte[] bytes = given.clone();
        bytes[7] = (byte) Math.min(bytes[7], 61);
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        writer.newUTF8("unused");
        if (name != null && (reader.getAccess() & Opcodes.ACC_INTERFACE) == 0)
            for (String type : List.of("J", "Ljava/lang/Object;")) writer.visitField(Opcodes.ACC_PRIVATE, "added", type, null, null);
        reader.accept(name == null ? writer : new ClassVisitor(Opcodes.ASM9, writer) {
            @Override public MethodVisitor visitMethod(int access, String method, String type, String signature, String[] thrown) {
                return new MethodVisitor(api, super.visitMethod(access, method, type, signature, thrown)) {
                    @Override public void visitCode() {
                        visitLdcInsn(simple(name).concat(".").concat(method));
                        visitMethodInsn(Opcodes.INVOKESTATIC, "probe/Probe", "hit", "(Ljava/lang/String;)V", false);
                    }

                    @Override public void visitMaxs(int stack, int locals) { super.visitMaxs(stack + 1, locals); }
                };
            }
        }, 0);
        bytes = writer.toByteArray();
        bytes[7] = given[7];
        return bytes;
    }

    static Set<String> watched(Class<?>[] classes) {
        Set<String> names = new TreeSet<>();
        for (Class<?> each : classes)
            if (!each.isHidden() && isWatched(each.getName().replace('.', '/'))) names.add(each.getName());
        return names;
    }

    /** Reports what has happened since the last step. */
    @Override public void run() {
        for (String each : seen) System.out.println("  saw ".concat(each));
        System.out.println("  ran ".concat(new TreeSet<>(probe.Probe.hits).toString()));
        System.out.println("  loaded ".concat(watched(instrumentation.getAllLoadedClasses()).toString()));
        if (seen.contains("") && options.contains("late")) instrumentation.addTransformer(this);
        seen.clear();
        probe.Probe.hits.clear();
    }
}
END
source_file app/app/Main.java <<'END'
package app;

import java.net.*;
import java.util.*;
import java.util.stream.*;

public class Main {
    static Object step(int step) throws Exception {
        return switch (step) {
        case 0 -> new Base().value;
        case 1 -> Util.twice(new Heir().sum());
        case 2 -> Util.area(() -> 6);
        case 3 -> LongStream.range(0, 9).sum();
        case 4 -> LongStream.range(0, 9).summaryStatistics().getMax();
        case 5 -> new java.util.concurrent.ConcurrentSkipListMap<>(Map.of(1, 2));
        case 6 -> Util.sorted(3, 1, 2);
        case 7 -> java.time.LocalDate.of(2024, 2, 29).plusYears(1).getDayOfMonth();
        case 8 -> Class.forName("java.sql.SQLWarning").getConstructor(String.class).newInstance("warned");
        case 9 -> new URLClassLoader("own", new URL[] {new java.io.File("plugin.jar").toURI().toURL()}, Main.class.getClassLoader())
            .loadClass("app.Plugin").getConstructor().newInstance();
        default -> Shadowed.where();
        };
    }

    public static void main(String[] args) throws Exception {
        for (int step = 0; step <= 10; step++) {
            try {
                System.out.println(step(step));
            } catch (LinkageError e) {
                System.out.println(e.getClass());
            }
            if (System.getProperties().get("agent") instanceof Runnable agent) agent.run();
        }
    }
}
END
source_file app/app/Base.java <<<'package app; public class Base { public int value = 3; }'
source_file app/app/Heir.java <<<'package app; public class Heir extends Base { int own = 4; public int sum() { return own + value; } }'
source_file app/app/Shape.java <<<'package app; interface Shape { int side(); default int area() { return side() * side(); } }'
source_file app/app/Util.java <<'END'
package app;

class Util {
    static int twice(int value) { return 2 * value; }
    static int area(Shape shape) { return shape.area(); }
    static String sorted(long... values) { java.util.Arrays.sort(values); return java.util.Arrays.toString(values); }
}
END
source_file app/app/Shadowed.java <<<'package app; public class Shadowed { public static boolean where() { return Shadowed.class.getClassLoader() == null; } }'
source_file app/app/Plugin.java <<<'package app; public class Plugin extends Heir { public String toString() { return String.valueOf(sum()); } }'

compile -cp $asm -d classes $(find src -name '*.java')
printf 'Premain-Class: Agent\nBoot-Class-Path: %s\n' $asm >manifest
mkdir -p plugin/app && mv classes/app/Plugin.class plugin/app
pack plugin.jar -C plugin . &
pack probe.jar -C classes probe &
pack shadow.jar -C classes app/Shadowed.class &
pack app.jar -C classes app &
(cd classes && pack ../agent.jar -m ../manifest Agent*)
wait

declare -A answers=(
    [same]=nothing
    [first]='Base,Shape,Streams$RangeLongSpliterator,LongBinaryOperator,DualPivotQuicksort,ChronoField'
    [second]='Util,Plugin,LongPipeline,LongSummaryStatistics,ConcurrentSkipListMap$Node,IsoChronology,SQLException,shadow'
    [late]='late,Base,Heir,Util,LongPipeline' [broken]='break-Heir,break-DualPivotQuicksort' [everything]=everything)
arguments_for() { arguments=(${answers[$1]:+"-javaagent:agent.jar=${answers[$1]}"} -cp app.jar app.Main); }
for run in none "${!answers[@]}"; do
    arguments_for "$run"
    hotspot -Xlog:disable "${arguments[@]}" >"$run.expected" 2>/dev/null &
done
wait
expect "the agent changes the JDK's classes" grep -q 'ran .*DualPivotQuicksort.sort' first.expected

# as_on_hotspot RUN OPTIONS...
as_on_hotspot() {
    arguments_for "$1"
    check 0 out "" "${@:2}" -verbose:class "${arguments[@]}"
    expect "'$1' with ${*:2} prints what HotSpot does" diff "$1.expected" <(grep -v '^\[class,load\]' out)
}
# served_by SOURCE CLASSES...
served_by() { for class in "${@:2}"; do expect "$class comes from $1" grep -qF " $class source: $1" out; done; }

for run in "${!answers[@]}"; do as_on_hotspot "$run"; done
as_on_hotspot first -Xsnapshot:off -Xcomp
as_on_hotspot same -Xsnapshot:base -Xsnapshot:write=base.snap
for training in none first second; do
    as_on_hotspot $training -Xsnapshot:write=$training.snap
    for run in none "${!answers[@]}"; do as_on_hotspot "$run" -Xsnapshot:restore=$training.snap; done
done
as_on_hotspot first -Xsnapshot:restore=none.snap -Xint
as_on_hotspot second -Xsnapshot:restore=first.snap -Xgc:verify -Xgc:stress=100003

# An answer that equals training's gets the stored class, and so do the agent's own classes.
as_on_hotspot first -Xsnapshot:restore=first.snap
served_by snapshot app.{Main,Base,Heir,Shape,Plugin} java.util.{DualPivotQuicksort,stream.LongPipeline} Agent probe.Probe \
    org.objectweb.asm.ClassReader
as_on_hotspot second -Xsnapshot:restore=second.snap
served_by snapshot 'java.util.stream.LongPipeline$Head' java.sql.{SQLException,SQLWarning} app.Shadowed
as_on_hotspot second -Xsnapshot:restore=none.snap
served_by snapshot app.{Main,Heir} java.util.DualPivotQuicksort
served_by jrt: java.util.stream.LongPipeline java.sql.SQLWarning

# A snapshot that is written from a restored one holds both runs' classes.
as_on_hotspot second -Xsnapshot:restore=first.snap -Xsnapshot:write=both.snap
for run in none first second; do as_on_hotspot $run -Xsnapshot:restore=both.snap; done
finish
