#!/bin/bash
# Checks that a frozen class gives way to one that the program defines or writes first, and binds no other loader.
source "$(dirname "$0")/../runner/snapshots.sh"

source_file 1/module-info.java <<<'module app { requires java.sql; }'
source_file 1/app/Main.java <<'END'
package app;

import java.lang.invoke.MethodHandles;
import java.nio.file.*;
import java.util.*;

public class Main {
    static native void define(String name, ClassLoader loader, byte[] bytes);

    static byte[] other(String name) throws Exception { return Files.readAllBytes(Path.of("2", name.concat(".class"))); }

    public static class Host { public static String describe(Own own) { return "linked"; } }

    static void prepare(String how, String name) throws Exception {
        Class<?> neighbour = name.startsWith("app/") ? Main.class : name.startsWith("java/sql/") ? java.sql.Types.class : List.class;
        switch (how) {
        case "lookup" -> MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup()).defineClass(other(name));
        case "jni" -> {
            System.load(Path.of("libdefine.so").toAbsolutePath().toString());
            define(name, neighbour.getClassLoader(), other(name));
        }
        case "running", "only-running" -> System.out.println(new Date() {
            @Override public long getTime() {
                try {
                    if (how.equals("running")) prepare("jni", name);
                } catch (Exception e) {
                    throw new AssertionError(e);
                }
                return 0;
            }
        }.toInstant());
        case "warm" -> {
            for (int i = 0; i < 50_000; i++) Library.maybeJoin(false);
        }
        case "plugin" -> {
            ClassLoader loader = new ClassLoader() {{
                for (String each : List.of("app/Own", name)) defineClass(null, other(each), 0, other(each).length);
            }};
            System.out.println(loader.loadClass(name.replace('/', '.')).getConstructor().newInstance());
        }
        default -> Files.write(Path.of(how, name.concat(".class")), other(name));
        }
    }

    /** This frame is running in stored code when the classes are defined, and uses them afterwards. */
    public static void main(String[] args) throws Exception {
        for (int i = 0; i < args.length; i += 2) prepare(args[i], args[i + 1]);
        Object joiner = new StringJoiner("-").add("a").add("b");
        System.out.println(joiner + " " + (joiner instanceof StringJoiner) + " " + (Library.joiners() instanceof StringJoiner[]));
        System.out.println(Library.maybeJoin(true) + " " + new java.sql.SQLWarning().getSQLState());
        try {
            System.out.println(new Heir().value + " " + new Own().value);
        } catch (LinkageError e) {
            System.out.println(e.getClass());
        }
    }
}

class Heir extends Own {}

class Library {
    static Object joiners() { return new StringJoiner[0]; }

    /** The JDK's own code links to the class without a guard. */
    static String maybeJoin(boolean joins) {
        return joins ? java.util.stream.Stream.of("c", "d").collect(java.util.stream.Collectors.joining("-")) : null;
    }
}
END
source_file 1/app/Own.java <<<'package app; public class Own { int value = 1; }'
source_file 2/app/Own.java <<<'package app; public class Own { long before = -1; int value = 2; }'
source_file 2/app/Plugin.java <<<'package app; public class Plugin { public String toString() { return Main.Host.describe(new Own()); } }'
source_file jdk/java.base/java/util/StringJoiner.java <<'END'
package java.util;

public final class StringJoiner {
    private long padding = -1;
    private String text = "other:";

    public StringJoiner(CharSequence delimiter) {}
    public StringJoiner(CharSequence delimiter, CharSequence prefix, CharSequence suffix) {}
    public StringJoiner add(CharSequence more) { text = text.concat(more.toString()); return this; }
    public StringJoiner merge(StringJoiner other) { return this; }
    public String toString() { return text; }
}
END
source_file jdk/java.base/java/time/Instant.java <<'END'
package java.time;

public final class Instant {
    public static Instant ofEpochMilli(long millis) { return new Instant(); }
    public String toString() { return "other instant"; }
}
END
source_file jdk/java.sql/java/sql/SQLException.java <<<'package java.sql; public class SQLException extends Exception { public String getSQLState() { return "other"; } }'
cat >define.c <<'END'
#include <jni.h>

JNIEXPORT void JNICALL Java_app_Main_define(JNIEnv *env, jclass main, jstring name, jobject loader, jbyteArray bytes) {
    (*env)->DefineClass(env, (*env)->GetStringUTFChars(env, name, NULL), loader,
                        (*env)->GetByteArrayElements(env, bytes, NULL), (*env)->GetArrayLength(env, bytes));
}
END
compile_library define
compile -d 1 src/1/module-info.java src/1/app/*.java
pack app.jar -C 1 . && rm 1/module-info.class
compile -d 2 -cp 1 src/2/app/*.java
for module in java.base java.sql; do compile -d 2 --patch-module $module=src/jdk/$module src/jdk/$module/java/*/*.java; done

train() { check 0 out "a-b true true*c-d null*1 1" -Xsnapshot:write=a.snap "$@"; }

app=(--add-opens java.base/java.util=ALL-UNNAMED -cp app.jar app.Main)
train "${app[@]}"
same all "java.util.StringJoiner java.sql.SQLWarning" "" "${app[@]}"
same all "app.Main app.Library java.util.stream.Collectors" java.util.StringJoiner "${app[@]}" lookup java/util/StringJoiner
expect "the other class is used" grep -q '^other:cd' out
same all "app.Main java.util.StringJoiner" "java.sql.SQLException java.sql.SQLWarning" "${app[@]}" jni java/sql/SQLException
is_debug_build && { finish; exit; }
same all app.Main "java.util.StringJoiner app.Own app.Heir" "${app[@]}" warm - jni java/util/StringJoiner lookup app/Own
check 0 out "java.lang.Object source: snapshot*other:ab true true*other:cd" -verbose:class "${app[@]}" warm - jni java/util/StringJoiner

# Another loader may have its own class of that name, and the conflict comes only when the frozen one is needed.
same all app.Main "" "${app[@]}" plugin app/Plugin
expect "the conflict comes late" grep -qz 'linked.*LinkageError' out

# A snapshot of such a run is as good as any.
check 0 out "other:cd" -Xsnapshot:restore=a.snap -Xsnapshot:write=a.snap "${app[@]}" lookup java/util/StringJoiner
same all "app.Main java.util.StringJoiner" "" "${app[@]}" lookup java/util/StringJoiner
same all app.Main java.util.StringJoiner "${app[@]}"

# A compiled method of the JDK that is running when the class is defined goes on to use the new one.
train "${app[@]}" only-running -
same all "java.util.Date app.Main" java.time.Instant "${app[@]}" running java/time/Instant
expect "the running method calls the other class" grep -q '^other instant' out

train -p app.jar -m app/app.Main
same all "app.Main app.Library" "app.Own app.Heir" -p app.jar -m app/app.Main lookup app/Own

# A class file that the program writes counts, in the class's own folder or in an earlier one.
mkdir -p early/app && cp 1/app/Own.class .
train -cp early:1 app.Main
for folder in early 1; do
    check 0 out "app.Main source: snapshot*2 2" -Xsnapshot:restore=a.snap -verbose:class -cp early:1 app.Main $folder app/Own
    rm -f early/app/Own.class && cp Own.class 1/app
done
finish
