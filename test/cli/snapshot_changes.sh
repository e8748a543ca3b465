#!/bin/bash
# Checks that Java sees the same with a snapshot as on HotSpot after each kind of change, and how much of it is used.
source "$(dirname "$0")/../runner/snapshots.sh"
is_debug_build && exit

source_file 1/app/Main.java <<'END'
package app;

import java.util.*;

public class Main extends base.Base {
    int own = 7;

    static String attempt(String name) {
        try {
            Class<?> cls = Class.forName(name);
            return cls.getPackage().isSealed() + " " + (cls.getSigners() == null ? 0 : cls.getSigners().length);
        } catch (SecurityException | ClassNotFoundException e) {
            return e.getClass().getSimpleName();
        }
    }

    static String defineAgain() throws Exception {
        try (java.io.InputStream in = Main.class.getResourceAsStream("Main.class")) {
            return java.lang.invoke.MethodHandles.lookup().defineClass(in.readAllBytes()).getName();
        } catch (LinkageError e) {
            return e.getClass().getSimpleName();
        }
    }

    public static void main(String[] args) throws Exception {
        Main main = new Main();
        main.fill();
        boolean asserts = false;
        assert asserts = true;
        System.out.println("<" + main.own + " " + main.last + " " + Integer.bitCount(main.own) + " " + lib.Lib.name() + ">");
        System.out.println("<assertions " + asserts + "><" + TimeZone.getDefault().getID() + "><" + "i".toUpperCase() + ">");
        System.out.println("<" + System.getenv("WORD") + " " + System.getProperty("word") + "><" + defineAgain() + ">");
        for (String arg : args) System.out.println("<" + arg + " " + attempt(arg) + ">");
        System.err.println(new Random().nextLong() + " " + java.util.concurrent.ThreadLocalRandom.current().nextLong());
        System.err.println(Set.of("a", "b", "c", "d", "e", "f", "g", "h", "i", "j"));
    }
}
END
source_file 1/app/Loader.java <<<'package app; public class Loader extends ClassLoader { public Loader(ClassLoader parent) { super(parent); } }'
source_file 1/base/Base.java <<<'package base; public class Base { public int last; public void fill() { last = 1; } }'
source_file 1/lib/Lib.java <<<'package lib; public class Lib { public static String name() { return "plain"; } }'
for name in sealed/Stored sealed/Neighbour sealed/Outsider signed/Stored signed/Outsider; do
    source_file 1/$name.java <<<"package ${name%/*}; class ${name#*/} {}"
done
source_file 2/base/Base.java <<<'package base; public class Base { long more; public int last; public void fill() { more = -1; last = 2; } }'
source_file 2/lib/Lib.java <<<'package lib; public class Lib { public static String name() { return "versioned"; } }'
for version in 1 2; do compile --release 11 -d $version src/$version/*/*.java; done

echo 'Sealed: true' >manifest
pack app.jar -C 1 app
pack base1.jar -C 1 base
pack base2.jar -C 2 base
pack lib.jar -C 1 lib --release 11 -C 2 lib
pack sealed.jar -m manifest -C 1 sealed/Stored.class -C 1 sealed/Neighbour.class
pack signed.jar -C 1 signed/Stored.class
pack outside.jar -C 1 sealed/Outsider.class -C 1 signed/Outsider.class
keys=(-keystore keys -storepass throwaway)
"$jdk/bin/keytool" -J-XX:TieredStopAtLevel=1 -genkeypair "${keys[@]}" -alias test -keyalg EC -dname CN=test 2>/dev/null
"$jdk/bin/jarsigner" -J-XX:TieredStopAtLevel=1 "${keys[@]}" signed.jar test >/dev/null
ln -s base1.jar base.jar
app=(-cp app.jar:base.jar:lib.jar:sealed.jar:signed.jar:outside.jar app.Main)

TZ=Pacific/Chatham WORD=env-secret check 0 out "<7 1 3 versioned>*<assertions true><Pacific/Chatham><İ>*<env-secret property-secret>" \
    -Xsnapshot:write=a.snap -ea -Duser.language=tr -Dword=property-secret "${app[@]}" sealed.Stored signed.Stored argument-secret
expect "no value of the run is stored" [ "$(grep -c -e -secret -e Chatham -e "$work" a.snap)" = 0 ]

# Assertions, time zone, locale, environment, properties, signers and seeds are today's.
TZ=Asia/Tokyo same all "app.Main base.Base lib.Lib signed.Stored" "" "${app[@]}" signed.Stored signed.Outsider
WORD=other same all app.Main "" -ea -Duser.language=az -Dword=new "${app[@]}" signed.Outsider signed.Stored
for _ in {1..6}; do "$THAW" -Xsnapshot:restore=a.snap "${app[@]}" 2>&1 >/dev/null; done >seeds
expect "random seeds differ" [ "$(grep -v '^\[' seeds | tr ' ' '\n' | sort -u | wc -l)" = 12 ]
expect "the salt of immutable collections differs" [ "$(grep '^\[' seeds | sort -u | wc -l)" -gt 1 ]

# A package is sealed by its stored class for the others, and the other way round.
same all sealed.Stored sealed.Neighbour "${app[@]}" sealed.Stored sealed.Neighbour sealed.Outsider
same all sealed.Stored sealed.Neighbour "${app[@]}" sealed.Neighbour sealed.Stored
same all app.Main sealed.Outsider "${app[@]}" sealed.Outsider sealed.Stored

# New file times and another working directory cost nothing.
touch -d 1970-01-02 ./*.jar
(cd src && check 0 out "<7 1 3" -Xsnapshot:restore=../a.snap -cp "../${app[1]//:/:../}" app.Main && finish) || failures=$((failures + 1))
explains 0 "uses: all" thaw "${app[@]}"

# A link's new target, in which a superclass has gained a field, costs that class and its subclass.
ln -sf base2.jar base.jar
same part "java.lang.Object lib.Lib" "base.Base app.Main" "${app[@]}"
explains 1 "uses: part*/base2.jar  other bytes *base.Base*stale supertype *app.Main" "${app[@]}"
check_tool 1 out "identical: no*class path entry 1*other bytes *application *base.Base" diff a.snap trial.snap
ln -sf base1.jar base.jar
explains 1 "/base2.jar  now shadows *base.Base" -cp "base2.jar:${app[1]}" app.Main
explains 1 "entry gone *sealed.Stored" -cp app.jar:base.jar:lib.jar app.Main

# A jar that has been signed since.
cp lib.jar unsigned.jar && "$jdk/bin/jarsigner" -J-XX:TieredStopAtLevel=1 "${keys[@]}" lib.jar test >/dev/null
same part app.Main lib.Lib "${app[@]}" lib.Lib
mv unsigned.jar lib.jar

# A missing CPU feature costs only the code.
if grep -qw bmi1 /proc/cpuinfo; then
    GLIBC_TUNABLES=glibc.cpu.hwcaps=-BMI1 same part "java.lang.Object app.Main" "" "${app[@]}"
    expect "the cause is given" grep -q 'CPU feature' err
fi

# These cost all of it.
same nothing "" lib.Lib -Djdk.util.jar.enableMultiRelease=false "${app[@]}"
same nothing "" app.Main -Djava.system.class.loader=app.Loader "${app[@]}"
explains 1 "uses: nothing*loader options" -Djava.system.class.loader=app.Loader "${app[@]}"

mkdir other-jdk && cp -rs "$(realpath "$jdk")"/{release,conf,lib} other-jdk
cp --remove-destination "$jdk/lib/modules" other-jdk/lib && echo >>other-jdk/lib/modules
JAVA_HOME=other-jdk same nothing "" app.Main "${app[@]}"
expect "another JDK is named" grep -q 'another build of the JDK' err

cp "$THAW" other-thaw
flip other-thaw $((0x$(readelf -SW other-thaw | sed -n 's/.*\.note\.gnu\.build-id *NOTE *[0-9a-f]* \([0-9a-f]*\) .*/\1/p') + 16))
THAW=./other-thaw same nothing "" app.Main "${app[@]}"
expect "another Thaw is named" grep -q 'another build of Thaw' err
check_tool 2 err "trial.snap: it was written by another build of Thaw" info trial.snap

# The rest of the tool.
check_tool 0 out "jdk_version: $release*class_path:*0  jar*sections:*bytecode*packages:*java.lang " info a.snap
check_tool 0 out "\"file_bytes\": $(stat -c %s a.snap)," info --json a.snap
check_tool 0 out "base.Base *application *class path entry 1*java.lang.Object *boot *jrt:/java.base*signed.Stored *application *by content" classes a.snap
check_tool 0 out '"name": "app.Main",' --json classes a.snap
check_tool 0 out "valid: yes" verify a.snap
check_tool 1 out '"valid": false*it is not a snapshot' verify --json app.jar
check_tool 0 out '"identical": true' diff --json a.snap a.snap
check_tool 0 out '"uses": "all"' explain --json a.snap "${app[@]}" --help
check_tool 2 err "Unrecognized option: -wrong" explain a.snap -wrong "${app[@]}"
check_tool 2 err "absent: cannot open it: No such file" classes absent
check_tool 2 err "src: it is not a snapshot" diff a.snap src
check_tool 2 err "usage: thaw-snapshot diff" diff a.snap
check_tool 2 err "unknown command 'melt'" melt a.snap
check_tool 2 err "unknown option '--yaml'" info --yaml a.snap
finish
