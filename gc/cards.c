#include "gc/cards.h"
#include "base/commit.h"
#include "gc/marks.h"
#include "gc/trace.h"

enum { FIRST_CARD = HEAP_START / CARD_GRANULES, CACHE_LINE_GRANULES = 8 };

static char *card_table(void) { return space_base + (size_t)SPACE_CARDS; }

bool cards_commit(Ref end) { return commit_memory(card_table(), end / CARD_GRANULES, 0); }

/* A place no later than the start of `card`, and no earlier than `known`, that is not inside a marked object. */
static Ref boundary_before(size_t card, Ref known) {
    const Ref start = (Ref)(card * CARD_GRANULES);
    if (!marks_test(start) || !marks_test(start - 1)) return start;
    while (card-- > known / CARD_GRANULES) {
        const Ref anchor = (Ref)(card * CARD_GRANULES) + gc_anchors[card] - 1;
        if (gc_anchors[card] && anchor > known) return anchor;
    }
    return known;
}

/* `resume` is where the previous card's scan ended: past its last object, or at the start of an array that goes on. */
static Ref scan_card(size_t card, Ref resume) {
    const Ref start = (Ref)(card * CARD_GRANULES), end = start + CARD_GRANULES;
    Ref at = resume < start ? boundary_before(card, resume) : resume;
    while (at < end && (at = marks_find(at, end, true)) < end) {
        const GcShape shape = gc_client.shape_of(at);
        if (at + shape.granules > start) trace_add_marked(at, shape, start, end);
        if (at + shape.granules > end && !shape.offsets) break;
        at += shape.granules;
    }
    return at;
}

/* Cleans the cards from `card` on, up to the first that is dirty and has old objects. Gives that, or else `limit`. */
static size_t take_next_card(size_t card, size_t limit) {
    char *cards = card_table();
    for (char *at = cards + card; (at = memchr(at, GC_CARD_DIRTY, (size_t)(cards + limit - at)));) {
        for (; at < cards + limit && *at; at++) {
            *at = 0;
            if (gc_marks[at - cards]) return (size_t)(at - cards);
        }
    }
    return limit;
}

/* Dirty cards are scattered, so each is fetched while the one before it is scanned. */
void cards_scan(Ref end) {
    Ref resume = HEAP_START;
    const size_t limit = end / CARD_GRANULES;
    for (size_t card = take_next_card(FIRST_CARD, limit), next; card < limit; card = next) {
        next = take_next_card(card + 1, limit);
        for (Ref at = 0; at < CARD_GRANULES; at += CACHE_LINE_GRANULES)
            __builtin_prefetch(ref_address((Ref)(next * CARD_GRANULES) + at));
        resume = scan_card(card, resume);
    }
}

void cards_clean(Ref end) { memset(card_table() + FIRST_CARD, 0, end / CARD_GRANULES - FIRST_CARD); }
