#!/bin/bash
# Checks that a restored run refuses what training was allowed, and that a relinked image gives its own classes.
source "$(dirname "$0")/../runner/snapshots.sh"
is_debug_build && exit

source_file app/Main.java <<'END'
package app;

import java.util.concurrent.Callable;

public class Main {
    static class Heir extends sun.security.util.Debug {}

    static void attempt(Callable<Object> action) throws Exception {
        try {
            System.out.println(action.call());
        } catch (LinkageError | java.lang.reflect.InvocationTargetException e) {
            System.out.println(e.getClass());
        }
    }

    static Callable<Object> reference() { return jdk.internal.misc.VM::isBooted; }

    public static void main(String[] args) throws Exception {
        attempt(() -> jdk.internal.misc.VM.isBooted());
        attempt(() -> new jdk.internal.misc.Unsafe[1].length);
        attempt(() -> reference().call());
        attempt(() -> Class.forName("app.Main$Heir"));
        attempt(() -> Class.forName("app.Nest$First").getMethod("peek").invoke(null));
    }
}
END
source_file app/Nest.java <<'END'
package app;

public class Nest {
    public static class First { public static int peek() { return Second.secret; } }
    static class Second { private static int secret = 42; }
}
END
source_file other/app/Nest.java <<<'package app; public class Nest {}'
packages=(java.base/jdk.internal.misc java.base/sun.security.util)
compile -XDignore.symbol.file -d classes "--add-exports=${packages[0]}=ALL-UNNAMED" "--add-exports=${packages[1]}=ALL-UNNAMED" src/app/*.java
compile -d other src/other/app/Nest.java

# Only the first jar changes, which has no class.
launcher() { printf 'Main-Class: app.Main\nClass-Path: classes/\n%s\n' "$1" >manifest && pack launcher.jar -m manifest; }
for attribute in Add-Exports Add-Opens; do
    launcher "$attribute: ${packages[*]}"
    check 0 out "true*1*true*Heir*42" -Xsnapshot:write=a.snap -jar launcher.jar
    same all 'app.Main app.Main$Heir' "" -jar launcher.jar
    launcher "Other: none"
    same all app.Main "" -jar launcher.jar
    expect "each use of an export is refused" [ "$(grep -c '^class .*IllegalAccessError' out)" = 4 ]
done
cp other/app/Nest.class classes/app
same part 'app.Nest$First app.Nest$Second' app.Nest -jar launcher.jar

# An export that the program adds, on the module path and in an image.
source_file modules/app/module-info.java <<<'module app { requires lib; }'
source_file modules/lib/module-info.java <<<'module lib { exports lib; }'
source_file modules/lib/hidden/Base.java <<<'package hidden; public class Base { public static String name() { return "first"; } }'
source_file modules/lib/lib/Lib.java <<'END'
package lib;

public class Lib extends hidden.Base {
    public static void export(Module to) { Lib.class.getModule().addExports("hidden", to); }
}
END
source_file modules/app/app/Main.java <<'END'
package app;

public class Main extends lib.Lib {
    public static void main(String[] args) {
        if (args.length > 0) export(Main.class.getModule());
        System.out.println(name());
        try {
            System.out.println(hidden.Base.name());
        } catch (IllegalAccessError e) {
            System.out.println("not exported");
        }
    }
}
END
compile -d modules --module-source-path src/modules --add-exports lib/hidden=app -m app,lib
mkdir mods && for module in app lib; do pack mods/$module.jar -C modules/$module .; done
check 0 out "first*first" -Xsnapshot:write=a.snap -p mods -m app/app.Main export
same all "app.Main hidden.Base" "" -p mods -m app/app.Main

link() { rm -rf image && "$jdk/bin/jlink" -J-XX:TieredStopAtLevel=1 -p modules --add-modules app --output image; }
link
JAVA_HOME=image check 0 out "first*first" -Xsnapshot:write=a.snap -m app/app.Main export
JAVA_HOME=image check 0 out "app.Main source: snapshot*not exported" -Xsnapshot:restore=a.snap -verbose:class -m app/app.Main
cp -r image moved
JAVA_HOME=moved check 0 out first -Xsnapshot:restore=a.snap -m app/app.Main
sed -i s/first/other/ modules/lib/hidden/Base.class && link && touch -r moved/lib/modules image/lib/modules
JAVA_HOME=image check 1 err "another build of the JDK" -Xsnapshot:restore=a.snap -m app/app.Main
JAVA_HOME=image check 0 out other -Xsnapshot=a.snap -m app/app.Main

# A class file says by its minor version that it depends on preview features.
source_file Preview.java <<<'public class Preview { public static void main(String[] args) { System.out.println("ran"); } }'
compile -d preview src/Preview.java
check 0 out ran -Xsnapshot:write=a.snap --enable-preview -cp preview Preview
same all Preview "" -cp preview Preview
flip preview/Preview.class 4 255 && flip preview/Preview.class 5 255
check 0 out ran -Xsnapshot:write=a.snap --enable-preview -cp preview Preview
same all Preview "" --enable-preview -cp preview Preview
check 1 err "Preview features are not enabled" -Xsnapshot=a.snap -cp preview Preview
finish
