/* The card table as the remembered set: marked objects are old, and one that refers to a young object lies in a dirty
 * card. So do the tracked roots that refer to one. */
#pragma once
#include "gc/marks.h"

enum { FIRST_CARD = HEAP_START / CARD_GRANULES };

/* A place no later than the start of `card`, and no earlier than `known`, that is not inside a marked object. */
Ref card_boundary_before(Marks marks, size_t card, Ref known);

/* Gets a marked object that overlaps the card of the granules [start, end). Of an array, only those granules count. */
typedef void CardVisit(Ref object, GcShape shape, Ref start, Ref end);

/* Walks the marked objects of cards that come in rising order. Objects may be marked in between. */
typedef struct {
    Marks marks;
    CardVisit *visit;
    const uint64_t *skipped; /* NULL, or a bitmap of marked runs that are no objects. */
    Ref resume;              /* Past the last object seen, or at the start of an array that goes on. */
    Ref array_end;           /* In the second case, where that ends. Otherwise null. */
} CardWalk;
static inline CardWalk card_walk_begin(Marks marks, CardVisit *visit, const uint64_t *skipped) {
    return (CardWalk){marks, visit, skipped, HEAP_START, 0};
}
/* Lets it go on with any card. */
static inline void card_walk_rewind(CardWalk *walk) {
    *walk = card_walk_begin(walk->marks, walk->visit, walk->skipped);
}

/* A set of cards, with a bit for each. A word covers a block. */
typedef struct {
    uint64_t *bits;
    size_t first; /* No member lies below this card. */
} CardSet;
bool card_set_reserve(CardSet *set, Ref end, Error *error);
bool card_set_commit(const CardSet *set, Ref end);
void card_set_clear(CardSet *set, Ref end);

static inline void card_set_add(CardSet *set, size_t card) {
    set->bits[card / 64] |= (uint64_t)1 << card % 64;
    if (card < set->first) set->first = card;
}
/* Adds the cards of the granules [start, end). Several threads may do this at once. */
void card_set_add_range(CardSet *set, Ref start, Ref end);
/* Takes out the lowest few cards, and walks them. False if the set is empty after that. */
bool card_set_walk(CardSet *set, CardWalk *walk);

/* Makes the cards writable for all that lies below `end`, class state included. */
bool cards_commit(Ref end);

/* The rest need the world stopped, and clean the cards. */

/* Visits the marked objects of the heap's dirty cards, which are added to `dirty` too, unless that is NULL. */
void cards_scan_heap(CardSet *dirty, CardVisit *visit);
/* Visits the tracked roots in dirty cards. */
void cards_scan_roots(RefVisitor *visitor);
/* With `releases`, it gives their memory back to the OS. */
void cards_clean(bool releases);
