/* The collector as the VM sees it. It knows no Java. */
#pragma once
#include "space.h"

/* A thread's run of free, zeroed memory, in Ref units: an object of n granules is `cursor`, if cursor + n <= limit. */
typedef struct {
    Ref cursor, limit;
} GcBuffer;

enum { GC_GRANULE = 8, GC_CARD_DIRTY = 1 };

/* Call after storing a reference: with the slot's address, or for an object that is no array with its own. */
static inline void gc_mark_card(const void *address) {
    space_base[(size_t)SPACE_CARDS + ((size_t)((const char *)address - space_base) >> SPACE_CARD_SHIFT)] =
        GC_CARD_DIRTY;
}

/* Receives each root. `ref` may be null. Objects never move, so the value is enough. */
typedef struct RefVisitor {
    void (*visit)(struct RefVisitor *visitor, Ref ref);
} RefVisitor;
