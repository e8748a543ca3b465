/* The checksum of a snapshot, which every start computes over the whole file. */
#pragma once
#include "base/memory.h"

uint64_t checksum_add(Bytes bytes, uint64_t sum);
uint64_t checksum_parts(const Bytes *parts, size_t count);
/* XXH3 as the library's plain build computes it, at twice the speed. */
uint64_t checksum_with_avx2(Bytes bytes, uint64_t seed);
