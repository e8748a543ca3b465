#!/bin/bash
# Compares the interpreter, the JIT and stored code with HotSpot on generated programs. SEED and COUNT choose others.
# WAY gives the options of one way to run them, in place of the usual ones. It may restore one of the snapshots below.
source "$(dirname "$0")/../runner/cli.sh"
compile -d generator "$runner"/../differential/{Choices,Generate,Shapes}.java || exit

# -Xbatch gives every method all passes.
ways=(-Xint -Xmixed -Xjit:deterministic -Xcomp -Xbatch{,\ -Xgc:stress=997,\ -Xjit:stress=deoptimize}
    -Xsnapshot:restore={guessed,counted}.snap{,\ -Xgc:stress=997} -Xsnapshot:restore=stressed.snap)
declare -A training=([guessed]= [counted]=-Xsnapshot:profile [stressed]='-Xsnapshot:profile -Xjit:stress=deoptimize')
[ -z "${WAY-}" ] || ways=("$WAY")

# run_way FIRST-SEED OPTION...
run_way() {
    check 0 out "" "${@:2}" -cp classes Program 2
    expect "${*:2} gives HotSpot's checksums for seeds from $1: $(diff expected out | sed -n 2p)" cmp -s expected out
}

# compare FIRST-SEED COUNT: the seeds share one program, and so each start of a VM.
compare() {
    rm -rf classes
    hotspot -cp generator Generate "$1" "$2" &&
        compile -d classes Program.java &&
        hotspot -cp classes Program 2 >expected || exit
    # Training takes other branches and sees other classes than the run does.
    for name in "${!training[@]}"; do
        [[ ${ways[*]} != *$name.snap* ]] || check 0 out "m9 " -Xsnapshot:write=$name.snap ${training[$name]} -cp classes Program 0
    done
    for options in "${ways[@]}"; do
        run_way "$1" $options
    done
    for lacking in -AVX512F -AVX2,-AVX,-FMA,-BMI2; do
        [ -n "${WAY-}" ] || GLIBC_TUNABLES=glibc.cpu.hwcaps=$lacking run_way "$1 with $lacking" -Xbatch
    done
}

# The builds differ little, so they share the seeds between them.
: "${SEED:=$(is_debug_build && echo 5 || echo 1)}"
batch=25 end=$((SEED + ${COUNT:-4}))
for ((first = SEED; first < end; first += batch)); do
    compare $first $((end - first < batch ? end - first : batch))
done
finish
