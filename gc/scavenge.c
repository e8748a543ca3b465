/* When few young objects survive, marking them where they are does lasting harm. They lie scattered, a cache line to
 * each, and cut the nursery into short runs, whose cards they share with the young objects of all later collections. So
 * they are copied together, in the manner of Bartlett's mostly-copying collector:
 *
 * 1. Pinning. Roots are never updated. Each card that a root refers to, or that a word of a C stack may point into, is
 *    pinned, and the survivors that overlap it are marked in place. So are large ones.
 *
 * 2. Copying. The work is a stack of slots, as each must be updated. An object that lay near the one that refers to it
 *    is copied at once, and so stays beside it. A copy is marked, which makes it old, and the original's header says
 * where it went. Copies go to blocks that hold nothing young, where every free run is really free, and lowest first.
 * Allocation has taken the best of the low blocks, so they fill the short runs that it passed over.
 *
 * 3. The client clears or keeps the targets of weak objects, which it still knows by their old places. Then those slots
 *    are updated too. */
#include "gc/scavenge.h"
#include "gc/blocks.h"
#include "gc/buffer.h"
#include "gc/trace.h"
#include "gc/words.h"
#include <sys/param.h>

enum {
    LARGEST_COPIED = 256, /* Granules. */
    MOST_QUEUED = 65536,  /* Slots of dirty cards. */
    BATCH_SLOTS = 16,
    NEAR_GRANULES = 12, /* A string and its bytes, say. */
};

/* What takes the place of an object's first granule. */
typedef struct {
    uint32_t zero;
    Ref copy;
} Forwarding;

/* Where copies go. */
typedef struct {
    GcBuffer buffer;
    size_t next_block;
} Destination;

static struct {
    bool is_under_way;
    Ref heap_end;
    CardSet pins;
    Ref frontier;
    VEC(Ref) roots, weak;
    VEC(Ref *) stack;
    SlotRanges ranges;
    Destination small, medium; /* Any free run holds one of the first kind. */
    size_t most_copied;
    CardSet *promoted;
    Scavenged totals;
} scavenge;

void scavenge_initialize(Ref end) { scavenge.heap_end = end; }
bool scavenge_commit(Ref end) { return !scavenge.pins.bits || card_set_commit(&scavenge.pins, end); }
bool scavenge_is_under_way(void) { return scavenge.is_under_way; }

static inline Forwarding *forwarding_of(Ref object) { return ref_address(object); }
static inline bool is_young(Ref object) {
    return gc_is_touched[object / BLOCK_GRANULES] && !marks_test(gc_marks.bits, object);
}

bool scavenge_has_copied(Ref unmarked_object) {
    return is_young(unmarked_object) && !forwarding_of(unmarked_object)->zero;
}

/* Pinning. */

static inline void pin(size_t granule) {
    if (granule < scavenge.frontier && gc_is_touched[granule / BLOCK_GRANULES])
        card_set_add(&scavenge.pins, granule / CARD_GRANULES);
}

static void pin_object(__attribute__((unused)) RefVisitor *visitor, Ref object) { pin(object); }
static READS_ANY_WORD void pin_words(const void *start, const void *end) { words_guess(start, end, pin); }

static void add_root(__attribute__((unused)) RefVisitor *visitor, Ref object) {
    if (!is_young(object)) return;
    pin(object);
    VEC_PUSH(&scavenge.roots, object);
}

static inline bool is_pinned(Ref object, uint32_t granules) {
    const Ref end = (object + granules - 1) / CARD_GRANULES + 1;
    return marks_find(scavenge.pins.bits, object / CARD_GRANULES, end, true) < end;
}

static bool make_table(void) {
    Error error;
    return (scavenge.pins.bits || card_set_reserve(&scavenge.pins, scavenge.heap_end, &error)) &&
           scavenge_commit(blocks_committed_end());
}

bool scavenge_begin(size_t most_copied, CardSet *promoted) {
    static bool has_table;
    if (!has_table && !(has_table = make_table())) return false;
    scavenge.is_under_way = true;
    scavenge.frontier = blocks_frontier();
    scavenge.small = scavenge.medium = (Destination){.next_block = FIRST_BLOCK};
    scavenge.most_copied = most_copied;
    scavenge.promoted = promoted;
    scavenge.totals = (Scavenged){0};
    gc_client.visit_roots(&(GcRootVisitor){.refs = {add_root}, .scope = GC_ROOTS_YOUNG});
    cards_scan_roots(&(RefVisitor){add_root});
    gc_client.visit_roots(&(GcRootVisitor){.refs = {pin_object}, .pin_words = pin_words, .scope = GC_PINS_YOUNG});
    return true;
}

/* Copying. */

static __attribute__((noinline)) bool refill(Destination *destination, uint32_t least) {
    GcBuffer *buffer = &destination->buffer;
    if (scavenge.totals.copied >= scavenge.most_copied) return false;
    while (!buffer_next_run(buffer, least)) {
        const Ref block = blocks_take_for_copies(&destination->next_block, least);
        if (!block) {
            scavenge.most_copied = 0;
            return false;
        }
        *buffer = (GcBuffer){.cursor = block, .limit = block, .block_end = block + BLOCK_GRANULES};
    }
    return true;
}

/* Gives the object's new place, which may be its old one. */
static inline Ref copy(Ref object, uint32_t granules) {
    if (granules > LARGEST_COPIED || is_pinned(object, granules)) return object;
    Destination *destination = &scavenge.small;
    if (UNLIKELY(granules > destination->buffer.limit - destination->buffer.cursor)) {
        const bool is_small = granules <= MIN_RUN_GRANULES;
        if (!is_small) destination = &scavenge.medium;
        if (granules > destination->buffer.limit - destination->buffer.cursor &&
            !refill(destination, is_small ? MIN_RUN_GRANULES : LARGEST_COPIED))
            return object;
    }
    const Ref place = destination->buffer.cursor;
    destination->buffer.cursor += granules;
    memcpy(ref_address(place), ref_address(object), (size_t)granules * GC_GRANULE);
    *forwarding_of(object) = (Forwarding){0, place};
    scavenge.totals.copied += granules;
    return place;
}

/* Whether a slot is wanted cannot be predicted, so that takes no branch. Null lies in no touched block. */
static inline Ref **push_if_touched(Ref **top, Ref *slot) {
    *top = slot;
    return top + gc_is_touched[*slot / BLOCK_GRANULES];
}

static inline Ref **make_room(size_t count) {
    if (UNLIKELY(scavenge.stack.count + count >= scavenge.stack.capacity))
        return VEC_EXTEND(&scavenge.stack, count + 1);
    return scavenge.stack.items + scavenge.stack.count;
}
static inline void set_top(Ref **top) { scavenge.stack.count = (size_t)(top - scavenge.stack.items); }

/* Last slot first, here and for fields, so that objects come off the stack in the order they are often made in. */
static inline void push_elements(SlotRange range) {
    range = slots_slice(range, &scavenge.ranges);
    Ref **top = make_room(SLICE_SLOTS);
    while (range.end > range.next) top = push_if_touched(top, --range.end);
    set_top(top);
}

static inline void push_slots(Ref object, GcShape shape, Ref start, Ref end) {
    if (!shape.offsets) {
        if (shape.slot_count) push_elements(array_slots_within(object, shape, start, end));
        return;
    }
    Ref **top = make_room(shape.slot_count);
    for (uint32_t i = shape.slot_count; i--;) top = push_if_touched(top, shape_slot(object, shape, i));
    set_top(top);
    if (UNLIKELY(shape.is_weak)) {
        VEC_PUSH(&scavenge.weak, object);
        trace_add_weak(&object, 1);
    }
}

/* Whether the slot's object has been dealt with, which may have moved it. */
static inline bool is_settled(Ref *slot) {
    if (marks_test(gc_marks.bits, *slot)) return true;
    const Forwarding forwarding = *forwarding_of(*slot);
    if (!forwarding.zero) *slot = forwarding.copy;
    return !forwarding.zero;
}

/* Gives where the object is from now on. */
static ALWAYS_INLINE Ref keep(Ref object, uint32_t granules) {
    const Ref place = copy(object, granules);
    marks_claim_object(gc_marks, place, granules, false);
    scavenge.totals.survived += granules;
    return place;
}

static __attribute__((noinline)) void keep_by_shape(Ref *slot) {
    const GcShape shape = gc_client.shape_of(*slot);
    const Ref place = *slot = keep(*slot, shape.granules), end = place + shape.granules;
    if (scavenge.promoted && (shape.slot_count || shape.is_weak))
        card_set_add_range(scavenge.promoted, place, shape.offsets ? place + 1 : end);
    push_slots(place, shape, place, end);
}

/* What was made together with the object is in the cache by now, and is likely to be used together with it. Gives the
 * slot of one such neighbour, or NULL. */
static ALWAYS_INLINE Ref *keep_by_outline(Ref *slot, GcOutline outline) {
    const Ref object = *slot, place = *slot = keep(object, outline.granules);
    if (UNLIKELY(scavenge.promoted) && outline.slots) card_set_add_range(scavenge.promoted, place, place + 1);
    Ref *const words = ref_address(place + 1), *neighbour = NULL;
    Ref **top = make_room(OUTLINE_SLOTS);
    for (uint32_t slots = outline.slots; slots; slots &= slots - 1) {
        Ref *const field = words + __builtin_ctz(slots);
        if (!neighbour && *field - object + NEAR_GRANULES <= 2 * NEAR_GRANULES)
            neighbour = field;
        else
            top = push_if_touched(top, field);
    }
    set_top(top);
    return neighbour;
}

static ALWAYS_INLINE void keep_with_neighbours(Ref *slot, GcOutline outline) {
    for (; LIKELY(outline.granules); gc_client.outlines_of(slot, 1, &outline))
        if (!(slot = keep_by_outline(slot, outline)) || is_settled(slot)) return;
    keep_by_shape(slot);
}

/* Slots leave the stack a batch at a time, and go through each stage together, so that its cache misses overlap. */
typedef struct {
    size_t count;
    Ref *slots[BATCH_SLOTS];
} Batch;

static inline void fetch_batch(Batch *batch) {
    batch->count = MIN(scavenge.stack.count, (size_t)BATCH_SLOTS);
    for (size_t i = 0; i < batch->count; i++) {
        const Ref object = *(batch->slots[i] = scavenge.stack.items[--scavenge.stack.count]);
        __builtin_prefetch(&gc_marks.bits[object / CARD_GRANULES]);
        __builtin_prefetch(ref_address(object));
        __builtin_prefetch(ref_address(object + NEAR_GRANULES / 2));
    }
}

static inline void keep_batch(Batch *batch) {
    Ref objects[BATCH_SLOTS];
    GcOutline outlines[BATCH_SLOTS];
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        Ref *const slot = batch->slots[count] = batch->slots[i];
        objects[count] = *slot;
        count += !marks_test(gc_marks.bits, *slot) & (forwarding_of(*slot)->zero != 0);
        if (UNLIKELY(!forwarding_of(*slot)->zero)) *slot = forwarding_of(*slot)->copy;
    }
    gc_client.outlines_of(objects, count, outlines);
    for (size_t i = 0; i < count; i++)
        if (LIKELY(!is_settled(batch->slots[i]))) keep_with_neighbours(batch->slots[i], outlines[i]);
}

/* One batch is copied while the next is being fetched. */
static void drain(void) {
    Batch batches[2], *fetched = batches, *next = batches + 1;
    for (fetched->count = 0; fetched->count || scavenge.stack.count || scavenge.ranges.count;) {
        if (scavenge.stack.count < BATCH_SLOTS && scavenge.ranges.count)
            push_elements(scavenge.ranges.items[--scavenge.ranges.count]);
        fetch_batch(next);
        keep_batch(fetched);
        Batch *const emptied = fetched;
        fetched = next;
        next = emptied;
    }
}

void scavenge_keep(Ref object) {
    if (!is_young(object)) return;
    VEC_PUSH(&scavenge.stack, &object);
    drain();
}

/* Copying waits if it can, since a survivor that is marked in a later card would be scanned again. */
static void push_remembered(Ref object, GcShape shape, Ref start, Ref end) {
    push_slots(object, shape, start, end);
    if (scavenge.stack.count >= MOST_QUEUED) drain();
}

void scavenge_reachable(CardSet *dirty) {
    cards_scan_heap(dirty, push_remembered);
    for (; scavenge.roots.count; scavenge.roots.count--)
        VEC_PUSH(&scavenge.stack, &scavenge.roots.items[scavenge.roots.count - 1]);
    drain();
}

Scavenged scavenge_end(void) {
    for (size_t i = 0; i < scavenge.weak.count; i++) {
        Ref *const slot = gc_client.weak_slot(scavenge.weak.items[i]);
        if (scavenge_has_copied(*slot)) *slot = forwarding_of(*slot)->copy;
    }
    scavenge.weak.count = 0;
    if (scavenge.pins.first != SIZE_MAX) {
        const size_t first = scavenge.pins.first / BLOCK_CARDS;
        memset(scavenge.pins.bits + first, 0, (scavenge.frontier / BLOCK_GRANULES - first) * sizeof(uint64_t));
    }
    scavenge.pins.first = SIZE_MAX;
    scavenge.is_under_way = false;
    return scavenge.totals;
}
