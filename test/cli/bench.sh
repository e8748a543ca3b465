#!/bin/bash
# thaw-bench reports a right VM with figures, and catches each way in which a VM can be wrong.
set -u
bench=$(dirname "$0")/../../build/bin/thaw-bench
failures=0

# expect STATUS PATTERN ARGUMENTS...: thaw-bench exits with STATUS, and its output holds the glob PATTERN.
expect() {
    local output
    output=$("$bench" --runs 2 "${@:3}" 2>&1)
    [[ $? == "$1" && $output == *$2* ]] && return
    printf 'thaw-bench %s: expected status %s and "%s" in:\n%s\n' "${*:3}" "$1" "$2" "$output"
    failures=$((failures + 1))
}

# A VM that runs the job properly, and then the given shell command.
spoiled() {
    printf '#!/bin/sh\n"%s" "$@"\n%s\n' "$THAW" "$1" >spoiled
    chmod +x spoiled
    expect "$2" "$3" --thaw spoiled --vms thaw-default ./job
}

mkdir -p job/src
cat >job/src/Write.java <<'END'
import java.nio.file.*;

public class Write {
    public static void main(String[] args) throws Exception {
        Files.writeString(Path.of("out/word"), args[0]);
        Files.writeString(Path.of("out/clock"), Long.toString(System.nanoTime()));
        System.out.println(args[0]);
    }
}
END
printf '%s\n' -cp app.jar Write training >job/train.args
printf '%s\n' -cp app.jar Write timed >job/run.args
echo 'out/cl*' >job/unchecked

expect 0 'java 17, AppCDS *x*thaw, trained snapshot *x*% of ' --thaw "$THAW" --vms jdk17-cds,thaw --json out.json ./job
grep -q '"fastest_peer": "jdk17-cds"' out.json || { cat out.json; failures=$((failures + 1)); }
spoiled 'echo more' 1 'failed (run: stdout differs)'
spoiled 'echo more >>out/word' 1 'failed (run: out/word differs)'
spoiled 'rm out/word' 1 'failed (run: 0 files written, not 1)'
spoiled 'exit 3' 1 'failed (run: exit status 3, not 0)'

expect 0 'command *java 17 *1.00x' --vms jdk17 -- java -version
expect 2 'exits with status 1 on JDK 17' --vms jdk17 -- NoSuchClass
expect 2 "no workload 'absent'" absent
expect 2 "unknown VM 'other'" --vms other
expect 2 'needs a number from 1 to' --runs 0
expect 2 'is not a JDK 25' --jdk25 "$JAVA_HOME"
[ $failures = 0 ]
