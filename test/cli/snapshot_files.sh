#!/bin/bash
# Checks how a snapshot knows its files, and who may read it.
source "$(dirname "$0")/../runner/snapshots.sh"
is_debug_build && exit
umask 022

source_file Main.java <<'END'
import java.lang.reflect.Proxy;
import java.net.*;
import java.nio.file.*;

/** An argument is a jar for a loader of its own, "-" and a file to delete, or a class. */
public class Main {
    public static void main(String[] args) throws Exception {
        Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {Runnable.class}, (proxy, method, values) -> null);
        java.lang.invoke.MethodHandles.insertArguments(java.lang.invoke.MethodHandles.identity(float.class), 0, 1f);
        ClassLoader loader = Main.class.getClassLoader();
        for (String arg : args) {
            if (arg.startsWith("-")) Files.delete(Path.of(arg.substring(1)));
            else if (arg.endsWith(".jar")) loader = new URLClassLoader(new URL[] {Path.of(arg).toUri().toURL()}, null);
            else System.out.println(loader.loadClass(arg).getConstructor().newInstance());
        }
    }
}
END
source_file Lib.java <<<'public class Lib { public String toString() { return "version one"; } }'
source_file Late.java <<<'public class Late { public String toString() { return "late"; } }'
compile -d main src/Main.java && compile -d lib src/Lib.java src/Late.java
head -c 300000 /dev/zero >lib/padding
pack main.jar -C main . && pack lib.jar -0 -C lib .
run=(-cp main.jar:lib.jar Main Lib)

# The stamps of the files spare a start from reading them, and are renewed for files that have moved.
hashes() { check 0 out "version one" -Xsnapshot:restore=a.snap -verbose:snapshot "${run[@]}" && grep -c 'hashing .*\(modules\|lib.jar\)' err; }
sleep 0.1
check 0 out "version one" -Xsnapshot:write=a.snap "${run[@]}"
when_written=$(hashes)
cp a.snap copy.snap && mv -f copy.snap a.snap
expect "a copy has the files hashed" [ "$(hashes)" = 2 ]
# That needs extended attributes, and fine times.
if [[ $(stat -f -c %T .) == ext2/ext3 && $(stat -L -c %z "$jdk/lib/modules") != *.000000000* ]]; then
    expect "the written file had proofs" [ "$when_written" = 0 ]
    expect "the copy has gained them" [ "$(hashes)" = 0 ]
fi

# Other data, with the directory, inode, size and time of modification kept.
cp -p lib.jar original.jar && sed 's/version one/version two/' original.jar >lib.jar && touch -r original.jar lib.jar
same part Main Lib "${run[@]}"
cp original.jar lib.jar

# The boot loader keeps its jars open too.
cp lib.jar appended.jar
check 0 out "version one*late" -Xbootclasspath/a:appended.jar -cp main.jar Main Lib -appended.jar Late

# has_mode MODE ARGUMENTS...
has_mode() {
    check 0 out "" -Xsnapshot:write=a.snap "${@:2}"
    expect "${*:2} gives mode $1" [ "$(stat -c %a a.snap)" = "$1" ]
}
expect "the default snapshot is as public as its jar" [ "$(stat -c %a "${THAW%/*}"/../lib/default.snapshot)" = "$(stat -c %a "${THAW%/*}"/../lib/warmup.jar | tr 6 4)" ]
mkdir -m 700 closed && cp lib.jar closed
has_mode 444 "${run[@]}"
has_mode 444 -cp main.jar:lib Main Lib
has_mode 444 -cp main.jar Main lib.jar Lib
has_mode 400 -cp main.jar:closed/lib.jar Main Lib
chmod 600 lib.jar lib/Lib.class
has_mode 400 "${run[@]}"
has_mode 400 -cp main.jar:lib Main Lib
has_mode 400 -cp main.jar Main lib.jar Lib
has_mode 400 -Xsnapshot:restore=a.snap -cp main.jar Main

source_file Script.java <<'END'
import java.lang.annotation.*;

@Script.Key(value = "private-on-class", more = {"private-in-array"})
public class Script {
    @Retention(RetentionPolicy.RUNTIME) @interface Key { String value() default "private-default"; String[] more() default {}; }
    record Pair(@Key("private-on-component") int first) {}

    @Key static int field;
    static Object odd = new \u00dc\ud835\udd18\ud55c();
    static class \u00dc\ud835\udd18\ud55c {}

    public static void main(@Key("private-on-parameter") String[] args) throws Exception {
        System.out.println(Script.class.getAnnotation(Key.class).more()[0] + " " + new Pair(1) + " "
                + Script.class.getDeclaredField("field").getAnnotation(Key.class).value() + " "
                + Pair.class.getRecordComponents()[0].getAnnotation(Key.class).value() + " " + new Throwable().getStackTrace()[0]);
    }
}
END
has_mode 400 src/Script.java
expect "no text of an annotation is stored" [ "$(grep -ac 'private-[odi]' a.snap)" = 0 ]
check_tool 0 out 'Script$Ü𝔘한 ' classes a.snap
same all 'Script Script$Pair' "" src/Script.java
finish
