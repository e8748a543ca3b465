/* The heap's memory, in blocks: which is free, which is still zero, and how much may be handed out before the next
 * collection. Sizes are in granules. */
#pragma once
#include "gc/marks.h"

enum {
    BLOCK_GRANULES = 4096,
    MIN_RUN_GRANULES = 32, /* A shorter free run is not worth a refill, until the heap is tight. */
};

bool blocks_initialize(Ref end, Error *error);
/* How much the heap can hold: less than was reserved, while the system refuses to commit more. */
size_t blocks_capacity(void);
/* No block from here on has ever been used. */
Ref blocks_frontier(void);

/* Any running thread may call these four. The first two give null when the budget is spent or the heap is full. */

/* Gives the caller all the free runs of the lowest block that has some. Returns its start. */
Ref blocks_take(void);
/* Gives the caller a run of at least `least` granules and at most `most`, not yet zeroed. */
Ref blocks_reserve(uint32_t least, uint32_t most, Ref *end);
/* Whether the block at `start` has no marked granule. Only for its taker. */
bool blocks_is_empty(Ref start);

/* What has been handed out since the last collection. */
size_t blocks_handed_out(void);
size_t blocks_resident(void);
bool blocks_are_tight(void);

/* The rest need the world stopped. */

/* The amount that may be handed out between two collections. */
void blocks_set_budget(size_t granules);
/* Before marking: takes back all that was handed out, leaving only the marks of earlier collections. */
void blocks_take_back(void);
/* After marking: surveys all blocks, or only those used since the last collection. `poison` overwrites their garbage.
 * Returns how much of the heap is occupied, counting the runs that are too short to use. */
size_t blocks_survey(bool all, bool poison);
/* In a tight heap every free run is used, however short. */
void blocks_set_tight(bool tight);
/* Returns empty memory to the OS, but for what lies among the lowest `keep` free granules. */
void blocks_release(size_t keep);
