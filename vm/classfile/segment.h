/* Class segments: the chunks of class space that hold one loader's RAM classes and their tables.
 * Any thread may allocate. Nothing here collects garbage or runs Java. */
#pragma once
#include "vm/types.h"
#include <pthread.h>

/* Allocations fill it from the start, and links to classes from the end. A chain through the classes would make each
 * collection wait for one cache miss after another. */
typedef struct Segment {
    LINK(struct Segment) next;
    uint32_t class_count;
    uint32_t used, size; /* Bytes, this header included. `used` leaves out the links. */
} Segment;

/* The links to its first `count` classes, the newest of them first. */
static inline ClassLink *segment_classes(const Segment *segment, uint32_t count) {
    return (ClassLink *)((char *)segment + segment->size) - count;
}

typedef struct {
    LINK(Segment) newest;
    bool is_borrowed; /* Its segments come from space_borrow. */
    pthread_mutex_t lock;
} SegmentList;

/* Zeroed and 4-aligned. NULL for size 0. */
void *segment_allocate(SegmentList *list, size_t size);
/* The same, but 8-aligned. */
void *segment_allocate_aligned(SegmentList *list, size_t size);
/* Makes a finished class visible to the segment iterator. */
void segment_add_class(SegmentList *list, Class *cls);

/* Bytes in the segments of all lists that are in use. */
size_t segment_total_size(void);
/* Ends the use of a list, while no other thread allocates. A borrowed one becomes empty; any other stays readable. */
void segment_retire(SegmentList *list);
