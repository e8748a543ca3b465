/* Big-endian numbers in vectors, for the cryptographic intrinsics. */
#pragma once
#include "vm/jdk/intrinsics/support.h"
#include <tmmintrin.h>

NEEDS("ssse3") static ALWAYS_INLINE __m128i reverse_vector(__m128i bytes) {
    return _mm_shuffle_epi8(bytes, _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

NEEDS("ssse3") static ALWAYS_INLINE __m128i reverse_each_word(__m128i bytes) {
    return _mm_shuffle_epi8(bytes, _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3));
}
