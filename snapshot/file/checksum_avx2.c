/* The build compiles this file alone with AVX2. */
#include "snapshot/file/checksum.h"
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t checksum_with_avx2(Bytes bytes, uint64_t seed) { return XXH3_64bits_withSeed(bytes.data, bytes.length, seed); }
