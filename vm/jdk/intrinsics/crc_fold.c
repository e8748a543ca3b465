#include "vm/jdk/intrinsics/crc_fold.h"
#include "base/processor.h"
#include <immintrin.h>

/* Products take several cycles, so the long loop keeps this many sums. */
enum { SUMS = 4, STRIDE = SUMS * CRC_FOLDED_SIZE, XOR_OF_THREE = 0x96 };

#define FEATURES "avx512f,vpclmulqdq"

bool crc_is_worth_folding(size_t length) {
    return length >= (size_t)2 * STRIDE && CPU_HAS(AVX512F) && CPU_HAS(VPCLMULQDQ);
}

/* Modulo the kind's polynomial, and with the lowest power in the highest bit, as these CRCs have it. */
static uint64_t power_of_x(CrcKind kind, unsigned exponent) {
    const uint32_t polynomial = kind == CRC_32 ? 0xedb88320 : 0x82f63b78;
    uint32_t power = 1U << 31;
    while (exponent--) power = power >> 1 ^ (power & 1 ? polynomial : 0);
    return power;
}

/* What the first and the second half of 16 bytes are multiplied by, to stand `distance` bytes further on. A product of
 * reversed operands, of 64 and 32 bits, brings 33 powers of its own. */
static uint64_t factors_for(CrcKind kind, unsigned distance) {
    return power_of_x(kind, 8 * distance + 64 - 33) | power_of_x(kind, 8 * distance - 33) << 32;
}
#define CACHED_FACTORS(kind, distance) \
    ((kind) == CRC_32 ? CACHED(factors_for(CRC_32, distance)) : CACHED(factors_for(CRC_32C, distance)))

NEEDS(FEATURES) static inline __m512i move_and_add(__m512i sum, uint64_t factors, __m512i next) {
    const __m512i both = _mm512_cvtepu32_epi64(_mm256_set1_epi64x((int64_t)factors));
    return _mm512_ternarylogic_epi64(_mm512_clmulepi64_epi128(sum, both, 0x00),
                                     _mm512_clmulepi64_epi128(sum, both, 0x11), next, XOR_OF_THREE);
}

NEEDS(FEATURES)
size_t crc_fold(CrcKind kind, uint32_t crc, const uint8_t *message, size_t length, uint8_t folded[CRC_FOLDED_SIZE]) {
    const uint64_t by_stride = CACHED_FACTORS(kind, STRIDE), by_vector = CACHED_FACTORS(kind, CRC_FOLDED_SIZE);
    __m512i sums[SUMS];
    size_t at = 0;
#pragma GCC unroll SUMS
    for (size_t i = 0; i < SUMS; i++, at += CRC_FOLDED_SIZE) sums[i] = _mm512_loadu_si512(message + at);
    sums[0] ^= (__m512i){crc};
    while (length - at >= STRIDE) {
#pragma GCC unroll SUMS
        for (size_t i = 0; i < SUMS; i++, at += CRC_FOLDED_SIZE)
            sums[i] = move_and_add(sums[i], by_stride, _mm512_loadu_si512(message + at));
    }
    __m512i sum = sums[0];
#pragma GCC unroll SUMS
    for (size_t i = 1; i < SUMS; i++) sum = move_and_add(sum, by_vector, sums[i]);
    for (; length - at >= CRC_FOLDED_SIZE; at += CRC_FOLDED_SIZE)
        sum = move_and_add(sum, by_vector, _mm512_loadu_si512(message + at));
    _mm512_storeu_si512(folded, sum);
    return at;
}
