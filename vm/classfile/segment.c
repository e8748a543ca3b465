#include "segment.h"
#include "base/prefault.h"
#include "ram_class.h"
#include <string.h>

/* Many loaders define one small class, so segments start small and double. */
enum { FIRST_SEGMENT_SIZE = 1024, MAX_SEGMENT_SIZE = 256 * 1024 };

static size_t total_size;

static Segment *segment_with_room(SegmentList *list, size_t room) {
    Segment *newest = GET(list->newest);
    if (newest && room <= newest->size - newest->used - newest->class_count * sizeof(ClassLink)) return newest;
    size_t size = newest ? 2 * (size_t)newest->size : FIRST_SEGMENT_SIZE;
    if (size > MAX_SEGMENT_SIZE) size = MAX_SEGMENT_SIZE;
    if (size < sizeof(Segment) + room) size = ALIGN_UP(sizeof(Segment) + room, 8);
    Segment *segment = segment_is_borrowed(list) ? space_borrow(size) : space_allocate_meta(size);
    if (size == MAX_SEGMENT_SIZE) prefault(segment, size);
    __atomic_add_fetch(&total_size, size, __ATOMIC_RELAXED);
    segment->used = sizeof *segment;
    segment->size = (uint32_t)size;
    SET(segment->next, newest);
    SET(list->newest, segment);
    return segment;
}

void *segment_allocate(SegmentList *list, size_t size) {
    if (!size) return NULL;
    size = ALIGN_UP(size, 4);
    mutex_lock(&list->lock);
    void *block = list->spare ? space_at(extents_take(list->spare, (uint32_t)size)) : NULL;
    if (!block) {
        Segment *segment = segment_with_room(list, size);
        block = (char *)segment + segment->used;
        segment->used += (uint32_t)size;
    }
    mutex_unlock(&list->lock);
    return block;
}

void segment_note_block(ExtentVec *blocks, const void *block, size_t size) {
    if (!block) return;
    const Extent extent = {space_offset(block), (uint32_t)ALIGN_UP(size, 4)};
    Extent *last = blocks->count ? &blocks->items[blocks->count - 1] : NULL;
    if (last && last->start + last->size == extent.start)
        last->size += extent.size;
    else
        VEC_PUSH(blocks, extent);
}

void segment_take_back(SegmentList *list, const ExtentVec *blocks) {
    if (!blocks->count) return;
    mutex_lock(&list->lock);
    if (!list->spare) list->spare = memory_allocate(sizeof *list->spare);
    for (const Extent *block = blocks->items; block < blocks->items + blocks->count; block++) {
        memset(space_at(block->start), 0, block->size);
        extents_give(list->spare, block->start, block->size);
    }
    extents_join(list->spare);
    mutex_unlock(&list->lock);
}

void *segment_allocate_aligned(SegmentList *list, size_t size) {
    char *block = segment_allocate(list, size + 4);
    return block + (uintptr_t)block % 8;
}

void segment_add_class(SegmentList *list, Class *cls) {
    mutex_lock(&list->lock);
    Segment *segment = segment_with_room(list, sizeof(ClassLink));
    SET(*segment_classes(segment, segment->class_count + 1), cls);
    __atomic_store_n(&segment->class_count, segment->class_count + 1, __ATOMIC_RELEASE);
    mutex_unlock(&list->lock);
}

size_t segment_total_size(void) { return __atomic_load_n(&total_size, __ATOMIC_RELAXED); }

size_t segment_retire(const SegmentList *list) {
    size_t size = 0;
    for (const Segment *segment = GET(list->newest); segment; segment = GET(segment->next)) size += segment->size;
    __atomic_sub_fetch(&total_size, size, __ATOMIC_RELAXED);
    return size;
}

void segment_free(SegmentList *list) {
    ASSERT(segment_is_borrowed(list), "only borrowed segments can be freed");
    for (Segment *segment = GET(list->newest), *next; segment; segment = next) {
        const size_t size = segment->size;
        next = GET(segment->next);
        memset(segment_classes(segment, segment->class_count), 0, segment->class_count * sizeof(ClassLink));
        space_give_back(memset(segment, 0, segment->used), size);
    }
    symbol_release(&list->symbols);
    if (list->spare) free(list->spare->free.items);
    free(list->spare);
    *list = (SegmentList){0};
}
