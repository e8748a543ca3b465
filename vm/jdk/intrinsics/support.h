/* What the intrinsics in this folder share: bounds and vectors. */
#pragma once
#include "base/processor.h"
#include "vm/core/classes/load.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/object.h"
#include "vm/jdk/intrinsics/intrinsics.h"
#include <emmintrin.h>

static inline bool is_within(int32_t size, int32_t start, int32_t length) {
    return (start | length) >= 0 && length <= size - start;
}
/* `array` may be null. */
static inline bool has_range(Ref array, int32_t start, int32_t length) {
    return array && is_within(array_length(array), start, length);
}

static inline uint8_t *bytes_at(Ref array, int32_t index) { return (uint8_t *)array_data(array) + index; }
static inline uint16_t *chars_at(Ref array, int32_t index) { return (uint16_t *)array_data(array) + index; }
/* The library also keeps chars in byte arrays. */
static inline int32_t char_count(Ref array) {
    return array_length(array) >> (object_class(array)->element_type == TYPE_BYTE);
}

/* A primitive array for the result of so many bytes of work, for which it blocks if that is long. Null to refuse. */
static inline Ref array_for_work(JavaType type, int32_t length, size_t work) {
    if (!work_is_long(work)) return array_try_allocate(class_primitive_array(type), length);
    Thread *t = intrinsic_open_frame();
    const Ref array = t ? array_new(t, class_array_of(t, class_primitive(type)), length) : 0;
    if (array) long_work_block(t);
    return array;
}

/* Every x86-64 processor has vectors of this size. An array's header is as long, so a vector that ends in its elements
 * can always be read, which spares short inputs a loop. */
enum { VECTOR = 16, CHARS = VECTOR / 2, ALL_LANES = (1 << VECTOR) - 1 };
_Static_assert((int)ARRAY_DATA_OFFSET >= VECTOR, "intrinsics read up to a vector before an array's elements");

static inline __m128i load_vector(const void *at) { return _mm_loadu_si128(at); }
static inline void store_vector(void *at, __m128i vector) { _mm_storeu_si128(at, vector); }
/* A bit for each byte that has its highest bit set. */
static inline uint32_t lanes_of(__m128i vector) { return (uint32_t)_mm_movemask_epi8(vector); }

/* Makes chars of CHARS bytes. */
static inline void widen_vector(uint16_t *to, const uint8_t *from) {
    store_vector(to, _mm_unpacklo_epi8(_mm_loadu_si64(from), _mm_setzero_si128()));
}

/* The index of the first of `size` bytes of an array that is flagged, or `size`. `flags` is an expression that gives
 * lanes_of for the vector at the offset `at`, which can be negative. */
#define FIRST_FLAGGED(size, at, flags)                                                  \
    ({                                                                                  \
        const ptrdiff_t last_ = (ptrdiff_t)(size)-VECTOR;                               \
        ptrdiff_t at = 0;                                                               \
        uint32_t found_ = 0;                                                            \
        while (at < last_ && !(found_ = (flags))) at += VECTOR;                         \
        const ptrdiff_t start_ = at;                                                    \
        if (!found_) at = last_, found_ = ((flags) | 1U << VECTOR) >> (start_ - last_); \
        (size_t) start_ + (size_t)__builtin_ctz(found_);                                \
    })
