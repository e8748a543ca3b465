/* The mark bits: one for each granule of the heap. Marking sets the bit of every granule of an object, so the free runs
 * are the runs of clear bits, and sweeping never reads an object. One word covers one card. */
#pragma once
#include "gc.h"

enum { CARD_GRANULES = 64, HEAP_START = SPACE_HEAP / GC_GRANULE };
_Static_assert(CARD_GRANULES *GC_GRANULE == 1 << SPACE_CARD_SHIFT, "a mark word covers a card");

/* Both are indexed by Ref / CARD_GRANULES. If the marked object that has a card's last granule starts in that card, the
 * card's anchor is 1 + the place where. Otherwise it is 0. So anchors lead from any card to the object that reaches
 * into it. */
typedef struct {
    uint64_t *bits;
    uint8_t *anchors;
} Marks;

/* The old objects, and between pauses also the runs that blocks_reserve has given out, but for their whole blocks. */
extern Marks gc_marks __attribute__((visibility("hidden")));

/* Read-only zero pages for a table of an item for each `span` granules of a heap that ends at `end`, indexed by Ref /
 * span. */
void *gc_table_reserve(size_t item_size, size_t span, Ref end, Error *error);
/* Makes it writable for the heap below `end`. */
bool gc_table_commit(void *table, size_t item_size, size_t span, Ref end);
/* Zeroes its items for [start, end), and gives the whole pages among them back to the OS. */
void gc_table_release(void *table, size_t item_size, size_t span, Ref start, Ref end);

bool marks_reserve(Marks *marks, Ref end, Error *error);
bool marks_commit(Marks marks, Ref end);
/* Both clear bits and anchors. The first keeps their memory. */
void marks_reset(Marks marks, Ref start, Ref end);
void marks_release(Marks marks, Ref start, Ref end);

static inline void marks_blend(uint64_t *word, uint64_t mask, bool value, bool racing) {
    if (!racing)
        __atomic_store_n(word, value ? *word | mask : *word & ~mask, __ATOMIC_RELEASE);
    else if (value)
        __atomic_fetch_or(word, mask, __ATOMIC_RELEASE);
    else
        __atomic_fetch_and(word, ~mask, __ATOMIC_RELEASE);
}

/* Gives each bit of [start, end) the value. `racing`: other threads may be changing the bits on either side. */
static inline void marks_fill(uint64_t *bits, Ref start, Ref end, bool value, bool racing) {
    const size_t first = start / CARD_GRANULES, last = (end - 1) / CARD_GRANULES;
    const uint64_t head = UINT64_MAX << start % CARD_GRANULES, tail = UINT64_MAX >> -end % CARD_GRANULES;
    marks_blend(&bits[first], first == last ? head & tail : head, value, racing);
    for (size_t word = first + 1; word < last; word++)
        __atomic_store_n(&bits[word], -(uint64_t)value, __ATOMIC_RELEASE);
    marks_blend(&bits[last], first == last ? head & tail : tail, value, racing);
}
static inline void marks_set_range(uint64_t *bits, Ref start, Ref end) { marks_fill(bits, start, end, true, false); }
static inline void marks_clear_range(uint64_t *bits, Ref start, Ref end) { marks_fill(bits, start, end, false, false); }

static inline bool marks_test(const uint64_t *bits, Ref granule) {
    return bits[granule / CARD_GRANULES] >> granule % CARD_GRANULES & 1;
}

/* The first granule in [start, end) whose bit is `wanted`, else `end`. */
static inline Ref marks_find(const uint64_t *bits, Ref start, Ref end, bool wanted) {
    const uint64_t flip = wanted ? 0 : UINT64_MAX;
    for (Ref at = start; at < end; at = (at | (CARD_GRANULES - 1)) + 1) {
        const uint64_t hits = (bits[at / CARD_GRANULES] ^ flip) >> at % CARD_GRANULES;
        if (!hits) continue;
        at += (Ref)__builtin_ctzll(hits);
        return at < end ? at : end;
    }
    return end;
}

/* The bits that an object has in the word of its first granule. */
static inline uint64_t marks_of_first_card(Ref object, uint32_t granules) {
    const uint32_t place = object % CARD_GRANULES;
    return (LIKELY(granules <= CARD_GRANULES - place) ? UINT64_MAX >> (CARD_GRANULES - granules) : UINT64_MAX) << place;
}

/* Marks an object; false if it was marked already. `racing`: other threads may be marking too. */
static inline bool marks_claim_object(Marks marks, Ref object, uint32_t granules, bool racing) {
    const uint32_t place = object % CARD_GRANULES;
    const uint64_t bits = marks_of_first_card(object, granules);
    uint64_t *word = &marks.bits[object / CARD_GRANULES];
    if ((racing ? __atomic_fetch_or(word, bits, __ATOMIC_RELAXED) : *word) & bits) return false;
    if (!racing) *word |= bits;
    if (LIKELY(granules < CARD_GRANULES - place)) return true;
    marks.anchors[object / CARD_GRANULES] = (uint8_t)(place + 1);
    uint32_t rest = granules - (CARD_GRANULES - place);
    for (; rest >= CARD_GRANULES; rest -= CARD_GRANULES) __atomic_store_n(++word, UINT64_MAX, __ATOMIC_RELAXED);
    if (rest) marks_blend(word + 1, ((uint64_t)1 << rest) - 1, true, racing);
    return true;
}
