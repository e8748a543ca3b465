#include "gc/cards.h"
#include "base/bits.h"
#include "base/commit.h"
#include "gc/blocks.h"
#include "gc/trace.h"
#include <emmintrin.h>

enum { BATCH_CARDS = 64, PREFETCH_CARDS = 3, CACHE_LINE_GRANULES = 8 };
enum { CARD_BYTES = CARD_GRANULES * GC_GRANULE, CARD_SLOTS = CARD_BYTES / sizeof(Ref) };

/* Tracked roots lie below the card table. Each chunk of that space that has any has a bitmap, with a bit per slot. */
enum { CHUNK_BYTES = SPACE_MB / 4, CHUNK_SLOTS = CHUNK_BYTES / sizeof(Ref), CHUNK_CARDS = CHUNK_BYTES / CARD_BYTES };
static Bits *tracked[SPACE_CARDS / CHUNK_BYTES];

static char *card_table(void) { return space_base + (size_t)SPACE_CARDS; }
static Ref card_start(size_t card) { return (Ref)(card * CARD_GRANULES); }

bool cards_commit(Ref end) { return commit_memory(card_table(), end / CARD_GRANULES, 0); }

Ref card_boundary_before(Marks marks, size_t card, Ref known) {
    const Ref start = card_start(card);
    if (!marks_test(marks.bits, start) || !marks_test(marks.bits, start - 1)) return start;
    while (card-- > known / CARD_GRANULES) {
        const Ref anchor = card_start(card) + marks.anchors[card] - 1;
        if (marks.anchors[card] && anchor > known) return anchor;
    }
    return known;
}

static void card_walk(CardWalk *walk, size_t card) {
    const Ref start = card_start(card), end = start + CARD_GRANULES;
    Ref at = walk->resume;
    if (at < start && walk->array_end <= start)
        at = walk->skipped && marks_test(walk->skipped, start) ? start : card_boundary_before(walk->marks, card, at);
    while (at < end && (at = marks_find(walk->marks.bits, at, end, true)) < end) {
        __atomic_thread_fence(__ATOMIC_ACQUIRE); /* A run is noted as skipped before it is marked. */
        if (walk->skipped && marks_test(walk->skipped, at)) {
            walk->array_end = 0;
            walk->resume = at = marks_find(walk->skipped, at, blocks_frontier(), false);
            continue;
        }
        const GcShape shape = gc_client.shape_of(at);
        if (at + shape.granules > start) walk->visit(at, shape, start, end);
        const bool goes_on = at + shape.granules > end && !shape.offsets;
        walk->resume = goes_on ? at : at + shape.granules;
        walk->array_end = goes_on ? at + shape.granules : 0;
        at += shape.granules;
    }
}

/* Cards are scattered, and each costs several cache misses. So they are fetched a batch at a time. */
typedef struct {
    size_t count;
    uint32_t cards[BATCH_CARDS];
} Batch;

static void walk_batch(CardWalk *walk, const Batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        __builtin_prefetch(&walk->marks.anchors[batch->cards[i] - 1]);
        __builtin_prefetch(&walk->marks.bits[batch->cards[i]]);
    }
    for (size_t i = 0; i < batch->count + PREFETCH_CARDS; i++) {
        if (i < batch->count && walk->marks.bits[batch->cards[i]]) {
            const Ref start = card_start(batch->cards[i]), anchor = walk->marks.anchors[batch->cards[i] - 1];
            if (anchor) __builtin_prefetch(ref_address(start - CARD_GRANULES + anchor - 1));
            for (Ref at = 0; at < CARD_GRANULES; at += CACHE_LINE_GRANULES) __builtin_prefetch(ref_address(start + at));
        }
        if (i >= PREFETCH_CARDS && walk->marks.bits[batch->cards[i - PREFETCH_CARDS]])
            card_walk(walk, batch->cards[i - PREFETCH_CARDS]);
    }
}

bool card_set_reserve(CardSet *set, Ref end, Error *error) {
    set->first = SIZE_MAX;
    return (set->bits = gc_table_reserve(sizeof *set->bits, BLOCK_GRANULES, end, error));
}

bool card_set_commit(const CardSet *set, Ref end) {
    return gc_table_commit(set->bits, sizeof *set->bits, BLOCK_GRANULES, end);
}

void card_set_clear(CardSet *set, Ref end) {
    gc_table_release(set->bits, sizeof *set->bits, BLOCK_GRANULES, HEAP_START, end);
    set->first = SIZE_MAX;
}

void card_set_add_range(CardSet *set, Ref start, Ref end) {
    const Ref first = start / CARD_GRANULES, last = (end - 1) / CARD_GRANULES;
    if (first != last || !marks_test(set->bits, first)) marks_fill(set->bits, first, last + 1, true, true);
    if (set->first != FIRST_CARD) __atomic_store_n(&set->first, FIRST_CARD, __ATOMIC_RELAXED);
}

bool card_set_walk(CardSet *set, CardWalk *walk) {
    const Ref limit = blocks_frontier() / CARD_GRANULES;
    Ref card = set->first < limit ? (Ref)set->first : limit;
    Batch batch;
    for (batch.count = 0; (card = marks_find(set->bits, card, limit, true)) < limit && batch.count < BATCH_CARDS;) {
        bits_remove(set->bits, card);
        batch.cards[batch.count++] = card;
    }
    set->first = card < limit ? card : SIZE_MAX;
    walk_batch(walk, &batch);
    return card < limit;
}

/* Gives a bit for each of a block's cards that was dirty. */
static uint64_t clean_block(char *cards) {
    _Static_assert(BLOCK_CARDS == 64, "a word has a bit for each card of a block");
    uint64_t clean = 0;
    for (size_t i = 0; i < BLOCK_CARDS; i += sizeof(__m128i))
        clean |=
            (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_load_si128((__m128i *)(cards + i)), _mm_setzero_si128()))
            << i;
    memset(cards, 0, BLOCK_CARDS);
    return ~clean;
}

/* Most dirty cards are in young objects, and most of those in blocks that have no old one. */
void cards_scan_heap(CardSet *dirty, CardVisit *visit) {
    CardWalk walk = card_walk_begin(gc_marks, visit, NULL);
    char *const cards = card_table(), *const end = cards + blocks_frontier() / CARD_GRANULES;
    Batch batch = {0};
    for (char *at = cards + FIRST_CARD; (at = memchr(at, GC_CARD_DIRTY, (size_t)(end - at)));) {
        const uint32_t block = (uint32_t)(at - cards) / BLOCK_CARDS, first = block * BLOCK_CARDS;
        uint64_t left = clean_block(cards + first);
        at = cards + first + BLOCK_CARDS;
        if (gc_is_touched[block] && blocks_is_empty(block_start(block))) continue;
        for (; left; left &= left - 1) {
            const uint32_t card = first + (uint32_t)__builtin_ctzll(left);
            if (gc_is_touched[block] && !gc_marks.bits[card]) continue;
            if (dirty) card_set_add(dirty, card);
            batch.cards[batch.count++] = card;
            if (batch.count < BATCH_CARDS) continue;
            walk_batch(&walk, &batch);
            batch.count = 0;
        }
    }
    walk_batch(&walk, &batch);
}

static void scan_tracked_roots(size_t chunk, RefVisitor *visitor) {
    char *const cards = card_table() + chunk * CHUNK_CARDS;
    const Ref *const slots = (const Ref *)(space_base + chunk * CHUNK_BYTES);
    for (char *at = cards; (at = memchr(at, GC_CARD_DIRTY, (size_t)(cards + CHUNK_CARDS - at)));) {
        *at = 0;
        const Ref start = (Ref)(at - cards) * CARD_SLOTS, end = start + CARD_SLOTS;
        for (Ref slot = start; (slot = marks_find(tracked[chunk], slot, end, true)) < end; slot++)
            visitor->visit(visitor, slots[slot]);
    }
}

void cards_scan_roots(RefVisitor *visitor) {
    for (size_t chunk = 0; chunk < COUNT_OF(tracked); chunk++)
        if (tracked[chunk]) scan_tracked_roots(chunk, visitor);
}

/* The cards of tracked roots stay as they are, which does no harm. */
void cards_clean(bool releases) {
    if (releases)
        gc_table_release(card_table(), 1, CARD_GRANULES, HEAP_START, blocks_frontier());
    else
        memset(card_table() + FIRST_CARD, 0, blocks_frontier() / CARD_GRANULES - FIRST_CARD);
}

static Bits *tracked_in(size_t chunk) {
    Bits *known = __atomic_load_n(&tracked[chunk], __ATOMIC_ACQUIRE);
    if (known) return known;
    Bits *fresh = memory_allocate(bits_words(CHUNK_SLOTS) * sizeof *fresh);
    if (__atomic_compare_exchange_n(&tracked[chunk], &known, fresh, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return fresh;
    free(fresh);
    return known;
}

void gc_track_roots(const Ref *slots, size_t count, bool is_tracked) {
    const uint32_t first = space_offset(slots) / sizeof(Ref), end = first + (uint32_t)count;
    for (uint32_t slot = first, stop; slot < end; slot = stop) {
        const uint32_t chunk = slot / CHUNK_SLOTS, base = chunk * CHUNK_SLOTS;
        stop = end < base + CHUNK_SLOTS ? end : base + CHUNK_SLOTS;
        marks_fill(tracked_in(chunk), slot - base, stop - base, is_tracked, true);
    }
}
