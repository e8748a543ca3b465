#!/bin/bash
# Checks the JAVA_HOME that the build lays out: its tools, the JVMs that programs fork, and thaw-home.
source "$(dirname "$0")/../runner/cli.sh"
thaw=$THAW root=${THAW%/bin/*}
home=$root/jdk
tool() { THAW=$home/bin/$1 check "${@:2}"; }

expect "libjsig is beside libjvm too" test -f "$home/lib/server/libjsig.so"

export THAW_OPTIONS=-Xsnapshot:nocache # Writing a snapshot of each tool would take long.
mkdir lib
echo 'public class Lib { public static final String NAME = "lib"; }' >Lib.java
cat >Fork.java <<'END'
public class Fork {
    public static void main(String[] args) throws Exception {
        String home = System.getProperty("java.home");
        System.out.println(Lib.NAME + " " + System.getProperty("java.vm.name") + " in " + home);
        if (args.length > 0) new ProcessBuilder(home + "/bin/java", "-cp", ".", "Fork").inheritIO().start().waitFor();
    }
}
END
tool javac 0 out "" Lib.java
tool jar 0 out "" -c -f lib/lib.jar Lib.class
rm Lib.java Lib.class
tool javac 1 err "cannot find symbol" Fork.java
JDK_JAVA_OPTIONS=-Xunheard tool javac 0 out "" --release 11 -cp 'lib/*' Fork.java
CLASSPATH='lib/*' tool javap 0 out "public class Lib" Lib
tool jar 0 err "java.vm.name = Thaw" --version -J-XshowSettings:properties

# The link that was started decides, whatever JAVA_HOME says; `thaw` itself goes by JAVA_HOME.
JAVA_HOME=/nowhere tool java 0 out "lib Thaw*VM in $home"$'\n'"lib Thaw*VM in $home" Fork again
JAVA_HOME=$home check 0 out "lib Thaw*VM in $home"$'\n'"lib Thaw*VM in $home" Fork again
ln -s "$home/bin/javap" second && ln -s second first
THAW=./first check 0 out "public class Fork" Fork.class

# A home uses the cache unasked. THAW_OPTIONS is silent, comes first, and is not among the VM's arguments.
THAW_OPTIONS='' tool java 0 out "VM in $home" Fork again
check_tool 0 out "Fork-*.snapshot*programs:*Fork" cache
XDG_CACHE_HOME=$work/unused tool java 0 out "VM in $home" Fork again
expect "THAW_OPTIONS is silent" test ! -s err
XDG_CACHE_HOME=$work/unused THAW_OPTIONS='' check 0 out "VM in $jdk" Fork
expect "neither run has cached its program" test -z "$(find unused -name 'Fork*' 2>/dev/null)"
XDG_CACHE_HOME=$work/used tool java 0 out "VM in $home" -Xsnapshot Fork
expect "the command line wins" test -n "$(find used -name 'Fork*')"
echo 'class Arguments { public static void main(String[] a) { System.out.println(System.getProperty("a") +
    java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments()); } }' >Arguments.java
THAW_OPTIONS="$THAW_OPTIONS '-Da=b c'" tool java 0 out 'b c\[-Dd, --add-modules=ALL-DEFAULT]' -Dd Arguments.java
THAW_OPTIONS=-Xmx0 tool java 1 err "THAW_OPTIONS: Invalid maximum heap size" Fork
XDG_CACHE_HOME=$work/used check_tool 0 out "" cache

# The tools that watch other VMs still see HotSpot's.
echo 'class Idle { public static void main(String[] a) throws Exception { System.out.println(); System.in.read(); } }' >Idle.java
tool javac 0 out "" Idle.java
coproc idle { exec "$home/library/bin/java" Idle; }
read -r <&"${idle[0]}"
tool jps 0 out "$idle_PID Idle"
tool jstat 0 out "Loaded*[1-9]" -class "$idle_PID"
tool jstat 1 err "not found" -class $$
echo >&"${idle[1]}"
wait

THAW=$root/bin/thaw-home
check 0 out "" "$home" "own home"
check 0 out "" "$jdk" "own home"
check 2 err "neither empty nor" "$jdk" lib
check 2 err "is no JDK" lib other
home="$work/own home"
tool java 0 out "lib Thaw*VM in $home" Fork
ln -s "$thaw" "$home/bin/novel"
tool novel 1 err "does not know the JDK's tool novel"
ln -sfn /nowhere "$home/library"
tool java 1 err "cannot find the JDK at $home/library" Fork
finish
