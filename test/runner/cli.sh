# What the scripts in test/cli share. Each works in a folder of its own, on the VM in $THAW, and ends with `finish`.
set -u
runner=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
source "$runner/jdk-tools.sh"
source "$runner/../../tools/drop-java-options.sh"
THAW=$(realpath "$THAW")
jdk=${JAVA_HOME:-$(dirname "$(dirname "$(realpath "$(command -v javac)")")")}
release=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$jdk/release")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
# The cache starts empty, but for the default snapshot of a JDK that the VM was not built with.
for made in "${XDG_CACHE_HOME-}"/thaw/default-*.snapshot; do
    [ ! -f "$made" ] || { (umask 077 && mkdir -p .cache/thaw) && cp -p "$made" .cache/thaw; }
done
export LC_ALL=C.UTF-8 XDG_CACHE_HOME=$work/.cache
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

# The same for the thaw-snapshot that belongs to the VM.
snapshot_tool=$THAW-snapshot
check_tool() { THAW=$snapshot_tool check "$@"; }

# The same for a VM that the modes of files bind, even if it is root's.
check_unprivileged() {
    [ "$(id -u)" = 0 ] || { check "$@"; return; }
    THAW=setpriv check "${@:1:3}" --bounding-set=-dac_override --inh-caps=-dac_override "$THAW" "${@:4}"
}

# HotSpot, set up for a short run.
hotspot() { "$jdk/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData "$@"; }

# jdk_tool NAME ARGUMENTS...: runs on the release build where test/run has trained it, and else on HotSpot.
jdk_tool() {
    [ -v TRAINED_TOOLS ] || { hotspot -m "${JDK_TOOLS[$1]}" "${@:2}"; return; }
    JAVA_HOME=$jdk "$runner/../../build/bin/thaw" -Xsnapshot:restore="$TRAINED_TOOLS/$1" -m "${JDK_TOOLS[$1]}" "${@:2}"
}
compile() { jdk_tool javac -nowarn "$@"; }
jar() { jdk_tool jar "$@"; }

# compile_library NAME [OPTION...]: builds libNAME.so from NAME.c.
compile_library() { "${CC:-cc}" -D_GNU_SOURCE -shared -fPIC -I"$runner" -I"$jdk/include"{,/linux} "${@:2}" -o "lib$1.so" "$1.c" || exit; }

has_security_manager() { [ "$release" != 25 ]; }
is_debug_build() { [[ $THAW == */debug/bin/thaw ]]; }

# many_classes NAME COUNT: writes the source of a class whose initializer loads COUNT more.
many_classes() { echo "public class $1 { static { $(printf 'new Object() {};%.0s' $(seq "$2")) } }" >"$1.java"; }

# flip FILE PLACE [MASK]: changes one byte.
flip() {
    printf "\\$(printf %o $(($(od -A n -t u1 -j "$2" -N 1 "$1") ^ ${3:-1})))" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# expect PROMISE COMMAND...
expect() {
    "${@:2}" && return
    echo "not true: $1"
    failures=$((failures + 1))
}

# lines PATTERN: how many of them the file "log" has.
lines() { grep -c "$1" log; }

# lacks PATTERN FILE...
lacks() { ! grep -q "$@"; }

finish() { [ $failures = 0 ]; }
