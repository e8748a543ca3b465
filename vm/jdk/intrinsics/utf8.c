/* Between UTF-8 and strings that do not fit Latin-1. Runs of ASCII go a vector at a time. Anything malformed is left to
 * the library, which knows how to replace or report it. */
#include "vm/jdk/intrinsics/support.h"

enum { CONTINUATION = 0x80, CONTINUATION_BITS = 6, CONTINUATION_MASK = 0x3f };
/* The first code point that takes so many bytes. */
enum { FIRST_OF_2 = 0x80, FIRST_OF_3 = 0x800, FIRST_OF_4 = 0x10000, LAST_POINT = 0x10ffff };
enum { LEAD_OF_2 = 0xc0, LEAD_OF_3 = 0xe0, LEAD_OF_4 = 0xf0 };
enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 10, SURROGATE_MASK = 0x3ff };

static bool is_surrogate(uint32_t point) { return point - HIGH_SURROGATE < 2 << SURROGATE_BITS; }

/* The code point of a sequence of `size` bytes whose lead has given `point`; 0 if it is cut short. */
static ALWAYS_INLINE uint32_t read_sequence(const uint8_t **at, const uint8_t *end, uint32_t point, int size) {
    if (end - *at < size) return 0;
    for (int i = 1; i < size; i++) {
        const uint32_t bits = (*at)[i] ^ CONTINUATION;
        if (bits > CONTINUATION_MASK) return 0;
        point = point << CONTINUATION_BITS | bits;
    }
    *at += size;
    return point;
}

/* `to` has room for a char for each byte. Gives its new end, or NULL. */
static uint16_t *decode(uint16_t *to, const uint8_t *at, const uint8_t *end) {
    while (at < end) {
        uint32_t point = *at;
        if (point < FIRST_OF_2) {
            *to++ = (uint16_t)point, at++;
            for (; end - at >= CHARS && !lanes_of(_mm_loadu_si64(at)); at += CHARS, to += CHARS) widen_vector(to, at);
            while (at < end && (point = *at) < FIRST_OF_2) *to++ = (uint16_t)point, at++;
            continue;
        }
        if (point < LEAD_OF_3) {
            if (point < LEAD_OF_2 || (point = read_sequence(&at, end, point - LEAD_OF_2, 2)) < FIRST_OF_2) return NULL;
        } else if (point < LEAD_OF_4) {
            point = read_sequence(&at, end, point - LEAD_OF_3, 3);
            if (point < FIRST_OF_3 || is_surrogate(point)) return NULL;
        } else {
            point = read_sequence(&at, end, point - LEAD_OF_4, 4);
            if (point < FIRST_OF_4 || point > LAST_POINT) return NULL;
            *to++ = (uint16_t)(HIGH_SURROGATE + ((point - FIRST_OF_4) >> SURROGATE_BITS));
            point = LOW_SURROGATE + (point & SURROGATE_MASK);
        }
        *to++ = (uint16_t)point;
    }
    return to;
}

/* The target is scratch space, so it may be written before a refusal. */
IntrinsicResult utf8_decode_to_utf16(Ref source, int32_t start, int32_t end, Ref target, int32_t target_start) {
    if (end < 0 || !has_range(source, start, end - start) || !is_within(char_count(target), target_start, end - start))
        return INTRINSIC_REFUSED;
    RERUN_BLOCKED_IF_LONG((size_t)(end - start));
    const uint16_t *stop = decode(chars_at(target, target_start), bytes_at(source, start), bytes_at(source, end));
    return stop ? (int32_t)(stop - chars_at(target, 0)) : INTRINSIC_REFUSED;
}

static bool starts_with_ascii_vector(const uint16_t *at, const uint16_t *end) {
    return end - at >= CHARS &&
           lanes_of(_mm_cmpeq_epi8(load_vector(at) & _mm_set1_epi16(-FIRST_OF_2), _mm_setzero_si128())) == ALL_LANES;
}

/* Moves on by `size` bytes, and writes them unless `out` is NULL. */
static ALWAYS_INLINE size_t put_sequence(uint8_t *out, size_t at, uint32_t point, uint32_t lead, int size) {
    for (int i = size - 1; out && i > 0; i--, point >>= CONTINUATION_BITS)
        out[at + (size_t)i] = CONTINUATION | (point & CONTINUATION_MASK);
    if (out) out[at] = (uint8_t)(lead | point);
    return at + (size_t)size;
}

/* Gives the size, or SIZE_MAX at a surrogate without its other half. With no `out` it only counts. */
static ALWAYS_INLINE size_t encode(uint8_t *out, const uint16_t *at, const uint16_t *end) {
    size_t size = 0;
    while (at < end) {
        const uint32_t unit = *at++;
        if (unit < FIRST_OF_2) {
            size = put_sequence(out, size, unit, 0, 1);
            for (; starts_with_ascii_vector(at, end); at += CHARS, size += CHARS)
                if (out) _mm_storeu_si64(out + size, _mm_packus_epi16(load_vector(at), _mm_setzero_si128()));
            while (at < end && *at < FIRST_OF_2) size = put_sequence(out, size, *at++, 0, 1);
        } else if (unit < FIRST_OF_3) {
            size = put_sequence(out, size, unit, LEAD_OF_2, 2);
        } else if (!is_surrogate(unit)) {
            size = put_sequence(out, size, unit, LEAD_OF_3, 3);
        } else {
            if (unit >= LOW_SURROGATE || at == end || (*at & ~SURROGATE_MASK) != LOW_SURROGATE) return SIZE_MAX;
            const uint32_t offset = (unit & SURROGATE_MASK) << SURROGATE_BITS | (*at++ & SURROGATE_MASK);
            size = put_sequence(out, size, FIRST_OF_4 + offset, LEAD_OF_4, 4);
        }
    }
    return size;
}

static size_t measure(Ref chars) { return encode(NULL, chars_at(chars, 0), chars_at(chars, char_count(chars))); }

/* `bytes` may be null. `chars` is a String's, so it is as it was measured. */
static Ref encode_into(Ref bytes, Ref chars) {
    if (bytes) encode(array_data(bytes), chars_at(chars, 0), chars_at(chars, char_count(chars)));
    return bytes;
}

static Ref encode_while_blocked(Thread *t, Ref chars) {
    long_work_block(t);
    const size_t size = measure(chars);
    thread_unblock(t);
    const Ref bytes = size <= ARRAY_MAX_LENGTH ? array_new_bytes(t, size) : 0;
    if (bytes) long_work_block(t);
    return encode_into(bytes, chars);
}

Ref utf8_encode_from_utf16(Ref chars) {
    if (work_is_long(2 * (size_t)array_length(chars))) {
        Thread *t = intrinsic_open_frame();
        return t ? encode_while_blocked(t, chars) : 0;
    }
    const size_t size = measure(chars);
    return size == SIZE_MAX ? 0
                            : encode_into(array_try_allocate(class_primitive_array(TYPE_BYTE), (int32_t)size), chars);
}
