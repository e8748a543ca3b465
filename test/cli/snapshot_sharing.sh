#!/bin/bash
# Checks that programs with the same libraries share the cache's snapshots, and when one gets its own.
source "$(dirname "$0")/../runner/cli.sh"
cache=$XDG_CACHE_HOME/thaw

many_classes Core 400 && many_classes Extra 190 && many_classes Foreign 60
many_classes Few 3 && many_classes Some 110 && many_classes Lots 250
cat >Runner.java <<'END'
public class Runner {
    public static void main(String[] names) throws Exception {
        for (String name : names) System.out.println(Class.forName(name).getProtectionDomain().getCodeSource().getLocation());
    }
}
END
compile ./*.java
jar -c -f core.jar Runner.class Core*.class Extra*.class
jar -c -f foreign.jar Runner.class Foreign*.class
for module in a b c d e; do mkdir $module && cp Few*.class Some*.class Lots*.class $module; done

# fork PATTERN CLASS_PATH CLASS...: the run's report has the pattern, and then its writer is done.
fork() {
    check 0 err "$1" -Xsnapshot -verbose:snapshot -cp "$2" Runner "${@:3}"
    "$snapshot_tool" cache >listing
}
count_is() { [ "$(find "$cache" -name 'Runner-*.snapshot' | wc -l)" = "$1" ]; }

fork "] using */default*.snapshot*] writing" a:core.jar Core Few
first=$(echo "$cache"/Runner-*.snapshot)

# The jars are known by their bytes, wherever they are and however the class path reaches them.
mkdir moved && cp core.jar moved/renamed.jar
fork "] using $first" b:moved/renamed.jar Core Few
expect "classes come from today's places" test "$(xargs <out)" = "file:$work/moved/renamed.jar file:$work/b/"
expect "a program that misses little writes nothing" lacks writing err
expect "the listing shows that it shares" grep -q "Runner .* 1  *1  shared  *${first##*/}" listing
echo "Class-Path: c/ core.jar" >manifest && jar -c -f booter.jar -m manifest
fork "] using $first" booter.jar Core Few
fork "] using */default*.snapshot" foreign.jar Foreign
expect "other libraries have a snapshot of their own" count_is 2

# The more snapshots there are of the same libraries, the more a program must miss to get another.
fork "] using $first*] writing" c:core.jar Core Some
expect "the second to miss much gets its own" count_is 3
rm d/Some*.class e/Some*.class && many_classes Some 100 && compile -g:none -d d Some.java && cp d/Some*.class e
fork "too few for yet another snapshot" d:core.jar Core Some
fork "] writing" d:core.jar Core Lots
expect "one that misses twice as much gets its own too" count_is 4

# What it misses of a library goes to the shared one instead.
fork "] writing" e:core.jar Core Extra
expect "a shared snapshot grows" count_is 4
fork "application loader: * 0 missed" e:core.jar Core Extra

# Nothing but a snapshot can affect a run.
for file in "$cache"/*.{history,libraries} "$cache/writers"; do head -c 3000 /dev/urandom >"$file"; done
fork "] using" b:core.jar Core Few
fork "] using" e:core.jar Core Few
rm -f "$cache"/Runner-*.snapshot
fork "] using */default*.snapshot" e:core.jar Core Few
finish
