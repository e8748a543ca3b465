/* The collector against a toy client that has no Java in it. */
#include "base/memory.h"
#include "gc.h"
#include "gc/background.h"
#include "gc/cycle.h"
#include "test/unit/unit.h"
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

enum { MB = SPACE_MB, ROOT_COUNT = 512, MAGIC = 0x7017, RETAINING = 0x7fffffff };
typedef enum { TOY_ARRAY, TOY_PAIR, TOY_WEAK } ToyKind;

/* A pair follows slots 0 and 1; a weak one follows slot 0 and holds slot 1 weakly. */
typedef struct {
    uint16_t magic, kind;
    uint32_t granules, slot_count, id;
    Ref slots[];
} Toy;

static const char *const collecting_policies[] = {"generational", "marksweep"};
static Ref roots[ROOT_COUNT];
static Ref followed;       /* No root: it is updated when its object moves. */
static uint64_t c_word[1]; /* No root either: it stands for a C stack. */
static GcBuffer buffer;
static size_t phases_seen[GC_PHASE_FULL + 1], bytes_moved;
static size_t shapes_asked;

static Toy *toy(Ref ref) { return ref_address(ref); }

static GcShape shape_of(Ref ref) {
    static const uint32_t offsets[] = {sizeof(Toy), sizeof(Toy) + sizeof(Ref)};
    __atomic_add_fetch(&shapes_asked, 1, __ATOMIC_RELAXED);
    const bool weak = toy(ref)->kind == TOY_WEAK;
    return (GcShape){toy(ref)->kind == TOY_ARRAY ? NULL : offsets, toy(ref)->granules, toy(ref)->slot_count - weak,
                     weak};
}

/* Half of the pairs have one. */
static void outlines_of(const Ref *objects, size_t count, GcOutline *outlines) {
    for (size_t i = 0; i < count; i++) {
        const GcShape shape = shape_of(objects[i]);
        const uint32_t first_slot = (sizeof(Toy) - GC_GRANULE) / sizeof(Ref);
        outlines[i] = toy(objects[i])->kind == TOY_PAIR && objects[i] % 2
                          ? (GcOutline){shape.granules, ((1U << shape.slot_count) - 1) << first_slot}
                          : (GcOutline){0};
    }
}
static void note_survivors(__attribute__((unused)) const Ref *objects, __attribute__((unused)) size_t count) {}

static void visit_buffers(void (*visit)(GcBuffer *)) { visit(&buffer); }

static void visit_roots(GcRootVisitor *visitor) {
    if (visitor->scope == GC_ROOTS_IMPLIED) return;
    if (visitor->pin_words) visitor->pin_words(c_word, c_word + 1);
    if (visitor->scope == GC_PINS_YOUNG) return visitor->refs.visit(&visitor->refs, followed);
    visitor->kind = "the toy roots";
    for (size_t i = 0; i < ROOT_COUNT; i++) visitor->refs.visit(&visitor->refs, roots[i]);
}

static bool may_move_young(void) { return true; }

static Ref *weak_slot(Ref ref) { return &toy(ref)->slots[1]; }
static Ref weak_target(Ref ref) { return *weak_slot(ref); }
static bool retains_target(Ref ref) { return toy(ref)->id == RETAINING; }

static void process_weak(__attribute__((unused)) GcKind kind) {
    for (Ref ref; (ref = gc_next_weak());)
        if (retains_target(ref))
            gc_keep_alive(weak_target(ref));
        else if (weak_target(ref) && !gc_is_live(weak_target(ref)))
            toy(ref)->slots[1] = 0;
}

static void update_weak(void) { followed = gc_moved_to(followed); }

static void check_roots(void) {}
static const char *find_fault(Ref ref) { return toy(ref)->magic == MAGIC ? NULL : "is no toy"; }
static const char *name_of(__attribute__((unused)) Ref ref) { return "toy"; }

static const GcClient client = {.array_offset = sizeof(Toy),
                                .shape_of = shape_of,
                                .outlines_of = outlines_of,
                                .note_survivors = note_survivors,
                                .weak_slot = weak_slot,
                                .retains_target = retains_target,
                                .visit_buffers = visit_buffers,
                                .visit_roots = visit_roots,
                                .may_move_young = may_move_young,
                                .process_weak = process_weak,
                                .update_weak = update_weak,
                                .check_roots = check_roots,
                                .find_fault = find_fault,
                                .name_of = name_of};

static void note_pause(const GcEvent *event) {
    phases_seen[event->phase]++;
    bytes_moved += event->moved;
}

static void start(GcOptions options) {
    Error error = {0};
    options.after_pause = note_pause;
    if (!options.max_size) options.max_size = UNIT_HEAP_SIZE;
    ck_assert_msg(gc_initialize(&options, &client, &error), "%s", error.message);
}

/* Check's assertions are slow even when they hold, so the loops below fail by ck_abort_msg. */
static Ref make(ToyKind kind, uint32_t slot_count, uint32_t id) {
    const uint32_t granules = (uint32_t)ALIGN_UP(sizeof(Toy) + slot_count * sizeof(Ref), GC_GRANULE) / GC_GRANULE;
    const Ref ref = gc_allocate(&buffer, granules) ?: gc_collect_and_allocate(&buffer, granules);
    if (!ref) return 0;
    if (granules > GC_MOST_ZEROED) gc_zero(ref, ref + granules);
    for (uint32_t i = 0; i < granules; i++)
        if (*(uint64_t *)ref_address(ref + i)) ck_abort_msg("granule %u of object %u is not zero", i, id);
    *toy(ref) = (Toy){MAGIC, kind, granules, slot_count, id};
    return ref;
}

/* As large as an array of `slot_count`, but quick to mark, as only its first slot is followed. */
static Ref make_filler(uint32_t slot_count, uint32_t id) {
    const Ref ref = make(TOY_ARRAY, slot_count, id);
    if (ref) toy(ref)->slot_count = 1;
    return ref;
}

static void store(Ref object, uint32_t index, Ref value) {
    toy(object)->slots[index] = value;
    gc_mark_card(toy(object)->kind == TOY_ARRAY ? (void *)&toy(object)->slots[index] : toy(object));
}

/* Pushes up to `count` pairs on the list at roots[0], and returns how many fitted. */
static uint32_t grow_list(uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const Ref pair = make(TOY_PAIR, 2, i);
        if (!pair) return i;
        store(pair, 0, roots[0]);
        roots[0] = pair;
    }
    return count;
}

static void allocate_until_collection(void) {
    for (const uint64_t before = gc_usage().collections; gc_usage().collections == before;)
        for (int i = 0; i < 100; i++) make(TOY_ARRAY, 40, 0);
}

static uint32_t below(uint32_t limit) { return (uint32_t)random() % limit; }

static uint32_t random_slot_count(void) {
    const uint32_t limit = below(2000) == 0 ? 40000 : below(40) == 0 ? 1000 : 40;
    return 1 + below(limit);
}

/* Each array holds, in every slot that is not null, an object whose id is that slot's index. */
static void check_array(Ref array) {
    if (find_fault(array)) ck_abort_msg("a root was overwritten");
    for (uint32_t i = 0; i < toy(array)->slot_count; i++) {
        const Ref element = toy(array)->slots[i];
        if (element && (find_fault(element) || toy(element)->id != i)) ck_abort_msg("element %u was overwritten", i);
    }
}

static void churn(int steps) {
    for (size_t i = 0; i < ROOT_COUNT; i++) roots[i] = make(TOY_ARRAY, random_slot_count(), 0);
    while (steps--) {
        Ref *root = &roots[below(ROOT_COUNT)];
        const uint32_t index = below(toy(*root)->slot_count);
        store(*root, index, below(2) ? make(TOY_PAIR, 2, index) : make(TOY_ARRAY, random_slot_count(), index));
        if (below(200)) continue;
        check_array(*root);
        *root = make(TOY_ARRAY, random_slot_count(), 0);
    }
    for (size_t i = 0; i < ROOT_COUNT; i++) check_array(roots[i]);
}

START_TEST(live_objects_survive_and_new_ones_are_zero) {
    start((GcOptions){.policy = collecting_policies[_i], .max_size = 8 * MB, .verify = true});
    churn(600000);
    ck_assert_uint_gt(gc_usage().collections, 5);
}
END_TEST

START_TEST(stress_collects_at_every_nth_allocation) {
    start((GcOptions){.policy = collecting_policies[_i], .stress = 8, .verify = true});
    grow_list(800);
    ck_assert_uint_eq(gc_usage().collections, 100);
    churn(2000);
}
END_TEST

START_TEST(a_long_list_is_marked_exactly) {
    start((GcOptions){.policy = collecting_policies[_i]});
    ck_assert_uint_eq(grow_list(1000000), 1000000);
    gc_collect();
    ck_assert_uint_eq(gc_usage().used, 1000000 * 24);
}
END_TEST

/* Every pair is found twice, by threads that hold different parts of the array. */
START_TEST(racing_markers_count_each_object_once) {
    enum { PAIRS = 800000 };
    start((GcOptions){.policy = collecting_policies[_i], .threads = 4, .verify = true});
    roots[0] = make(TOY_ARRAY, PAIRS, 0);
    for (uint32_t i = 0; i < PAIRS; i++) store(roots[0], i, make(i % 100 ? TOY_PAIR : TOY_WEAK, 2, i));
    const Ref *pairs = toy(roots[0])->slots;
    for (uint32_t i = 0; i < PAIRS; i++) store(pairs[i], 0, pairs[(i + PAIRS / 2) % PAIRS]);
    for (uint32_t i = 0; i < PAIRS; i += 100) store(pairs[i], 1, make(TOY_PAIR, 2, 0));
    for (int round = 0; round < 3; round++) {
        gc_collect();
        ck_assert_uint_eq(gc_usage().used, sizeof(Toy) + PAIRS * (sizeof(Ref) + 24));
    }
}
END_TEST

START_TEST(a_full_heap_gives_null_and_recovers) {
    start((GcOptions){.policy = collecting_policies[_i], .max_size = 4 * MB});
    ck_assert_uint_gt(grow_list(UINT32_MAX), 4 * MB / 24 * 99 / 100);
    roots[0] = 0;
    ck_assert(!make(TOY_ARRAY, MB, 0));
    ck_assert(make(TOY_ARRAY, MB - 4, 0));
}
END_TEST

START_TEST(the_smallest_gaps_are_used_before_giving_up) {
    start((GcOptions){.policy = collecting_policies[_i], .max_size = 4 * MB});
    const uint32_t count = grow_list(UINT32_MAX);
    for (Ref pair = roots[0]; pair && toy(pair)->slots[0]; pair = toy(pair)->slots[0])
        store(pair, 0, toy(toy(pair)->slots[0])->slots[0]);
    ck_assert_uint_ge(grow_list(UINT32_MAX), count / 2 * 99 / 100);
}
END_TEST

START_TEST(a_weak_slot_is_cleared_only_when_its_target_dies) {
    start((GcOptions){.policy = collecting_policies[_i], .verify = true});
    roots[0] = make(TOY_WEAK, 2, 0);
    gc_collect();
    store(roots[0], 1, make(TOY_PAIR, 2, 0));
    allocate_until_collection();
    ck_assert_uint_eq(weak_target(roots[0]), 0);
    store(roots[0], 1, roots[1] = make(TOY_PAIR, 2, 0));
    gc_collect();
    ck_assert_uint_eq(weak_target(roots[0]), roots[1]);
    roots[1] = 0;
    gc_collect();
    ck_assert_uint_eq(weak_target(roots[0]), 0);
}
END_TEST

START_TEST(a_young_collection_leaves_old_objects_alone) {
    start((GcOptions){.policy = "generational"});
    grow_list(200000);
    roots[1] = make(TOY_ARRAY, 1000000, 0);
    gc_collect();
    const Ref young = make(TOY_PAIR, 2, 7);
    store(roots[1], 900000, young);
    shapes_asked = 0;
    allocate_until_collection();
    ck_assert(gc_is_live(young));
    ck_assert_uint_lt(shapes_asked, 100);
}
END_TEST

/* Has so little survive that the next young collection will copy. */
static void start_copying(void) {
    start((GcOptions){.policy = "generational", .verify = true});
    roots[0] = make(TOY_ARRAY, 1000, 0);
    for (int i = 0; i < 4; i++) allocate_until_collection();
    bytes_moved = 0;
}

/* Far enough from the last object to share no card with it. */
static Ref make_apart(ToyKind kind, uint32_t slot_count, uint32_t id) {
    for (int i = 0; i < 8; i++) make(TOY_ARRAY, 40, 0);
    return make(kind, slot_count, id);
}

START_TEST(few_survivors_are_copied_together_but_for_those_that_are_pinned) {
    enum { BY_ROOT, BY_WORD, BY_TABLE, LARGE, COUNT = 1000, PAIR_GRANULES = 3 };
    start_copying();
    Ref made[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        store(roots[0], i, made[i] = i == LARGE ? make_apart(TOY_ARRAY, 900, i) : make_apart(TOY_PAIR, 2, i));
    roots[1] = made[BY_ROOT];
    c_word[0] = (uintptr_t)&toy(made[BY_WORD])->slots[1];
    followed = made[BY_TABLE];
    allocate_until_collection();
    check_array(roots[0]);
    size_t cards = 0;
    const Ref *const now = toy(roots[0])->slots;
    for (uint32_t i = 0; i < COUNT; i++) {
        if ((now[i] == made[i]) != (i <= LARGE)) ck_abort_msg("object %u is in the wrong place", i);
        bool is_first_in_card = true;
        for (uint32_t other = 0; other < i; other++)
            is_first_in_card &= now[other] / CARD_GRANULES != now[i] / CARD_GRANULES;
        cards += is_first_in_card;
    }
    ck_assert_uint_eq(bytes_moved, (COUNT - LARGE - 1) * PAIR_GRANULES * GC_GRANULE);
    ck_assert_uint_lt(cards, 2 * COUNT * PAIR_GRANULES / CARD_GRANULES);
}
END_TEST

START_TEST(a_weak_slot_follows_its_copied_target) {
    enum { OF_LIVE, OF_DEAD, OF_RETAINED, OF_LATE, TARGET };
    start_copying();
    const Ref *const held = toy(roots[0])->slots;
    const Ref live = make_apart(TOY_PAIR, 2, 1), retained = make_apart(TOY_PAIR, 2, 2);
    const Ref late = make_apart(TOY_PAIR, 2, 3), targets[] = {live, make_apart(TOY_PAIR, 2, 4), retained, late};
    store(retained, 0, late);
    store(roots[0], TARGET, live);
    for (uint32_t i = OF_LIVE; i <= OF_LATE; i++) {
        store(roots[0], i, make_apart(TOY_WEAK, 2, i == OF_RETAINED || i == OF_LATE ? RETAINING : 0));
        store(held[i], 1, targets[i]);
    }
    allocate_until_collection();
    ck_assert_uint_ne(held[TARGET], live);
    ck_assert_uint_eq(weak_target(held[OF_LIVE]), held[TARGET]);
    ck_assert_uint_eq(weak_target(held[OF_DEAD]), 0);
    ck_assert_uint_ne(weak_target(held[OF_RETAINED]), retained);
    ck_assert_uint_eq(toy(weak_target(held[OF_RETAINED]))->slots[0], weak_target(held[OF_LATE]));
    ck_assert_uint_eq(toy(weak_target(held[OF_LATE]))->id, 3);
}
END_TEST

/* Every pair is held by the next and by a long array, so each way to a copy or to one left in place is taken. */
START_TEST(when_everything_survives_copying_stops) {
    enum { MOST = 800000 };
    start_copying();
    roots[1] = make(TOY_ARRAY, MOST, 0);
    const Ref *const pairs = toy(roots[1])->slots;
    uint32_t count = 0;
    for (const uint64_t before = gc_usage().collections; count < MOST && gc_usage().collections == before; count++) {
        store(roots[1], count, make(TOY_PAIR, 2, count));
        if (count) store(pairs[count], 0, pairs[count - 1]);
    }
    check_array(roots[1]);
    for (uint32_t i = 1; i < count; i++)
        if (toy(pairs[i])->slots[0] != pairs[i - 1]) ck_abort_msg("pair %u has a stale slot", i);
    ck_assert_uint_gt(bytes_moved, 0);
    ck_assert_uint_lt(bytes_moved, (size_t)count * 24 / 2);
    bytes_moved = 0;
    store(roots[0], 0, make_apart(TOY_PAIR, 2, 0));
    allocate_until_collection();
    ck_assert_uint_eq(bytes_moved, 0);
}
END_TEST

static size_t resident_bytes(void) {
    static unsigned char pages[UNIT_HEAP_SIZE / 4096];
    ck_assert_int_eq(mincore(space_base + (size_t)SPACE_HEAP, UNIT_HEAP_SIZE, pages), 0);
    size_t count = 0;
    for (size_t i = 0; i < sizeof pages; i++) count += pages[i] & 1;
    return count * 4096;
}

/* Pushes arrays on the list at roots[0] until they take `size` bytes or the heap is full, and returns their size. */
static size_t hold_arrays(size_t size) {
    enum { SLOTS = 1000 };
    size_t held = 0;
    for (Ref array; held < size && (array = make_filler(SLOTS, 0)); held += sizeof(Toy) + SLOTS * sizeof(Ref)) {
        store(array, 0, roots[0]);
        roots[0] = array;
    }
    return held;
}

START_TEST(freed_memory_returns_to_the_os) {
    start((GcOptions){.policy = collecting_policies[_i]});
    hold_arrays(SIZE_MAX);
    ck_assert_uint_eq(resident_bytes(), UNIT_HEAP_SIZE);
    roots[0] = 0;
    gc_collect();
    ck_assert_uint_le(resident_bytes(), UNIT_HEAP_SIZE / 4 * 3);
    ck_assert_uint_gt(hold_arrays(SIZE_MAX), UNIT_HEAP_SIZE / 25 * 24);
}
END_TEST

/* Has `megabytes` alive at once, drops them, and gives the megabytes that stay resident after an ordinary marking. */
static size_t kept_after_peak(uint32_t megabytes) {
    hold_arrays((size_t)megabytes * MB);
    roots[0] = 0;
    gc_collect_because(GC_FULL, GC_CAUSE_STRESS);
    return resident_bytes() / MB;
}

START_TEST(memory_that_was_taken_back_is_kept_while_it_is_needed) {
    enum { PEAK = 50, HUGE_PAGE = 2 };
    start((GcOptions){.policy = "marksweep"});
    const size_t planned = kept_after_peak(PEAK);
    ck_assert_uint_lt(planned, PEAK - 10);
    ck_assert_uint_ge(kept_after_peak(PEAK), PEAK - HUGE_PAGE);
    ck_assert_uint_ge(kept_after_peak(0), PEAK - HUGE_PAGE);
    for (int marking = 0; marking < 100; marking++) kept_after_peak(0);
    ck_assert_uint_le(kept_after_peak(0), planned + HUGE_PAGE);

    ck_assert_uint_ge(kept_after_peak(PEAK), PEAK - HUGE_PAGE);
    gc_collect();
    ck_assert_uint_le(kept_after_peak(0), planned);
}
END_TEST

START_TEST(a_pretouched_initial_size_is_resident_and_stays_so) {
    const size_t initial = UNIT_HEAP_SIZE / 4 * 3;
    start((GcOptions){.policy = collecting_policies[_i], .initial_size = initial, .pretouches = true});
    ck_assert_uint_eq(resident_bytes(), initial);
    grow_list(initial / 2 / 32);
    roots[0] = 0;
    gc_collect();
    ck_assert_uint_ge(resident_bytes(), initial);
}
END_TEST

/* The objects hang from one array, and each has its index for an id. The newest few are pinned as well. */
enum { PATTERN_HEAP = 8 * MB, PATTERN_SLOTS = 1 << 15, PATTERN_PINS = 64, PATTERN_SEEDS = 12 };

static size_t bytes_of(Ref object) { return object ? (size_t)toy(object)->granules * GC_GRANULE : 0; }

static size_t drop(uint32_t index) {
    const Ref object = toy(roots[0])->slots[index];
    for (size_t i = 1; object && i <= PATTERN_PINS; i++)
        if (roots[i] == object) roots[i] = 0;
    if (object && (find_fault(object) || toy(object)->id != index)) ck_abort_msg("object %u was overwritten", index);
    toy(roots[0])->slots[index] = 0;
    return bytes_of(object);
}

/* Each round fills the heap with objects of one range of sizes, asks for all that is left, and thins them out. */
START_TEST(no_request_fails_while_it_and_the_live_data_fit_in_85_percent) {
    const size_t limit = PATTERN_HEAP / 100 * 85;
    srandom((unsigned)_i / 2 + 1);
    start((GcOptions){.policy = collecting_policies[_i % 2], .max_size = PATTERN_HEAP});
    size_t live = bytes_of(roots[0] = make(TOY_ARRAY, PATTERN_SLOTS, 0));
    for (int round = 0; round < 12; round++) {
        const uint32_t scale = 32U << below(14), spread = below(2) ? scale : 1;
        for (size_t made = 0; made < PATTERN_HEAP;) {
            const uint32_t index = below(PATTERN_SLOTS), slots = scale + below(spread);
            const size_t size = sizeof(Toy) + (slots + 1) * sizeof(Ref);
            live -= drop(index);
            while (live + size > limit) live -= drop(below(PATTERN_SLOTS));
            const Ref object = make_filler(slots, index);
            if (!object) ck_abort_msg("%zu bytes were refused with %zu live", size, live);
            store(roots[0], index, object);
            if (!below(50)) roots[1 + below(PATTERN_PINS)] = object;
            live += bytes_of(object);
            made += size;
        }
        const uint32_t kept_one_in = 2U << below(5);
        for (uint32_t i = 0; i < PATTERN_SLOTS; i++) live -= below(kept_one_in) ? drop(i) : 0;
        if (!make(TOY_ARRAY, (uint32_t)((limit - live) / sizeof(Ref)), 0))
            ck_abort_msg("the rest was refused with %zu live", live);
    }
}
END_TEST

START_TEST(everything_moves_but_what_is_pinned) {
    start((GcOptions){.policy = collecting_policies[_i], .stress_moves = true, .verify = true});
    const Ref holder = roots[0] = make(TOY_ARRAY, 6, 0);
    Ref made[6];
    for (uint32_t i = 0; i < COUNT_OF(made); i++) store(holder, i, made[i] = make(TOY_ARRAY, 100, i));
    store(made[5], 0, make(TOY_WEAK, 2, 0));
    store(toy(made[5])->slots[0], 1, followed = made[5]);
    const uint64_t words[] = {made[0], (uint64_t)made[1] << 32, (uintptr_t)&toy(made[2])->slots[77],
                              (uintptr_t)&toy(made[3])->slots[100], (uint64_t)made[4] * GC_GRANULE};
    for (uint32_t pinned = 0; pinned < COUNT_OF(words); pinned++) {
        const Ref before = toy(holder)->slots[pinned], unpinned = toy(holder)->slots[5];
        const uint64_t shift = (uint64_t)(int64_t)((int64_t)before - made[pinned]);
        c_word[0] = words[pinned] + shift * (pinned == 0 ? 1 : pinned == 1 ? (uint64_t)1 << 32 : GC_GRANULE);
        gc_collect();
        ck_assert_uint_eq(toy(holder)->slots[pinned], before);
        ck_assert_uint_ne(toy(holder)->slots[5], unpinned);
        ck_assert(find_fault(unpinned));
        ck_assert_uint_eq(followed, toy(holder)->slots[5]);
        ck_assert_uint_eq(weak_target(toy(followed)->slots[0]), followed);
    }
}
END_TEST

/* Objects change places between arrays, so the marker keeps losing sight of them. */
START_TEST(concurrent_cycles_lose_nothing) {
    start((GcOptions){.max_size = 16 * MB, .stress = 500, .stress_marks = true, .stress_moves = _i, .verify = true});
    for (size_t i = 0; i < 64; i++) roots[i] = make(TOY_ARRAY, 300, 0);
    for (int step = 0; step < 100000; step++) {
        const Ref from = roots[below(64)], to = roots[below(64)];
        const uint32_t index = below(300);
        const Ref fresh = make(below(2) ? TOY_PAIR : TOY_ARRAY, 2, index);
        store(fresh, 0, toy(to)->slots[index] ? toy(toy(to)->slots[index])->slots[1] : 0);
        store(fresh, 1, toy(from)->slots[index] && below(2) ? toy(toy(from)->slots[index])->slots[0] : 0);
        store(to, index, toy(from)->slots[index]);
        store(from, index, fresh);
    }
    for (size_t i = 0; i < 64; i++) check_array(roots[i]);
    ck_assert_uint_gt(phases_seen[GC_PHASE_REMARK], 3);
    ck_assert_uint_eq(phases_seen[GC_PHASE_FULL], 0);
    if (_i) ck_assert_uint_gt(bytes_moved, MB);
}
END_TEST

static void allocate_until_remark(void) {
    for (const size_t before = phases_seen[GC_PHASE_REMARK]; phases_seen[GC_PHASE_REMARK] == before;)
        make(TOY_PAIR, 2, 0);
}

START_TEST(a_cycle_clears_weak_slots_but_for_those_that_retain) {
    start((GcOptions){.stress = 100, .stress_marks = true, .verify = true});
    for (uint32_t i = 0; i < 3; i++) roots[i] = make(TOY_WEAK, 2, i ? 0 : RETAINING);
    for (uint32_t i = 0; i < 3; i++) store(roots[i], 1, roots[3 + i] = make(TOY_PAIR, 2, 0));
    gc_collect();
    roots[3] = roots[4] = roots[5] = 0;
    while (!gc_is_marking()) make(TOY_PAIR, 2, 0);
    make(TOY_PAIR, 2, 0);
    roots[5] = weak_target(roots[2]);
    allocate_until_remark();
    ck_assert(weak_target(roots[0]));
    ck_assert(!weak_target(roots[1]));
    ck_assert_uint_eq(weak_target(roots[2]), roots[5]);
}
END_TEST

/* With no thread of its own, the collector does a cycle's work in its pauses. */
START_TEST(a_short_pause_goal_brings_cycles) {
    start((GcOptions){.pause_goal_millis = 1});
    roots[0] = make(TOY_ARRAY, 1 << 17, 0);
    for (int i = 0; i < 1000000; i++) {
        const uint32_t index = below(1 << 17);
        store(roots[0], index, make(TOY_ARRAY, 20, index));
    }
    check_array(roots[0]);
    ck_assert_uint_gt(phases_seen[GC_PHASE_INITIAL_MARK], 0);
}
END_TEST

static void glance(void) {
    collector_look_for_garbage(LOOK_GLANCE);
    ck_assert(gc_is_marking());
    while (cycle_work(DEADLINE_NEVER) || cycle_needs_pause()) collector_serve_cycle();
    ck_assert_int_eq(cycle_phase(), CYCLE_NONE);
}

START_TEST(a_glance_costs_little_unless_it_frees_nearly_everything) {
    enum { PAIRS = 500000 };
    start((GcOptions){.pause_goal_millis = 1000});
    grow_list(PAIRS / 50);
    roots[1] = roots[0];
    grow_list(PAIRS);
    gc_collect();
    const size_t used = gc_usage().used;
    shapes_asked = 0;
    glance();
    ck_assert_uint_lt(shapes_asked, PAIRS / 10);
    ck_assert_uint_eq(gc_usage().used, used);
    roots[0] = 0;
    glance();
    ck_assert_uint_eq(gc_usage().used, PAIRS / 50 * 24);
    ck_assert_uint_lt(resident_bytes(), used / 4);
}
END_TEST

START_TEST(a_tracked_root_keeps_a_young_object_only_while_tracked) {
    start((GcOptions){.policy = "generational"});
    Ref *slots = space_allocate_state(2 * sizeof(Ref));
    gc_track_roots(slots, 2, true);
    gc_track_roots(slots + 1, 1, false);
    for (int i = 0; i < 2; i++) slots[i] = make(TOY_PAIR, 2, 0);
    gc_mark_card(slots);
    gc_collect_because(GC_YOUNG, GC_CAUSE_STRESS);
    ck_assert(gc_is_live(slots[0]));
    ck_assert(!gc_is_live(slots[1]));
}
END_TEST

START_TEST(scattered_survivors_do_not_hold_on_to_memory) {
    start((GcOptions){.policy = collecting_policies[_i]});
    grow_list(UNIT_HEAP_SIZE / 25);
    for (Ref pair = roots[0], next; pair; pair = next) {
        next = toy(pair)->slots[0];
        for (int i = 0; next && i < 49; i++) next = toy(next)->slots[0];
        store(pair, 0, next);
    }
    gc_collect();
    ck_assert_uint_le(resident_bytes(), UNIT_HEAP_SIZE / 4 * 3);
    ck_assert_uint_gt(bytes_moved, MB / 2);
}
END_TEST

START_TEST(nogc_never_collects) {
    start((GcOptions){.policy = "nogc", .max_size = 4 * MB});
    uint32_t count = 0;
    while (make(TOY_ARRAY, 4, 0)) count++;
    gc_collect();
    ck_assert_uint_eq(count, 4 * MB / 32);
    ck_assert_uint_eq(gc_usage().collections, 0);
}
END_TEST

START_TEST(an_unknown_policy_is_named_with_the_valid_ones) {
    Error error = {0};
    ck_assert(!gc_initialize(&(GcOptions){.policy = " Gencon", .max_size = MB}, &client, &error));
    ck_assert_str_eq(error.message, "unknown GC policy ' Gencon'; the valid names are generational, marksweep, nogc");
}
END_TEST

static void start_verifying_quietly(void) {
    start((GcOptions){.policy = "generational", .verify = true});
    ck_assert(freopen("/dev/null", "w", stderr));
    roots[0] = make(TOY_PAIR, 2, 0);
}

START_TEST(verification_catches_a_missing_barrier) {
    start_verifying_quietly();
    gc_collect();
    toy(roots[0])->slots[0] = make(TOY_PAIR, 2, 0);
    allocate_until_collection();
}
END_TEST

START_TEST(verification_catches_a_missing_root) {
    start_verifying_quietly();
    const Ref unrooted = make(TOY_PAIR, 2, 0);
    gc_collect();
    store(roots[0], 0, unrooted);
    gc_collect();
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("collector");
    tcase_set_timeout(tests, 60);
    const TTest *const under_each_policy[] = {
        live_objects_survive_and_new_ones_are_zero,
        stress_collects_at_every_nth_allocation,
        a_long_list_is_marked_exactly,
        racing_markers_count_each_object_once,
        a_full_heap_gives_null_and_recovers,
        the_smallest_gaps_are_used_before_giving_up,
        a_weak_slot_is_cleared_only_when_its_target_dies,
        freed_memory_returns_to_the_os,
        a_pretouched_initial_size_is_resident_and_stays_so,
        everything_moves_but_what_is_pinned,
        scattered_survivors_do_not_hold_on_to_memory,
    };
    for (size_t i = 0; i < COUNT_OF(under_each_policy); i++)
        tcase_add_loop_test(tests, under_each_policy[i], 0, COUNT_OF(collecting_policies));
    tcase_add_test(tests, memory_that_was_taken_back_is_kept_while_it_is_needed);
    tcase_add_test(tests, a_young_collection_leaves_old_objects_alone);
    tcase_add_test(tests, few_survivors_are_copied_together_but_for_those_that_are_pinned);
    tcase_add_test(tests, a_weak_slot_follows_its_copied_target);
    tcase_add_test(tests, when_everything_survives_copying_stops);
    tcase_add_loop_test(tests, no_request_fails_while_it_and_the_live_data_fit_in_85_percent, 0, PATTERN_SEEDS);
    tcase_add_loop_test(tests, concurrent_cycles_lose_nothing, 0, 2);
    tcase_add_test(tests, a_cycle_clears_weak_slots_but_for_those_that_retain);
    tcase_add_test(tests, a_short_pause_goal_brings_cycles);
    tcase_add_test(tests, a_glance_costs_little_unless_it_frees_nearly_everything);
    tcase_add_test(tests, a_tracked_root_keeps_a_young_object_only_while_tracked);
    tcase_add_test(tests, nogc_never_collects);
    tcase_add_test(tests, an_unknown_policy_is_named_with_the_valid_ones);
    tcase_add_test_raise_signal(tests, verification_catches_a_missing_barrier, SIGABRT);
    tcase_add_test_raise_signal(tests, verification_catches_a_missing_root, SIGABRT);
    Suite *suite = suite_create("gc");
    suite_add_tcase(suite, tests);
    return suite;
}
