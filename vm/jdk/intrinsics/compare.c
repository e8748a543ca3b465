/* Comparing strings and arrays. */
#include "vm/jdk/intrinsics/support.h"

typedef uint64_t Word __attribute__((aligned(1)));

/* Bytes. More than the second are compared out of line, so that fewer need no saving of registers. */
enum { LONG_RUN = 4 * VECTOR, MOST_IN_LINE = 4 * LONG_RUN };

static inline uint32_t differing_lanes(const uint8_t *left, const uint8_t *right) {
    return lanes_of(_mm_cmpeq_epi8(load_vector(left), load_vector(right))) ^ ALL_LANES;
}

/* The C library's memcmp has the widest vectors, but does not say where a difference is. */
static __attribute__((noinline)) size_t skip_equal_runs(const uint8_t *left, const uint8_t *right, size_t size) {
    size_t at = 0;
    for (size_t run = LONG_RUN; run >= LONG_RUN && size - at >= LONG_RUN;) {
        if (run > size - at) run = size - at;
        if (memcmp(left + at, right + at, run) != 0) {
            run /= 4;
        } else {
            at += run;
            run *= 4;
        }
    }
    return at;
}

/* Needs a vector's worth of readable bytes before the end of each range. */
static ALWAYS_INLINE size_t common_prefix(const uint8_t *left, const uint8_t *right, size_t size) {
    const size_t same = UNLIKELY(size > MOST_IN_LINE) ? skip_equal_runs(left, right, size) : 0;
    return same + FIRST_FLAGGED(size - same, at, differing_lanes(left + same + at, right + same + at));
}

/* A difference often comes early, so long work compares the start before it asks for a frame. */
static __attribute__((noinline)) IntrinsicResult long_common_prefix(const uint8_t *left, const uint8_t *right,
                                                                    size_t size) {
    if (!work_is_long(size)) return (IntrinsicResult)common_prefix(left, right, size);
    size_t same = common_prefix(left, right, SHORT_WORK);
    if (same < SHORT_WORK) return (IntrinsicResult)same;
    Thread *t = intrinsic_open_frame();
    if (!t) return INTRINSIC_REFUSED;
    for (Slice slice = {.start = same};
         same == slice.start + slice.size && slice_next(t, &slice, size) && thread_poll(t);)
        same += common_prefix(left + same, right + same, slice.size);
    return (IntrinsicResult)same;
}

static __attribute__((noinline)) IntrinsicResult long_equals(const uint8_t *left, const uint8_t *right, size_t size) {
    if (!work_is_long(size)) return !memcmp(left, right, size);
    const IntrinsicResult same = long_common_prefix(left, right, size);
    return same == INTRINSIC_REFUSED ? same : (size_t)same == size;
}

/* The padding after an array's last element is zero, so whole words can be compared. */
IntrinsicResult compare_equal_strings(Ref left, Ref right) {
    const size_t size = (size_t)array_length(left);
    if (size != (size_t)array_length(right)) return false;
    const uint8_t *a = array_data(left), *b = array_data(right);
    if (size > LONG_RUN) return long_equals(a, b, size);
    for (size_t at = 0; at < size; at += sizeof(Word))
        if (*(const Word *)(a + at) != *(const Word *)(b + at)) return false;
    return true;
}

static ALWAYS_INLINE size_t shorter_size(Ref left, Ref right) {
    return (size_t)array_length(array_length(left) < array_length(right) ? left : right);
}

/* Of two strings whose first `same` bytes are all that they have in common. */
static ALWAYS_INLINE int32_t order(Ref left, Ref right, size_t same, int32_t unit_size) {
    if (same == shorter_size(left, right)) return (array_length(left) - array_length(right)) / unit_size;
    const int32_t index = (int32_t)same / unit_size;
    return unit_size == 1 ? *bytes_at(left, index) - *bytes_at(right, index)
                          : *chars_at(left, index) - *chars_at(right, index);
}

static __attribute__((noinline)) IntrinsicResult long_order(Ref left, Ref right, int32_t unit_size) {
    const IntrinsicResult same = long_common_prefix(array_data(left), array_data(right), shorter_size(left, right));
    return same == INTRINSIC_REFUSED ? same : order(left, right, (size_t)same, unit_size);
}

static ALWAYS_INLINE IntrinsicResult compare_strings(Ref left, Ref right, int32_t unit_size) {
    const size_t size = shorter_size(left, right);
    if (UNLIKELY(size > MOST_IN_LINE)) return long_order(left, right, unit_size);
    return order(left, right, common_prefix(array_data(left), array_data(right), size), unit_size);
}

IntrinsicResult compare_latin1(Ref left, Ref right) { return compare_strings(left, right, sizeof(uint8_t)); }
IntrinsicResult compare_utf16(Ref left, Ref right) { return compare_strings(left, right, sizeof(uint16_t)); }

static size_t short_common_prefix(const uint8_t *left, const uint8_t *right, size_t size) {
    size_t at = 0;
    while (at < size && left[at] == right[at]) at++;
    return at;
}

static __attribute__((noinline)) IntrinsicResult long_mismatch(const uint8_t *left, const uint8_t *right, size_t size,
                                                               int32_t log2_size) {
    const IntrinsicResult same = long_common_prefix(left, right, size);
    return same == INTRINSIC_REFUSED ? same : (size_t)same == size ? -1 : same >> log2_size;
}

/* Its -1 says that no element is left to compare. */
IntrinsicResult compare_mismatch(Ref left, int64_t left_offset, Ref right, int64_t right_offset, int32_t length,
                                 int32_t log2_size) {
    const uint8_t *a = unsafe_address(left, left_offset), *b = unsafe_address(right, right_offset);
    const size_t size = (size_t)length << log2_size;
    if (UNLIKELY(size > MOST_IN_LINE)) return long_mismatch(a, b, size, log2_size);
    const size_t same = size >= VECTOR || (left && right) ? common_prefix(a, b, size) : short_common_prefix(a, b, size);
    return same == size ? -1 : (int32_t)(same >> log2_size);
}
