/* java.util.Base64's loops over whole groups, each three bytes or four letters. A vector takes four groups. */
#include "vm/jdk/intrinsics/support.h"
#include <sys/param.h>
#include <tmmintrin.h>

#define WITH_SHUFFLES NEEDS("ssse3")

typedef int8_t Bytes16 __attribute__((vector_size(VECTOR)));
typedef uint32_t Groups __attribute__((vector_size(VECTOR)));

enum { GROUP_BYTES = 3, GROUP_LETTERS = 4, VECTOR_BYTES = VECTOR / GROUP_LETTERS * GROUP_BYTES };
enum { FIRST_SMALL = 26, FIRST_DIGIT = 52, FIRST_SIGN = 62 };

/* The letters for 62 and 63. */
typedef struct {
    int8_t first, second;
} Signs;

static Signs signs_for(bool is_url) { return is_url ? (Signs){'-', '_'} : (Signs){'+', '/'}; }

static inline Bytes16 choose(Bytes16 mask, Bytes16 if_set, Bytes16 if_clear) {
    return (mask & if_set) | (~mask & if_clear);
}

WITH_SHUFFLES static ALWAYS_INLINE __m128i encode_vector(__m128i bytes, Signs signs) {
    const Groups bits =
        (Groups)_mm_shuffle_epi8(bytes, _mm_setr_epi8(2, 1, 0, -1, 5, 4, 3, -1, 8, 7, 6, -1, 11, 10, 9, -1));
    const Bytes16 value = (Bytes16)(bits >> 18 | (bits >> 4 & 0x3f00) | (bits << 10 & 0x3f0000) | (bits & 0x3f) << 24);
    const Bytes16 letter = value + 'A' + ((value >= FIRST_SMALL) & (int8_t)('a' - 'A' - FIRST_SMALL)) +
                           ((value >= FIRST_DIGIT) & (int8_t)('0' - 'a' - FIRST_DIGIT + FIRST_SMALL));
    const Bytes16 sign = ((value == FIRST_SIGN) & signs.first) | ((value > FIRST_SIGN) & signs.second);
    return (__m128i)choose(value >= FIRST_SIGN, sign, letter);
}

WITH_SHUFFLES static void encode(uint8_t *to, const uint8_t *from, size_t size, Signs signs) {
    for (; size >= VECTOR; size -= VECTOR_BYTES, from += VECTOR_BYTES, to += VECTOR)
        store_vector(to, encode_vector(load_vector(from), signs));
    __m128i rest[2] = {0};
    memcpy(rest, from, size);
    rest[1] = encode_vector(_mm_srli_si128(rest[0], VECTOR_BYTES), signs);
    rest[0] = encode_vector(rest[0], signs);
    memcpy(to, rest, size / GROUP_BYTES * GROUP_LETTERS);
}

IntrinsicResult base64_encode_block(__attribute__((unused)) Ref encoder, Ref source, int32_t start, int32_t end,
                                    Ref target, int32_t target_start, int32_t is_url) {
    const int32_t size = end - start;
    if (!CPU_HAS(SSSE3) || source == target || !has_range(source, start, size) || size % GROUP_BYTES ||
        !has_range(target, target_start, size / GROUP_BYTES * GROUP_LETTERS))
        return INTRINSIC_REFUSED;
    RERUN_BLOCKED_IF_LONG((size_t)size);
    encode(bytes_at(target, target_start), bytes_at(source, start), (size_t)size, signs_for(is_url));
    return 0;
}

/* Gives how many of the groups come before the first letter that is not in the alphabet. */
WITH_SHUFFLES static ALWAYS_INLINE size_t decode_vector(__m128i letters, Signs signs, __m128i *bytes) {
    const Bytes16 c = (Bytes16)letters;
    const Bytes16 is_capital = (c >= 'A') & (c <= 'Z'), is_small = (c >= 'a') & (c <= 'z'),
                  is_digit = (c >= '0') & (c <= '9'), is_first = c == signs.first, is_second = c == signs.second;
    const Bytes16 value = (is_capital & (c - 'A')) | (is_small & (c - (int8_t)('a' - FIRST_SMALL))) |
                          (is_digit & (c - (int8_t)('0' - FIRST_DIGIT))) | (is_first & FIRST_SIGN) |
                          (is_second & (FIRST_SIGN + 1));
    const __m128i halves = _mm_maddubs_epi16((__m128i)value, _mm_set1_epi16(1 << 8 | 1 << 6));
    const __m128i groups = _mm_madd_epi16(halves, _mm_set1_epi32(1 << 16 | 1 << 12));
    *bytes = _mm_shuffle_epi8(groups, _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1));
    const uint32_t valid = lanes_of((__m128i)(is_capital | is_small | is_digit | is_first | is_second));
    return (size_t)__builtin_ctz(~valid) / GROUP_LETTERS;
}

/* Gives the number of groups that it decoded. */
WITH_SHUFFLES static size_t decode(uint8_t *to, const uint8_t *from, size_t count, Signs signs) {
    enum { GROUPS = VECTOR / GROUP_LETTERS };
    size_t done = 0, valid = 0;
    __m128i bytes = {0};
    while (count - done >= GROUPS &&
           (valid = decode_vector(load_vector(from + done * GROUP_LETTERS), signs, &bytes)) == GROUPS) {
        memcpy(to + done * GROUP_BYTES, &bytes, VECTOR_BYTES);
        done += GROUPS;
    }
    if (count - done < GROUPS) {
        __m128i rest = {0};
        memcpy(&rest, from + done * GROUP_LETTERS, (count - done) * GROUP_LETTERS);
        valid = decode_vector(rest, signs, &bytes);
    }
    const __m128i last = bytes;
    memcpy(to + done * GROUP_BYTES, &last, valid * GROUP_BYTES);
    return done + valid;
}

/* It may stop early, and so leaves to its caller whatever does not fit, and the rest of long work. */
IntrinsicResult base64_decode_block(__attribute__((unused)) Ref decoder, Ref source, int32_t start, int32_t end,
                                    Ref target, int32_t target_start, int32_t is_url) {
    if (!CPU_HAS(SSSE3) || source == target || !has_range(source, start, end - start) ||
        !has_range(target, target_start, 0))
        return INTRINSIC_REFUSED;
    const int32_t given = (end - start) / GROUP_LETTERS, room = (array_length(target) - target_start) / GROUP_BYTES;
    const size_t count = (size_t)MIN(MIN(given, room), SLICE_SIZE / GROUP_LETTERS);
    return (int32_t)decode(bytes_at(target, target_start), bytes_at(source, start), count, signs_for(is_url)) *
           GROUP_BYTES;
}
