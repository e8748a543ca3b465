/* The checksums of java.util.zip, whose callers have checked the ranges. libdeflate has vector code for CRC-32 and
 * Adler-32, which zlib has not, but none for AVX-512. */
#include "vm/jdk/intrinsics/crc_fold.h"
#include "vm/jdk/intrinsics/support.h"
#include <libdeflate.h>
#include <nmmintrin.h>
#include <wmmintrin.h>

/* Adds a message, which is not empty, to a sum. */
typedef uint32_t Checksum(uint32_t sum, const uint8_t *message, size_t length);

static __attribute__((noinline)) IntrinsicResult add_in_slices(Checksum *checksum, uint32_t sum, const uint8_t *message,
                                                               size_t length) {
    Thread *t = intrinsic_open_frame();
    if (!t) return INTRINSIC_REFUSED;
    for (Slice slice = {0}; slice_next(t, &slice, length) && thread_poll(t);)
        sum = checksum(sum, message + slice.start, slice.size);
    return sum;
}

static ALWAYS_INLINE IntrinsicResult add(Checksum *checksum, uint32_t sum, const uint8_t *message, size_t length) {
    if (work_is_long(length)) return add_in_slices(checksum, sum, message, length);
    return length ? checksum(sum, message, length) : sum;
}

/* A CRC-32 is its register with all bits inverted. */
static uint32_t crc32(uint32_t sum, const uint8_t *message, size_t length) {
    if (!crc_is_worth_folding(length)) return libdeflate_crc32(sum, message, length);
    _Alignas(VECTOR) uint8_t folded[CRC_FOLDED_SIZE]; /* Or libdeflate would begin byte by byte. */
    const size_t done = crc_fold(CRC_32, ~sum, message, length, folded);
    return libdeflate_crc32(libdeflate_crc32(~0U, folded, sizeof folded), message + done, length - done);
}

static uint32_t adler32(uint32_t sum, const uint8_t *message, size_t length) {
    return libdeflate_adler32(sum, message, length);
}

#define CHECKSUM(name)                                                                                                \
    IntrinsicResult checksum_##name##_of_memory(uint32_t sum, const uint8_t *memory, int32_t start, int32_t length) { \
        return add(name, sum, memory + start, (size_t)length);                                                        \
    }                                                                                                                 \
    IntrinsicResult checksum_##name##_of_array(uint32_t sum, Ref array, int32_t start, int32_t length) {              \
        return add(name, sum, bytes_at(array, start), (size_t)length);                                                \
    }                                                                                                                 \
    uint32_t checksum_##name##_of_byte(uint32_t sum, int32_t byte) { return name(sum, &(uint8_t){(uint8_t)byte}, 1); }
CHECKSUM(crc32)
CHECKSUM(adler32)

typedef uint64_t Word __attribute__((aligned(1)));

enum { STREAM = 128 /* Bytes. */ };

NEEDS("sse4.2") static uint32_t crc32c_of_zeros(uint32_t crc, size_t count) {
    while (count--) crc = _mm_crc32_u8(crc, 0);
    return crc;
}

/* What STREAM zeros would make of `crc`. The reduction that follows the product counts for eight of them. */
NEEDS("sse4.2,pclmul") static uint64_t skip_stream(uint64_t crc) {
    const int64_t factor = CACHED(crc32c_of_zeros(1, STREAM - sizeof(Word)));
    return _mm_crc32_u64(0, (uint64_t)_mm_clmulepi64_si128((__m128i){(int64_t)crc}, (__m128i){factor}, 0)[0]);
}

/* The instruction takes three cycles, and one can start in each. */
NEEDS("sse4.2,pclmul") static uint32_t crc32c_by_words(uint64_t crc, const uint8_t *at, const uint8_t *end) {
    for (; end - at >= 3 * STREAM; at += 3 * STREAM) {
        uint64_t second = 0, third = 0;
#pragma GCC unroll 16
        for (const uint8_t *word = at; word < at + STREAM; word += sizeof(Word)) {
            crc = _mm_crc32_u64(crc, *(const Word *)word);
            second = _mm_crc32_u64(second, *(const Word *)(word + STREAM));
            third = _mm_crc32_u64(third, *(const Word *)(word + 2 * STREAM));
        }
        crc = skip_stream(skip_stream(crc) ^ second) ^ third;
    }
    for (; end - at >= (ptrdiff_t)sizeof(Word); at += sizeof(Word)) crc = _mm_crc32_u64(crc, *(const Word *)at);
    while (at < end) crc = _mm_crc32_u8((uint32_t)crc, *at++);
    return (uint32_t)crc;
}

static __attribute__((noinline)) uint32_t crc32c_by_folding(uint32_t crc, const uint8_t *message, size_t length) {
    uint8_t folded[CRC_FOLDED_SIZE];
    const size_t done = crc_fold(CRC_32C, crc, message, length, folded);
    return crc32c_by_words(crc32c_by_words(0, folded, folded + sizeof folded), message + done, message + length);
}

static inline uint32_t crc32c(uint32_t crc, const uint8_t *message, size_t length) {
    return crc_is_worth_folding(length) ? crc32c_by_folding(crc, message, length)
                                        : crc32c_by_words(crc, message, message + length);
}

IntrinsicResult checksum_crc32c_of_memory(uint32_t crc, const uint8_t *memory, int32_t start, int32_t end) {
    if (!CPU_HAS(SSE4_2) || !CPU_HAS(PCLMULQDQ)) return INTRINSIC_REFUSED;
    return add(crc32c, crc, memory + start, (size_t)(end - start));
}

IntrinsicResult checksum_crc32c_of_array(uint32_t crc, Ref array, int32_t start, int32_t end) {
    return checksum_crc32c_of_memory(crc, array_data(array), start, end);
}
