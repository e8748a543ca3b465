/* A young collection that copies its survivors. All of this needs the world stopped. */
#pragma once
#include "gc/cards.h"

/* The heap's addresses end at `end`. */
void scavenge_initialize(Ref end);
/* Makes its table writable for the heap below `end`. */
bool scavenge_commit(Ref end);

/* Pins and queues the roots. Once `most_copied` granules have been copied, the other survivors are marked in place. The
 * cards of the survivors are added to `promoted`, which may be NULL. False if there is no memory for its table, and
 * then it has done nothing. */
bool scavenge_begin(size_t most_copied, CardSet *promoted);
/* Keeps all that the roots and the dirty cards lead to. `dirty` is as for cards_scan_heap. */
void scavenge_reachable(CardSet *dirty);

/* Between those and scavenge_end, these stand in for marking. */
bool scavenge_is_under_way(void);
void scavenge_keep(Ref object);
bool scavenge_has_copied(Ref unmarked_object);

typedef struct {
    size_t survived, copied; /* Granules. */
} Scavenged;
/* After the client has dealt with weak references. */
Scavenged scavenge_end(void);
