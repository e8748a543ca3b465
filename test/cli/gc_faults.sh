#!/bin/bash
# The harness fails each VM that `make faulty-vms` builds with a mistake in it, for the right reason.
root=$(realpath "$(dirname "$0")/../..")
source "$root/test/runner/cli.sh"
real_vm=$THAW faults=$(dirname "$THAW")/../faults
THAW=$root/build/bin/thaw-gc-harness # What `check` runs.

echo 'public class Main { public static void main(String[] args) { System.gc(); } }' >Main.java
"$jdk/bin/javac" Main.java
cell=(--write nogc --restore marksweep --mode mixed --stress 211 -- -cp . Main)

check 0 out '3 passed' --thaw "$real_vm" "${cell[@]}"
check 1 out 'restore *failed: exit status 134*is frozen but came out of the table iterator' \
    --thaw "$faults/NO_TABLE_SKIP" "${cell[@]}"
check 1 out 'restore *failed: exit status 134*is frozen but came out of the segment iterator' \
    --thaw "$faults/NO_SEGMENT_SKIP" "${cell[@]}"
check 1 out 'write *failed: exit status 1,*class *: cls->source: source->domain: this may refer to the heap' \
    --thaw "$faults/HEAP_FIELD_KEPT" "${cell[@]}"
finish
