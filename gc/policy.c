#include "gc/policy.h"
#include "base/clock.h"
#include "gc/blocks.h"
#include "gc_policies.h"
#include <sys/param.h>

#define MEGABYTES(count) ((size_t)(count)*SPACE_MB / GC_GRANULE)
/* A short job stays small, and reuses pages rather than having the kernel clear new ones. One that goes on allocating
 * gets the larger nursery, in which more objects die before they are marked. */
#define FIRST_NURSERY MEGABYTES(16)
#define GROWN_NURSERY MEGABYTES(32)
#define MIN_GROWTH MEGABYTES(32)
/* What survives while a program starts is mostly there to stay, so marking it again would find little. */
#define START_ALLOCATION MEGABYTES(192)
#define START_THRESHOLD MEGABYTES(96)
#define LONG_RUN_ALLOCATION MEGABYTES(2048)
#define MIN_BUDGET (MEGABYTES(1) / 2)
#define MIN_GAIN MEGABYTES(4)
/* A heap whose markings take over one part in BUSY_MARKING of the time grows by a step more, up to the most. It loses a
 * step where they take under one in QUIET_MARKING. */
#define EXTRA_GROWTH_STEP MEGABYTES(64)
#define MOST_EXTRA_GROWTH MEGABYTES(192)
enum { BUSY_MARKING = 8, QUIET_MARKING = 24 };
#define GROWTH_PER_MARKING_MILLI MEGABYTES(1)

/* For each millisecond of the pause goal: what can be marked where nothing has been measured, which also bounds the
 * nursery, as all of it may survive; the smallest nursery, so that a pause's fixed costs do not take over; and what
 * can be evacuated, and how many cards updated. */
#define MARKED_PER_MILLI MEGABYTES(4)
#define LEAST_NURSERY_PER_MILLI (MEGABYTES(1) / 4)
#define EVACUATED_PER_MILLI (MEGABYTES(1) / 12)
enum { UPDATED_PER_MILLI = 8192 };
enum { RESERVE_DECAY = 32 }; /* Each marking gives up one part in so many of a reserve that was large enough. */

/* Shares of a nursery that survive. Above the first, survivors lie close together anyway, and marking them is faster.
 * A run starts out above it, so that a short one, which would not reap the gain, makes its few collections in place. */
#define MOST_SURVIVAL_FOR_COPYING 0.1
#define FIRST_SURVIVAL 0.2
#define SURVIVAL_DECAY 0.75

typedef struct {
    GcPolicy traits;
    GcPlan (*plan)(const BlockTotals *heap);
} Definition;

static struct {
    const Definition *definition;
    size_t initial, goal_millis;
    size_t allocated;            /* In all, up to the last pause. */
    size_t buffer_count;         /* The threads that allocated before it. */
    size_t nursery_for_goal;     /* As the young collections so far suggest. */
    double survival;             /* The largest share of a nursery that has survived of late. */
    size_t occupied_after_sweep; /* Or after the evacuation that followed. */
    size_t live_after_sweep, unused_after_sweep;
    int64_t marking_cost, marking_end;
    size_t extra_growth;
    size_t most_waste; /* A block in which allocation cannot use so much is sparse. */
    BlockTotals at_cycle_start;
    size_t promoted_in_marking;
    uint32_t cramped_sweeps; /* In a row, and since the last full collection. */
    size_t reserve;          /* Empty memory that is kept beyond what the plan needs. */
} policy;

int64_t gc_policy_pause_goal(void) { return (int64_t)policy.goal_millis * NANOS_PER_MILLI; }
int64_t gc_policy_marking_cost(void) { return policy.marking_cost; }
size_t gc_policy_evacuation_limit(void) { return policy.goal_millis * EVACUATED_PER_MILLI; }
size_t gc_policy_update_limit(void) { return policy.goal_millis * UPDATED_PER_MILLI; }

static size_t excess(size_t size, size_t over) { return size > over ? size - over : 0; }
static size_t least_nursery(void) {
    return MIN(MAX(policy.goal_millis * LEAST_NURSERY_PER_MILLI, MIN_BUDGET), FIRST_NURSERY);
}
static size_t most_nursery(void) { return policy.goal_millis * MARKED_PER_MILLI; }

void gc_policy_note_pause(size_t buffer_count, size_t allocated) {
    policy.buffer_count = buffer_count;
    policy.allocated += allocated;
    if (policy.allocated >= LONG_RUN_ALLOCATION) blocks_note_long_run();
}

/* It shrinks at once and grows slowly, and aims below the goal, since the next collection may find more. */
void gc_policy_note_young(size_t allocated, size_t survived, int64_t cost) {
    policy.survival = MAX((double)survived / (double)allocated, policy.survival * SURVIVAL_DECAY);
    const double fitting = (double)allocated * (double)gc_policy_pause_goal() / 2 / (double)MAX(cost, 1);
    const size_t grown = MIN(policy.nursery_for_goal / 4 * 5, most_nursery());
    policy.nursery_for_goal = MAX(fitting < (double)grown ? (size_t)fitting : grown, least_nursery());
}

/* Copies need blocks of their own. If far more survives than was expected, the rest is marked in place. */
size_t gc_policy_copy_limit(size_t allocated) {
    const BlockTotals heap = blocks_totals();
    const bool pays = policy.survival < MOST_SURVIVAL_FOR_COPYING && heap.in_use < heap.capacity / 4 * 3;
    return pays ? allocated / 3 : 0;
}

void gc_policy_note_cycle_start(void) { policy.at_cycle_start = blocks_totals(); }

void gc_policy_note_marking_end(bool was_concurrent) {
    policy.promoted_in_marking = was_concurrent ? excess(blocks_totals().live, policy.at_cycle_start.live) : 0;
}

/* Little can be allocated, and most of the free memory is in runs that are too short. Evacuation in short pauses then
 * has nowhere to move to, and each cycle frees less than the last. */
static bool is_cramped(const BlockTotals *heap) {
    const size_t room = excess(heap->capacity, heap->occupied);
    return room < heap->capacity / 16 && room < excess(heap->occupied, heap->live) / 2;
}

static void adapt_extra_growth(const BlockTotals *heap, int64_t marking_cost) {
    const int64_t now = clock_nanos(CLOCK_MONOTONIC), period = now - policy.marking_end;
    policy.marking_end = now;
    if (!policy.promoted_in_marking || marking_cost < period / QUIET_MARKING)
        policy.extra_growth = excess(policy.extra_growth, EXTRA_GROWTH_STEP);
    else if (marking_cost > period / BUSY_MARKING)
        policy.extra_growth += EXTRA_GROWTH_STEP;
    policy.extra_growth = MIN(policy.extra_growth, MIN(MOST_EXTRA_GROWTH, heap->live));
}

void gc_policy_note_sweep(int64_t marking_cost) {
    const BlockTotals heap = blocks_totals();
    adapt_extra_growth(&heap, marking_cost);
    policy.occupied_after_sweep = heap.occupied;
    policy.live_after_sweep = heap.live;
    policy.unused_after_sweep = excess(heap.capacity, heap.in_use);
    policy.marking_cost = marking_cost;
    policy.cramped_sweeps = policy.promoted_in_marking && is_cramped(&heap) ? policy.cramped_sweeps + 1 : 0;
    policy.most_waste =
        MAX(MIN(excess(heap.capacity, heap.live) / 2, heap.capacity / 4) * BLOCK_GRANULES / heap.capacity, 1);
}

/* Growth saves markings, but costs memory and page faults. So a heap that is quickly marked beside the program, such as
 * one of byte arrays, grows less. The cost of a marking in a pause says little, as it leaves out the helpers'. */
static size_t wanted_growth(size_t live) {
    const size_t worthwhile = (size_t)policy.marking_cost / NANOS_PER_MILLI * GROWTH_PER_MARKING_MILLI;
    return policy.promoted_in_marking ? MIN(worthwhile, live / 4 * 3) : live / 4 * 3;
}

/* How much may be occupied before a full marking. Growing in proportion to what is live keeps the total work of
 * marking in proportion to what is allocated. A concurrent marking starts early, by what the last one saw promoted.
 * That much does not count as live either, as the marking kept most of it only because it was new. */
static size_t full_threshold(void) {
    const size_t old = policy.occupied_after_sweep;
    const size_t marked = MIN(policy.live_after_sweep, old);
    const size_t live = MAX(excess(marked, policy.promoted_in_marking), marked / 2);
    const size_t growth = MAX(excess(wanted_growth(live), policy.promoted_in_marking), live / 3);
    return MAX(policy.initial, old + MAX(growth, MIN_GROWTH) + policy.extra_growth);
}

/* Half of the free memory is kept for the young objects, and for what is promoted during a concurrent marking. Less
 * will do if the last one saw little promoted. A later marking finds more dead, and leaves longer runs. */
static size_t generational_threshold(const BlockTotals *heap, size_t least) {
    const size_t old = policy.occupied_after_sweep, free = excess(heap->capacity, old);
    const size_t needed = policy.promoted_in_marking ? 3 * policy.promoted_in_marking + 2 * GROWN_NURSERY : free;
    return MIN(MAX(full_threshold(), least), old + free - MIN(MAX(needed, free / 4), free / 2));
}

/* Objects that fit none of the free runs use up the empty blocks long before the heap seems full. */
static bool is_marking_due(const BlockTotals *heap) {
    const size_t old = policy.occupied_after_sweep;
    const size_t threshold = generational_threshold(heap, policy.allocated < START_ALLOCATION ? START_THRESHOLD : 0);
    return heap->occupied >= threshold || (heap->occupied > old + (threshold - old) / 3 &&
                                           excess(heap->capacity, heap->in_use) < policy.unused_after_sweep / 2);
}

/* Each thread holds memory that it has yet to use, which must not bring the next collection forward. */
static size_t within_share(const BlockTotals *heap, size_t wanted, size_t divisor) {
    return MIN(wanted, MAX(excess(heap->capacity, heap->occupied) / divisor, MIN_BUDGET)) +
           policy.buffer_count * 2 * BLOCK_GRANULES;
}

static GcPlan plan_marksweep(const BlockTotals *heap) {
    const size_t budget = within_share(heap, MAX(excess(full_threshold(), heap->occupied), MIN_BUDGET), 1);
    return (GcPlan){budget, GC_FULL, budget};
}

bool gc_policy_full_marking_is_short(void) {
    const size_t growth = excess(blocks_totals().live, policy.live_after_sweep);
    return policy.marking_cost + (int64_t)(growth * NANOS_PER_MILLI / MARKED_PER_MILLI) <=
           gc_policy_pause_goal() * 3 / 2;
}

/* One cycle gets the chance to evacuate a cramped heap. After that it takes a full collection, which slides. */
static bool marks_in_one_pause(void) { return gc_policy_full_marking_is_short() || policy.cramped_sweeps > 1; }

static GcPlan plan_generational(const BlockTotals *heap) {
    const size_t least = MIN(MAX(FIRST_NURSERY, policy.allocated / 8), GROWN_NURSERY);
    const size_t nursery = within_share(heap, MIN(MAX(least, heap->occupied / 8), policy.nursery_for_goal), 4);
    return (GcPlan){nursery, is_marking_due(heap) && marks_in_one_pause() ? GC_FULL : GC_YOUNG,
                    excess(generational_threshold(heap, 0), policy.occupied_after_sweep) + nursery};
}

static GcPlan plan_nogc(__attribute__((unused)) const BlockTotals *heap) { return (GcPlan){.budget = SIZE_MAX}; }

GcPlan gc_policy_plan(bool is_in_cycle, bool is_behind) {
    const BlockTotals heap = blocks_totals();
    policy.occupied_after_sweep = MIN(policy.occupied_after_sweep, heap.occupied);
    GcPlan plan = policy.definition->plan(&heap);
    if (is_in_cycle) plan.kind = GC_YOUNG;
    if (is_behind) plan.budget = within_share(&heap, least_nursery(), 4);
    return plan;
}

bool gc_policy_wants_cycle(void) {
    const BlockTotals heap = blocks_totals();
    return is_marking_due(&heap) && !marks_in_one_pause();
}

/* The heap may double while it is marked, if there is room. Marking gets a start of a quarter of that, and must keep
 * pace from then on, on the assumption that everything is live. Empty blocks may run out sooner than the room. */
bool gc_policy_is_behind(size_t marked) {
    const BlockTotals heap = blocks_totals(), *start = &policy.at_cycle_start;
    const size_t room = MIN(excess(heap.capacity, start->occupied) / 4 * 3, MAX(start->occupied, 8 * MIN_GROWTH));
    const size_t empty_room = MAX(excess(heap.capacity, start->in_use) / 4 * 3, room / 4);
    const double share = (1 + 3 * MIN((double)marked / (double)MAX(start->live, 1), 1)) / 4;
    return (double)excess(heap.occupied, start->occupied) > share * (double)room ||
           (double)excess(heap.in_use, start->in_use) > share * (double)empty_room;
}

bool gc_policy_is_sparse(size_t block) {
    const BlockUse use = blocks_use(block);
    return use.live && (use.live <= BLOCK_GRANULES / 2 || BLOCK_GRANULES - use.live - use.room >= policy.most_waste);
}

/* Free runs that allocation is about to fill are no reason to move anything. */
static bool evacuation_pays(const BlockTotals *heap, size_t gain, SourceChoice choice) {
    const size_t free = excess(heap->capacity, heap->live);
    if (gain < MIN(MAX(MIN_GAIN, heap->in_use / 16), free / 4)) return false;
    const bool wastes = heap->occupied - heap->live > MIN(MAX(heap->live / 2, MIN_GROWTH), free / 2);
    const bool hoards = heap->in_use > (heap->occupied + policy.definition->plan(heap).headroom) / 4 * 5 + MIN_GROWTH;
    const bool lacks_empty_blocks = gain > 2 * excess(heap->capacity, heap->in_use);
    return wastes || hoards || lacks_empty_blocks || (choice == SOURCES_TO_SHRINK && gain > heap->in_use / 4);
}

BlockList gc_policy_choose_sources(SourceChoice choice) {
    BlockList sources = {0};
    size_t gain = 0;
    for (uint32_t i = FIRST_BLOCK, end = blocks_frontier() / BLOCK_GRANULES; i < end; i++) {
        if (choice == SOURCES_EVERYTHING ? !blocks_use(i).live : !gc_policy_is_sparse(i)) continue;
        VEC_PUSH(&sources, i);
        gain += BLOCK_GRANULES - blocks_use(i).live;
    }
    const BlockTotals heap = blocks_totals();
    if (choice != SOURCES_EVERYTHING && !evacuation_pays(&heap, gain, choice)) sources.count = 0;
    return sources;
}

/* The plan foresees neither short runs nor what is promoted during a marking. So what the program
 * took back after the last release is kept from now on, or the kernel would clear the same pages over and over. */
static size_t next_reserve(const BlockTotals *heap) {
    return heap->regained ? policy.reserve + heap->regained : policy.reserve - policy.reserve / RESERVE_DECAY;
}

void gc_policy_begin_release(SourceChoice choice, bool is_idle) {
    const BlockTotals heap = blocks_totals();
    const GcPlan plan = policy.definition->plan(&heap);
    const bool shrinks = choice == SOURCES_TO_SHRINK;
    policy.reserve = shrinks ? 0 : next_reserve(&heap);
    const size_t needed = is_idle ? 0 : shrinks ? plan.budget : plan.headroom + policy.reserve;
    blocks_begin_release(MAX(needed, excess(policy.initial, heap.occupied)), is_idle);
}

#define TRAITS_generational .collects = true, .has_young = true
#define TRAITS_marksweep .collects = true
#define TRAITS_nogc .collects = false
#define AS_DEFINITION(policy) {{.name = #policy, TRAITS_##policy}, plan_##policy},
static const Definition definitions[] = {GC_POLICIES(AS_DEFINITION, )};

const GcPolicy *gc_policy_initialize(const GcOptions *options, Error *error) {
    policy.initial = options->initial_size / GC_GRANULE;
    policy.goal_millis = options->pause_goal_millis ?: GC_DEFAULT_PAUSE_MILLIS;
    policy.nursery_for_goal = most_nursery();
    policy.survival = FIRST_SURVIVAL;
    for (policy.definition = definitions; policy.definition < definitions + COUNT_OF(definitions); policy.definition++)
        if (!options->policy || !strcmp(options->policy, policy.definition->traits.name))
            return &policy.definition->traits;
    error_set(error, ERR_USAGE, "unknown GC policy '%s'; the valid names are " GC_POLICY_NAMES(", "), options->policy);
    return NULL;
}
