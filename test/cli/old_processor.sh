#!/bin/bash
# Checks that a snapshot gives the same results on a processor without the features that intrinsics use, by having the C
# library hide them. Prints a line for each failure.
tests=$(realpath "$(dirname "$0")/../java/intrinsics")
source "$(dirname "$0")/../runner/cli.sh"

compile -d . "$tests"/{ArrayLoops,Codes,LargeProducts}.java
for name in ArrayLoops Codes LargeProducts; do
    # Stored code itself uses BMI2 where it can.
    GLIBC_TUNABLES=glibc.cpu.hwcaps=-BMI2 check 0 out " " -Xsnapshot:write=$name.snapshot $name
    GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F,-AVX2,-BMI2,-SSSE3,-SSE4_1,-SSE4_2 \
        check 0 out "$(<out)" -Xsnapshot:restore=$name.snapshot $name
done
finish
