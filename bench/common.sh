# What the scripts that run a benchmark share. Each lies in a folder below this one, and opens with how to call it.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
source "$here/../../tools/drop-java-options.sh"

refuse() {
    echo "$*" >&2
    exit 2
}

usage() { refuse "usage: $(sed -n '1d; /^#/!q; s/^# //p' "$0")"; }

# need_count NAME VALUE
need_count() { [[ $2 =~ ^[1-9][0-9]*$ ]] || refuse "$1 takes a whole number from 1, not '$2'"; }

need_java_home() { [[ ${JAVA_HOME-} && -x $JAVA_HOME/bin/javac ]] || refuse "Set JAVA_HOME to the JDK to compare with."; }

# find_thaw PATH: sets `thaw` to a path that holds in any folder.
find_thaw() {
    [ -n "$1" ] || usage
    [[ -f $1 && -x $1 ]] || refuse "$1 is not a program. Give the path of Thaw, such as build/bin/thaw."
    thaw=$(realpath "$1")
}

# Sets `work` to an empty folder that lasts as long as the script.
make_work_folder() {
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
}
