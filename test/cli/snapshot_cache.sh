#!/bin/bash
# Checks bare -Xsnapshot: when the cache is written and used, its limit, and folders that cannot or must not be used.
source "$(dirname "$0")/../runner/cli.sh"
cache=$XDG_CACHE_HOME/thaw

cat >Main.java <<'END'
import java.nio.file.*;

public class Main extends ClassLoader {
    public static void main(String[] args) throws Exception {
        if (!Boolean.getBoolean("small")) new Many();
        switch (args.length == 0 ? "" : args[0]) {
            case "more" -> new More();
            case "other" -> javax.xml.parsers.DocumentBuilderFactory.newInstance().newDocumentBuilder();
            case "exit" -> System.exit(3);
            case "novel", "same" -> { // Generated classes, which differ from run to run or do not.
                byte[] bytes = Files.readAllBytes(Path.of("classes/Word.class"));
                int place = new String(bytes, "ISO-8859-1").indexOf("0000000000000000");
                for (int i = 0; i < 150; i++) {
                    long id = args[0].equals("same") ? i + 1000L * args.length : System.nanoTime();
                    System.arraycopy(Long.toHexString(id | 1L << 62).getBytes(), 0, bytes, place, 16);
                    new Main().defineClass("Word", bytes, 0, bytes.length);
                }
            }
            default -> {}
        }
        System.out.println(Word.get());
    }
}
END
word() { echo "class Word { String id = \"0000000000000000\"; static String get() { return \"$1\"; } }" >Word.java; }
many_classes Many 25 && many_classes More 100
word two && compile -d two Word.java
word one && compile -d classes Main.java Many.java More.java Word.java

run=(-Xsnapshot -verbose:snapshot -cp classes Main)
settle() { "$snapshot_tool" cache >listing; }
count_is() { settle && [ "$(grep -c '\.snapshot$' listing)" = "$1" ]; }
afresh() { "$snapshot_tool" cache clear >/dev/null; }

# The first run writes, later ones use the file and leave it alone. Nothing is printed unless asked for.
check 3 out "" -Xsnapshot -cp classes Main exit
expect "a first run is silent" test ! -s out -a ! -s err
expect "it leaves a snapshot" count_is 1
expect "the folder is private" test "$(stat -c %a "$cache")" = 700
JAVA_TOOL_OPTIONS=-Xsnapshot check 0 err "] using $cache/Main-" -verbose:snapshot -cp "$work/classes" Main
expect "a run that misses little does not write" lacks writing err
check 0 err "the command runs no program" -Xsnapshot -verbose:snapshot -version
for explicit in -Xsnapshot:off -Xsnapshot=own.snap -Xsnapshot:restore=own.snap -Xsnapshot:write=own.snap; do
    check 0 out one "$explicit" "${run[@]}"
    expect "$explicit wins" lacks "$cache" err
done

# A run that misses much, or finds the file damaged, has it written again.
check 0 err "] using $cache/*] writing $cache/Main-*in the background" "${run[@]}" more
settle && check 0 out "More source: snapshot" -verbose:class "${run[@]}" more
expect "the refreshed file is left alone" lacks writing err
cp two/Word.class classes
check 0 err "using part of" "${run[@]}"
expect "the changed class runs" grep -q two out
expect "an edit to one class costs no write" lacks writing err
check_tool 0 out "programs:*Main*$work*  own  *Word.class is not the file that gave Word" cache
file=$(echo "$cache"/Main-*.snapshot)
echo precious >target
for damage in "echo junk >$file" "ln -s $work/target $file" "cp own.snap $file && chmod 666 $file"; do
    rm -f "$file" && eval "$damage"
    check 0 err "not using $file*] writing" "${run[@]}"
    settle && check 0 err "] using $file" "${run[@]}"
done
expect "a link's target is left alone" test "$(<target)" = precious
is_debug_build && { finish; exit; } # The rest is policy, and takes dozens of writes.

# Generated classes are stored once they have come twice, and those that never do hold up nothing else.
turns_of() {
    local turn
    for turn in $(seq "$1"); do
        "$THAW" "${run[@]}" "${@:2}" >out 2>err
        lacks '] writing' err || echo "$turn"
        settle
    done | xargs
}
"$THAW" "${run[@]}" novel &>/dev/null && settle
expect "classes that differ each time cause no write" test -z "$(turns_of 3 novel)"
expect "the listing says so" grep -q "no earlier run has made those classes" listing
expect "classes of the JDK are learnt at once" test "$(turns_of 2 other)" = 1
expect "the same generated classes are learnt in the second run" test "$(turns_of 3 same)" = 2

# A write drops the generated classes that its run did not use, so two kinds of run could take turns for ever.
expect "other generated classes are learnt too" test "$(turns_of 2 same too)" = 2
turns=$(turns_of 1 same),$(turns_of 1 same too),$(turns_of 2 same)
expect "classes that were dropped come back ever more rarely, not in turns $turns" test "$turns" = 1,1,2

# Unless the cache is asked for, a small program is written only once it has been run again.
afresh
check 0 err "] writing" -Dsmall=true "${run[@]}"
afresh
in_home() { JAVA_HOME=${THAW%/bin/*}/jdk check 0 err "$1" -Dsmall=true "${run[@]:1}"; }
in_home "] using */default.snapshot"
expect "a small program's first run does not write" lacks writing err
in_home "] writing"

# Writers that have had their share of the processor must wait. The file has the time at which that is paid for.
afresh
perl -e 'print pack "q", (time + 600) * 1e9' >"$cache/writers"
check 0 err "not writing $file: writers have had their share" "${run[@]}"
perl -e 'print pack "q", (time + 86400) * 1e9' >"$cache/writers"
check 0 err "] writing" "${run[@]}"

# A write that keeps failing is tried ever more rarely, here for the limit on a file's size.
afresh
for turn in 0 1 2; do (ulimit -f 100 && "$THAW" -Xsnapshot -cp classes Main >/dev/null) && settle; done
check 0 err "] using */default.snapshot*the last write failed: *File too large" "${run[@]}"
check 0 err "] writing" "${run[@]}"
expect "a later turn succeeds" count_is 1

# While the writer is at work, it holds nothing of the run's, and other runs use the default snapshot.
afresh
"$THAW" -Xsnapshot -cp classes Main more 9>held | cat >/dev/null
expect "no process keeps the run's files" test -z "$(find /proc/[0-9]*/fd -lname "$work/held" 2>/dev/null)"
settle && rm -f "$file"
exec {lock}<"${file%.snapshot}.lock" && flock $lock
check 0 err "] using */default.snapshot*another process is writing it" "${run[@]}"
exec {lock}<&-
for i in 1 2 3 4; do "$THAW" -Xsnapshot -cp classes Main >"out$i" 2>&1 & done
wait
expect "concurrent runs print the same" test "$(cat out[1-4] | uniq -c | xargs)" = "4 two"
expect "and leave one snapshot" count_is 1
check_tool 0 out "" verify "$file"

# Each program has its own file, and the least recently used one goes first.
for folder in other third; do
    cp -r classes $folder && sed "s/extends ClassLoader {/& int $folder;/" Main.java >$folder/Main.java
    compile -cp $folder -d $folder $folder/Main.java
done
check 0 out two -Xsnapshot -cp other Main
expect "another main class is another program" count_is 2
check 0 err "] using $file" "${run[@]}"
cp -r classes checkout && check 0 err "] using $file" -Xsnapshot -verbose:snapshot -cp checkout Main
expect "a copy of a program writes nothing" lacks writing err
check 0 out two -Xsnapshot -Xsnapshot:cache-limit=$(($(stat -c %s "$file") * 5 / 2)) -cp third Main
expect "the limit holds" count_is 2
expect "the file that was used last stays" test -f "$file"
exec {lock}<"${file%.snapshot}.lock" && flock $lock
check 0 err "] writing" -Xsnapshot:cache-limit=1m "${run[@]:0:2}" -cp other Main
for other_lock in "$cache"/*.lock; do [ "$other_lock" = "${file%.snapshot}.lock" ] || flock -s "$other_lock" true; done
expect "a file that has a writer stays" test -f "$file" -a -f "${file%.snapshot}.lock"
exec {lock}<&-
jar -c -f fork1234567.jar -e Main -C classes . && cp fork1234567.jar fork7654321.jar
check 0 out two -Xsnapshot -jar fork1234567.jar
settle && check 0 err "] using $cache/fork.jar-" -Xsnapshot -verbose:snapshot -jar fork7654321.jar
check_tool 0 out "\"folder\": \"$cache\"*\"snapshots\"*\"file\": \"fork.jar-" cache --json
touch "$cache/mine.snapshot"
check_tool 0 out "removed:*Main-" cache clear
expect "clearing leaves only other people's files" test "$(ls "$cache")" = mine.snapshot
check_tool 2 err usage cache purge

# Where the folder is, and when it is not used.
mkdir home
HOME=$work/home XDG_CACHE_HOME=relative check 0 err "writing $work/home/.cache/thaw/Main-" "${run[@]}"
XDG_CACHE_HOME=$work/home/.cache settle
default="] using */default.snapshot"
HOME=$work/absent XDG_CACHE_HOME='' check 0 err "no home folder*$default" "${run[@]}"
XDG_CACHE_HOME=$work/target check 0 err "Not a directory*$default" "${run[@]}"
XDG_CACHE_HOME=/proc/self check 0 err "cannot make*$default" "${run[@]}"
XDG_CACHE_HOME=/proc/self check 0 out two -Xsnapshot -cp classes Main
expect "an unusable cache is silent" test ! -s err
chmod 777 "$cache" && check 0 err "anyone may write to $cache*$default" "${run[@]}"
chmod 700 "$cache" && check 0 err writing "${run[@]}"
settle
chmod 500 "$cache" && check_unprivileged 0 err "] using $file*cannot write to $cache" "${run[@]}"
check_unprivileged 0 err "$default*cannot write to $cache" -Xsnapshot -verbose:snapshot -cp other Main
chmod 700 "$cache"
if [ "$(id -u)" = 0 ]; then
    chown nobody "$file" && check 0 err "another user owns it*] writing" "${run[@]}"
    settle && chown nobody "$cache" && check 0 err "another user owns $cache*$default" "${run[@]}"
    chown root "$cache"
fi

# A Thaw whose default snapshot does not fit makes one in the cache.
mkdir -p moved/bin moved/lib && cp "$THAW" moved/bin && cp "${THAW%/bin/*}/lib/warmup.jar" moved/lib
THAW=$work/moved/bin/thaw
check 0 err "] writing $cache/default-" -verbose:snapshot -cp classes Main
settle && check 0 err "] using $cache/default-" -verbose:snapshot -cp classes Main
finish
