#!/bin/bash
# Checks that the Vector API gives the same results with AVX-512, with AVX2 and with neither, and that hot code makes no
# objects for it. Generated methods are compared with the library on HotSpot, and SEED and COUNT choose others.
tests=$(realpath "$(dirname "$0")/../java/vectors")
source "$(dirname "$0")/../runner/cli.sh"

cat >Garbage.java <<'END'
import java.lang.management.ManagementFactory;
import jdk.incubator.vector.*;

public class Garbage {
    static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;

    static float positiveProducts(float[] values) {
        FloatVector sum = FloatVector.zero(FLOATS);
        for (int i = 0; i < values.length; i += FLOATS.length()) {
            FloatVector each = FloatVector.fromArray(FLOATS, values, i);
            sum = sum.blend(each.fma(each, sum), each.compare(VectorOperators.GT, 0));
        }
        return sum.reduceLanes(VectorOperators.ADD);
    }

    public static void main(String[] args) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        float[] values = new float[64];
        long bytes = 0;
        for (int round = 0; round < 2; round++) {
            bytes = -threads.getCurrentThreadAllocatedBytes();
            for (int call = 0; call < 1000; call++) positiveProducts(values);
            bytes += threads.getCurrentThreadAllocatedBytes();
        }
        System.out.println(FLOATS.vectorBitSize() + " bits, " + bytes / 1000 + " bytes");
    }
}
END
module=(--add-modules jdk.incubator.vector)
compile "${module[@]}" -d . Garbage.java "$tests"/{LaneOperations,VectorLoops}.java 2>/dev/null

for name in LaneOperations VectorLoops; do
    GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F,-AVX2 check 0 out " " -Xbatch "${module[@]}" $name
    expected=$(<out)
    for hidden in "" -AVX512F; do
        GLIBC_TUNABLES=glibc.cpu.hwcaps=$hidden check 0 out "$expected" -Xbatch "${module[@]}" $name
    done
done

# The builds differ little, so they share the seeds between them.
: "${SEED:=$(is_debug_build && echo 41 || echo 1)}"
compile -d generator "$runner"/../differential/{Choices,GenerateVectors}.java && hotspot -cp generator GenerateVectors "$SEED" "${COUNT:-40}" &&
    compile "${module[@]}" -d . Vectors.java && hotspot "${module[@]}" Vectors >expected || exit

# run_generated HIDDEN-FEATURES OPTION...
run_generated() {
    GLIBC_TUNABLES=glibc.cpu.hwcaps=$1 check 0 out "" -Xbatch "${@:2}" "${module[@]}" Vectors
    expect "with '$*' each seed gives HotSpot's checksum: $(diff expected out | sed -n 2p)" cmp -s expected out
}
run_generated ""
run_generated -AVX512F -Xgc:stress=997
run_generated "" -Xjit:stress=deoptimize

GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F,-AVX2 check 0 out "64 bits" -Xbatch "${module[@]}" Garbage
if grep -qw avx2 /proc/cpuinfo; then
    GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F check 0 out "256 bits, 0 bytes" -Xbatch "${module[@]}" Garbage
    check 0 out " bits, 0 bytes" -Xbatch "${module[@]}" Garbage
fi
finish
