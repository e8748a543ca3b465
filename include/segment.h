/* Class segments: the chunks of class space that hold one loader's RAM classes and their tables.
 * Any thread may allocate. Nothing here collects garbage or runs Java. */
#pragma once
#include "base/extents.h"
#include "base/lock.h"
#include "symbol.h"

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
    MUTEX(RANK_SEGMENTS) lock;
    SymbolHolder symbols; /* Use segment_symbols. */
    Extents *spare;       /* What segment_take_back was given; NULL until then. */
} SegmentList;

/* Whether its segments come from space_borrow. So does the record of a loader that can die, while those of the built-in
 * loaders lie below class space. */
static inline bool segment_is_borrowed(const SegmentList *list) {
    const uintptr_t offset = (uintptr_t)list - (uintptr_t)space_base;
    return offset >= (size_t)SPACE_CLASSES && offset < (size_t)SPACE_CARDS;
}

/* Holds the symbols that the list's classes use, for as long as the list lasts. */
static inline SymbolHolder *segment_symbols(SegmentList *list) {
    return segment_is_borrowed(list) ? &list->symbols : NULL;
}

/* Zeroed and 4-aligned. NULL for size 0. */
void *segment_allocate(SegmentList *list, size_t size);
/* The same, but 8-aligned. */
void *segment_allocate_aligned(SegmentList *list, size_t size);
/* Adds a block that segment_allocate gave to `blocks`, in case it has to be taken back. */
void segment_note_block(ExtentVec *blocks, const void *block, size_t size);
/* Takes back the blocks of a class that was refused, for later allocations from the list. */
void segment_take_back(SegmentList *list, const ExtentVec *blocks);
/* Makes a finished class visible to the segment iterator. */
void segment_add_class(SegmentList *list, Class *cls);

/* Bytes in the segments of all lists that are in use. */
size_t segment_total_size(void);
/* Ends the use of a list, which stays readable, while no other thread allocates. Returns the bytes in its segments. */
size_t segment_retire(const SegmentList *list);
/* Empties a borrowed list that has been retired. */
void segment_free(SegmentList *list);
