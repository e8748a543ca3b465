#!/bin/bash
# Checks that a change on the module path, or a patch, costs only what depends on it.
source "$(dirname "$0")/../runner/snapshots.sh"
is_debug_build && exit

source_file 1/app/module-info.java <<<'module app { requires lib; requires other; }'
source_file 1/app/app/Main.java <<'END'
package app;

public class Main {
    static class Child extends lib.Lib {}

    public static void main(String[] names) throws Exception {
        System.out.println(other.Other.name() + " " + new java.util.Stack<>().size() + " " + new java.util.ArrayList<>());
        try {
            System.out.println(lib.Lib.name() + " " + lib.Lib.class.getProtectionDomain().getCodeSource().getLocation());
        } catch (IllegalAccessError e) {
            System.out.println("no access");
        }
        for (String name : names) {
            try {
                System.out.println(Class.forName(name).getModule().getName());
            } catch (ClassNotFoundException | IllegalAccessError e) {
                System.out.println(e.getClass());
            }
        }
    }
}
END
source_file 1/other/module-info.java <<<'module other { exports other; }'
source_file 1/other/other/Other.java <<<'package other; public class Other { public static String name() { return "other"; } }'
source_file 1/lib/module-info.java <<<'module lib { requires java.sql; exports lib; }'
source_file 2/module-info.java <<<'module lib { exports lib; }'
source_file 3/module-info.java <<<'module lib {}'
source_file 1/lib/lib/Lib.java <<<'package lib; public class Lib { public static String name() { return "one"; } }'
source_file 2/lib/Lib.java <<<'package lib; public class Lib { public static String name() { return "two"; } }'
source_file 2/loose/Inside.java <<<'package loose; class Inside {}'
source_file loose/Loose.java <<<'package loose; class Loose {}'
source_file base/java/util/Stack.java <<<'package java.util; public class Stack<E> { public int size() { return -1; } }'
compile -d 1 --module-source-path src/1 -m app,lib,other
compile -d 2 src/2/module-info.java src/2/*/*.java
compile -d 3 src/3/module-info.java src/2/lib/Lib.java
compile -d classes src/loose/Loose.java
compile -d base --patch-module java.base=src/base src/base/java/util/Stack.java
mkdir mods patch
for module in app lib other; do pack mods/$module.jar -C 1/$module .; done
for version in 2 3; do pack lib$version.jar -C $version .; done
cp -r 2/lib patch && pack patch.jar -C patch .
main=(--limit-modules app -cp classes -m app/app.Main java.sql.Types loose.Loose 'app.Main$Child')
everything='app.Main lib.Lib other.Other java.sql.Types loose.Loose app.Main$Child java.util.Stack'

check 0 out "other 0*one*java.sql*null*app" -Xsnapshot:write=a.snap -p mods "${main[@]}"
check_tool 0 out "lib.Lib *application *module path entry 1" classes a.snap
mv mods moved
same all "$everything" "" -p moved "${main[@]}"
same all "$everything" "" -p moved/other.jar:moved/app.jar:moved:lib2.jar "${main[@]}"
explains 1 "lib2.jar  now shadows *lib.Lib" -p lib2.jar:moved "${main[@]}"

# The new jar no longer requires java.sql, and takes a package from the class path.
cp moved/lib.jar lib1.jar && cp lib2.jar moved/lib.jar
same part "java.lang.Object app.Main other.Other" 'lib.Lib app.Main$Child' -p moved "${main[@]}"
expect "two classes are gone" [ "$(grep -c '^class .*ClassNotFoundException' out)" = 2 ]
explains 1 "uses: part*moved/lib.jar  other bytes *lib.Lib*stale supertype *app.Main\$Child" -p moved "${main[@]}"
check 0 out "lib.Lib source: snapshot" -Xsnapshot:restore=trial.snap -verbose:class -p moved "${main[@]}"
cp lib3.jar moved/lib.jar
same part "app.Main other.Other" "" -p moved "${main[@]}"
cp lib1.jar moved/lib.jar

# Only the boot layer can tell that an exploded module hides a jar.
same all "app.Main other.Other" lib.Lib -p 2:moved "${main[@]}"
expect "it is reported" grep -q 'not using lib.Lib: the modules have changed' err

# A patch costs the classes that it replaces, and nothing once it is trained.
for patch in lib=patch lib=patch.jar; do
    same part "app.Main other.Other java.sql.Types" 'lib.Lib app.Main$Child' --patch-module $patch -p moved "${main[@]}"
    check 0 out "lib.Lib source: snapshot*two" -Xsnapshot:restore=trial.snap -verbose:class --patch-module $patch -p moved "${main[@]}"
    check 0 out "app.Main source: snapshot*one" -Xsnapshot:restore=trial.snap -verbose:class -p moved "${main[@]}"
done
same part "java.lang.Object app.Main lib.Lib" java.util.Stack --patch-module java.base=base -p moved "${main[@]}"
check 0 out "app.Main source: snapshot*other -1" -Xsnapshot:restore=trial.snap -verbose:class --patch-module java.base=base -p moved "${main[@]}"
check 0 out "app.Main source: snapshot*other 0" -Xsnapshot:restore=trial.snap -verbose:class -p moved "${main[@]}"
explains 1 "base/java/util/Stack.class  now shadows *java.util.Stack" --patch-module java.base=base -p moved "${main[@]}"
check 0 out "java.lang.Object source: snapshot*other -1" -verbose:class --patch-module java.base=base -p moved "${main[@]}"

# A folder that patches a module can gain a class while the program runs.
source_file Copy.java <<'END'
import java.nio.file.*;

public class Copy {
    public static void main(String[] args) throws Exception {
        if (args.length > 0) Files.copy(Path.of("base/java/util/Stack.class"), Path.of("late/java/util/Stack.class"));
        System.out.println(new java.util.Stack<>().size());
    }
}
END
compile -d copy src/Copy.java && mkdir -p late/java/util
check 0 out 0 -Xsnapshot:write=late.snap --patch-module java.base=late -cp copy Copy
check 0 out -1 -Xsnapshot:restore=late.snap --patch-module java.base=late -cp copy Copy now

# Classes that every start loads can be patched too, though no snapshot can then be written.
for class in java/util/ArrayList java/io/Serializable java/lang/Object; do
    rm -rf core && "$jdk/bin/jimage" extract --dir core --include "/java.base/$class.class" "$jdk/lib/modules"
    same part "" "${class//\//.}" --patch-module java.base=core/java.base -p moved "${main[@]}"
    expect "the warning names $class" grep -q "Warning: .*${class//\//.} is patched" err
done

# The classes of an exploded module are stored by content.
check 0 out "one" -Xsnapshot:write=a.snap -p 1 "${main[@]}"
mv 1 exploded
same all "$everything" "" -p exploded "${main[@]}"
cp 2/lib/Lib.class exploded/lib/lib
same all "app.Main other.Other" lib.Lib -p exploded "${main[@]}"
finish
