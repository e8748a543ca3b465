#!/bin/bash
# Checks that the JDK's tools work on a Thaw process, and what that process leaves in /tmp.
source "$(dirname "$0")/../runner/cli.sh"

cat >Served.java <<'END'
public class Served {
    static long[] large = new long[1 << 18];

    public static void main(String[] args) throws Exception {
        System.out.println("ready" + "".repeat(args.length));
        for (int order; (order = System.in.read()) >= 0;) {
            if (order == 'o') large = new long[1 << 28];
            if (order == 'h') Runtime.getRuntime().halt(0);
        }
    }
}
END
"$THAW" -m jdk.compiler/com.sun.tools.javac.Main Served.java
mkfifo orders
counters_folder=/tmp/hsperfdata_$(id -un)

soon() { for _ in {1..1000}; do "$@" && return; sleep 0.01; done; false; }
# serve OPTIONS...: starts $vm, which ends when `hang_up` closes its input.
serve() {
    rm -f vm.out
    (umask 0 && exec "$THAW" "$@" Served first second <orders >vm.out 2>&1) &
    vm=$! socket=/tmp/.java_pid$! counters=$counters_folder/$!
    exec 3>orders
    soon grep -qs ready vm.out || { echo "the VM does not start: $(<vm.out)" && exit 1; }
}
leaves_nothing() { { wait $vm; } 2>/dev/null; [ ! -e $socket ] && [ ! -e "$counters" ]; }
hang_up() { exec 3>&- && expect "the VM leaves no file" leaves_nothing; }
is_private() { [ "$(stat -c %a "$1")" = 600 ]; }
# tool CLASS STATUS PATTERN ARGUMENTS...: one of the JDK's tools, run on Thaw.
tool() { check "$2" out "$3" -m "jdk.jcmd/sun.tools.${1,,}.$1" "${@:4}"; }
jcmd() { tool JCmd 0 "$1" $vm "${@:2}"; }

echo +DisableExplicitGC >flags
serve -Xmx64m -Dcolour=blue -XX:Flags=flags
expect "the counter file appears" soon test -s "$counters"
expect "only its owner can read it" is_private "$counters"
expect "there is no socket until a tool asks" test ! -e $socket
THAW=$jdk/bin/jcmd check 0 out 'Thaw 64-Bit Server VM version' $vm VM.version
expect "only its owner can use the socket" is_private $socket
tool Jps 0 "$vm Served first second -Xmx64m -Dcolour=blue*Flags=flags +DisableExplicitGC" -mvV
tool JStack 0 '"main" #* runnable*at java.io.FileInputStream.readBytes(java.base@*at Served.main(Served.java:6)*synchronizers' -l $vm
tool JInfo 0 'colour=blue*-XX:MaxHeapSize=67108864*java_command: Served first second' $vm
tool JInfo 0 '' -flag +HeapDumpOnOutOfMemoryError $vm
tool JMap 0 '1: *  [[]J (java.base@*Total' -histo:live $vm
tool JMap 0 'Heap dump file created' -dump:live,file=plain.hprof $vm
expect "only its owner can read a dump" is_private plain.hprof
touch zipped && chmod 666 zipped
jcmd 'Unable to create zipped: File exists' GC.heap_dump zipped
jcmd 'Heap dump file created' GC.heap_dump -gz=1 -overwrite zipped
expect "nor one that replaced a public file" is_private zipped
expect "it is gzip, with the large array" test "$(zcat zipped | wc -c)" -gt $((8 << 18))
expect "and says how readers can seek in it" grep -qa 'HPROF BLOCKSIZE=1048576' zipped
jcmd '' GC.run
THAW=$jdk/bin/jstat check 0 out 'FGC*  5 *Diagnostic Command' -gccause $vm
tool Jstat 0 'Loaded*Time* [1-9][0-9][0-9] ' -class $vm
jcmd 'java.threads.live=' PerfCounter.print
tool JCmd 1 '*' $vm JFR.start
expect "a missing command is refused by name" grep -q 'Unknown diagnostic command: JFR.start' out err
jcmd 'Snapshot.write*VM.version' help
expect "and is not in the help" lacks JFR out
printf '%s\n' 'VM.classloaders show-classes' 'VM.class_hierarchy -i' VM.classloader_stats GC.class_histogram VM.info \
    GC.run_finalization GC.finalizer_info 'VM.flags -all' JVMTI.data_dump >commands
jcmd 'Classes: Served*|--Served/0x*AppClassLoader*END.*No instances waiting*{manageable} {attach}' -f commands
expect "a concatenation adds no class to its loader" lacks 'Served\$\$' out
expect "a frozen class never shows" lacks 'java.util.stream.Collectors' out
if [ "$release" != 17 ]; then
    jcmd "Created $work/threads-$vm" Thread.dump_to_file -format=json threads-%p
    expect "the threads are in the file" grep -q '"name": "main"' threads-$vm
fi
jcmd '' ManagementAgent.start jmxremote.host=127.0.0.1 jmxremote.port=0 jmxremote.authenticate=false jmxremote.ssl=false
jcmd 'Connection Type: remote*127.0.0.1' ManagementAgent.status
jcmd '' ManagementAgent.stop
rm $socket
jcmd ' s' VM.uptime
expect "the program has seen nothing of it" test "$(<vm.out)" = ready
echo o >&3
hang_up
expect "the flag that jinfo set took effect" is_private "java_pid$vm.hprof"

# The files of a VM that was killed go when the next one makes its own.
serve -XX:+StartAttachListener
expect "the listener starts at once" test -S $socket
soon test -s "$counters"
kill -KILL $vm
leaves_nothing
stale_socket=$socket stale_counters=$counters
serve -Xrs
expect "a stale socket goes" test ! -e $stale_socket
expect "a stale counter file goes" soon test ! -e "$stale_counters"
jcmd 'jvm_args: -Xrs' VM.command_line
echo h >&3
hang_up

for option in -XX:+ExitOnOutOfMemoryError -XX:+CrashOnOutOfMemoryError; do
    serve -Xmx64m -XX:+StartAttachListener $option
    soon test -s "$counters"
    echo o >&3
    hang_up
done

for option in -XX:-UsePerfData -XX:+PerfDisableSharedMem; do
    serve $option
    jcmd "$option" VM.flags
    expect "$option makes no counter file" test ! -e "$counters"
    hang_up
done

serve -XX:+DisableAttachMechanism -XX:+StartAttachListener
soon test -s "$counters"
check_tool 1 out 'DisableAttachMechanism' write $vm
touch .attach_pid$vm && kill -QUIT $vm
expect "SIGQUIT only dumps the threads" soon grep -q 'Full thread dump' vm.out
expect "there is no listener" test ! -e $socket
hang_up

# Writing a snapshot forks, and the copy's end must leave the files alone.
serve -Xsnapshot:write=served.snapshot
jcmd "Snapshot written to $work/served.snapshot" Snapshot.write
expect "the files outlast the copy" test -S $socket -a -s "$counters"
hang_up

if [ "$(id -u)" = 0 ]; then
    serve
    touch .attach_pid$vm && chown nobody .attach_pid$vm && kill -QUIT $vm
    expect "another user's trigger file is ignored" soon grep -q 'Full thread dump' vm.out
    rm .attach_pid$vm
    jcmd ' s' VM.uptime
    chmod 666 $socket
    ask='$s = IO::Socket::UNIX->new($ARGV[0]) or die; $SIG{PIPE} = "IGNORE"; print $s "1\0jcmd\0VM.version\0\0\0"; print "got:", <$s>'
    expect "another user gets no answer, whatever the socket's mode" \
        test "$(setpriv --reuid=nobody --clear-groups perl -MIO::Socket::UNIX -e "$ask" $socket)" = got:
    hang_up
fi

finish
