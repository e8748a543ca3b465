#!/bin/bash
# The harness fails each VM that `make faulty-vms` builds with a mistake in it, for the right reason.
root=$(realpath "$(dirname "$0")/../..")
source "$root/test/runner/cli.sh"
is_debug_build && exit
real_vm=$THAW faults=$(dirname "$THAW")/../faults
THAW=$root/build/bin/thaw-gc-harness # What `check` runs.

echo 'public class Main { public static void main(String[] args) { System.gc(); } }' >Main.java
compile Main.java
cell=(--write nogc --restore marksweep --mode mixed --stress 211 --force none -- -cp . Main)

check 0 out '3 passed' --thaw "$real_vm" "${cell[@]}"
check 1 out 'restore *failed: exit status 134*is frozen but came out of the table iterator' \
    --thaw "$faults/NO_TABLE_SKIP" "${cell[@]}"
check 1 out 'restore *failed: exit status 134*is frozen but came out of the segment iterator' \
    --thaw "$faults/NO_SEGMENT_SKIP" "${cell[@]}"
check 1 out 'write *failed: exit status 1,*class *: cls->source: source->domain: this may refer to the heap' \
    --thaw "$faults/HEAP_FIELD_KEPT" "${cell[@]}"

# The collector's mistakes, in the cells of the scenarios that are there for them. `make test` has the real VM pass those.
scenario=(--write nogc --restore generational --mode mixed)
caught() { check 1 out "restore *failed: *$2" --thaw "$faults/$1" "${scenario[@]}" "${@:3}"; }
marking=(--stress 0 --force mark marking) evacuation=(--stress thaw --force move evacuation)
caught NO_STATIC_CARD 'root: the state of *has no class' "${marking[@]}"
caught NO_ROOT_RESCAN 'root: the state of *is reachable but not marked' "${marking[@]}"
caught NO_CARD_RESCAN 'is reachable but not marked' "${marking[@]}"
caught NO_WEAK_PINS "C's references stay right" "${evacuation[@]}"
caught NO_CRITICAL_PINS "C's pointers stay right" "${evacuation[@]}"
caught NO_MODULE_PINS 'the module graph has the old address' "${evacuation[@]}"
caught NO_INTERN_UPDATE 'the intern table has the old address' "${evacuation[@]}"

# The VM's C holds the strings of a stack trace while it makes the rest.
echo 'class Traces { public static void main(String[] args) {
    for (int i = 0; i < 40; i++) new Throwable().printStackTrace(System.out); } }' >Traces.java
compile Traces.java
traces=(--no-verify --stress 5 --force move -- -cp . Traces)
check 0 out '3 passed' --thaw "$real_vm" "${scenario[@]}" "${traces[@]}"
caught NO_STACK_PINS 'stdout differs' "${traces[@]}"
finish
