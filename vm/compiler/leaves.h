/* C functions that compiled code calls in place of library methods. They neither throw nor collect garbage. */
#pragma once
#include "space.h"

/* The arrays are not null: the library's callers have seen to that. Those that take a range give LEAF_REFUSED, having
 * done nothing, if it is out of bounds. */
enum { LEAF_REFUSED = INT32_MIN };

#define LEAVES(X)                                                                                             \
    X(int32_t, float_remainder, (int32_t left_bits, int32_t right_bits))                                      \
    X(int64_t, double_remainder, (int64_t left_bits, int64_t right_bits))                                     \
    X(int64_t, pow, (int64_t base_bits, int64_t exponent_bits))                                               \
    X(int64_t, sin, (int64_t bits))                                                                           \
    X(int64_t, cos, (int64_t bits))                                                                           \
    X(int64_t, tan, (int64_t bits))                                                                           \
    X(int64_t, exp, (int64_t bits))                                                                           \
    X(int64_t, log, (int64_t bits))                                                                           \
    X(int64_t, floor, (int64_t bits))                                                                         \
    X(int64_t, ceil, (int64_t bits))                                                                          \
    X(int64_t, rint, (int64_t bits))                                                                          \
    X(int32_t, mismatch,                                                                                      \
      (Ref left, int64_t left_offset, Ref right, int64_t right_offset, int32_t length, int32_t log2_size))    \
    X(int32_t, has_negatives, (Ref bytes, int32_t start, int32_t length))                                     \
    X(int32_t, bytes_equal, (Ref left, Ref right))                                                            \
    X(int32_t, compare_bytes, (Ref left, Ref right))                                                          \
    X(int32_t, hash_bytes, (Ref bytes))                                                                       \
    X(int32_t, find_byte, (Ref bytes, int32_t wanted, int32_t start))                                         \
    X(int32_t, inflate, (Ref source, int32_t source_start, Ref target, int32_t target_start, int32_t length)) \
    X(int32_t, compress, (Ref source, int32_t source_start, Ref target, int32_t target_start, int32_t length))

#define AS_LEAF_PROTOTYPE(Result, name, parameters) Result leaf_##name parameters;
LEAVES(AS_LEAF_PROTOTYPE)

#define AS_LEAF_ENUM(Result, name, parameters) LEAF_##name,
typedef enum { LEAVES(AS_LEAF_ENUM) LEAF_COUNT } Leaf;
