/* One block of MD5, SHA-1 or SHA-2, by the processor's SHA instructions, by AVX-512 or else by libmd. The library has
 * checked that the block is in bounds. */
#include "vm/jdk/intrinsics/byte_order.h"
#include <immintrin.h>
#include <md5.h>
#include <sha1.h>
#include <sha2.h>

#define PROVIDER "sun/security/provider/"
#define STATE(digest, class_name) array_data(FIELD(Ref, digest, PROVIDER class_name, "state"))
#define WITH_SHA NEEDS("sha,sse4.1")

/* A vector holds four words of the message schedule, and serves four rounds. */
enum { BLOCK_VECTORS = 4, SHA1_STEPS = 20, SHA256_STEPS = 16, REVERSED_WORDS = 0x1b, SWAPPED_PAIRS = 0xb1 };

static bool has_sha_instructions(void) { return CPU_HAS(SHA) && CPU_HAS(SSE4_1); }

/* The instruction takes its choice of function only as a literal. */
WITH_SHA static ALWAYS_INLINE __m128i sha1_step(__m128i abcd, __m128i words, int step) {
    switch (step / 5) {
    case 0: return _mm_sha1rnds4_epu32(abcd, words, 0);
    case 1: return _mm_sha1rnds4_epu32(abcd, words, 1);
    case 2: return _mm_sha1rnds4_epu32(abcd, words, 2);
    default: return _mm_sha1rnds4_epu32(abcd, words, 3);
    }
}

/* These instructions want the first word in the highest lane. */
WITH_SHA static void sha1_in_hardware(uint32_t *state, const uint8_t *block) {
    const __m128i first_abcd = _mm_shuffle_epi32(load_vector(state), REVERSED_WORDS),
                  first_e = _mm_set_epi32((int)state[4], 0, 0, 0);
    __m128i w[SHA1_STEPS], abcd = first_abcd, before = abcd;
#pragma GCC unroll SHA1_STEPS
    for (int i = 0; i < SHA1_STEPS; i++) {
        w[i] = i < BLOCK_VECTORS ? reverse_vector(load_vector(block + i * VECTOR))
                                 : _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(w[i - 4], w[i - 3]) ^ w[i - 2], w[i - 1]);
        const __m128i with_e = i ? _mm_sha1nexte_epu32(before, w[i]) : _mm_add_epi32(first_e, w[i]);
        before = abcd;
        abcd = sha1_step(abcd, with_e, i);
    }
    store_vector(state, _mm_shuffle_epi32(_mm_add_epi32(abcd, first_abcd), REVERSED_WORDS));
    state[4] = (uint32_t)_mm_extract_epi32(_mm_sha1nexte_epu32(before, first_e), 3);
}

WITH_SHA static ALWAYS_INLINE __m128i sha256_next_words(const __m128i *w) {
    const __m128i partial = _mm_add_epi32(_mm_sha256msg1_epu32(w[-4], w[-3]), _mm_alignr_epi8(w[-1], w[-2], 4));
    return _mm_sha256msg2_epu32(partial, w[-1]);
}

/* The vectors are named from their highest lane. */
WITH_SHA static void sha256_in_hardware(uint32_t *state, const uint8_t *block, const uint32_t *constants) {
    const __m128i cdab = _mm_shuffle_epi32(load_vector(state), SWAPPED_PAIRS),
                  ghef = _mm_shuffle_epi32(load_vector(state + 4), SWAPPED_PAIRS);
    const __m128i first_abef = _mm_unpacklo_epi64(ghef, cdab), first_cdgh = _mm_unpackhi_epi64(ghef, cdab);
    __m128i w[SHA256_STEPS], abef = first_abef, cdgh = first_cdgh;
#pragma GCC unroll SHA256_STEPS
    for (int i = 0; i < SHA256_STEPS; i++) {
        w[i] = i < BLOCK_VECTORS ? reverse_each_word(load_vector(block + i * VECTOR)) : sha256_next_words(w + i);
        const __m128i words = _mm_add_epi32(w[i], load_vector(constants + 4 * i));
        cdgh = _mm_sha256rnds2_epu32(cdgh, abef, words);
        abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(words, words));
    }
    abef = _mm_add_epi32(abef, first_abef);
    cdgh = _mm_add_epi32(cdgh, first_cdgh);
    store_vector(state, _mm_shuffle_epi32(_mm_unpackhi_epi64(abef, cdgh), SWAPPED_PAIRS));
    store_vector(state + 4, _mm_shuffle_epi32(_mm_unpacklo_epi64(abef, cdgh), SWAPPED_PAIRS));
}

enum { SHA512_ROUNDS = 80, SHA512_WORDS = 8, SHA512_BLOCK_WORDS = 16 };
typedef uint64_t WordPair __attribute__((vector_size(VECTOR)));
#define ROTATED(word, bits) ((word) >> (bits) | (word) << (64 - (bits)))

/* FIPS 180-4, section 6.4.2. The vector unit makes the schedule, two words at a time, beside the rounds. Those take the
 * working variables from places that move on by one each time. */
NEEDS("avx512f,avx512vl,bmi,bmi2")
static void sha512_with_vectors(uint64_t *state, const uint8_t *block, const uint64_t *constants) {
    enum { PAIRS = SHA512_BLOCK_WORDS / 2 };
    WordPair w[PAIRS];
    uint64_t v[SHA512_WORDS], added[SHA512_BLOCK_WORDS];
#pragma GCC unroll PAIRS
    for (int i = 0; i < PAIRS; i++) {
        w[i] = (WordPair)_mm_shuffle_epi32(reverse_each_word(load_vector(block + i * VECTOR)), SWAPPED_PAIRS);
        v[i] = state[i];
    }
    for (int first = 0; first < SHA512_ROUNDS; first += SHA512_BLOCK_WORDS) {
#pragma GCC unroll PAIRS
        for (int i = 0; i < PAIRS; i++)
            store_vector(added + 2 * i, (__m128i)w[i] + load_vector(constants + first + 2 * i));
        __asm__("" : "+m"(added)); /* Loading a word is cheaper than taking it out of a vector. */
#pragma GCC unroll SHA512_BLOCK_WORDS
        for (int i = 0; i < SHA512_BLOCK_WORDS; i++) {
#define VARIABLE(index) v[(SHA512_BLOCK_WORDS + (index)-i) % SHA512_WORDS]
            const uint64_t a = VARIABLE(0), b = VARIABLE(1), c = VARIABLE(2), e = VARIABLE(4);
            const uint64_t sum = VARIABLE(7) + added[i] + ((e & VARIABLE(5)) + (~e & VARIABLE(6))) +
                                 (ROTATED(e, 14) ^ ROTATED(e, 18) ^ ROTATED(e, 41));
            VARIABLE(3) += sum;
            VARIABLE(7) = sum + (((a ^ b) & (b ^ c)) ^ b) + (ROTATED(a, 28) ^ ROTATED(a, 34) ^ ROTATED(a, 39));
            if (i % 2) continue;
#define PAIR(index) w[(i / 2 + (index)) % PAIRS]
            const WordPair early = __builtin_shufflevector(PAIR(0), PAIR(1), 1, 2), late = PAIR(7);
            PAIR(0) += (ROTATED(early, 1) ^ ROTATED(early, 8) ^ early >> 7) +
                       __builtin_shufflevector(PAIR(4), PAIR(5), 1, 2) +
                       (ROTATED(late, 19) ^ ROTATED(late, 61) ^ late >> 6);
        }
    }
#pragma GCC unroll SHA512_WORDS
    for (int i = 0; i < SHA512_WORDS; i++) state[i] += v[i];
}

void digest_md5_block(Ref digest, Ref bytes, int32_t start) {
    MD5Transform(STATE(digest, "MD5"), bytes_at(bytes, start));
}

void digest_sha1_block(Ref digest, Ref bytes, int32_t start) {
    (has_sha_instructions() ? sha1_in_hardware : SHA1Transform)(STATE(digest, "SHA"), bytes_at(bytes, start));
}

void digest_sha256_block(Ref digest, Ref bytes, int32_t start) {
    uint32_t *state = STATE(digest, "SHA2");
    if (!has_sha_instructions()) return SHA256Transform(state, bytes_at(bytes, start));
    const Ref *constants = field_static_address(KNOWN_FIELD(PROVIDER "SHA2", "ROUND_CONSTS"));
    sha256_in_hardware(state, bytes_at(bytes, start), array_data(*constants));
}

void digest_sha512_block(Ref digest, Ref bytes, int32_t start) {
    uint64_t *state = STATE(digest, "SHA5");
    if (!CPU_HAS(AVX512F) || !CPU_HAS(AVX512VL) || !CPU_HAS(BMI2))
        return SHA512Transform(state, bytes_at(bytes, start));
    const Ref *constants = field_static_address(KNOWN_FIELD(PROVIDER "SHA5", "ROUND_CONSTS"));
    sha512_with_vectors(state, bytes_at(bytes, start), array_data(*constants));
}
