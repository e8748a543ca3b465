#include "gc/policy.h"
#include "gc/blocks.h"
#include "gc_policies.h"
#include <sys/param.h>

#define MEGABYTES(count) ((size_t)(count)*SPACE_MB / GC_GRANULE)
/* A short job stays small, and reuses pages rather than having the kernel clear new ones. One that goes on allocating
 * gets the larger nursery, in which more objects die before they are marked. */
#define FIRST_NURSERY MEGABYTES(16)
#define GROWN_NURSERY MEGABYTES(32)
#define MIN_GROWTH MEGABYTES(32)
#define MIN_BUDGET (MEGABYTES(1) / 2)

/* How much may be occupied before a full collection. Growing in proportion to what is live keeps the total work of
 * marking in proportion to what is allocated. */
static size_t full_threshold(const GcSizes *sizes) {
    const size_t live = sizes->occupied_after_full;
    return MAX(sizes->initial, live + MAX(live / 4 * 3, MIN_GROWTH));
}

/* Each thread holds memory that it has yet to use, which must not bring the next collection forward. */
static size_t held_by_threads(const GcSizes *sizes) { return sizes->buffer_count * 2 * BLOCK_GRANULES; }

/* Survivors never move, so if small objects were let into all the free memory, no room for a large one would be left.
 */
static size_t within_share(const GcSizes *sizes, size_t wanted, size_t divisor) {
    return MIN(wanted, MAX((sizes->capacity - sizes->occupied) / divisor, MIN_BUDGET)) + held_by_threads(sizes);
}

static GcPlan plan_marksweep(const GcSizes *sizes) {
    const size_t budget = within_share(sizes, full_threshold(sizes) - sizes->occupied, 2);
    return (GcPlan){budget, GC_FULL, budget};
}

static GcPlan plan_generational(const GcSizes *sizes) {
    const size_t least = MIN(MAX(FIRST_NURSERY, sizes->allocated / 8), GROWN_NURSERY);
    const size_t nursery = within_share(sizes, MAX(least, sizes->occupied / 8), 4);
    const size_t old = sizes->occupied_after_full;
    const size_t threshold = MIN(full_threshold(sizes), old + (sizes->capacity - old) / 2);
    return (GcPlan){nursery, sizes->occupied < threshold ? GC_YOUNG : GC_FULL, threshold - old + nursery};
}

static GcPlan plan_nogc(__attribute__((unused)) const GcSizes *sizes) { return (GcPlan){.budget = SIZE_MAX}; }

#define TRAITS_generational .collects = true, .has_young = true
#define TRAITS_marksweep .collects = true
#define TRAITS_nogc .collects = false
#define AS_POLICY(policy) {.name = #policy, .plan = plan_##policy, TRAITS_##policy},
static const GcPolicy policies[] = {GC_POLICIES(AS_POLICY, )};

const GcPolicy *policy_find(const char *name, Error *error) {
    for (size_t i = 0; i < COUNT_OF(policies); i++)
        if (!name || !strcmp(name, policies[i].name)) return &policies[i];
    error_set(error, ERR_USAGE, "unknown GC policy '%s'; the valid names are " GC_POLICY_NAMES(", "), name);
    return NULL;
}
