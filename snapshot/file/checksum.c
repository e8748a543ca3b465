#include "snapshot/file/checksum.h"
#include <xxhash.h>

uint64_t checksum_add(Bytes bytes, uint64_t sum) {
    return __builtin_cpu_supports("avx2") ? checksum_with_avx2(bytes, sum)
                                          : XXH3_64bits_withSeed(bytes.data, bytes.length, sum);
}

uint64_t checksum_parts(const Bytes *parts, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) sum = checksum_add(parts[i], sum);
    return sum;
}
