/* The checksum of a snapshot, which every start computes over the whole file. */
#pragma once
#include "base/memory.h"

uint64_t checksum_parts(const Bytes *parts, size_t count);
