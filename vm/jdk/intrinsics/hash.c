/* The hash of strings and arrays: each element in turn is added to 31 times the hash so far. */
#include "bytecode.h"
#include "vm/jdk/intrinsics/support.h"
#include <immintrin.h>

#define P2 (31U * 31)
#define P4 (P2 * P2)
#define P8 (P4 * P4)
#define FOUR_POWERS(first) (first), (first)*31U, (first)*P2, (first)*P2 * 31

static const uint32_t powers_of_31[VECTOR + 1] = {FOUR_POWERS(1), FOUR_POWERS(P4), FOUR_POWERS(P8), FOUR_POWERS(P8 *P4),
                                                  P8 *P8};

/* The hash of sixteen bytes. That of two still fits a short. */
static ALWAYS_INLINE uint32_t hash_vector(__m128i bytes, bool is_signed) {
    const __m128i moved_up = _mm_slli_epi16(bytes, 8);
    const __m128i even = is_signed ? _mm_srai_epi16(moved_up, 8) : _mm_srli_epi16(moved_up, 8),
                  odd = is_signed ? _mm_srai_epi16(bytes, 8) : _mm_srli_epi16(bytes, 8);
    const __m128i pairs = _mm_add_epi16(_mm_mullo_epi16(even, _mm_set1_epi16(31)), odd);
    const __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | P2));
    const __m128i eights = _mm_add_epi32(_mm_mul_epu32(fours, _mm_set1_epi32(P4)), _mm_srli_epi64(fours, 32));
    return (uint32_t)eights[0] * P8 + (uint32_t)eights[1];
}

/* Zeros in front change no hash, so the odd bytes come first, at the end of a vector. */
static ALWAYS_INLINE uint32_t hash_bytes(uint32_t hash, const uint8_t *bytes, size_t count, bool is_signed) {
    const size_t odd = count % VECTOR;
    const __m128i from_end = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m128i head = load_vector(bytes + odd - VECTOR) & _mm_cmplt_epi8(from_end, _mm_set1_epi8((char)odd));
    hash = hash * powers_of_31[odd] + hash_vector(head, is_signed);
    for (size_t at = odd; at < count; at += VECTOR)
        hash = hash * powers_of_31[VECTOR] + hash_vector(load_vector(bytes + at), is_signed);
    return hash;
}

static ALWAYS_INLINE uint32_t element_at(const void *elements, size_t index, JavaType type) {
    return (uint32_t)value_load((const char *)elements + index * type_size(type), type).i;
}

typedef uint32_t Lanes __attribute__((vector_size(2 * VECTOR), aligned(4)));
enum { LANES = sizeof(Lanes) / sizeof(uint32_t) };

NEEDS("avx2") static ALWAYS_INLINE Lanes lanes_at(const void *elements, size_t index, JavaType type) {
    if (type == TYPE_INT) return *(const Lanes *)((const int32_t *)elements + index);
    const __m128i narrow = load_vector((const int16_t *)elements + index);
    return (Lanes)(type == TYPE_CHAR ? _mm256_cvtepu16_epi32(narrow) : _mm256_cvtepi16_epi32(narrow));
}

/* Each lane gathers every sixteenth element. */
NEEDS("avx2")
static ALWAYS_INLINE uint32_t hash_in_lanes(uint32_t hash, const void *elements, size_t count, JavaType type) {
    Lanes first = lanes_at(elements, 0, type), second = lanes_at(elements, LANES, type);
    hash *= P8 * P8;
    for (size_t at = 2 * LANES; at < count; at += 2 * LANES) {
        first = first * (P8 * P8) + lanes_at(elements, at, type);
        second = second * (P8 * P8) + lanes_at(elements, at + LANES, type);
        hash *= P8 * P8;
    }
    const Lanes sums = (first * P8 + second) * (Lanes){P4 * P2 * 31, P4 * P2, P4 * 31, P4, P2 * 31, P2, 31, 1};
    for (size_t i = 0; i < LANES; i++) hash += sums[i];
    return hash;
}

NEEDS("avx2") static uint32_t hash_with_avx2(uint32_t hash, const void *elements, size_t count, JavaType type) {
    return type == TYPE_CHAR    ? hash_in_lanes(hash, elements, count, TYPE_CHAR)
           : type == TYPE_SHORT ? hash_in_lanes(hash, elements, count, TYPE_SHORT)
                                : hash_in_lanes(hash, elements, count, TYPE_INT);
}

static ALWAYS_INLINE uint32_t hash_wide(uint32_t hash, Ref array, size_t start, size_t count, JavaType type) {
    const void *elements = (const char *)array_data(array) + start * type_size(type);
    size_t at = count >= VECTOR && CPU_HAS(AVX2) ? count - count % VECTOR : 0;
    if (at) hash = hash_with_avx2(hash, elements, at, type);
    for (; at < count; at++) hash = hash * 31 + element_at(elements, at, type);
    return hash;
}

/* A boolean stands for an unsigned byte. */
static ALWAYS_INLINE IntrinsicResult hash_range(uint32_t hash, Ref array, int32_t start, size_t count, JavaType type) {
    RERUN_BLOCKED_IF_LONG(count);
    switch (type) {
    case TYPE_BOOLEAN: return hash_bytes(hash, bytes_at(array, start), count, false);
    case TYPE_BYTE: return hash_bytes(hash, bytes_at(array, start), count, true);
    case TYPE_CHAR: return hash_wide(hash, array, (size_t)start, count, TYPE_CHAR);
    case TYPE_SHORT: return hash_wide(hash, array, (size_t)start, count, TYPE_SHORT);
    default: return hash_wide(hash, array, (size_t)start, count, TYPE_INT);
    }
}

IntrinsicResult hash_latin1(Ref text) { return hash_range(0, text, 0, (size_t)array_length(text), TYPE_BOOLEAN); }
IntrinsicResult hash_utf16(Ref text) { return hash_range(0, text, 0, (size_t)array_length(text) / 2, TYPE_CHAR); }

IntrinsicResult hash_array(Ref array) {
    return array ? hash_range(1, array, 0, (size_t)array_length(array), object_class(array)->element_type) : 0;
}

/* `type_code` is that of newarray, and the library passes none but the five above. */
IntrinsicResult hash_array_range(Ref array, int32_t start, int32_t count, int32_t hash, int32_t type_code) {
    const JavaType type = newarray_element_type(type_code);
    if (!array || !is_within(type == TYPE_CHAR ? char_count(array) : array_length(array), start, count))
        return INTRINSIC_REFUSED;
    return hash_range((uint32_t)hash, array, start, (size_t)count, type);
}
