#include "base/extents.h"

enum { FEW_EXTENTS = 16 };

bool extents_have(Extents *extents, uint32_t size) {
    if (size > extents->largest) return false;
    for (size_t tried = 0; tried < extents->free.count; tried++, extents->rover++) {
        if (extents->rover >= extents->free.count) extents->rover = 0;
        if (extents->free.items[extents->rover].size >= size) return true;
    }
    extents->largest = size - 1;
    return false;
}

uint32_t extents_take(Extents *extents, uint32_t size) {
    if (!extents_have(extents, size)) return 0;
    Extent *found = &extents->free.items[extents->rover];
    const uint32_t start = found->start;
    *found =
        found->size > size ? (Extent){start + size, found->size - size} : extents->free.items[--extents->free.count];
    return start;
}

void extents_give(Extents *extents, uint32_t start, uint32_t size) {
    VEC_PUSH(&extents->free, (Extent){start, size});
    if (size > extents->largest) extents->largest = size;
    if (++extents->unjoined > FEW_EXTENTS + extents->free.count / 2) extents_join(extents);
}

static int by_start(const void *a, const void *b) {
    const uint32_t left = ((const Extent *)a)->start, right = ((const Extent *)b)->start;
    return (left > right) - (left < right);
}

void extents_join(Extents *extents) {
    if (!extents->unjoined || !extents->free.count) return;
    extents->unjoined = 0;
    Extent *last = extents->free.items, *const end = last + extents->free.count;
    qsort(last, extents->free.count, sizeof *last, by_start);
    for (const Extent *next = last + 1; next < end; next++) {
        if (last->start + last->size == next->start)
            last->size += next->size;
        else
            *++last = *next;
    }
    extents->free.count = (size_t)(last + 1 - extents->free.items);
    extents->rover = 0;
    extents->largest = UINT32_MAX;
}
