#include "vm/classfile/segment.h"
#include "base/prefault.h"
#include "vm/classfile/class.h"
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
    Segment *segment = list->is_borrowed ? space_borrow(size) : space_allocate_meta(size);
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
    pthread_mutex_lock(&list->lock);
    Segment *segment = segment_with_room(list, size);
    void *block = (char *)segment + segment->used;
    segment->used += (uint32_t)size;
    pthread_mutex_unlock(&list->lock);
    return block;
}

void *segment_allocate_aligned(SegmentList *list, size_t size) {
    char *block = segment_allocate(list, size + 4);
    return block + (uintptr_t)block % 8;
}

void segment_add_class(SegmentList *list, Class *cls) {
    pthread_mutex_lock(&list->lock);
    Segment *segment = segment_with_room(list, sizeof(ClassLink));
    SET(*segment_classes(segment, segment->class_count + 1), cls);
    __atomic_store_n(&segment->class_count, segment->class_count + 1, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&list->lock);
}

size_t segment_total_size(void) { return total_size; }

void segment_retire(SegmentList *list) {
    for (Segment *segment = GET(list->newest), *next; segment; segment = next) {
        const size_t size = segment->size;
        next = GET(segment->next);
        total_size -= size;
        if (!list->is_borrowed) continue;
        memset(segment_classes(segment, segment->class_count), 0, segment->class_count * sizeof(ClassLink));
        space_give_back(memset(segment, 0, segment->used), size);
    }
    if (list->is_borrowed) SET(list->newest, NULL);
}
