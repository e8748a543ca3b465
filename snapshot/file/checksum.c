#include "snapshot/file/checksum.h"
#include <xxhash.h>

uint64_t checksum_add(Bytes bytes, uint64_t sum) {
    return __builtin_cpu_supports("avx2") ? checksum_with_avx2(bytes, sum)
                                          : XXH3_64bits_withSeed(bytes.data, bytes.length, sum);
}
