#include "vm/compiler/leaves.h"
#include "vm/jdk/math.h"
#include "vm/objects/object.h"

/* The compiler keeps these in vector registers. */
enum { LANES = 8 };
typedef uint8_t ByteLanes __attribute__((vector_size(LANES), aligned(1)));
typedef uint16_t CharLanes __attribute__((vector_size(2 * LANES), aligned(1)));
typedef uint64_t Word __attribute__((aligned(1)));

static uint64_t word_at(const uint8_t *at) { return *(const Word *)at; }

int32_t leaf_float_remainder(int32_t left_bits, int32_t right_bits) {
    return (Value){.f = fmodf((Value){.i = left_bits}.f, (Value){.i = right_bits}.f)}.i;
}

int64_t leaf_double_remainder(int64_t left_bits, int64_t right_bits) {
    return (Value){.d = fmod((Value){.j = left_bits}.d, (Value){.j = right_bits}.d)}.j;
}

int64_t leaf_pow(int64_t base_bits, int64_t exponent_bits) {
    return (Value){.d = math_pow((Value){.j = base_bits}.d, (Value){.j = exponent_bits}.d)}.j;
}

#define AS_LEAF(name) \
    int64_t leaf_##name(int64_t bits) { return (Value){.d = name((Value){.j = bits}.d)}.j; }
MATH_UNARY_FUNCTIONS(AS_LEAF)

static size_t common_prefix(const uint8_t *left, const uint8_t *right, size_t size) {
    size_t at = 0;
    for (; at + sizeof(Word) <= size; at += sizeof(Word)) {
        const uint64_t difference = word_at(left + at) ^ word_at(right + at);
        if (difference) return at + (size_t)__builtin_ctzll(difference) / 8;
    }
    while (at < size && left[at] == right[at]) at++;
    return at;
}

static const uint8_t *unsafe_address(Ref base, int64_t offset) {
    return base ? object_field(base, (size_t)offset) : (const uint8_t *)offset;
}

/* ArraysSupport.vectorizedMismatch. Its -1 says that no element is left to compare. */
int32_t leaf_mismatch(Ref left, int64_t left_offset, Ref right, int64_t right_offset, int32_t length,
                      int32_t log2_size) {
    const size_t size = (size_t)length << log2_size;
    const size_t same = common_prefix(unsafe_address(left, left_offset), unsafe_address(right, right_offset), size);
    return same == size ? -1 : (int32_t)(same >> log2_size);
}

static bool is_within(int64_t size, int32_t start, int32_t length) {
    return (start | length) >= 0 && (int64_t)start + length <= size;
}

int32_t leaf_has_negatives(Ref bytes, int32_t start, int32_t length) {
    if (!is_within(array_length(bytes), start, length)) return LEAF_REFUSED;
    const uint8_t *at = (const uint8_t *)array_data(bytes) + start, *end = at + length;
    uint64_t all = 0;
    for (; at + sizeof(Word) <= end; at += sizeof(Word)) all |= word_at(at);
    while (at < end) all |= *at++;
    return !!(all & 0x8080808080808080);
}

/* The padding after an array's last element is zero, so whole words can be compared. */
int32_t leaf_bytes_equal(Ref left, Ref right) {
    const int32_t length = array_length(left);
    if (length != array_length(right)) return false;
    const uint8_t *a = array_data(left), *b = array_data(right);
    for (size_t at = 0; at < (size_t)length; at += sizeof(Word))
        if (word_at(a + at) != word_at(b + at)) return false;
    return true;
}

int32_t leaf_compare_bytes(Ref left, Ref right) {
    const int32_t excess = array_length(left) - array_length(right);
    const size_t shorter = (size_t)array_length(excess < 0 ? left : right);
    const uint8_t *a = array_data(left), *b = array_data(right);
    const size_t same = common_prefix(a, b, shorter);
    return same < shorter ? a[same] - b[same] : excess;
}

int32_t leaf_hash_bytes(Ref bytes) {
    const uint8_t *at = array_data(bytes), *end = at + array_length(bytes);
    uint32_t hash = 0;
    for (; at + 4 <= end; at += 4)
        hash = hash * (31U * 31 * 31 * 31) + (at[0] * (31U * 31 * 31) + at[1] * (31U * 31) + at[2] * 31U + at[3]);
    while (at < end) hash = hash * 31 + *at++;
    return (int32_t)hash;
}

/* StringLatin1.indexOf(byte[], int, int) */
int32_t leaf_find_byte(Ref bytes, int32_t wanted, int32_t start) {
    const int32_t length = array_length(bytes);
    if (start < 0) start = 0;
    if ((uint32_t)wanted > UINT8_MAX || start >= length) return -1;
    const uint8_t *data = array_data(bytes), *found = memchr(data + start, wanted, (size_t)(length - start));
    return found ? (int32_t)(found - data) : -1;
}

/* The library also keeps chars in byte arrays. */
static int32_t char_count(Ref array) { return array_length(array) >> (object_class(array)->element_type == TYPE_BYTE); }

int32_t leaf_inflate(Ref source, int32_t source_start, Ref target, int32_t target_start, int32_t length) {
    if (!is_within(array_length(source), source_start, length) || !is_within(char_count(target), target_start, length))
        return LEAF_REFUSED;
    const uint8_t *from = (const uint8_t *)array_data(source) + source_start;
    uint16_t *to = (uint16_t *)array_data(target) + target_start;
    int32_t i = 0;
    for (; i <= length - LANES; i += LANES)
        *(CharLanes *)(to + i) = __builtin_convertvector(*(const ByteLanes *)(from + i), CharLanes);
    for (; i < length; i++) to[i] = from[i];
    return 0;
}

/* StringUTF16.compress: how many chars it copied, up to the first that is not Latin-1. The callers of a library
 * that would give 0 there only compare the result with `length`. */
int32_t leaf_compress(Ref source, int32_t source_start, Ref target, int32_t target_start, int32_t length) {
    if (!is_within(char_count(source), source_start, length) || !is_within(array_length(target), target_start, length))
        return LEAF_REFUSED;
    const uint16_t *from = (const uint16_t *)array_data(source) + source_start;
    uint8_t *to = (uint8_t *)array_data(target) + target_start;
    int32_t i = 0;
    for (; i <= length - LANES; i += LANES) {
        const CharLanes chars = *(const CharLanes *)(from + i);
        if ((uint64_t) __builtin_convertvector(chars >> 8, ByteLanes)) break;
        *(ByteLanes *)(to + i) = __builtin_convertvector(chars, ByteLanes);
    }
    for (; i < length; i++) {
        const uint16_t unit = from[i];
        if (unit > UINT8_MAX) return i;
        to[i] = (uint8_t)unit;
    }
    return length;
}
