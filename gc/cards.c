#include "gc/cards.h"
#include "gc/marks.h"
#include "gc/trace.h"

enum { FIRST_CARD = HEAP_START / CARD_GRANULES };

static char *card_table(void) { return space_base + (size_t)SPACE_CARDS; }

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

void cards_scan(Ref end) {
    Ref resume = HEAP_START;
    char *cards = card_table(), *limit = cards + end / CARD_GRANULES;
    for (char *at = cards + FIRST_CARD; (at = memchr(at, GC_CARD_DIRTY, (size_t)(limit - at)));) {
        for (; at < limit && *at; at++) {
            *at = 0;
            if (gc_marks[at - cards]) resume = scan_card((size_t)(at - cards), resume);
        }
    }
}

void cards_clean(Ref end) { memset(card_table() + FIRST_CARD, 0, end / CARD_GRANULES - FIRST_CARD); }
