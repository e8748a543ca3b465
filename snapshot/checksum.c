#include "snapshot/checksum.h"
#include <xxhash.h>

uint64_t checksum_parts(const Bytes *parts, size_t count) {
    const bool has_avx2 = __builtin_cpu_supports("avx2");
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum = has_avx2 ? checksum_with_avx2(parts[i], sum) : XXH3_64bits_withSeed(parts[i].data, parts[i].length, sum);
    return sum;
}
