/* Finding a character or a string in a string, and replacing a character. Counts are checked, since threads can race on
 * a StringBuilder. */
#include "vm/core/objects/text.h"
#include "vm/jdk/intrinsics/support.h"
#include <sys/param.h>

enum { LATIN1 = sizeof(uint8_t), UTF16 = sizeof(uint16_t), NOT_FOUND = -1, LONGEST_WITHOUT_LIBRARY = 4 * VECTOR };

static ALWAYS_INLINE uint16_t unit_at(const uint8_t *units, ptrdiff_t index, int size) {
    return size == LATIN1 ? units[index] : ((const uint16_t *)units)[index];
}

static ALWAYS_INLINE __m128i units_equal(const uint8_t *units, uint16_t wanted, int size) {
    return size == LATIN1 ? _mm_cmpeq_epi8(load_vector(units), _mm_set1_epi8((char)wanted))
                          : _mm_cmpeq_epi16(load_vector(units), _mm_set1_epi16((short)wanted));
}

static ALWAYS_INLINE int32_t scan(Ref text, int32_t wanted, int32_t start, int32_t end, int size) {
    const uint8_t *from = bytes_at(text, start * size);
    const size_t span = (size_t)(end - start) * size;
    if (size == LATIN1 && span > LONGEST_WITHOUT_LIBRARY) {
        const uint8_t *found = memchr(from, wanted, span);
        return found ? start + (int32_t)(found - from) : NOT_FOUND;
    }
    const size_t offset = FIRST_FLAGGED(span, at, lanes_of(units_equal(from + at, (uint16_t)wanted, size)));
    return offset < span ? start + (int32_t)(offset / size) : NOT_FOUND;
}

/* What a long search is after often comes early, so it looks at the start before it blocks. */
static __attribute__((noinline)) IntrinsicResult scan_far(Ref text, int32_t wanted, int32_t start, int32_t end,
                                                          int size) {
    const int32_t near = start + SHORT_WORK / size, found = scan(text, wanted, start, near, size);
    if (found != NOT_FOUND) return found;
    if (!intrinsic_block(NULL, 0)) return INTRINSIC_REFUSED;
    return size == LATIN1 ? scan(text, wanted, near, end, LATIN1) : scan(text, wanted, near, end, UTF16);
}

static ALWAYS_INLINE IntrinsicResult find_unit(Ref text, int32_t wanted, int32_t start, int32_t end, int size) {
    if (start < 0) start = 0;
    if (end > array_length(text) / size) end = array_length(text) / size;
    if ((uint32_t)wanted >> 8 * size || start >= end) return NOT_FOUND;
    return work_is_long((size_t)(end - start) * size) ? scan_far(text, wanted, start, end, size)
                                                      : scan(text, wanted, start, end, size);
}

IntrinsicResult search_byte_between(Ref text, int32_t wanted, int32_t start, int32_t end) {
    return find_unit(text, wanted, start, end, LATIN1);
}

IntrinsicResult search_byte(Ref text, int32_t wanted, int32_t start) {
    return search_byte_between(text, wanted, start, INT32_MAX);
}

IntrinsicResult search_char_between(Ref text, int32_t wanted, int32_t start, int32_t end) {
    return find_unit(text, wanted, start, end, UTF16);
}

/* The last vector may overlap the one before. */
static void copy_replacing(uint8_t *to, Bytes from, uint8_t old, uint8_t fresh) {
    const size_t size = from.length;
    for (size_t i = 0; size < VECTOR && i < size; i++) to[i] = from.data[i] == old ? fresh : from.data[i];
    const __m128i change = _mm_set1_epi8((char)(old ^ fresh));
    for (size_t i = 0; size >= VECTOR && i < size; i += VECTOR) {
        const size_t at = MIN(i, size - VECTOR);
        store_vector(to + at, load_vector(from.data + at) ^ (units_equal(from.data + at, old, LATIN1) & change));
    }
}

Ref search_replace_char(Ref string, int32_t old, int32_t fresh) {
    const Ref value = FIELD(Ref, string, "java/lang/String", "value");
    const Text text = string_text(string);
    if (text.coder != CODER_LATIN1 || (uint32_t)(old | fresh) > UINT8_MAX || text.bytes.length > SHORT_WORK) return 0;
    if (old == fresh || search_byte(value, old, 0) == NOT_FOUND) return string;
    const Ref copy = array_try_allocate(object_class(value), array_length(value));
    const Ref replaced = copy ? object_try_allocate(object_class(string)) : 0;
    if (!replaced) return 0;
    copy_replacing(array_data(copy), text.bytes, (uint8_t)old, (uint8_t)fresh);
    FIELD(Ref, replaced, "java/lang/String", "value") = copy; /* The string is young, so needs no card. */
    return replaced;
}

IntrinsicResult search_last_byte(Ref text, int32_t wanted, int32_t last) {
    if (last >= array_length(text)) last = array_length(text) - 1;
    if ((uint32_t)wanted > UINT8_MAX || last < 0) return NOT_FOUND;
    const size_t size = (size_t)last + 1, far = work_is_long(size) ? size - SHORT_WORK : 0;
    const uint8_t *data = array_data(text), *found = memrchr(data + far, wanted, size - far);
    if (!found && far) {
        if (!intrinsic_block(NULL, 0)) return INTRINSIC_REFUSED;
        found = memrchr(data, wanted, far);
    }
    return found ? (int32_t)(found - data) : NOT_FOUND;
}

typedef struct {
    Ref array;
    int32_t count;
    int size; /* Of a unit. */
} Units;

static ALWAYS_INLINE bool starts_with(const uint8_t *text, int size, Units pattern) {
    for (int32_t i = 0; i < pattern.count; i++)
        if (unit_at(text, i, size) != unit_at(array_data(pattern.array), i, pattern.size)) return false;
    return true;
}

/* Tests a vector of places at once for the pattern's first and last unit. Unlike memmem, it prepares nothing. It tries
 * the places from `start` to `end`, and gives the first that fits, or else `end`. */
static ALWAYS_INLINE int32_t match(Units text, Units pattern, int32_t start, int32_t end) {
    const uint16_t first = unit_at(array_data(pattern.array), 0, pattern.size),
                   last = unit_at(array_data(pattern.array), pattern.count - 1, pattern.size);
    const ptrdiff_t to_last = (ptrdiff_t)(pattern.count - 1) * text.size;
    for (; start < end; start++) {
        const uint8_t *from = bytes_at(text.array, start * text.size);
        const size_t offset = FIRST_FLAGGED(
            (size_t)(end - start) * text.size, at,
            lanes_of(units_equal(from + at, first, text.size) & units_equal(from + at + to_last, last, text.size)));
        start += (int32_t)(offset / text.size);
        if (start < end && starts_with(from + offset, text.size, pattern)) return start;
    }
    return end;
}

/* Searches the start, and blocks for the rest. */
static ALWAYS_INLINE IntrinsicResult match_far(Units text, Units pattern, int32_t start, int32_t end) {
    const int32_t near = start + MIN(MIN(end - start, SHORT_WORK), LONG_WORK / pattern.count);
    for (int32_t stop = near; (start = match(text, pattern, start, stop)) == stop; stop = end) {
        if (stop == end) return NOT_FOUND;
        if (!intrinsic_block(NULL, 0)) return INTRINSIC_REFUSED;
    }
    return start;
}

typedef IntrinsicResult FarSearch(Ref text, int32_t start, int32_t end, Ref pattern, int32_t pattern_count);

/* At worst the whole pattern is compared at every place. */
static ALWAYS_INLINE IntrinsicResult find_string(Units text, Units pattern, int32_t start, FarSearch *search_far) {
    if (start < 0 || pattern.count < 1 || !is_within(array_length(text.array) / text.size, 0, text.count) ||
        pattern.count > array_length(pattern.array) / pattern.size)
        return INTRINSIC_REFUSED;
    const int32_t end = text.count - pattern.count + 1;
    if (start >= end) return NOT_FOUND;
    if (work_is_long((size_t)(end - start) * (size_t)pattern.count))
        return search_far(text.array, start, end, pattern.array, pattern.count);
    start = match(text, pattern, start, end);
    return start < end ? start : NOT_FOUND;
}

#define STRING_SEARCH(function, text_size, pattern_size)                                                          \
    static __attribute__((noinline))                                                                              \
    IntrinsicResult function##_far(Ref text, int32_t start, int32_t end, Ref pattern, int32_t count) {            \
        return match_far((Units){text, end + count - 1, text_size}, (Units){pattern, count, pattern_size}, start, \
                         end);                                                                                    \
    }                                                                                                             \
    IntrinsicResult function(Ref text, int32_t count, Ref pattern, int32_t pattern_count, int32_t start) {        \
        return find_string((Units){text, count, text_size}, (Units){pattern, pattern_count, pattern_size}, start, \
                           function##_far);                                                                       \
    }
STRING_SEARCH(search_latin1_in_latin1, LATIN1, LATIN1)
STRING_SEARCH(search_utf16_in_utf16, UTF16, UTF16)
STRING_SEARCH(search_latin1_in_utf16, UTF16, LATIN1)
