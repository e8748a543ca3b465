/* GCM's hash, by carry-less multiplication. With its bytes reversed it is POLYVAL, whose bits are in the processor's
 * order (RFC 8452, appendix A). */
#include "vm/jdk/intrinsics/byte_order.h"
#include <wmmintrin.h>

#define WITH_PRODUCTS NEEDS("pclmul,ssse3")
/* POLYVAL's polynomial is x^128 + 1, plus x^64 times this. */
#define POLYNOMIAL_MIDDLE ((int64_t)0xc200000000000000)

enum { BATCH = 4 /* Blocks that share a reduction. */, SWAPPED_HALVES = 0x4e };

typedef struct {
    __m128i low, middle, high;
} Sum;

WITH_PRODUCTS static ALWAYS_INLINE Sum add_product(Sum sum, __m128i a, __m128i b) {
    return (Sum){sum.low ^ _mm_clmulepi64_si128(a, b, 0x00),
                 sum.middle ^ _mm_clmulepi64_si128(a, b, 0x01) ^ _mm_clmulepi64_si128(a, b, 0x10),
                 sum.high ^ _mm_clmulepi64_si128(a, b, 0x11)};
}

static __m128i swap_halves(__m128i value) { return _mm_shuffle_epi32(value, SWAPPED_HALVES); }

WITH_PRODUCTS static ALWAYS_INLINE __m128i divide_by_x64(__m128i value) {
    return swap_halves(value) ^ _mm_clmulepi64_si128(value, (__m128i){POLYNOMIAL_MIDDLE}, 0x00);
}

/* Divides by x^128, as POLYVAL's product does. */
WITH_PRODUCTS static ALWAYS_INLINE __m128i reduce(Sum sum) {
    return divide_by_x64(divide_by_x64(sum.low) ^ sum.middle) ^ sum.high;
}

WITH_PRODUCTS static ALWAYS_INLINE __m128i multiply(__m128i a, __m128i b) {
    return reduce(add_product((Sum){0}, a, b));
}

/* No branch depends on the key. */
static __m128i times_x(int64_t high, int64_t low) {
    const int64_t overflow = high >> 63;
    return (__m128i){low << 1 ^ (overflow & 1), (high << 1 | (low < 0)) ^ (overflow & POLYNOMIAL_MIDDLE)};
}

WITH_PRODUCTS static __m128i absorb(__m128i state, __m128i key, const __m128i *blocks, int32_t count) {
    __m128i powers[BATCH] = {key};
    for (int i = 1; i < BATCH && count >= BATCH; i++) powers[i] = multiply(powers[i - 1], key);
    for (; count >= BATCH; count -= BATCH, blocks += BATCH) {
        Sum sum = {0};
#pragma GCC unroll BATCH
        for (int i = 1; i < BATCH; i++)
            sum = add_product(sum, reverse_vector(load_vector(blocks + i)), powers[BATCH - 1 - i]);
        state = reduce(add_product(sum, state ^ reverse_vector(load_vector(blocks)), powers[BATCH - 1]));
    }
    while (count-- > 0) state = multiply(state ^ reverse_vector(load_vector(blocks++)), key);
    return state;
}

/* The state and the key are two longs each, the high one first. The library has checked the range. */
IntrinsicResult ghash_process_blocks(Ref bytes, int32_t start, int32_t count, Ref state, Ref key) {
    if (!CPU_HAS(PCLMULQDQ) || !CPU_HAS(SSSE3)) return INTRINSIC_REFUSED;
    RERUN_BLOCKED_IF_LONG((size_t)count * VECTOR);
    const int64_t *halves = array_data(key);
    const __m128i hash = absorb(swap_halves(load_vector(array_data(state))), times_x(halves[0], halves[1]),
                                (const __m128i *)bytes_at(bytes, start), count);
    store_vector(array_data(state), swap_halves(hash));
    return 0;
}
