/* Class segments: the chunks of class space that hold one loader's RAM classes and their tables.
 * Any thread may allocate. Nothing here collects garbage or runs Java. */
#pragma once
#include "vm/types.h"
#include <pthread.h>

typedef struct Segment {
    LINK(struct Segment) next;
    ClassLink first_class; /* Chained by Class.next_in_segment. */
    uint32_t used, size;   /* Bytes, this header included. */
} Segment;

typedef struct {
    LINK(Segment) newest;
    pthread_mutex_t lock;
} SegmentList;

/* Zeroed and 4-aligned. NULL for size 0. */
void *segment_allocate(SegmentList *list, size_t size);
/* Makes a finished class visible to the segment iterator. */
void segment_add_class(SegmentList *list, Class *cls);
