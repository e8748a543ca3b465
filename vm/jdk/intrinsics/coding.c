/* The loops under the library's string codings: widening bytes, narrowing chars, and telling ASCII from the rest. */
#include "vm/core/objects/copy.h"
#include "vm/jdk/intrinsics/support.h"
#include <immintrin.h>

enum { LAST_ASCII = 0x7f, LAST_LATIN1 = 0xff, LONG_RUN = 4 * VECTOR };

static bool is_ascii_run(const uint8_t *at) {
    return !lanes_of(load_vector(at) | load_vector(at + VECTOR) | load_vector(at + 2 * VECTOR) |
                     load_vector(at + 3 * VECTOR));
}

static ALWAYS_INLINE int32_t count_ascii(const uint8_t *from, int32_t length) {
    int32_t done = 0;
    while (length - done >= LONG_RUN && is_ascii_run(from + done)) done += LONG_RUN;
    return done + (int32_t)FIRST_FLAGGED(length - done, at, lanes_of(load_vector(from + done + at)));
}

IntrinsicResult coding_count_ascii(Ref bytes, int32_t start, int32_t length) {
    if (!has_range(bytes, start, length)) return INTRINSIC_REFUSED;
    RERUN_BLOCKED_IF_LONG((size_t)length);
    return count_ascii(bytes_at(bytes, start), length);
}

IntrinsicResult coding_has_negatives(Ref bytes, int32_t start, int32_t length) {
    if (!has_range(bytes, start, length)) return INTRINSIC_REFUSED;
    RERUN_BLOCKED_IF_LONG((size_t)length);
    return count_ascii(bytes_at(bytes, start), length) != length;
}

static bool has_chars(Ref array, int32_t start, int32_t length) {
    return array && is_within(char_count(array), start, length);
}

/* Most strings are short, and a mask spares them the branches on their length, which cannot be predicted. */
#define WITH_MASKS NEEDS("avx512bw,avx512vl,bmi,bmi2")
enum { MOST_MASKED = 32 };

/* Processors from before VBMI2 slow their clock for whole vectors. */
static bool has_masks(void) {
    return CPU_HAS(AVX512F) && CPU_HAS(AVX512BW) && CPU_HAS(AVX512VL) && CPU_HAS(AVX512_VBMI2) && CPU_HAS(BMI2);
}

static ALWAYS_INLINE bool suits_mask(int32_t length) { return length < CACHED(has_masks() ? MOST_MASKED + 1 : -1); }

WITH_MASKS static IntrinsicResult widen_under_mask(uint16_t *to, const uint8_t *from, int32_t length) {
    const __mmask32 present = _bzhi_u32(UINT32_MAX, (uint32_t)length);
    _mm512_mask_storeu_epi16(to, present, _mm512_cvtepu8_epi16(_mm256_maskz_loadu_epi8(present, from)));
    return 0;
}

WITH_MASKS static IntrinsicResult narrow_under_mask(uint8_t *to, const uint16_t *from, int32_t length,
                                                    uint16_t highest) {
    const __m512i chars = _mm512_maskz_loadu_epi16(_bzhi_u32(UINT32_MAX, (uint32_t)length), from);
    const __mmask32 too_high = _mm512_cmpgt_epu16_mask(chars, _mm512_set1_epi16((short)highest));
    if (UNLIKELY(too_high)) length = __builtin_ctz(too_high);
    _mm256_mask_storeu_epi8(to, _bzhi_u32(UINT32_MAX, (uint32_t)length), _mm512_cvtepi16_epi8(chars));
    return length;
}

IntrinsicResult coding_widen(Ref source, int32_t source_start, Ref target, int32_t target_start, int32_t length) {
    if (!has_range(source, source_start, length) || !has_chars(target, target_start, length)) return INTRINSIC_REFUSED;
    RERUN_BLOCKED_IF_LONG((size_t)length);
    const uint8_t *from = bytes_at(source, source_start);
    uint16_t *to = chars_at(target, target_start);
    if (suits_mask(length)) return widen_under_mask(to, from, length);
    const ptrdiff_t last = length - CHARS;
    if (last < 0) {
        for (int32_t i = 0; i < length; i++) to[i] = from[i];
        return 0;
    }
#pragma GCC unroll 2
    for (ptrdiff_t i = 0; i < last; i += CHARS) widen_vector(to + i, from + i);
    widen_vector(to + last, from + last);
    return 0;
}

/* Narrows two vectors, which may overlap, if none of their chars is above `highest`. */
static bool narrow_pair(uint8_t *to, const uint16_t *from, ptrdiff_t first, ptrdiff_t second, uint16_t highest) {
    const __m128i a = load_vector(from + first), b = load_vector(from + second);
    const __m128i excess = _mm_andnot_si128(_mm_set1_epi16((short)highest), a | b);
    if (lanes_of(_mm_cmpeq_epi8(excess, _mm_setzero_si128())) != ALL_LANES) return false;
    const __m128i both = _mm_packus_epi16(a, b);
    _mm_storeu_si64(to + first, both);
    _mm_storeu_si64(to + second, _mm_unpackhi_epi64(both, both));
    return true;
}

/* Stops at the first char above `highest`, and gives the number before it. */
static ALWAYS_INLINE IntrinsicResult narrow(Ref source, int32_t source_start, Ref target, int32_t target_start,
                                            int32_t length, uint16_t highest) {
    if (!has_chars(source, source_start, length) || !has_range(target, target_start, length)) return INTRINSIC_REFUSED;
    RERUN_BLOCKED_IF_LONG((size_t)length);
    const uint16_t *from = chars_at(source, source_start);
    uint8_t *to = bytes_at(target, target_start);
    if (suits_mask(length)) return narrow_under_mask(to, from, length, highest);
    const ptrdiff_t last = length - CHARS;
    ptrdiff_t i = 0;
    while (i + CHARS < last && narrow_pair(to, from, i, i + CHARS, highest)) i += 2 * CHARS;
    if (last >= 0 && i + CHARS >= last && narrow_pair(to, from, i < last ? i : last, last, highest)) return length;
    for (uint16_t unit; i < length && (unit = from[i]) <= highest; i++) to[i] = (uint8_t)unit;
    return (int32_t)i;
}

/* JDK 17's compress gives 0 where it stops early, but its callers ask only whether it gave `length`. */
IntrinsicResult coding_narrow_to_latin1(Ref source, int32_t source_start, Ref target, int32_t target_start,
                                        int32_t length) {
    return narrow(source, source_start, target, target_start, length, LAST_LATIN1);
}

IntrinsicResult coding_narrow_to_ascii(Ref source, int32_t source_start, Ref target, int32_t target_start,
                                       int32_t length) {
    return narrow(source, source_start, target, target_start, length, LAST_ASCII);
}

IntrinsicResult coding_get_chars(Ref source, int32_t start, int32_t end, Ref target, int32_t target_start) {
    const int32_t length = end - start;
    if (end < 0 || !has_chars(source, start, length) || !has_range(target, target_start, length))
        return INTRINSIC_REFUSED;
    RERUN_BLOCKED_IF_LONG((size_t)length);
    copy_elements(chars_at(target, target_start), chars_at(source, start), (size_t)length * sizeof(uint16_t));
    return 0;
}

Ref coding_chars_to_bytes(Ref source, int32_t start, int32_t length) {
    if (!has_range(source, start, length) || length > ARRAY_MAX_LENGTH / 2) return 0;
    const Ref bytes = array_for_work(TYPE_BYTE, 2 * length, (size_t)length * sizeof(uint16_t));
    if (bytes) memcpy(array_data(bytes), chars_at(source, start), (size_t)length * sizeof(uint16_t));
    return bytes;
}
