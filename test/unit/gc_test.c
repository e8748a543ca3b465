/* The collector against a toy client that has no Java in it. */
#include "base/memory.h"
#include "gc.h"
#include "test/unit/unit.h"
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

enum { MB = SPACE_MB, ROOT_COUNT = 512, MAGIC = 0x7017 };
typedef enum { TOY_ARRAY, TOY_PAIR, TOY_WEAK } ToyKind;

/* A pair follows slots 0 and 1; a weak one follows slot 0 and holds slot 1 weakly. */
typedef struct {
    uint16_t magic, kind;
    uint32_t granules, slot_count, id;
    Ref slots[];
} Toy;

static const char *const collecting_policies[] = {"generational", "marksweep"};
static Ref roots[ROOT_COUNT];
static GcBuffer buffer;
static size_t shapes_asked;

static Toy *toy(Ref ref) { return ref_address(ref); }

static GcShape shape_of(Ref ref) {
    static const uint32_t offsets[] = {sizeof(Toy), sizeof(Toy) + sizeof(Ref)};
    __atomic_add_fetch(&shapes_asked, 1, __ATOMIC_RELAXED);
    const bool weak = toy(ref)->kind == TOY_WEAK;
    return (GcShape){toy(ref)->kind == TOY_ARRAY ? NULL : offsets, toy(ref)->granules, toy(ref)->slot_count - weak,
                     weak};
}

static void visit_buffers(void (*visit)(GcBuffer *)) { visit(&buffer); }

static void visit_roots(GcRootVisitor *visitor) {
    visitor->kind = "the toy roots";
    for (size_t i = 0; i < ROOT_COUNT; i++) visitor->refs.visit(&visitor->refs, roots[i]);
}

static Ref weak_target(Ref ref) { return toy(ref)->slots[1]; }

static void process_weak(__attribute__((unused)) GcKind kind) {
    for (Ref ref; (ref = gc_next_weak());)
        if (weak_target(ref) && !gc_is_live(weak_target(ref))) toy(ref)->slots[1] = 0;
}

static void check_roots(void) {}
static const char *find_fault(Ref ref) { return toy(ref)->magic == MAGIC ? NULL : "is no toy"; }
static const char *name_of(__attribute__((unused)) Ref ref) { return "toy"; }

static const GcClient client = {sizeof(Toy), shape_of,   visit_buffers, visit_roots, process_weak,
                                check_roots, find_fault, name_of,       weak_target};

static void start(GcOptions options) {
    Error error = {0};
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
    ck_assert_uint_ge(grow_list(UINT32_MAX), count / 2);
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

static size_t resident_bytes(void) {
    static unsigned char pages[UNIT_HEAP_SIZE / 4096];
    ck_assert_int_eq(mincore(space_base + (size_t)SPACE_HEAP, UNIT_HEAP_SIZE, pages), 0);
    size_t count = 0;
    for (size_t i = 0; i < sizeof pages; i++) count += pages[i] & 1;
    return count * 4096;
}

START_TEST(freed_memory_returns_to_the_os) {
    start((GcOptions){.policy = collecting_policies[_i]});
    grow_list(UINT32_MAX);
    ck_assert_uint_eq(resident_bytes(), UNIT_HEAP_SIZE);
    roots[0] = 0;
    gc_collect();
    ck_assert_uint_le(resident_bytes(), UNIT_HEAP_SIZE / 4 * 3);
    ck_assert_uint_gt(grow_list(UINT32_MAX), UNIT_HEAP_SIZE / 25);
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
    };
    for (size_t i = 0; i < COUNT_OF(under_each_policy); i++)
        tcase_add_loop_test(tests, under_each_policy[i], 0, COUNT_OF(collecting_policies));
    tcase_add_test(tests, a_young_collection_leaves_old_objects_alone);
    tcase_add_test(tests, nogc_never_collects);
    tcase_add_test(tests, an_unknown_policy_is_named_with_the_valid_ones);
    tcase_add_test_raise_signal(tests, verification_catches_a_missing_barrier, SIGABRT);
    tcase_add_test_raise_signal(tests, verification_catches_a_missing_root, SIGABRT);
    Suite *suite = suite_create("gc");
    suite_add_tcase(suite, tests);
    return suite;
}
