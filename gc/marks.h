/* The mark bits: one for each granule of the heap. Marking sets the bit of every granule of an object, so the free runs
 * are the runs of clear bits, and sweeping never reads an object. One word covers one card. */
#pragma once
#include "gc.h"

enum { CARD_GRANULES = 64, HEAP_START = SPACE_HEAP / GC_GRANULE };
_Static_assert(CARD_GRANULES *GC_GRANULE == 1 << SPACE_CARD_SHIFT, "a mark word covers a card");

/* Both are indexed by Ref / CARD_GRANULES. An anchor is 1 + the place in its card where some marked object starts,
 * or 0 if none does. */
extern uint64_t *gc_marks __attribute__((visibility("hidden")));
extern uint8_t *gc_anchors __attribute__((visibility("hidden")));

/* Read-only zero pages for a table of an item for each `span` granules of a heap that ends at `end`, indexed by Ref /
 * span. */
void *gc_table_reserve(size_t item_size, size_t span, Ref end, Error *error);
/* Makes it writable for the heap below `end`. */
bool gc_table_commit(void *table, size_t item_size, size_t span, Ref end);

bool marks_initialize(Ref end, Error *error);
bool marks_commit(Ref end);
/* Clears the marks and anchors below `end`. */
void marks_reset(Ref end);
/* Other threads may be changing the marks on either side. */
void marks_set_range(Ref start, Ref end);
void marks_clear_range(Ref start, Ref end);

static inline bool marks_test(Ref granule) { return gc_marks[granule / CARD_GRANULES] >> granule % CARD_GRANULES & 1; }

/* The first granule in [start, end) whose bit is `wanted`, else `end`. */
static inline Ref marks_find(Ref start, Ref end, bool wanted) {
    const uint64_t flip = wanted ? 0 : UINT64_MAX;
    for (Ref at = start; at < end; at = (at | (CARD_GRANULES - 1)) + 1) {
        const uint64_t hits = (gc_marks[at / CARD_GRANULES] ^ flip) >> at % CARD_GRANULES;
        if (!hits) continue;
        at += (Ref)__builtin_ctzll(hits);
        return at < end ? at : end;
    }
    return end;
}

/* Marks an object; false if it was marked already. `racing`: other threads may be marking too. */
static inline bool marks_claim_object(Ref object, uint32_t granules, bool racing) {
    const uint32_t place = object % CARD_GRANULES;
    const bool fits = LIKELY(granules <= CARD_GRANULES - place);
    const uint64_t bits = (fits ? UINT64_MAX >> (CARD_GRANULES - granules) : UINT64_MAX) << place;
    uint64_t *word = &gc_marks[object / CARD_GRANULES];
    if ((racing ? __atomic_fetch_or(word, bits, __ATOMIC_RELAXED) : *word) & bits) return false;
    if (!racing) *word |= bits;
    __atomic_store_n(&gc_anchors[object / CARD_GRANULES], (uint8_t)(place + 1), __ATOMIC_RELAXED);
    if (!fits) marks_set_range(object - place + CARD_GRANULES, object + granules);
    return true;
}
