#!/bin/bash
# thaw-bench reports a right VM with figures, and catches each way in which a VM can be wrong.
source "$(dirname "$0")/../runner/cli.sh"
root=$runner/../..
! is_debug_build || exit 0 # It is the tool that is tested.

# bench STATUS PATTERN ARGUMENTS...: status 2 comes with a complaint, and any other with a report.
bench() { THAW=$root/build/bin/thaw-bench check "$1" "$([ "$1" = 2 ] && echo err || echo out)" "$2" --runs 1 "${@:3}"; }

# holds FILE TEXT...
holds() { for text in "${@:2}"; do expect "$1 holds $text" grep -qF -- "$text" "$1"; done; }

# A VM that runs the job properly, and then the given shell command.
spoiled() {
    printf '#!/bin/sh\n"%s" "$@"\n%s\n' "$THAW" "$1" >spoiled
    chmod +x spoiled
    bench "$2" "$3" --runs 0 --thaw spoiled --vms thaw-default "./$job"
}

# The VM's name is in this output, so it differs unless HotSpot's part is played by Thaw.
JAVA_HOME=${THAW%/bin/*}/jdk bench 1 "failed*stdout" --vms thaw-default -- --version

job='a<&>b'
mkdir -p "$job/src"
cat >"$job/src/Write.java" <<'END'
import java.nio.file.*;

public class Write {
    public static void main(String[] args) throws Exception {
        Files.writeString(Path.of("out/word"), args[0]);
        Files.writeString(Path.of("out/clock"), Long.toString(System.nanoTime()));
        System.out.println(args[0]);
    }
}
END
printf '%s\n' -cp app.jar Write training >"$job/train.args"
printf '%s\n' -cp app.jar Write timed >"$job/run.args"
echo 'out/cl*' >"$job/unchecked"
echo timed >"$job/first-response"

bench 0 'java 17, AppCDS *x*thaw, trained snapshot *x*% of *ms by phase' \
    --thaw "$THAW" --vms jdk17-cds,thaw-default,thaw --json out.json --svg out.svg "./$job"
holds out.json '"fastest_peer": "jdk17-cds"' '"worst_job": "a<&>b"' '"memory"' '"first_response_speedup"'
for phase in 'process start' restore 'core library' 'module graph' 'main class' main; do
    expect "each Thaw has a time for $phase" test "$(grep -Ec "\"$phase\": [0-9.]*[1-9]" out.json)" = 2
done
[ "$(stat -f -c %T "${TMPDIR:-/tmp}")" = tmpfs ] || holds out.json '"uncached_speedup"'
holds out.svg '>a&#60;&#38;&#62;b<' '<rect' '</svg>'
# The rest need not build the program each time.
compile -d classes "$job/src/Write.java" && jar -c -f "$job/app.jar" -C classes . && rm -r "$job/src"
# Only a trained peer gets another argument, and its output is still checked.
echo 'timed -> other' >"$job/for-peers"
bench 0 'AppCDS *failed (run: stdout differs)' --thaw "$THAW" --vms jdk17-cds,thaw "./$job"
mv "$job/for-peers" "$job/for-peers-training"
bench 0 'AppCDS  *[0-9]' --thaw "$THAW" --vms jdk17-cds,thaw "./$job"
rm "$job/for-peers-training"
bench 0 'thaw, trained snapshot *ok' --runs 0 --thaw "$THAW" --vms thaw --json out.json --svg out.svg "./$job"
spoiled 'echo more' 1 'failed (run: stdout differs)'
spoiled 'echo more >>out/word' 1 'failed (run: out/word differs)'
spoiled 'rm out/word' 1 'failed (run: 0 files written, not 1)'
spoiled 'exit 3' 1 'failed (run: exit status 3, not 0)'

# A stand-in for a VM shows when the response is timed: at the start of a line, however it arrives, and not at exit.
printf '#!/bin/sh\nprintf "not ready\\nrea"; sleep 0.2; echo dy; sleep 0.2\n' >slow
chmod +x slow
cat >Ready.java <<'END'
public class Ready {
    public static void main(String[] args) {
        System.out.print("not ready\nready\n");
    }
}
END
compile Ready.java
bench 0 'response ms' --thaw slow --vms thaw-default --response ready --json out.json -- Ready
expect "the response is timed" awk '/"median_ms"/ { end = $2 + 0 } /"first_response_ms"/ { response = $2 + 0 }
     END { exit !(response >= 200 && response < end) }' out.json
# A shell needs less memory than thaw-bench, so the peak that it reports is an inherited one.
expect "no inherited peak is reported" lacks peak_rss_kb out.json
bench 2 "no line that starts with 'eady'" --vms jdk17 --response eady -- Ready
bench 2 'first response is empty' --response '' -- Ready
bench 2 'belongs with a command' --response ready hello

hotspot -cp /usr/share/java/asm-all.jar "$root/bench/scale/Generate.java" . 20 200
bench 0 'per class beyond path-20*path-200 *[0-9].[0-9]' --thaw "$THAW" --vms thaw --per-class ./path-20 ./path-200

bench 0 'command *java 17 *1.00x' --vms jdk17 -- java -version
bench 2 'exits with status 1 on JDK 17' --vms jdk17 -- NoSuchClass
bench 2 "no workload 'absent'" absent
bench 2 "unknown VM 'other'" --vms other
bench 2 'needs a number from 0 to' --runs -1
# A report that cannot be written is found out before the job, which would fail.
bench 2 'cannot write absent/out.svg' --vms jdk17 --svg absent/out.svg -- NoSuchClass
bench 2 'cannot write .: it is a folder' --vms jdk17 --json . -- NoSuchClass
# XML can hold neither U+FFFF nor a control character.
odd=$'odd\xef\xbf\xbf\x01'
mkdir "$odd" && echo -version >"$odd/run.args"
bench 0 'java 17' --vms jdk17 --svg out.svg "./$odd"
holds out.svg $'>odd\xef\xbf\xbd\xef\xbf\xbd<'
bench 2 'is not a JDK 25' --jdk25 "$jdk"
finish
