/* Arrays.fill. */
#include "hierarchy.h"
#include "vm/jdk/intrinsics/support.h"

/* Any 8 bytes of an array that holds only `bits`. */
static uint64_t repeated(uint64_t bits, size_t element_size) {
    if (element_size == sizeof(uint8_t)) return (uint8_t)bits * 0x0101010101010101UL;
    if (element_size == sizeof(uint16_t)) return (uint16_t)bits * 0x0001000100010001UL;
    return element_size == sizeof(uint32_t) ? (uint32_t)bits * 0x0000000100000001UL : bits;
}

/* Every store covers whole elements, so none is torn (JLS 17.6). */
static void fill_memory(char *start, size_t size, uint64_t pattern) {
    if (size >= VECTOR) {
        const __m128i vector = _mm_set1_epi64x((int64_t)pattern);
#pragma GCC unroll 4
        for (size_t at = 0; at < size - VECTOR; at += VECTOR) store_vector(start + at, vector);
        store_vector(start + size - VECTOR, vector);
        return;
    }
#pragma GCC unroll 4
    for (size_t piece = sizeof pattern; piece; piece /= 2) {
        if (size & piece) memcpy(start, &pattern, piece);
        start += size & piece;
    }
}

IntrinsicResult fill_range(Ref array, int32_t start, int32_t end, uint64_t bits) {
    if (end < 0 || !has_range(array, start, end - start)) return INTRINSIC_REFUSED;
    const size_t element_size = type_size(object_class(array)->element_type), count = (size_t)(end - start);
    RERUN_BLOCKED_IF_LONG(count * element_size);
    char *first = (char *)array_data(array) + (size_t)start * element_size;
    if (element_size == 1)
        memset(first, (uint8_t)bits, count);
    else
        fill_memory(first, count * element_size, repeated(bits, element_size));
    return 0;
}

IntrinsicResult fill_all(Ref array, uint64_t bits) {
    return array ? fill_range(array, 0, array_length(array), bits) : INTRINSIC_REFUSED;
}

/* `value` is an argument, so it stays where it is. */
static void fill_slots(char *slots, size_t size, Ref value) {
    fill_memory(slots, size, repeated(value, sizeof value));
    if (value && size) gc_mark_cards((Ref *)slots, size / sizeof value);
}

IntrinsicResult fill_reference_range(Ref array, int32_t start, int32_t end, Ref value) {
    if (end < 0 || !has_range(array, start, end - start) ||
        (value && !class_is_subtype(object_class(value), GET(object_class(array)->component))))
        return INTRINSIC_REFUSED;
    char *slots = (char *)((Ref *)array_data(array) + start);
    const size_t size = (size_t)(end - start) * sizeof value;
    if (!work_is_long(size)) return fill_slots(slots, size, value), 0;
    Thread *t = intrinsic_open_frame();
    if (!t) return INTRINSIC_REFUSED;
    for (Slice slice = {0}; slice_next(t, &slice, size);) fill_slots(slots + slice.start, slice.size, value);
    return 0;
}

IntrinsicResult fill_references(Ref array, Ref value) {
    return array ? fill_reference_range(array, 0, array_length(array), value) : INTRINSIC_REFUSED;
}
