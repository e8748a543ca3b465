/* Evacuation comes after marking, and has three steps.
 *
 * 1. Pinning. Roots are never updated, so that C and compiled code can hold plain references. Whatever a root refers to
 *    stays where it is, and so does whatever any word of a C stack might point into.
 *
 * 2. Moving, card by card from the lowest. The objects that start in one card and are not pinned form a cluster, which
 *    moves as one piece, packed, to the lowest free run that fits. When objects slide, the cluster's own marks are
 *    cleared before the search, so the lowest run is at worst the place where it lies, and a full heap compacts
 *    with no room to spare.
 *
 *    That overwrites old objects, so they cannot hold forwarding pointers. A side table has, for each card, where its
 *    cluster went and which of its granules belonged to that. The new place of an object is the cluster's, plus the
 *    number of those granules before the object (as in Kermany and Petrank's Compressor).
 *
 * 3. Updating each slot of the heap that refers to a moved object. After a slide, a new address may equal an old one,
 *    so no slot may be updated twice: one pass goes over the whole heap. Otherwise the sources get no new objects, a
 *    second update changes nothing, and it is enough to walk the cards that are known to refer into them. */
#include "gc/evacuate.h"
#include "gc/trace.h"
#include "gc/words.h"
#include <sys/mman.h>

/* Of one card in a source block. */
typedef struct __attribute__((packed, aligned(4))) {
    uint64_t granules; /* Those that are pinned, until the cluster moves. From then on, the cluster's. */
    Ref destination;   /* Null if nothing has moved. */
} Move;

static struct {
    uint32_t *places; /* For each block below `end`: 1 + its place among the sources, or 0. */
    Move *moves;
    Ref end;
} table;

/* NULL unless the granule lies in a source. */
static inline Move *move_of(size_t granule) {
    const uint32_t place = granule < table.end ? table.places[granule / BLOCK_GRANULES] : 0;
    return place ? &table.moves[(size_t)(place - 1) * BLOCK_CARDS + granule / CARD_GRANULES % BLOCK_CARDS] : NULL;
}

static inline void pin(size_t granule) {
    Move *move = move_of(granule);
    if (move) move->granules |= (uint64_t)1 << granule % CARD_GRANULES;
}

static void pin_root(__attribute__((unused)) RefVisitor *visitor, Ref object) { pin(object); }

static READS_ANY_WORD void pin_words(const void *start, const void *end) { words_guess(start, end, pin); }

/* An object that goes on beyond the sources has no record of its pins there. */
static bool must_stay(Ref object, uint32_t granules) {
    for (Ref at = object, end = object + granules; at < end; at = (at | (CARD_GRANULES - 1)) + 1) {
        const Move *move = move_of(at);
        if (!move || move->granules & marks_of_first_card(at, end - at)) return true;
    }
    return false;
}

typedef struct {
    struct {
        Ref object;
        uint32_t granules;
    } members[CARD_GRANULES];
    uint32_t count, granules;
} Cluster;

/* Takes the objects that start in the card of `at`, from there on. Gives the place after the last. */
static Ref gather(Cluster *cluster, Ref at) {
    cluster->count = cluster->granules = 0;
    const Ref end = (at | (CARD_GRANULES - 1)) + 1;
    while (at < end && (at = marks_find(gc_marks.bits, at, end, true)) < end) {
        const uint32_t granules = gc_client.shape_of(at).granules;
        if (!must_stay(at, granules)) {
            cluster->members[cluster->count].object = at;
            cluster->members[cluster->count++].granules = granules;
            cluster->granules += granules;
        }
        at += granules;
    }
    return at;
}

/* Gives the granules that the cluster has in its card. */
static uint64_t unmark(const Cluster *cluster) {
    const Ref card = cluster->members[0].object / CARD_GRANULES, card_end = (card + 1) * CARD_GRANULES;
    uint64_t own = 0;
    Ref end = 0;
    for (uint32_t i = 0; i < cluster->count; i++) {
        own |= marks_of_first_card(cluster->members[i].object, cluster->members[i].granules);
        end = cluster->members[i].object + cluster->members[i].granules;
    }
    gc_marks.bits[card] &= ~own;
    if (end > card_end) marks_clear_range(gc_marks.bits, card_end, end);
    if (end >= card_end) gc_marks.anchors[card] = 0;
    return own;
}

/* Gives how many granules have moved. */
static size_t move_cluster(const Evacuation *evacuation, const Cluster *cluster) {
    const Ref first = cluster->members[0].object;
    const uint64_t own = unmark(cluster);
    const Ref destination =
        blocks_place(cluster->granules, evacuation->slides ? first : UINT32_MAX, evacuation->slides);
    size_t moved = 0;
    Ref to = destination;
    for (uint32_t i = 0; i < cluster->count; i++) {
        const Ref from = cluster->members[i].object;
        const uint32_t granules = cluster->members[i].granules;
        if (!destination) to = from;
        if (to != from) {
            memmove(ref_address(to), ref_address(from), (size_t)granules * GC_GRANULE);
            moved += granules;
        }
        marks_claim_object(gc_marks, to, granules, false);
        to += granules;
    }
    if (!moved) return 0;
    *move_of(first) = (Move){own, destination};
    if (evacuation->holders) card_set_add_range(evacuation->holders, destination, to);
    if (evacuation->copies) card_set_add_range(evacuation->copies, destination, to);
    return moved;
}

/* The first place in the block at `start` that is not inside an object which starts earlier. */
static Ref first_boundary(Ref start) {
    Ref at = card_boundary_before(gc_marks, start / CARD_GRANULES, HEAP_START);
    while (at < start && (at = marks_find(gc_marks.bits, at, start, true)) < start)
        at += gc_client.shape_of(at).granules;
    return at;
}

static size_t move_all(const Evacuation *evacuation) {
    size_t moved = 0;
    Cluster cluster;
    Ref at = HEAP_START;
    for (size_t i = 0; i < evacuation->block_count; i++) {
        const Ref start = block_start(evacuation->blocks[i]), end = start + BLOCK_GRANULES;
        if (at < start) at = first_boundary(start);
        while (at < end && (at = marks_find(gc_marks.bits, at, end, true)) < end) {
            at = gather(&cluster, at);
            if (cluster.count) moved += move_cluster(evacuation, &cluster);
        }
    }
    return moved;
}

Ref gc_moved_to(Ref object) {
    const Move *move = move_of(object);
    const uint64_t bit = (uint64_t)1 << object % CARD_GRANULES;
    if (!move || !move->destination || !(move->granules & bit)) return object;
    return move->destination + (Ref)__builtin_popcountll(move->granules & (bit - 1));
}

static inline void update(Ref *slot) {
    if (move_of(*slot)) *slot = gc_moved_to(*slot);
}

static void update_slots(Ref object, GcShape shape, Ref start, Ref end) {
    if (!shape.offsets) {
        for (SlotRange slots = array_slots_within(object, shape, start, end); slots.next < slots.end; slots.next++)
            update(slots.next);
        return;
    }
    for (uint32_t i = 0; i < shape.slot_count; i++) update(shape_slot(object, shape, i));
    if (shape.is_weak) update(gc_client.weak_slot(object));
}

static void update_heap(void) {
    const Ref end = blocks_frontier();
    for (Ref at = HEAP_START; (at = marks_find(gc_marks.bits, at, end, true)) < end;) {
        const GcShape shape = gc_client.shape_of(at);
        update_slots(at, shape, at, at + shape.granules);
        at += shape.granules;
    }
}

size_t evacuate(const Evacuation *evacuation) {
    ASSERT(!(evacuation->slides && evacuation->holders), "a slide must update each slot exactly once");
    const Ref end = blocks_frontier();
    const size_t places_size = end / BLOCK_GRANULES * sizeof *table.places;
    const size_t size = places_size + evacuation->block_count * BLOCK_CARDS * sizeof(Move);
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) { /* The heap is sound as it is. */
        if (evacuation->holders) card_set_clear(evacuation->holders, end);
        return 0;
    }
    table = (__typeof__(table)){(uint32_t *)memory, (Move *)(memory + places_size), end};
    for (uint32_t i = 0; i < evacuation->block_count; i++) {
        table.places[evacuation->blocks[i]] = i + 1;
        (evacuation->slides ? blocks_touch : blocks_withhold)(evacuation->blocks[i]);
    }
    gc_client.visit_roots(&(GcRootVisitor){.refs = {pin_root}, .scope = GC_ROOTS_PINNED, .pin_words = pin_words});
    const size_t moved = move_all(evacuation);
    CardWalk walk = card_walk_begin(gc_marks, update_slots, NULL);
    if (evacuation->holders)
        while (card_set_walk(evacuation->holders, &walk)) continue;
    else if (moved)
        update_heap();
    if (moved) gc_client.update_weak();
    table.end = 0;
    munmap(memory, size);
    blocks_survey_touched();
    return moved;
}
