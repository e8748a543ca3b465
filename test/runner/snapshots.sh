# What the scripts that compare a snapshot's runs with HotSpot's share. They train a.snap.
source "$(dirname "${BASH_SOURCE[0]}")/cli.sh"

source_file() { mkdir -p "src/$(dirname "$1")" && cat >"src/$1"; }
pack() { jar -c -f "$@"; }

# same EXTENT "STORED CLASSES" "LOADED CLASSES" ARGUMENTS...: with a copy of a.snap the output is HotSpot's, and the VM
# uses all, part or nothing of the file.
same() {
    local -A verdicts=([all]='using trial' [part]='using part of' [nothing]='not using')
    local class arguments=("${@:4}")
    hotspot -Xlog:disable "${arguments[@]}" >expected 2>/dev/null
    cp -f a.snap trial.snap
    check 0 err "snapshot\] ${verdicts[$1]}" -Xsnapshot=trial.snap -verbose:snapshot -verbose:class "${arguments[@]}"
    expect "${arguments[*]} prints what HotSpot does" cmp -s expected <(grep -v '^\[class,load\]' out)
    for class in $2; do expect "${arguments[*]} thaws $class" grep -q " $class source: snapshot" out; done
    for class in $3; do expect "${arguments[*]} loads $class" grep -q " $class source: [^s]" out; done
}
# explains STATUS PATTERN ARGUMENTS...
explains() { check_tool "$1" out "$2" explain a.snap "${@:3}"; }
