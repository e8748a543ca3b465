/* Writing big-endian data, as class files have it. */
#pragma once
#include "base/memory.h"

static inline void put_u1(ByteVec *out, uint32_t value) { VEC_PUSH(out, (uint8_t)value); }
static inline void put_u2(ByteVec *out, uint32_t value) {
    put_u1(out, value >> 8);
    put_u1(out, value);
}
static inline void put_u4(ByteVec *out, uint32_t value) {
    put_u2(out, value >> 16);
    put_u2(out, value);
}
static inline void put_bytes(ByteVec *out, const void *bytes, size_t length) {
    if (length) memcpy(VEC_EXTEND(out, length), bytes, length);
}
