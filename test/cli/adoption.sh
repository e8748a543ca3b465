#!/bin/bash
# Checks that loaders adopt stored classes by content, and only when all that their code assumes still holds.
source "$(dirname "$0")/../runner/cli.sh"

mkdir src
cat >src/Host.java <<'END'
import java.nio.file.*;
import java.util.concurrent.Callable;

/** Each argument makes a loader that searches these folders, and runs its Plugin. "!name" refuses a class. */
public class Host extends ClassLoader {
    final String places;

    Host(String places) { this.places = places; }

    @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (places.endsWith("!" + name)) throw new ClassNotFoundException(name);
        return super.loadClass(name, resolve);
    }

    @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
        for (String folder : places.split("[:!]")) {
            try {
                byte[] bytes = Files.readAllBytes(Path.of(folder, name + ".class"));
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException absent) {
                continue;
            }
        }
        throw new ClassNotFoundException(name);
    }

    public static void main(String[] args) throws Exception {
        for (String places : args) {
            try {
                Object plugin = new Host(places).loadClass("Plugin").getConstructor().newInstance();
                System.out.print("<" + ((Callable<?>) plugin).call() + ">");
            } catch (LinkageError e) {
                System.out.print("<" + e.getClass().getSimpleName() + ">");
            }
        }
    }
}
END
cat >src/Plugin.java <<'END'
import java.util.function.IntSupplier;

public class Plugin extends Base implements java.util.concurrent.Callable<String> {
    static int runs;
    int own = 7;

    static Shape widen(Helper helper) { return helper; }

    public String call() {
        Helper helper = new Helper();
        IntSupplier later = helper::get;
        Object maybe = runs > 100 ? helper : null;
        return "private words " + ++runs + " " + own + " " + helper.value + " " + later.getAsInt() + " " + Helper.twice(2)
                + " " + (maybe instanceof Helper) + " " + new java.util.BitSet(1).size() + " " + new Helper[1].length;
    }
}

class Base {}
class Shape {}
class Helper extends Shape {
    int value = 1;
    int get() { return value; }
    static int twice(int n) { return 2 * n; }
}
END
variant() { mkdir -p "src/$1" && echo "$2" >"src/$1/Variant.java" && compile -cp plugin -d "$1" "src/$1/Variant.java"; }
compile -d host src/Host.java
compile -d plugin src/Plugin.java
members='long pad; int value = 5; int get() { return -value; } static int twice(int n) { return 3 * n; }'
variant other-helper "class Helper extends Shape { $members }"
variant no-shape "class Helper { $members }"
variant wider-base 'class Base { long inherited = -1; }'

usual='<private words 1 7 1 1 4 false 64 1>'
run=(-Xsnapshot:restore=a.snap -cp host Host)
check 0 out "$usual" -Xsnapshot:write=a.snap -verbose:snapshot -cp host Host plugin
expect "a class that is left out has its reason" grep -q "left out Plugin.*: its text may be the run's data" err
expect "the strings of a class that no jar gave are not stored" [ "$(grep -c 'private words' a.snap)" = 0 ]
for mode in -Xmixed -Xint; do
    check 0 out "Plugin source: snapshot*Helper source: snapshot*$usual" $mode -verbose:class "${run[@]}" plugin
    # The same bytes in two loaders are two classes, with their own statics.
    check 0 out "$usual$usual" $mode "${run[@]}" plugin plugin
    # A name that now means another class reaches that class, from the stored one too.
    check 0 out "Plugin source: snapshot*<private words 1 7 5 -5 6 false 64 1>" $mode -verbose:class "${run[@]}" other-helper:plugin
    check 0 out "Plugin source: __JVM_DefineClass__*$usual" $mode -verbose:class "${run[@]}" wider-base:plugin
    check 0 out "<VerifyError>$usual" $mode "${run[@]}" no-shape:plugin plugin
    check 0 out "<NoClassDefFoundError>" $mode "${run[@]}" 'plugin!java.util.BitSet'
done

# Writing again keeps what was adopted.
check 0 out "$usual" -Xsnapshot:write=b.snap "${run[@]}" plugin
check 0 out "Plugin source: snapshot*$usual" -Xsnapshot:restore=b.snap -verbose:class -cp host Host plugin
check 0 out "<private words 1 7 5 -5 6 false 64 1>" -Xsnapshot:restore=b.snap -cp host Host other-helper:plugin
finish
