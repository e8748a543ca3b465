/* The checksum of a snapshot, and of the files that gave its classes. */
#pragma once
#include "base/memory.h"

/* Carries `sum` on over more bytes. The result depends on how they are split among calls. */
uint64_t checksum_add(Bytes bytes, uint64_t sum);
/* XXH3 as the library's plain build computes it, at twice the speed. */
uint64_t checksum_with_avx2(Bytes bytes, uint64_t seed);
