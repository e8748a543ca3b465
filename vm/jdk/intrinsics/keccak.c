/* The permutation under SHA-3 and SHAKE (FIPS 202, section 3). AVX-512 has a register for each of its 25 lanes, and
 * does any function of three of them in one instruction. Only the low word of each register counts. */
#include "vm/jdk/intrinsics/support.h"
#include <immintrin.h>

#define WITH_AVX512 NEEDS("avx512f,avx512vl")
#define EACH(i, count) _Pragma("GCC unroll 25") for (int i = 0; i < (count); i++)

enum { SIDE = 5, STATE_LANES = SIDE * SIDE, ROUNDS = 24 };
enum { XOR_ALL = 0x96, XOR_WITH_LAST_UNLESS_SECOND = 0xd2 }; /* Truth tables. */

typedef uint64_t Lane __attribute__((vector_size(VECTOR)));
#define LOGIC(table, a, b, c) (Lane) _mm_ternarylogic_epi64((__m128i)(a), (__m128i)(b), (__m128i)(c), table)

static const uint64_t round_constants[ROUNDS] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b,
    0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088,
    0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
    0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};
static const uint8_t rotations[STATE_LANES] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                               25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};

WITH_AVX512 static ALWAYS_INLINE Lane rotated(Lane lane, int bits) {
    return bits ? lane << bits | lane >> (64 - bits) : lane;
}

WITH_AVX512 static void permute(uint64_t *state) {
    Lane a[STATE_LANES], b[STATE_LANES], parity[SIDE];
    EACH(i, STATE_LANES) a[i] = (Lane){state[i]};
#pragma GCC unroll 4
    for (int round = 0; round < ROUNDS; round++) {
        EACH(x, SIDE)
        parity[x] =
            LOGIC(XOR_ALL, LOGIC(XOR_ALL, a[x], a[x + SIDE], a[x + 2 * SIDE]), a[x + 3 * SIDE], a[x + 4 * SIDE]);
        EACH(x, SIDE) {
            const Lane left = parity[(x + SIDE - 1) % SIDE], right = rotated(parity[(x + 1) % SIDE], 1);
            EACH(y, SIDE)
            b[y + (2 * x + 3 * y) % SIDE * SIDE] =
                rotated(LOGIC(XOR_ALL, a[x + y * SIDE], left, right), rotations[x + y * SIDE]);
        }
        EACH(i, STATE_LANES) {
            const Lane *row = b + i / SIDE * SIDE;
            a[i] = LOGIC(XOR_WITH_LAST_UNLESS_SECOND, b[i], row[(i + 1) % SIDE], row[(i + 2) % SIDE]);
        }
        a[0] ^= round_constants[round];
    }
    EACH(i, STATE_LANES) state[i] = a[i][0];
}

IntrinsicResult keccak_permute(Ref state) {
    if (!CPU_HAS(AVX512F) || !CPU_HAS(AVX512VL) || !has_range(state, 0, STATE_LANES)) return INTRINSIC_REFUSED;
    permute(array_data(state));
    return 0;
}
