#!/bin/bash
# Compares the interpreter, the JIT and stored code with HotSpot on generated programs. SEED and COUNT choose others.
generator=$(realpath "$(dirname "$0")/../differential/Generate.java")
source "$(dirname "$0")/../runner/cli.sh"

quick=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
"$jdk/bin/java" "${quick[@]}" "$generator" "${SEED:-1}" "${COUNT:-12}" &&
    "$jdk/bin/javac" "${quick[@]/#/-J}" -nowarn -d classes Program.java &&
    "$jdk/bin/java" "${quick[@]}" -cp classes Program 2 >expected || exit

# Training takes other branches and sees other classes than the run does. -Xbatch gives every method all passes.
check 0 out "m9 " -Xsnapshot:write=guessed.snap -cp classes Program 0
check 0 out "m9 " -Xsnapshot:write=counted.snap -Xsnapshot:profile -cp classes Program 0
for options in -Xint -Xmixed -Xcomp -Xbatch{,\ -Xgc:stress=997} -Xsnapshot:restore={guessed,counted}.snap{,\ -Xgc:stress=997}; do
    check 0 out "" $options -cp classes Program 2
    expect "$options gives HotSpot's checksums: $(diff expected out | sed -n 2p)" cmp -s expected out
done
finish
