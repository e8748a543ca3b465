/* Runs collections when the policy wants them, and keeps the figures. */
#include "base/clock.h"
#include "gc/blocks.h"
#include "gc/buffer.h"
#include "gc/cards.h"
#include "gc/policy.h"
#include "gc/trace.h"
#include "gc/verify.h"
#include <sys/param.h>

enum { STRESS_FULL_PERIOD = 16 /* Young collections find missing barriers, full ones missing roots. */ };

static struct {
    GcOptions options;
    const GcPolicy *policy;
    GcSizes sizes;
    GcPlan plan;
    size_t marked; /* Granules. */
    uint64_t collections, start_time, last_full_time;
    uint32_t allocations_since_stress, stressed_sections;
} gc;

static uint64_t now_nanos(void) { return (uint64_t)clock_nanos(CLOCK_MONOTONIC); }

static void plan_next(void) {
    GcSizes sizes = gc.sizes;
    sizes.capacity = blocks_capacity();
    gc.plan = gc.policy->plan(&sizes);
    blocks_set_budget(gc.plan.budget);
}

bool gc_initialize(const GcOptions *options, const GcClient *client, Error *error) {
    if (!(gc.policy = policy_find(options->policy, error))) return false;
    trace_initialize(client, options->threads);
    gc.options = *options;
    if (!gc.policy->collects) gc.options.stress = 0;
    gc.sizes.capacity = options->max_size / GC_GRANULE / BLOCK_GRANULES * BLOCK_GRANULES;
    gc.sizes.initial = options->initial_size / GC_GRANULE;
    gc.start_time = gc.last_full_time = now_nanos();
    const Ref end = (Ref)(HEAP_START + gc.sizes.capacity);
    if (!marks_initialize(end, error) || !blocks_initialize(end, error))
        return error_wrap(error, "cannot start GC policy '%s'", gc.policy->name);
    plan_next();
    return true;
}

const char *gc_policy_name(void) { return gc.policy->name; }

static size_t used_granules(void) { return MIN(gc.marked + blocks_handed_out(), gc.sizes.capacity); }

GcUsage gc_usage(void) {
    const size_t used = used_granules(), resident = blocks_resident();
    const size_t planned = gc.policy->collects ? gc.marked + gc.plan.budget : 0;
    const size_t committed = MIN(MAX(MAX(used, resident), MAX(planned, gc.sizes.initial)), gc.sizes.capacity);
    const size_t old = MIN(gc.marked, used);
    return (GcUsage){{(used - old) * GC_GRANULE, old * GC_GRANULE, MIN(gc.plan.budget, committed) * GC_GRANULE,
                      committed * GC_GRANULE},
                     used * GC_GRANULE,
                     committed * GC_GRANULE,
                     gc.sizes.capacity * GC_GRANULE,
                     gc.collections,
                     now_nanos() - gc.last_full_time,
                     now_nanos() - gc.start_time};
}

static void retire_buffer(GcBuffer *buffer) {
    gc.sizes.buffer_count += buffer->limit || buffer->medium_limit;
    *buffer = (GcBuffer){.taken = buffer->taken - gc_buffer_ready(buffer)};
}

/* Marks stay set after a collection, so a young one finds the old objects marked already and stops at them. */
static void mark(GcKind kind) {
    if (kind == GC_YOUNG) {
        cards_scan(blocks_frontier());
    } else {
        if (gc.policy->has_young) cards_clean(blocks_frontier());
        marks_reset(blocks_frontier());
    }
    trace_add_roots(kind);
    trace_drain();
    gc_client.process_weak(kind);
    gc.marked = (kind == GC_YOUNG ? gc.marked : 0) + trace_take_count();
}

static void resize(GcKind kind) {
    GcSizes *sizes = &gc.sizes;
    sizes->occupied = blocks_survey(kind != GC_YOUNG, gc.options.verify || gc.options.stress);
    if (kind != GC_YOUNG) {
        sizes->occupied_after_full = sizes->occupied;
        blocks_set_tight(kind == GC_LAST_RESORT || sizes->occupied > blocks_capacity() / 2);
    }
    plan_next();
    if (kind != GC_YOUNG) blocks_release(gc.plan.headroom);
}

static void collect(GcKind kind, GcCause cause) {
    if (gc.options.before_pause) gc.options.before_pause();
    const uint64_t start = now_nanos();
    const GcOccupancy before = gc_usage().now;
    gc.sizes.buffer_count = 0;
    gc.sizes.allocated += blocks_handed_out();
    gc_client.visit_buffers(retire_buffer);
    blocks_take_back();
    if (gc.options.verify) verify_heap(false);
    mark(kind);
    if (gc.options.verify) verify_heap(true);
    resize(kind);
    const uint64_t end = now_nanos();
    gc.collections++;
    if (kind != GC_YOUNG) gc.last_full_time = end;
    if (gc.options.after_pause)
        gc.options.after_pause(&(GcEvent){start - gc.start_time, end - gc.start_time, before, gc_usage().now, 0,
                                          gc.collections, kind == GC_YOUNG ? GC_PHASE_YOUNG : GC_PHASE_FULL, cause});
}

void gc_collect_because(GcKind kind, GcCause cause) {
    if (gc.policy->collects) collect(kind, cause);
}

void gc_collect(void) {
    if (!gc.policy->collects) return;
    collect(GC_FULL, GC_CAUSE_REQUEST);
    blocks_release(gc.plan.budget); /* A program that asks is often about to go idle. */
}

void gc_visit_survivors(void (*visit)(Ref object, void *context), void *context) {
    gc_collect();
    const Ref end = blocks_frontier();
    for (Ref at = HEAP_START; (at = marks_find(at, end, true)) < end; at += gc_client.shape_of(at).granules)
        visit(at, context);
}

static Ref allocate(GcBuffer *buffer, uint32_t granules) {
    buffer->taken -= gc_buffer_ready(buffer);
    const Ref object = gc.options.stress ? buffer_allocate_alone(granules) : buffer_allocate(buffer, granules);
    buffer->taken += gc_buffer_ready(buffer) + (object ? granules : 0);
    return object;
}

void gc_stress_section(int change) { __atomic_add_fetch(&gc.stressed_sections, change, __ATOMIC_RELAXED); }

static bool stress_is_due(void) {
    if (gc.options.stress == GC_STRESS_SECTIONS) return __atomic_load_n(&gc.stressed_sections, __ATOMIC_RELAXED);
    return gc.options.stress && gc.allocations_since_stress >= gc.options.stress;
}

Ref gc_allocate_slow(GcBuffer *buffer, uint32_t granules) {
    if (gc.options.stress) __atomic_add_fetch(&gc.allocations_since_stress, 1, __ATOMIC_RELAXED);
    return stress_is_due() ? 0 : allocate(buffer, granules);
}

void gc_collect_for_stress(void) {
    gc.allocations_since_stress = 0;
    if (gc.policy->collects)
        collect(gc.policy->has_young && gc.collections % STRESS_FULL_PERIOD ? GC_YOUNG : GC_FULL, GC_CAUSE_STRESS);
}

/* An object may be larger than the whole budget. */
static Ref allocate_past_budget(GcBuffer *buffer, uint32_t granules) {
    blocks_set_budget(SIZE_MAX);
    const Ref object = allocate(buffer, granules);
    blocks_set_budget(gc.plan.budget + granules);
    return object;
}

Ref gc_collect_and_allocate(GcBuffer *buffer, uint32_t granules) {
    if (stress_is_due()) gc_collect_for_stress();
    Ref object = allocate(buffer, granules);
    if (!gc.policy->collects) return object;
    for (GcKind kind = gc.plan.kind; !object && kind <= GC_LAST_RESORT; kind++) {
        collect(kind, kind == GC_LAST_RESORT ? GC_CAUSE_LAST_RESORT : GC_CAUSE_ALLOCATION);
        object = allocate_past_budget(buffer, granules);
    }
    return object;
}
