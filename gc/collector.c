/* Runs collections when the policy wants them, and keeps the figures. */
#include "base/clock.h"
#include "gc/background.h"
#include "gc/buffer.h"
#include "gc/cycle.h"
#include "gc/evacuate.h"
#include "gc/scavenge.h"
#include "gc/trace.h"
#include "gc/verify.h"
#include <sys/param.h>

enum {
    STRESS_FULL_PERIOD = 16, /* Young collections find missing barriers, full ones missing roots. */
    STRESS_ALWAYS_MOVING = 256,
    STRESS_MOVE_PERIOD = 13,
    STRESS_MARKING_PARTS = 5,
    WORTH_FINISHING_SHARE = 5, /* Of the old objects, about half of which may be dead. */
    GLANCE_SHARE = 16,         /* Of the old objects: so much a glance may mark. */
    /* A heap with less in old objects, and less in all, is not worth a thread that gives memory back. */
    WATCHED_OLD_GRANULES = 48 * SPACE_MB / GC_GRANULE,
    WATCHED_GRANULES = 96 * SPACE_MB / GC_GRANULE,
};

static struct {
    GcOptions options;
    const GcPolicy *policy;
    size_t capacity; /* Granules. */
    GcPlan plan;
    bool has_thread;
    GcCause cycle_cause;
    size_t marked; /* Granules. */
    uint64_t collections, start_time, last_full_time;
    uint64_t collections_before_cycle;
    uint64_t last_full_start; /* The number of the pause that began the last complete marking of the old objects. */
    uint32_t allocations_since_stress, stressed_sections;
    bool owes_stress_work;
} gc;

static uint64_t now_nanos(void) { return (uint64_t)clock_nanos(CLOCK_MONOTONIC); }

static void plan_next(void) {
    gc.plan = gc_policy_plan(cycle_phase() != CYCLE_NONE || gc.options.stress_marks, cycle_is_behind());
    blocks_set_budget(gc.plan.budget);
}

static bool commit_tables(Ref end) { return cards_commit(end) && cycle_commit(end) && scavenge_commit(end); }

bool gc_initialize(const GcOptions *options, const GcClient *client, Error *error) {
    if (!(gc.policy = gc_policy_initialize(options, error))) return false;
    trace_initialize(client, options->threads);
    gc.options = *options;
    if (!gc.policy->collects) gc.options.stress = 0;
    gc.options.stress_marks &= gc.policy->has_young;
    if (options->verify || options->stress || options->stress_moves || options->stress_marks) blocks_poison_garbage();
    gc.capacity = options->max_size / GC_GRANULE / BLOCK_GRANULES * BLOCK_GRANULES;
    gc.start_time = gc.last_full_time = now_nanos();
    const Ref end = (Ref)(HEAP_START + MIN(gc_wanted_addresses(options->max_size), space_heap_size()) / GC_GRANULE);
    cycle_initialize(end);
    scavenge_initialize(end);
    if (!blocks_initialize(gc.capacity, end, commit_tables, error))
        return error_wrap(error, "cannot start GC policy '%s'", gc.policy->name);
    if (options->pretouches) blocks_pretouch(options->initial_size / GC_GRANULE);
    plan_next();
    if (options->is_large_program) blocks_expect_growth();
    return true;
}

const char *gc_policy_name(void) { return gc.policy->name; }

GcUsage gc_usage(void) {
    const BlockTotals heap = blocks_totals();
    const size_t used = MIN(gc.marked + heap.handed_out, gc.capacity), old = MIN(gc.marked, used);
    const size_t planned = MAX(gc.policy->collects ? old + gc.plan.budget : 0, gc.options.initial_size / GC_GRANULE);
    const size_t committed = MIN(MAX(MAX(used, heap.resident), planned), gc.capacity);
    return (GcUsage){{(used - old) * GC_GRANULE, old * GC_GRANULE, MIN(gc.plan.budget, committed) * GC_GRANULE,
                      committed * GC_GRANULE},
                     used * GC_GRANULE,
                     committed * GC_GRANULE,
                     gc.capacity * GC_GRANULE,
                     gc.collections,
                     now_nanos() - gc.last_full_time,
                     now_nanos() - gc.start_time};
}

/* One stop of the world for the collector. */
typedef struct {
    GcKind kind;
    GcCause cause;
    SourceChoice sources; /* For a marking of the old objects, if the pause does or begins one. */
    bool must_mark;       /* It is to begin one, whatever the policy says. */
    bool must_remark;     /* It is to end the marking under way, however long that takes. */
    bool is_idle, is_glance;
    bool holds_still; /* In spite of stress_moves. */
    /* The rest is filled in as it goes. */
    uint64_t start;
    size_t allocated, moved;
    GcPhase phase;
} Pause;

static size_t retired_buffers;

static void retire_buffer(GcBuffer *buffer) {
    retired_buffers += buffer->limit || buffer->medium_limit || buffer->spare[1];
    *buffer = (GcBuffer){.taken = buffer->taken - gc_buffer_ready(buffer)};
}

static void verify(bool after_marking) {
    if (gc.options.verify) verify_heap(after_marking);
}

static void evacuate_now(Pause *pause, SourceChoice choice, bool slides) {
    const BlockList sources = gc_policy_choose_sources(choice);
    if (sources.count) pause->moved += evacuate(&(Evacuation){sources.items, sources.count, slides, NULL, NULL});
    free(sources.items);
}

bool gc_is_live(Ref object) {
    return marks_test(gc_marks.bits, object) || (scavenge_is_under_way() && scavenge_has_copied(object));
}

void gc_keep_alive(Ref object) {
    if (scavenge_is_under_way()) return scavenge_keep(object);
    trace_add(object);
    trace_drain();
}

static size_t finish_marking_young(void) {
    trace_add_remembered(cycle_dirty_cards());
    trace_drain();
    gc_client.process_weak(GC_YOUNG);
    return trace_end();
}

static size_t finish_scavenging(Pause *pause) {
    scavenge_reachable(cycle_dirty_cards());
    gc_client.process_weak(GC_YOUNG);
    const Scavenged totals = scavenge_end();
    pause->moved += totals.copied;
    return totals.survived;
}

/* Marks stay set after a collection, so a young one finds the old objects marked already and stops at them. The time
 * for the roots is left out of its cost, as a smaller nursery would not shorten that. */
static void collect_young(Pause *pause) {
    const size_t most_copied = gc.options.stress_moves ? SIZE_MAX : gc_policy_copy_limit(pause->allocated);
    const bool copies =
        most_copied && gc_client.may_move_young() && scavenge_begin(most_copied, cycle_promoted_cards());
    if (!copies) {
        trace_begin(GC_YOUNG, cycle_promoted_cards());
        trace_add_roots(GC_ROOTS_YOUNG);
    }
    const int64_t start = clock_nanos(CLOCK_THREAD_CPUTIME_ID);
    const size_t survived = copies ? finish_scavenging(pause) : finish_marking_young();
    gc.marked += survived;
    blocks_note_copying(copies);
    blocks_survey_touched();
    if (pause->allocated >= gc.plan.budget / 2)
        gc_policy_note_young(pause->allocated, survived, clock_nanos(CLOCK_THREAD_CPUTIME_ID) - start);
}

static void collect_full(Pause *pause) {
    const int64_t start = clock_nanos(CLOCK_THREAD_CPUTIME_ID);
    pause->phase = GC_PHASE_FULL;
    cycle_abandon();
    if (gc.policy->has_young || pause->is_idle) cards_clean(pause->is_idle);
    marks_reset(gc_marks, HEAP_START, blocks_frontier());
    trace_begin(pause->kind, NULL);
    trace_add_roots(GC_ROOTS_FIRST);
    trace_drain();
    gc_client.process_weak(pause->kind);
    gc.marked = trace_end();
    const int64_t cost = clock_nanos(CLOCK_THREAD_CPUTIME_ID) - start;
    gc_policy_note_marking_end(false);
    for (blocks_begin_sweep(); blocks_sweep_step();) continue;
    blocks_survey_touched();
    gc_policy_note_sweep(cost);
    evacuate_now(pause, pause->kind == GC_LAST_RESORT ? SOURCES_EVERYTHING : pause->sources, true);
    if (pause->kind == GC_LAST_RESORT) blocks_note_compaction();
    gc_policy_note_sweep(cost);
}

/* Begins a cycle, or moves it on. */
static void serve_cycle(Pause *pause) {
    if (cycle_phase() != CYCLE_NONE) {
        const bool has_deadline = !gc.options.stress_marks && !pause->must_remark;
        const CycleProgress progress =
            cycle_use_pause(has_deadline ? (Deadline)pause->start + gc_policy_pause_goal() : DEADLINE_NEVER,
                            has_deadline ? !gc.has_thread || cycle_is_behind() : pause->must_remark);
        pause->phase = progress.phase;
        pause->moved += progress.moved;
        if (progress.phase == GC_PHASE_REMARK) gc.marked = progress.marked;
    } else if (pause->must_mark || gc.options.stress_marks || gc_policy_wants_cycle()) {
        gc.cycle_cause = pause->cause;
        gc.collections_before_cycle = gc.collections;
        if (cycle_begin(gc.options.stress_moves ? SOURCES_EVERYTHING : pause->sources, pause->is_idle,
                        pause->is_glance ? gc.marked / GLANCE_SHARE : SIZE_MAX))
            pause->phase = GC_PHASE_INITIAL_MARK;
    }
}

static void report(const Pause *pause, GcOccupancy before) {
    const uint64_t end = now_nanos();
    gc.collections++;
    if (pause->phase == GC_PHASE_FULL || pause->phase == GC_PHASE_REMARK) gc.last_full_time = end;
    if (pause->phase == GC_PHASE_FULL) gc.last_full_start = gc.collections;
    if (pause->phase == GC_PHASE_REMARK) gc.last_full_start = gc.collections_before_cycle + 1;
    if (gc.options.after_pause)
        gc.options.after_pause(&(GcEvent){pause->start - gc.start_time, end - gc.start_time, before, gc_usage().now,
                                          pause->moved * GC_GRANULE, gc.collections, pause->phase, pause->cause});
}

static void wake_background(void) {
    const bool is_large = gc.marked > WATCHED_OLD_GRANULES || blocks_totals().resident > WATCHED_GRANULES;
    if (!gc.options.stress_marks && (is_large || cycle_phase() != CYCLE_NONE)) gc.has_thread = background_wake();
}

static GcPhase collect(Pause pause) {
    if (gc.options.before_pause) gc.options.before_pause();
    pause.start = now_nanos();
    pause.allocated = blocks_totals().handed_out;
    const GcOccupancy before = gc_usage().now;
    retired_buffers = 0;
    gc_client.visit_buffers(retire_buffer);
    gc_policy_note_pause(retired_buffers, pause.allocated);
    blocks_take_back();
    verify(false);
    if (pause.kind == GC_YOUNG) {
        collect_young(&pause);
        serve_cycle(&pause);
    } else {
        collect_full(&pause);
    }
    if (gc.options.stress_moves && !pause.holds_still && cycle_phase() == CYCLE_NONE && pause.kind != GC_LAST_RESORT)
        evacuate_now(&pause, SOURCES_EVERYTHING, false);
    verify(true);
    plan_next();
    if (pause.kind != GC_YOUNG) {
        gc_policy_begin_release(pause.sources, pause.is_idle);
        while (blocks_release_step()) continue;
    }
    gc.owes_stress_work = gc.options.stress_marks;
    wake_background();
    report(&pause, before);
    return pause.phase;
}

void gc_collect_because(GcKind kind, GcCause cause) {
    if (gc.policy->collects) collect((Pause){.kind = kind, .cause = cause});
}

void gc_collect(void) {
    if (gc.policy->collects) collect((Pause){.kind = GC_FULL, .cause = GC_CAUSE_REQUEST, .sources = SOURCES_TO_SHRINK});
}

bool gc_collect_concurrently(uint64_t since) {
    if (!gc.policy->collects || gc.last_full_start > since) return true;
    if (gc.policy->has_young && cycle_phase() == CYCLE_NONE)
        collect((Pause){.kind = GC_YOUNG, .cause = GC_CAUSE_REQUEST, .sources = SOURCES_TO_SHRINK, .must_mark = true});
    if (gc.has_thread && cycle_phase() != CYCLE_NONE) return false;
    gc_collect();
    return true;
}

void gc_mark_soon(GcCause cause) {
    if (!gc.policy->has_young || (cycle_phase() == CYCLE_NONE && gc_policy_full_marking_is_short()))
        gc_collect_because(GC_FULL, cause);
    else if (cycle_phase() == CYCLE_NONE)
        collect((Pause){.kind = GC_YOUNG, .cause = cause, .must_mark = true});
}

GcPhase collector_serve_cycle(void) {
    return cycle_needs_pause() ? collect((Pause){.kind = GC_YOUNG, .cause = gc.cycle_cause}) : GC_PHASE_YOUNG;
}

void collector_look_for_garbage(Look look) {
    if (cycle_phase() != CYCLE_NONE || (look == LOOK_GLANCE && !gc.policy->has_young)) return;
    const bool is_idle = look != LOOK_BUSY;
    collect((Pause){.kind = gc.policy->has_young ? GC_YOUNG : GC_FULL,
                    .cause = GC_CAUSE_IDLE,
                    .sources = is_idle ? SOURCES_TO_SHRINK : SOURCES_IF_NEEDED,
                    .must_mark = true,
                    .is_idle = is_idle,
                    .is_glance = look == LOOK_GLANCE});
}

void gc_visit_survivors(void (*visit)(Ref object, void *context), void *context) {
    gc_collect();
    gc_revisit_survivors(visit, context);
}

void gc_revisit_survivors(void (*visit)(Ref object, void *context), void *context) {
    const Ref end = blocks_frontier();
    for (Ref at = HEAP_START; (at = marks_find(gc_marks.bits, at, end, true)) < end;
         at += gc_client.shape_of(at).granules)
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

/* The first thread to allocate after a pause stands in for the collector's own, so a run can be repeated exactly. */
static void work_for_stress(void) {
    if (!__atomic_exchange_n(&gc.owes_stress_work, false, __ATOMIC_ACQUIRE)) return;
    const size_t goal = cycle_marked() + gc.marked / STRESS_MARKING_PARTS;
    while (cycle_work(0) && cycle_marked() <= goal) continue;
}

Ref gc_allocate_slow(GcBuffer *buffer, uint32_t granules) {
    if (UNLIKELY(gc.owes_stress_work)) work_for_stress();
    if (gc.options.stress) __atomic_add_fetch(&gc.allocations_since_stress, 1, __ATOMIC_RELAXED);
    return stress_is_due() ? 0 : allocate(buffer, granules);
}

static void collect_for_stress(bool holds_still) {
    gc.allocations_since_stress = 0;
    const bool is_young = gc.options.stress_marks || (gc.policy->has_young && gc.collections % STRESS_FULL_PERIOD);
    if (gc.policy->collects)
        collect((Pause){.kind = is_young ? GC_YOUNG : GC_FULL, .cause = GC_CAUSE_STRESS, .holds_still = holds_still});
}

/* The client may ask thousands of times in a row, and moving the whole heap each time would double a test's length. */
void gc_collect_for_stress(void) {
    collect_for_stress(gc.collections > STRESS_ALWAYS_MOVING && gc.collections % STRESS_MOVE_PERIOD);
}

/* An object may be larger than the whole budget. */
static Ref allocate_past_budget(GcBuffer *buffer, uint32_t granules) {
    blocks_set_budget(SIZE_MAX);
    const Ref object = allocate(buffer, granules);
    blocks_set_budget(gc.plan.budget + granules);
    return object;
}

/* Finishing a marking that is well on its way is quicker than a full collection, which would start again. */
static Ref allocate_after_cycle(GcBuffer *buffer, uint32_t granules) {
    if (gc_is_marking() && cycle_marked() > gc.marked / WORTH_FINISHING_SHARE)
        collect((Pause){.kind = GC_YOUNG, .cause = GC_CAUSE_ALLOCATION, .must_remark = true});
    if (cycle_phase() != CYCLE_SWEEPING) return 0;
    while (blocks_sweep_step()) continue;
    return allocate_past_budget(buffer, granules);
}

Ref gc_collect_and_allocate(GcBuffer *buffer, uint32_t granules) {
    if (stress_is_due()) collect_for_stress(false);
    Ref object = allocate(buffer, granules);
    if (!gc.policy->collects) return object;
    for (GcKind kind = gc.plan.kind; !object && kind <= GC_LAST_RESORT; kind++) {
        collect((Pause){.kind = kind, .cause = kind == GC_LAST_RESORT ? GC_CAUSE_LAST_RESORT : GC_CAUSE_ALLOCATION});
        object = allocate_past_budget(buffer, granules) ?: allocate_after_cycle(buffer, granules);
    }
    if (!gc.has_thread) wake_background(); /* The object may have made the heap large. */
    return object;
}
