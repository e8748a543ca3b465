/* The concurrent cycle: collects the old objects while the program runs. One thread at a time calls in: one that has
 * stopped the world, or for cycle_work one that keeps it from stopping. */
#pragma once
#include "base/clock.h"
#include "gc/cards.h"
#include "gc/policy.h"

typedef enum {
    CYCLE_NONE,
    CYCLE_MARKING,
    CYCLE_UNDOING, /* After a marking that has given up. Releasing comes next. */
    CYCLE_SWEEPING,
    CYCLE_EVACUATING,
    CYCLE_RELEASING,
} CyclePhase;
CyclePhase cycle_phase(void);

/* The heap's addresses end at `end`. */
void cycle_initialize(Ref end);
/* Makes its tables writable for the heap below `end`. */
bool cycle_commit(Ref end);

/* Works beside the program until `deadline`, and for one short step at least. False if there is nothing left to do: the
 * cycle is over, or needs a pause. */
bool cycle_work(Deadline deadline);
bool cycle_needs_pause(void);
bool cycle_is_behind(void);
/* The granules that the marking under way has marked. */
size_t cycle_marked(void);

/* The rest need the world stopped. */

/* Where a young collection notes the dirty cards, and the cards of what it promotes. Either may be NULL. */
CardSet *cycle_dirty_cards(void);
CardSet *cycle_promoted_cards(void);

/* These follow a young collection. */

/* False if there is no memory for its tables. An idle program's cycle gives back all the memory that it can.
 * Marking gives up, and frees nothing, once it has found more than `most_marked` granules alive. */
bool cycle_begin(SourceChoice choice, bool is_idle, size_t most_marked);

typedef struct {
    GcPhase phase; /* What the pause has turned out to be. */
    size_t marked; /* After a remark: all that is live. */
    size_t moved;
} CycleProgress;
/* Does what the cycle needs a pause for, if it can by about `deadline`. With `must_help`, it spends the time until
 * then on the work of cycle_work too. */
CycleProgress cycle_use_pause(Deadline deadline, bool must_help);

/* Before a full collection. */
void cycle_abandon(void);
