/* Marking work, and the helper threads that share it. A busy thread offers part of its work whenever one is idle. */
#pragma once
#include "base/memory.h"
#include "gc.h"

typedef struct {
    Ref *next, *end;
} SlotRange;
typedef VEC(SlotRange) SlotRanges;

/* A long array is scanned a slice at a time, which bounds what it puts on the stack. This gives the first, and adds the
 * rest to `later`. */
enum { SLICE_SLOTS = 256 };
static inline SlotRange slots_slice(SlotRange slots, SlotRanges *later) {
    if (slots.end - slots.next <= SLICE_SLOTS) return slots;
    VEC_PUSH(later, (SlotRange){slots.next + SLICE_SLOTS, slots.end});
    return (SlotRange){slots.next, slots.next + SLICE_SLOTS};
}

typedef struct {
    VEC(Ref) objects; /* A stack of those that were unmarked when found. */
    SlotRanges ranges;
} Work;

static inline bool work_is_empty(const Work *work) { return !work->objects.count && !work->ranges.count; }

/* Starts a thread that calls `finish`, which empties `work`, each time it has put something there. Marking does without
 * a helper that the OS refuses. */
void work_add_helper(Work *work, void (*finish)(Work *work));
/* Moves about half of `work` to an idle thread, if there is one. */
void work_offer(Work *work);
/* For the collecting thread, with `work` empty. Waits for an offer; false once all helpers are idle. */
bool work_await(Work *work);
