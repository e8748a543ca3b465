/* Finding a character or a string in a string. Counts are checked, since threads can race on a StringBuilder. */
#include "vm/jdk/intrinsics/support.h"

enum { LATIN1 = sizeof(uint8_t), UTF16 = sizeof(uint16_t), NOT_FOUND = -1, LONGEST_WITHOUT_LIBRARY = 4 * VECTOR };

static ALWAYS_INLINE uint16_t unit_at(const uint8_t *units, ptrdiff_t index, int size) {
    return size == LATIN1 ? units[index] : ((const uint16_t *)units)[index];
}

static ALWAYS_INLINE __m128i units_equal(const uint8_t *units, uint16_t wanted, int size) {
    return size == LATIN1 ? _mm_cmpeq_epi8(load_vector(units), _mm_set1_epi8((char)wanted))
                          : _mm_cmpeq_epi16(load_vector(units), _mm_set1_epi16((short)wanted));
}

static ALWAYS_INLINE int32_t find_unit(Ref text, int32_t wanted, int32_t start, int32_t end, int size) {
    if (start < 0) start = 0;
    if (end > array_length(text) / size) end = array_length(text) / size;
    if ((uint32_t)wanted >> 8 * size || start >= end) return NOT_FOUND;
    const uint8_t *from = bytes_at(text, start * size);
    const size_t span = (size_t)(end - start) * size;
    if (size == LATIN1 && span > LONGEST_WITHOUT_LIBRARY) {
        const uint8_t *found = memchr(from, wanted, span);
        return found ? start + (int32_t)(found - from) : NOT_FOUND;
    }
    const size_t offset = FIRST_FLAGGED(span, at, lanes_of(units_equal(from + at, (uint16_t)wanted, size)));
    return offset < span ? start + (int32_t)(offset / size) : NOT_FOUND;
}

static int32_t find_byte_between(Ref text, int32_t wanted, int32_t start, int32_t end) {
    return find_unit(text, wanted, start, end, LATIN1);
}
LEAF(LEAF_TOTAL, find_byte_between, "java/lang/StringLatin1.indexOf([BIII)");

static int32_t find_byte(Ref text, int32_t wanted, int32_t start) {
    return find_byte_between(text, wanted, start, INT32_MAX);
}
LEAF(LEAF_TOTAL, find_byte, "java/lang/StringLatin1.indexOf([BII)");

static int32_t find_char_between(Ref text, int32_t wanted, int32_t start, int32_t end) {
    return find_unit(text, wanted, start, end, UTF16);
}
LEAF(LEAF_TOTAL, find_char_between, "java/lang/StringUTF16.indexOfChar([BIII)");

static int32_t find_last_byte(Ref text, int32_t wanted, int32_t last) {
    if (last >= array_length(text)) last = array_length(text) - 1;
    if ((uint32_t)wanted > UINT8_MAX || last < 0) return NOT_FOUND;
    const uint8_t *data = array_data(text), *found = memrchr(data, wanted, (size_t)last + 1);
    return found ? (int32_t)(found - data) : NOT_FOUND;
}
LEAF(LEAF_TOTAL, find_last_byte, "java/lang/StringLatin1.lastIndexOf([BII)");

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

/* Tests a vector of places at once for the pattern's first and last unit. Unlike memmem, it prepares nothing. */
static ALWAYS_INLINE int32_t find_string(Units text, Units pattern, int32_t start) {
    if (start < 0 || pattern.count < 1 || !is_within(array_length(text.array) / text.size, 0, text.count) ||
        pattern.count > array_length(pattern.array) / pattern.size)
        return LEAF_REFUSED;
    const uint16_t first = unit_at(array_data(pattern.array), 0, pattern.size),
                   last = unit_at(array_data(pattern.array), pattern.count - 1, pattern.size);
    const ptrdiff_t to_last = (ptrdiff_t)(pattern.count - 1) * text.size;
    for (const int32_t end = text.count - pattern.count + 1; start < end; start++) {
        const uint8_t *from = bytes_at(text.array, start * text.size);
        const size_t offset = FIRST_FLAGGED(
            (size_t)(end - start) * text.size, at,
            lanes_of(units_equal(from + at, first, text.size) & units_equal(from + at + to_last, last, text.size)));
        start += (int32_t)(offset / text.size);
        if (start < end && starts_with(from + offset, text.size, pattern)) return start;
    }
    return NOT_FOUND;
}

#define STRING_SEARCH(function, text_size, pattern_size, name)                                                     \
    static int32_t function(Ref text, int32_t count, Ref pattern, int32_t pattern_count, int32_t start) {          \
        return find_string((Units){text, count, text_size}, (Units){pattern, pattern_count, pattern_size}, start); \
    }                                                                                                              \
    LEAF(LEAF_CHECKED, function, name "([BI[BII)")

STRING_SEARCH(find_latin1_in_latin1, LATIN1, LATIN1, "java/lang/StringLatin1.indexOf");
STRING_SEARCH(find_utf16_in_utf16, UTF16, UTF16, "java/lang/StringUTF16.indexOfUnsafe");
STRING_SEARCH(find_latin1_in_utf16, UTF16, LATIN1, "java/lang/StringUTF16.indexOfLatin1Unsafe");
