#!/bin/bash
# -Xlog selects, decorates, files and rotates the collector's lines as HotSpot does, and they have the form of G1's.
source "$(dirname "$0")/../runner/cli.sh"

cat >Main.java <<'END'
public class Main {
    static Object garbage;
    public static void main(String[] args) {
        if (args.length > 1) java.lang.management.ManagementFactory.getMemoryMXBean().setVerbose(true);
        for (int i = 0; i < 40_000; i++) garbage = new byte[1000];
        for (int i = Integer.parseInt(args[0]); i > 0; i--) System.gc();
    }
}

class Start {
    public static void main(String[] args) {
        byte[][] kept = new byte[50_000][1000];
        for (int i = 1000 * Integer.parseInt(args[0]); i > 0; i--) Main.garbage = new byte[1000];
        Main.garbage = kept;
    }
}
END
compile Main.java
app=(-Xmx32m Main 1)
files() { echo "$1"*; }

# With numbers and padding taken out, each line about a pause or the exit is one that G1 writes too.
shapes() { grep -E 'GC\(|exit' "$1" | sed -E 's/ *\]/]/; s/gc,heap,exit/gc,exit/; s/0x[0-9a-f]+|[0-9]+/N/g' | sort -u; }
"$jdk/bin/java" -XX:+UseG1GC '-Xlog:gc*:g1.log:tags' "${app[@]}"
check 0 out '' '-Xlog:gc*:thaw.log:tags' "${app[@]}"
strange=$(comm -23 <(shapes thaw.log) <(shapes g1.log) | grep -v "garbage-first heap")
expect "G1 has these lines too: $strange" [ -z "$strange" ]
for line in 'Using G1' 'Pause Young (Normal)' 'Pause Full (System.gc())' 'Eden regions' 'User=' 'garbage-first heap'; do
    expect "the log has '$line'" grep -qF "$line" thaw.log
done
expect "nothing goes to stdout" [ ! -s out ]

# A cycle has a number of its own, which its remark shares. A full collection ends it too.
check 0 out 'GC(0) Pause Young (Concurrent Start) (G1 Evacuation Pause) *GC(1) Concurrent Mark Cycle
*GC(1) Pause Remark *M->*M(*M) *GC(1) Concurrent Mark Cycle *ms
*Pause Young (Mixed)' -Xlog:gc -Xgc:stress=mark -Xgc:stress=move -Xgc:stress=2000 "${app[@]}"
expect "each cycle ends" [ "$(grep -c 'Cycle$' out)" = "$(grep -c 'Cycle .*ms$' out)" ]

# What a start has built is marked again only when the start is over.
check 0 out 'Pause Young' -Xlog:gc -Xmx1g Start 50
expect "no marking of old objects during the start" lacks 'Pause Full\|Concurrent' out
check 0 out 'Pause Young' -Xlog:gc -Xmx1g Start 500
expect "a marking of old objects after the start" grep -q 'Pause Full\|Concurrent' out

# The request returns once a marking has ended that began after it.
check 0 out 'Concurrent Start) (System.gc()) *Pause Remark *Concurrent Start) (System.gc()) *Pause Remark' \
    -Xlog:gc -XX:+ExplicitGCInvokesConcurrent -Xmx256m Main 2
expect "no full pause serves a concurrent request" lacks 'Pause Full' out
check 0 out 'Pause Full (System.gc())' -Xlog:gc -XX:+ExplicitGCInvokesConcurrent -Xgcpolicy:marksweep "${app[@]}"

full='GC(*) Pause Full (System.gc()) *M->*M(*M) *.???ms'
for option in -verbose:gc -Xlog:gc -Xlog:GC=DEBUG -Xlog:gc:stdout '-Xlog:gc:#0' -XX:+PrintGC; do
    check 0 out "s\]\[info\]\[gc\] $full" "$option" "${app[@]}"
    expect "$option selects only its own tag" lacks 'gc,' out
done
check 0 out "$full" -Xmx32m Main 1 verbose
check 0 err "$full" -Xlog:gc:stderr "${app[@]}"
check 0 out 'Eden regions' -XX:+PrintGCDetails "${app[@]}"
check 0 out 'Main source:*Eden regions' -Xlog "${app[@]}"
check 0 out 'Old regions' -Xlog:heap+gc "${app[@]}"
expect "tags match exactly, in any order" lacks 'Pause\|exit' out
check 0 out 'Pause Full' '-Xlog:gc*,heap*=off' -Xlog:gc+cpu=warning "${app[@]}"
expect "a later selection wins" lacks 'regions\|exit\|User=' out
check 0 out '' -verbose:gc -Xlog:gc:never.log -Xlog:disable "${app[@]}"
expect "-Xlog:disable undoes all" [ ! -s out -a ! -e never.log ]
check 0 err 'Ignoring option -Xlog:gc+age,safepoint;' '-Xlog:gc*,gc+age=trace,safepoint:some.log' "${app[@]}"
expect "the rest of that option counts" grep -q 'Pause Full' some.log
check 0 out '-Xlog Usage' -Xlog:help

check 0 out 'Using G1' -Xlog:gc::none "${app[@]}"
expect "no decorations" [ "$(head -1 out)" = 'Using G1' ]
TZ=XYZ-5:30 check 0 out '' -Xlog:gc::tg,l,ti,p,hn,un,tn,um,tm,u,utc,time "${app[@]}"
date='[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{3}'
expect "all decorations, in their fixed order: $(head -1 out)" grep -qE "^\[$date\+0530\]\[$date\+0000\]\[[0-9]+\.[0-9]{3}s\]\
\[[0-9]{13}ms\]\[[0-9]+ms\]\[[0-9]+ns\]\[[0-9]+ns\]\[$HOSTNAME\]\[[0-9]+\]\[[0-9]+\]\[info\]\[gc\] Using G1$" out

check 0 out '' '-Xlog:gc:file="a:%p-%t.log":pid' "${app[@]}"
name=$(files a:)
expect "the name $name has the process and the time" grep -q "^\[$(sed -E 's/a:([0-9]+)-[0-9-]{10}_[0-9-]{8}.log/\1/' <<<"$name")\] " "$name"
check 0 err '-Xloggc is deprecated' -Xloggc:old.log -XX:+PrintGCDetails "${app[@]}"
expect "-Xloggc takes the details" grep -q 'Eden regions' old.log
"$THAW" -Xlog:gc:/dev/stdout "${app[@]}" | cat >piped
expect "a pipe is not rotated" grep -q 'Pause Full' piped
check 0 err 'cannot write the log /dev/full' -Xlog:gc:/dev/full "${app[@]}"
expect "and says so once" [ "$(wc -l <err)" = 1 ]

# An earlier run's file is put aside, in the place of the oldest once there is no other.
echo first >r.log
check 0 out '' -Xlog:gc:r.log::filecount=2 "${app[@]}"
expect "the earlier log is kept" [ "$(<r.log.0)" = first ]
echo second >r.log
echo oldest >r.log.1
touch -d yesterday r.log.1
check 0 out '' -Xlog:gc:r.log::filecount=2 "${app[@]}"
expect "the oldest gives way" [ "$(files r.log) $(<r.log.0) $(<r.log.1)" = 'r.log r.log.0 r.log.1 first second' ]
echo earlier >once.log
check 0 out '' -Xlog:gc:once.log::filecount=0,filesize=1 "${app[@]}"
expect "without rotation the file starts anew" [ "$(files once.log) $(grep -c 'earlier\|Using' once.log)" = 'once.log 1' ]
check 0 out '' -Xlog:gc:s.log:none:filesize=200,filecount=11 -Xmx32m Main 20
expect "rotation loses no line" [ "$(cat s.log.0? s.log | grep -c 'Pause Full')" = 20 -a -z "$(find . -name 's.log*' -size +299c)" ]
check 0 out '' -Xlog:gc:t.log:none:filesize=100,filecount=2 -Xmx32m Main 20
expect "rotation keeps few files" [ "$(files t.log)" = 't.log t.log.0 t.log.1' ]

refused() { check 1 err "$2" "$1" "${app[@]}"; }
refused -Xlog:gc=loud "Invalid -Xlog option '-Xlog:gc=loud': Invalid level 'loud'"
refused '-Xlog:gc,' "Invalid tag ''"
refused -Xlog:gc::uptme "Invalid decorator 'uptme'"
refused -Xlog:gc:pipe=x 'Unsupported log output type: pipe=x'
refused '-Xlog:gc:#2' "Invalid output index '#2'"
refused '-Xlog:gc:file="x' 'only partly quoted'
refused -Xlog:gc:x::filecount=1001 'filecount must be in range'
refused -Xlog:gc:x::filesize=big 'filesize must be a size'
refused -Xlog:gc:x::colour=red "Invalid option 'colour=red'"
refused -Xlog:gc:absent/x "Error opening log file 'absent/x': No such file"

# The goal for pauses, which a request for a collector of short pauses sets too.
check 0 out 'MaxGCPauseMillis *= 50 ' -XX:MaxGCPauseMillis=50 -XX:+PrintFlagsFinal "${app[@]}"
refused -XX:MaxGCPauseMillis=0 'Improperly specified'
for collector in ZGC ShenandoahGC; do
    check 0 out 'MaxGCPauseMillis *= 1 ' -XX:+Use$collector -XX:MaxGCPauseMillis=50 -XX:+PrintFlagsFinal "${app[@]}"
    expect "one line says what stands in for $collector" [ "$(wc -l <err) $(grep -c 'shortest pauses' err)" = '1 1' ]
done
check 0 out '' -XX:+UseZGC -XX:-UseZGC "${app[@]}"
expect "no line once it is turned off" [ ! -s err ]
finish
