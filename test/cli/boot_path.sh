#!/bin/bash
# Checks -Xbootclasspath/a and --patch-module on the VM in $THAW. Prints a line for each failure.
source "$(dirname "$0")/../runner/cli.sh"

mkdir -p src/extra patch/java/util
echo 'package extra; public class Extra {}' >src/extra/Extra.java
echo 'package java.util; public class Added {}' >patch/java/util/Added.java
cat >src/Where.java <<'END'
public class Where {
    public static void main(String[] names) throws Exception {
        Class<?> found = Class.forName(names[0]);
        System.out.print("<" + found.getClassLoader() + " " + found.getModule().getName() + ">");
    }
}
END
compile -d main src/Where.java
cat >src/extra/Optional.java <<'END'
package extra;
class Absent extends Exception {}
public class Optional { static Exception widen(Absent absent) { return absent; } }
END
compile -d extra src/extra/*.java && rm extra/extra/Absent.class
compile --patch-module java.base=patch -d patched patch/java/util/Added.java
jar -c -f extra.jar -C extra .

check 0 out "<null null>" -Xbootclasspath/a:absent:extra -cp main Where extra.Extra
check 0 out "<null null>" -Xbootclasspath/a:extra.jar -cp main:extra Where extra.Extra
check 1 err ClassNotFoundException -Xbootclasspath/a:patched -cp main Where java.util.Added
check 0 out "<null java.base>" --patch-module java.base=patched -cp main Where java.util.Added
# Only verification would miss the class, and HotSpot does not verify the boot path.
check 0 out "<null null>" -Xbootclasspath/a:extra -cp main Where extra.Optional
check 1 err NoClassDefFoundError -cp main:extra Where extra.Optional
finish
