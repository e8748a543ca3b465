# What the scripts in test/cli share. Each works in a folder of its own, on the VM in $THAW, and ends with `finish`.
set -u
THAW=$(realpath "$THAW")
jdk=${JAVA_HOME:-$(dirname "$(dirname "$(realpath "$(command -v javac)")")")}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
unset CLASSPATH JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
export LC_ALL=C.UTF-8
ulimit -c 0
failures=0

# check STATUS STREAM PATTERN ARGUMENTS...: the VM exits with STATUS, and "out" or "err" holds the glob PATTERN.
check() {
    local status=$1 stream=$2 pattern=$3
    shift 3
    { timeout 120 "$THAW" "$@" >out 2>err; } 2>/dev/null
    local actual=$?
    # shellcheck disable=SC2053
    [[ $actual == "$status" && $(<"$stream") == *$pattern* ]] && return
    echo "thaw $*: expected status $status and '$pattern' on std$stream, got $actual and: $(cat out err | head -c 300 | tr '\n' ' ')"
    failures=$((failures + 1))
}

# expect PROMISE COMMAND...
expect() {
    "${@:2}" && return
    echo "not true: $1"
    failures=$((failures + 1))
}

finish() { [ $failures = 0 ]; }
