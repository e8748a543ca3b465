/* A number is cut into limbs of 52 bits, one in each lane. One instruction adds the low halves of eight products to
 * their lanes, and another the high halves. A lane has 12 bits to spare, so no carry is passed on until the end. */
#include "vm/jdk/intrinsics/wide_products.h"
#include "base/processor.h"
#include <immintrin.h>
#include <string.h>
#include <sys/param.h>

#define WITH_IFMA NEEDS("avx512f,avx512bw,avx512ifma,bmi2")

enum {
    LIMB_BITS = 52,
    DIGIT_BITS = 64,
    LANES = 8,
    FEWEST_DIGITS = 12,
    MOST_DIGITS = 64,
    MOST_VECTORS = 10,
    MOST_LIMBS = MOST_VECTORS * LANES,
};
_Static_assert(MOST_LIMBS *LIMB_BITS >= MOST_DIGITS * DIGIT_BITS, "the largest number does not fit");
static const uint64_t LIMB_MASK = ((uint64_t)1 << LIMB_BITS) - 1;

bool wide_suits(size_t count) {
    return count >= FEWEST_DIGITS && count <= MOST_DIGITS && CPU_HAS(AVX512F) && CPU_HAS(AVX512BW) &&
           CPU_HAS(AVX512_IFMA) && CPU_HAS(BMI2);
}

static size_t limbs_for(size_t digits) { return (digits * DIGIT_BITS + LIMB_BITS - 1) / LIMB_BITS; }
static size_t vectors_for(size_t limbs) { return (limbs + LANES - 1) / LANES; }

/* Fills whole vectors, with zeros beyond the number. Each limb lies within four 16-bit words. */
WITH_IFMA static void cut_into_limbs(__m512i *vectors, size_t vector_count, const Digit *digits, size_t count) {
    enum { VECTOR_WORDS = LANES * LIMB_BITS / 16, DIGIT_WORDS = DIGIT_BITS / 16 };
    const __m512i words = _mm512_set_epi16(25, 24, 23, 22, 22, 21, 20, 19, 19, 18, 17, 16, 16, 15, 14, 13, 12, 11, 10,
                                           9, 9, 8, 7, 6, 6, 5, 4, 3, 3, 2, 1, 0);
    const __m512i shifts = _mm512_set_epi64(12, 8, 4, 0, 12, 8, 4, 0);
    for (size_t i = 0; i < vector_count; i++) {
        const size_t start = MIN(i * VECTOR_WORDS, count * DIGIT_WORDS);
        const __mmask32 present = _bzhi_u32(UINT32_MAX, (uint32_t)MIN(count * DIGIT_WORDS - start, VECTOR_WORDS));
        const __m512i bits = _mm512_maskz_loadu_epi16(present, (const uint16_t *)digits + start);
        vectors[i] = _mm512_srlv_epi64(_mm512_permutexvar_epi16(words, bits), shifts) & (long long)LIMB_MASK;
    }
}

/* Passes on the carries. Limbs beyond the last count as 0. */
WITH_IFMA static void join_limbs(Digit *digits, size_t count, const uint64_t *limbs, size_t limb_count) {
    Product pending = 0;
    for (size_t i = 0, limb = 0, place = 0; i < count; i++, place -= DIGIT_BITS) {
        for (; place < DIGIT_BITS; place += LIMB_BITS, limb++)
            if (limb < limb_count) pending += (Product)limbs[limb] * ((Digit)1 << place);
        digits[i] = (Digit)pending;
        pending >>= DIGIT_BITS;
    }
}

/* Each vector of the product gathers a limb of x times the eight limbs of y that land on it. Two limbs go at a time, as
 * a sum must wait for the one before. */
WITH_IFMA void wide_multiply(Digit *product, const Digit *x, size_t x_count, const Digit *y, size_t y_count) {
    const size_t x_limbs = limbs_for(x_count), y_limbs = limbs_for(y_count), y_vectors = vectors_for(y_limbs);
    const __m512i zero = _mm512_setzero_si512();
    __m512i xs[MOST_VECTORS], ys[1 + MOST_VECTORS + 1], sums[2 * MOST_VECTORS], earlier_high = zero;
    cut_into_limbs(xs, MOST_VECTORS, x, x_count);
    ys[0] = zero;
    cut_into_limbs(ys + 1, y_vectors + 1, y, y_count);
    for (size_t at = 0; at < x_limbs + y_limbs; at += LANES) {
        __m512i low[2] = {zero, zero}, high[2] = {zero, zero};
        for (size_t i = at > y_limbs ? (at - y_limbs) & ~(size_t)1 : 0; i < MIN(x_limbs, at + LANES); i += 2) {
#pragma GCC unroll 2
            for (size_t k = 0; k < 2; k++) {
                const __m512i factor = _mm512_set1_epi64(((const long long *)xs)[i + k]);
                const __m512i limbs = _mm512_loadu_si512((const uint64_t *)ys + LANES + at - i - k);
                low[k] = _mm512_madd52lo_epu64(low[k], factor, limbs);
                high[k] = _mm512_madd52hi_epu64(high[k], factor, limbs);
            }
        }
        sums[at / LANES] = low[0] + low[1] + _mm512_alignr_epi64(high[0] + high[1], earlier_high, LANES - 1);
        earlier_high = high[0] + high[1];
    }
    join_limbs(product, x_count + y_count, (const uint64_t *)sums, x_limbs + y_limbs);
}

typedef struct {
    __m512i y[MOST_VECTORS], modulus[MOST_VECTORS];
    uint64_t x[MOST_LIMBS];
    size_t limb_count;
    uint64_t inverse;
} Operands;

/* For each limb of x: adds its product with y, and the multiple of the modulus that clears the lowest limb, and drops
 * that limb. The next multiple depends on the lowest limb, so that is kept apart, where it is known sooner. */
WITH_IFMA static ALWAYS_INLINE void reduce_in_vectors(__m512i *result, const Operands *in, size_t vector_count) {
    const uint64_t *const y = (const uint64_t *)in->y, *const modulus = (const uint64_t *)in->modulus;
    const __m512i zero = _mm512_setzero_si512();
    __m512i sum[MOST_VECTORS + 1];
#pragma GCC unroll 16
    for (size_t v = 0; v <= vector_count; v++) sum[v] = zero;
    uint64_t lowest = 0;
    for (size_t i = 0; i < in->limb_count; i++) {
        const uint64_t x = in->x[i], multiple = (lowest + x * y[0]) * in->inverse & LIMB_MASK;
        const Product cleared = (Product)x * y[0] + lowest + (Product)multiple * modulus[0];
        lowest = (uint64_t)sum[0][1] + (x * y[1] & LIMB_MASK) + (multiple * modulus[1] & LIMB_MASK) +
                 (uint64_t)(cleared >> LIMB_BITS);
        const __m512i xs = _mm512_set1_epi64((long long)x), multiples = _mm512_set1_epi64((long long)multiple);
#pragma GCC unroll 16
        for (size_t v = 0; v < vector_count; v++)
            sum[v] += _mm512_madd52lo_epu64(_mm512_madd52lo_epu64(zero, xs, in->y[v]), multiples, in->modulus[v]);
#pragma GCC unroll 16
        for (size_t v = 0; v < vector_count; v++)
            sum[v] = _mm512_alignr_epi64(sum[v + 1], sum[v], 1) +
                     _mm512_madd52hi_epu64(_mm512_madd52hi_epu64(zero, xs, in->y[v]), multiples, in->modulus[v]);
    }
    sum[0] = _mm512_mask_set1_epi64(sum[0], 1, (long long)lowest);
#pragma GCC unroll 16
    for (size_t v = 0; v < vector_count; v++) result[v] = sum[v];
}

/* The limbs have a few more bits than the digits, and the reduction divides by all of them. So x is moved up by those.
 * The loop is compiled for the sizes of the usual keys, so that its sums stay in registers. */
WITH_IFMA void wide_montgomery_multiply(Digit *result, const Digit *x, const Digit *y, const Digit *modulus,
                                        size_t count, Digit inverse) {
    Operands in;
    in.limb_count = limbs_for(count);
    in.inverse = inverse;
    const size_t needed = vectors_for(in.limb_count), extra_bits = in.limb_count * LIMB_BITS - count * DIGIT_BITS;
    const size_t vector_count = needed <= 3 ? 3 : needed <= 5 ? 5 : needed <= 8 ? 8 : MOST_VECTORS;
    __m512i limbs[MOST_VECTORS];
    cut_into_limbs(limbs, needed, x, count);
    for (size_t v = 0; v < needed; v++) {
        const __m512i below = _mm512_alignr_epi64(limbs[v], v ? limbs[v - 1] : _mm512_setzero_si512(), LANES - 1);
        const __m512i moved =
            _mm512_slli_epi64(limbs[v], extra_bits) | _mm512_srli_epi64(below, LIMB_BITS - extra_bits);
        _mm512_storeu_si512(in.x + v * LANES, moved & (long long)LIMB_MASK);
    }
    cut_into_limbs(in.y, vector_count, y, count);
    cut_into_limbs(in.modulus, vector_count, modulus, count);
    switch (vector_count) {
    case 3: reduce_in_vectors(limbs, &in, 3); break;
    case 5: reduce_in_vectors(limbs, &in, 5); break;
    case 8: reduce_in_vectors(limbs, &in, 8); break;
    default: reduce_in_vectors(limbs, &in, MOST_VECTORS);
    }
    join_limbs(result, count + 1, (const uint64_t *)limbs, in.limb_count);
}
