# What the benchmarks of builds share. Takes Thaw's build folder from $1, and goes to an empty folder with its own cache.
source "$(dirname "$0")/../common.sh"
(($#)) || usage
[ -L "$1/jdk/library" ] || refuse "$1 is not a folder that Thaw was built in, such as build."
build=$(realpath "$1")
thaw_home=$build/jdk
hotspot_home=$(realpath "$thaw_home/library")
work=$(mktemp -d)
trap 'await_writers; rm -rf "$work"' EXIT
cd "$work"
export XDG_CACHE_HOME=$work/cache LC_ALL=C.UTF-8
unset MAVEN_OPTS GRADLE_OPTS JAVA_OPTS

await_writers() { "$build/bin/thaw-snapshot" cache >"$work/listing"; }

# timed JAVA_HOME FOLDER COMMAND...: prints the milliseconds, or else the command's output.
timed() {
    local start=${EPOCHREALTIME//[.,]/}
    (cd "$2" && JAVA_HOME=$1 PATH=$1/bin:$PATH "${@:3}") >"$work/log" 2>&1 || { cat "$work/log" >&2 && return 1; }
    echo $(((${EPOCHREALTIME//[.,]/} - start) / 1000))
}
