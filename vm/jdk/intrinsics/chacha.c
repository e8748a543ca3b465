/* ChaCha20's key stream and Poly1305, as in RFC 8439. No branch or address depends on a secret. */
#include "vm/jdk/intrinsics/support.h"

enum { WORDS = 16, FIRST_KEY_WORD = 4, COUNTER_WORD = 12, DOUBLE_ROUNDS = 10 };
enum { STREAM_SIZE = 1024 }; /* Of the library's buffer. */

#define QUARTER_STEP(sum, addend, mixed, bits) \
    (x[sum] += x[addend], x[mixed] ^= x[sum], x[mixed] = x[mixed] << (bits) | x[mixed] >> (32 - (bits)))
#define QUARTER_ROUND(a, b, c, d) \
    (QUARTER_STEP(a, b, d, 16), QUARTER_STEP(c, d, b, 12), QUARTER_STEP(a, b, d, 8), QUARTER_STEP(c, d, b, 7))

/* For __builtin_shufflevector: the lanes of two vectors of `size` by turns, from lane `at` on. */
#define ZIP_2(size, at) (at), (size) + (at)
#define ZIP_4(size, at) ZIP_2(size, at), ZIP_2(size, (at) + 1)
#define ZIP_8(size, at) ZIP_4(size, at), ZIP_4(size, (at) + 2)
#define ZIP_16(size, at) ZIP_8(size, at), ZIP_8(size, (at) + 4)

/* Defines a function that makes a block in each lane of its vectors, and gives how many bytes those are. Zipping the
 * two halves of the result four times over puts the words of each block in a row. */
#define KEY_STREAM(name, lanes, feature)                                                                               \
    NEEDS(feature) static int32_t name(const uint32_t *state, void *stream) {                                          \
        typedef uint32_t Vector __attribute__((vector_size(4 * (lanes))));                                             \
        Vector start[WORDS], x[WORDS];                                                                                 \
        UNROLLED for (int word = 0; word < WORDS; word++) start[word] = (Vector){0} + state[word];                     \
        UNROLLED for (uint32_t lane = 0; lane < (lanes); lane++) start[COUNTER_WORD][lane] += lane;                    \
        UNROLLED for (int word = 0; word < WORDS; word++) x[word] = start[word];                                       \
        for (int round = 0; round < DOUBLE_ROUNDS; round++) {                                                          \
            UNROLLED for (int i = 0; i < 4; i++) QUARTER_ROUND(i, 4 + i, 8 + i, 12 + i);                               \
            UNROLLED for (int i = 0; i < 4; i++) QUARTER_ROUND(i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4); \
        }                                                                                                              \
        UNROLLED for (int word = 0; word < WORDS; word++) x[word] += start[word];                                      \
        UNROLLED for (int step = 0; step < 4; step++) {                                                                \
            UNROLLED for (int word = 0; word < WORDS; word++) start[word] = x[word];                                   \
            UNROLLED for (size_t i = 0; i < WORDS / 2; i++) {                                                          \
                x[2 * i] = __builtin_shufflevector(start[i], start[i + WORDS / 2], ZIP_##lanes(lanes, 0));             \
                x[2 * i + 1] =                                                                                         \
                    __builtin_shufflevector(start[i], start[i + WORDS / 2], ZIP_##lanes(lanes, (lanes) / 2));          \
            }                                                                                                          \
        }                                                                                                              \
        memcpy(stream, x, sizeof x);                                                                                   \
        return sizeof x;                                                                                               \
    }
#define UNROLLED _Pragma("GCC unroll 16")
KEY_STREAM(four_blocks, 4, "sse2")
KEY_STREAM(eight_blocks, 8, "avx2")
KEY_STREAM(sixteen_blocks, 16, "avx512f")

/* The counter wraps, as the library's does. That drops any blocks beyond the end of its stream. */
IntrinsicResult chacha_key_stream(Ref state, Ref stream) {
    if (!has_range(state, 0, WORDS) || !has_range(stream, 0, STREAM_SIZE)) return INTRINSIC_REFUSED;
    uint32_t words[WORDS];
    memcpy(words, array_data(state), sizeof words);
    memcpy(words, "expand 32-byte k", FIRST_KEY_WORD * sizeof *words);
    return (CPU_HAS(AVX512F) ? sixteen_blocks : CPU_HAS(AVX2) ? eight_blocks : four_blocks)(words, array_data(stream));
}

enum { LIMBS = 5, LIMB_BITS = 26, LIMB_MASK = (1 << LIMB_BITS) - 1, MAC_BLOCK = 16 };
typedef unsigned __int128 Wide;

/* A number of a few bits more than 130. */
typedef struct {
    Wide low;
    uint64_t top;
} Residue;

/* The library's limbs are signed. Adding `multiple` times the prime, 2^130 - 5, keeps their sum from being negative. */
static Residue residue_of(const int64_t *limbs, int64_t multiple) {
    __int128 rest = 0;
    for (int i = LIMBS; --i;) rest = rest * (1 << LIMB_BITS) + limbs[i] + (i == LIMBS - 1 ? multiple << LIMB_BITS : 0);
    const int64_t first = limbs[0] - 5 * multiple;
    rest += first >> LIMB_BITS;
    return (Residue){(Wide)rest << LIMB_BITS | (uint64_t)(first & LIMB_MASK), (uint64_t)(rest >> (128 - LIMB_BITS))};
}

/* Clamping has cleared the key's top bits and the two lowest of its high word. So what passes 2^128 in a product with
 * that word is a multiple of 2^130, which is 5 modulo the prime. */
static Residue absorb(Residue sum, Wide block, uint64_t key_low, uint64_t key_high) {
    const uint64_t top = sum.top + 1 + __builtin_add_overflow(sum.low, block, &sum.low);
    const uint64_t low = (uint64_t)sum.low, high = (uint64_t)(sum.low >> 64), wrapped = key_high + (key_high >> 2);
    const Wide first = (Wide)low * key_low + (Wide)high * wrapped;
    const Wide second = (Wide)low * key_high + (Wide)high * key_low + (Wide)(top * wrapped) + (first >> 64);
    const uint64_t third = top * key_low + (uint64_t)(second >> 64);
    sum.top = (third & 3) + __builtin_add_overflow(second << 64 | (uint64_t)first, (Wide)(third >> 2) * 5, &sum.low);
    return sum;
}

/* The two arrays are the limbs of the receiver's sum and key. */
IntrinsicResult chacha_authenticate(__attribute__((unused)) Ref mac, Ref bytes, int32_t start, int32_t length,
                                    Ref sum_limbs, Ref key_limbs) {
    if (!has_range(bytes, start, length) || !has_range(sum_limbs, 0, LIMBS) || !has_range(key_limbs, 0, LIMBS))
        return INTRINSIC_REFUSED;
    if (length < MAC_BLOCK) return 0; /* Only absorbing a block reduces the sum again. */
    RERUN_BLOCKED_IF_LONG((size_t)length);
    int64_t *limbs = array_data(sum_limbs);
    const Wide key = residue_of(array_data(key_limbs), 0).low;
    Residue sum = residue_of(limbs, 1);
    for (const uint8_t *at = bytes_at(bytes, start); length >= MAC_BLOCK; at += MAC_BLOCK, length -= MAC_BLOCK) {
        Wide block;
        memcpy(&block, at, sizeof block);
        sum = absorb(sum, block, (uint64_t)key, (uint64_t)(key >> 64));
    }
    for (int i = 0; i < LIMBS; i++) limbs[i] = (int64_t)(sum.low >> i * LIMB_BITS) & LIMB_MASK;
    limbs[LIMBS - 1] += (int64_t)sum.top << (128 - (LIMBS - 1) * LIMB_BITS);
    return 0;
}
