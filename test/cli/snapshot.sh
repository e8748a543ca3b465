#!/bin/bash
# Checks when a snapshot is used, refused and written, on the VM in $THAW. Prints a line for each failure.
source "$(dirname "$0")/../runner/cli.sh"

write_app() { # VERSION FOLDER: the versions differ in one character, so their files have the same size.
    mkdir -p "src/$1/app" "src/$1/lib"
    echo "package lib; public class Greeter { public static String greet() { return \"version $1\"; } } class Anchor {}" >"src/$1/lib/Greeter.java"
    cat >"src/$1/app/Main.java" <<'END'
package app;

public class Main {
    record Point(int x, int y) {}
    static final String SEEN = System.getProperty("secret", "none");

    static class Late { static { System.out.print("<late>"); } }

    public static void main(String[] args) throws Exception {
        if (args.length == 2) java.lang.invoke.MethodHandles.privateLookupIn(Class.forName("lib.Anchor"), java.lang.invoke.MethodHandles.lookup())
                .defineClass(java.nio.file.Files.readAllBytes(java.nio.file.Path.of(args[1])));
        java.util.function.Supplier<String> greeting = () -> lib.Greeter.greet() + " " + new Point(1, args.length);
        Package own = Main.class.getPackage();
        System.out.print("<" + greeting.get() + "><" + SEEN + "><" + own.getImplementationVersion() + " " + own.isSealed() + ">");
        System.out.print("<" + lib.Greeter.class.getProtectionDomain().getCodeSource().getLocation() + ">");
        for (String arg : args) {
            if (arg.equals("late")) new Late();
            if (arg.equals("exit")) System.exit(7);
            if (arg.equals("throw")) throw new IllegalStateException();
        }
    }
}
END
    compile -d "$2" "src/$1/app/Main.java" "src/$1/lib/Greeter.java"
}
write_app 1 one
write_app 2 two
printf 'Main-Class: app.Main\nImplementation-Version: 4.5\nSealed: true\nClass-Path: lib.jar\n' >manifest
jar -c -f app.jar -m manifest -C one app
jar -c -0 -f lib.jar -C one lib
jar -c -0 -f lib2.jar -C two lib
app=(-cp app.jar app.Main)
first="<version 1 Point\[x=1, y=0\]><none><4.5 true><file:$work/lib.jar>"

# Restoring gives the same answers, from the snapshot, and keeps nothing of the training run.
check 0 out "<hunter2>" -Xsnapshot:write=a.snap -Dsecret=hunter2 "${app[@]}"
expect "a property's value is not stored" [ "$(grep -c -e hunter2 -e "$work" a.snap)" = 0 ]
expect "the file is read-only" [ "$(stat -c %a a.snap)" = 444 ]
for mode in -Xmixed -Xint -Xgcpolicy:marksweep -Xmx64m; do check 0 out "$first" -Xsnapshot:restore=a.snap $mode "${app[@]}"; done
for class in java.lang.Object app.Main lib.Greeter 'app.Main$$Lambda*'; do
    check 0 out "\[class,load\] $class source: snapshot" -Xsnapshot:restore=a.snap -verbose:class "${app[@]}"
done
check 0 err "application loader: * thawed, * still frozen, 0 missed" -Xsnapshot:restore=a.snap -verbose:snapshot "${app[@]}"
check 0 out "java.lang.Object source: snapshot" -verbose:class "${app[@]}"
check 0 out "java.lang.Object source: jrt:/java.base" -Xsnapshot:off -verbose:class "${app[@]}"
check 0 out "<late>" -Xsnapshot:restore=a.snap "${app[@]}" late

# A second training run adds its classes.
check 0 out "<late>" -Xsnapshot:restore=a.snap -Xsnapshot:write=both.snap "${app[@]}" late
check 0 out 'app.Main$Late source: snapshot' -Xsnapshot:restore=both.snap -verbose:class "${app[@]}" late
check 0 out "$first" -Xsnapshot:restore=both.snap "${app[@]}"
check 0 out "$first" -Xsnapshot:write=small.snap -Xsnapshot:compress "${app[@]}"
check 0 out "$first" -Xsnapshot:restore=small.snap "${app[@]}"
expect "compression halves the file" [ $((2 * $(stat -c %s small.snap))) -le "$(stat -c %s a.snap)" ]

# Every way of ending writes, and keeps its status.
check 7 out "" -Xsnapshot:write=exit.snap "${app[@]}" exit
check 1 err IllegalStateException -Xsnapshot:write=throw.snap "${app[@]}" throw
for file in exit.snap throw.snap; do check 0 out "$first" -Xsnapshot:restore=$file "${app[@]}"; done
is_debug_build && { finish; exit; }

# What does not change a class does not cost the snapshot.
mkdir moved && cp app.jar lib.jar moved
check 0 out "<file:$work/moved/lib.jar>" -Xsnapshot:restore=a.snap -cp moved/app.jar app.Main
for path in app.jar:lib2.jar lib.jar:app.jar absent.jar:src:app.jar; do check 0 out "$first" -Xsnapshot:restore=a.snap -cp $path app.Main; done

# What does is seen, even with size and time kept.
cp lib2.jar moved/lib.jar && touch -r lib.jar moved/lib.jar
check 1 err "moved/lib.jar is not the file that gave lib/Greeter" -Xsnapshot:restore=a.snap -cp moved/app.jar app.Main
check 1 err "lib2.jar now shadows lib/Greeter" -Xsnapshot:restore=a.snap -cp lib2.jar:app.jar app.Main
check 1 err "other module, jar or loader options" -Xsnapshot:restore=a.snap --add-modules java.sql "${app[@]}"
cp a.snap auto.snap
check 0 out "app.Main source: snapshot*Greeter source: file:*<version 2" -Xsnapshot=auto.snap -verbose:class -cp moved/app.jar app.Main
check 0 out "<version 2" -Xsnapshot:restore=auto.snap -cp moved/app.jar app.Main

cp -r one loose && mkdir early
check 0 out "<version 1" -Xsnapshot:write=loose.snap -cp early:loose app.Main
check 0 out "<version 1" -Xsnapshot:restore=loose.snap -cp early:loose app.Main
cp -r two/lib early
check 1 err "early/lib/Greeter.class now shadows" -Xsnapshot:restore=loose.snap -cp early:loose app.Main
rm -r early/lib && cp two/lib/Greeter.class loose/lib && touch -r one/lib/Greeter.class loose/lib/Greeter.class
check 1 err "loose/lib/Greeter.class is not the file" -Xsnapshot:restore=loose.snap -cp early:loose app.Main

# It then fails to ask a boot class for its code source.
check 1 out "app.Main source: snapshot*<version 2" -Xsnapshot:restore=a.snap -Xbootclasspath/a:lib2.jar -verbose:class "${app[@]}"

# Thawing needs no permission.
printf 'grant codeBase "file:%s" { permission java.util.PropertyPermission "*", "read"; permission java.lang.RuntimePermission "*"; };' "$work/app.jar" >policy
guarded=(-Djava.security.manager -Djava.security.policy=policy -verbose:class "${app[@]}")
if has_security_manager; then
    check 0 out "$first" -Xsnapshot:write=guarded.snap -Djava.security.manager -Djava.security.policy=policy "${app[@]}"
    check 0 out "lib.Greeter source: snapshot*<file:$work/lib.jar>" -Xsnapshot:restore=guarded.snap "${guarded[@]}"
fi

# A class that the program defines first wins over the frozen one.
check 0 out "<version 2" -Xsnapshot:restore=a.snap "${app[@]}" define two/lib/Greeter.class

# Damage is caught before use, and -Xsnapshot= then mends it.
head -c 5000 a.snap >bad.snap
check 1 err "cannot use snapshot bad.snap: it is damaged" -Xsnapshot:restore=bad.snap "${app[@]}"
check 0 out "$first" -Xsnapshot=bad.snap "${app[@]}"
check 0 out "$first" -Xsnapshot:restore=bad.snap "${app[@]}"
: >empty.snap
check 1 err "empty.snap: it is not a snapshot" -Xsnapshot:restore=empty.snap "${app[@]}"
check 0 out "$first" -Xsnapshot=empty.snap "${app[@]}"
check 0 out "$first" -Xsnapshot:restore=empty.snap "${app[@]}"
check 1 err "No such file" -Xsnapshot:restore=absent.snap "${app[@]}"
install -m 666 a.snap open.snap
check 0 err "anyone may write to it" -Xsnapshot=open.snap -verbose:snapshot "${app[@]}"

# A failed write names its cause, and harms nothing.
echo precious >notes.txt
check 1 err "no snapshot is in its place" -Xsnapshot:write=notes.txt "${app[@]}"
check 0 out "$first" -Xsnapshot=notes.txt "${app[@]}"
expect "another file is kept" [ "$(<notes.txt)" = precious ]
check 1 err "cannot write snapshot absent/a.snap: * No such file" -Xsnapshot:write=absent/a.snap "${app[@]}"
expect "no temporary file is left" [ -z "$(compgen -G '*.snap.*')" ]
finish
