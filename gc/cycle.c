/* The old objects are marked while the program runs, by incremental update (Boehm, Demers and Shenker), which needs no
 * barrier but the card mark that young collections have anyway.
 *
 * Marking. The old marks stay in force, for allocation and young collections, and the marker fills in a second set. It
 * passes over young objects, which may be half made, and which come and go. The program can hide a live object from it
 * only by putting the reference in a root, or in an object that is marked already or young. So:
 *  - each young collection hands over the cards that it found dirty, and the marker scans their marked objects again.
 *    That covers young objects too: one that survives is old from then on, and a root or a dirty card leads to it;
 *  - marking ends in a pause, the remark, right after a young collection. It visits the roots again and finishes the
 *    work. If that takes too long it lets the program go on, and tries again once the marker has caught up.
 * At the end of a remark the new marks are as exact as a full collection's, but for objects that died after they were
 * marked. They take the place of the old ones, and the client deals with weak references as usual. A weak object that
 * retains its target has had that marked by then, so a large cache of soft references does not lengthen the pause.
 *
 * Sweeping surveys the blocks again, and clears the old marks for the next cycle.
 *
 * Evacuating. If the policy wants blocks emptied, they are split into groups, each of which one pause can move. One
 * walk over the heap finds the cards that refer into each group. Young collections keep those lists up to date, by
 * handing over the dirty cards and the cards of what they promote, and so does each evacuation for its copies. Only a
 * remark frees old objects, so until the next cycle a card on a list is at worst a waste of time.
 *
 * Releasing gives the empty memory back to the OS. */
#include "gc/cycle.h"
#include "base/futex.h"
#include "gc/evacuate.h"
#include "gc/trace.h"
#include <sys/param.h>

enum {
    STEP_WEAK_OBJECTS = 1024,
    STEP_CLEARED_GRANULES = 16 * SPACE_MB / GC_GRANULE,
    ATTEMPTS_PER_EXTENSION = 8, /* A remark that fails so often gets one more pause goal. */
    BLOCK_OVERHEAD = 256,       /* Evacuating a block costs as much as moving so many more granules. */
};

typedef struct {
    BlockList blocks; /* The highest first. */
    VEC(uint32_t) holders;
} Group;

static struct {
    CyclePhase phase;
    bool needs_pause;
    SourceChoice choice;
    bool is_idle;
    Ref end;
    bool has_tables;
    Marks marks;          /* The next ones; all clear outside a cycle. */
    uint64_t *young_runs; /* Likewise. */
    CardSet cards;        /* Those that are still to be walked. */
    CardWalk walk;
    Ref cleared; /* How far the current phase has cleared a table. */
} cycle;

static struct {
    Tracer tracer;
    VEC(Ref) doubtful; /* Weak objects whose targets were unmarked when last seen. */
    size_t most_marked;
    uint32_t attempts;
    int64_t cost;
} marker;

static struct {
    VEC(Group) groups;
    size_t next_group;
    uint32_t *group_of; /* For each block below `end`: 1 + its group, or 0. */
    Ref end;
    CardSet holders; /* Empty but in a pause. */
} evacuation;

CyclePhase cycle_phase(void) { return __atomic_load_n(&cycle.phase, __ATOMIC_RELAXED); }
bool gc_is_marking(void) { return cycle_phase() == CYCLE_MARKING; }
bool cycle_needs_pause(void) { return cycle.needs_pause; }
size_t cycle_marked(void) { return marker.tracer.marked; }
bool cycle_is_behind(void) { return gc_is_marking() && gc_policy_is_behind(marker.tracer.marked); }
CardSet *cycle_promoted_cards(void) { return cycle.phase == CYCLE_EVACUATING ? &cycle.cards : NULL; }
CardSet *cycle_dirty_cards(void) {
#ifdef FAULT_NO_CARD_RESCAN
    if (gc_is_marking()) return NULL;
#endif
    return gc_is_marking() ? &cycle.cards : cycle_promoted_cards();
}

static void enter(CyclePhase phase) {
    __atomic_store_n(&cycle.phase, phase, __ATOMIC_RELAXED);
    cycle.needs_pause = false;
    cycle.cleared = HEAP_START;
    if (phase == CYCLE_NONE) futex_wake_all(&cycle.phase);
}

void gc_await_cycle(void) {
    const CyclePhase phase = cycle_phase();
    if (phase != CYCLE_NONE) futex_wait(&cycle.phase, phase, DEADLINE_NEVER);
}

/* The tables, which a program that never has a cycle does not pay for. */

void cycle_initialize(Ref end) { cycle.end = end; }

static bool commit_tables(Ref end) {
    return marks_commit(cycle.marks, end) && card_set_commit(&cycle.cards, end) &&
           card_set_commit(&evacuation.holders, end) &&
           gc_table_commit(cycle.young_runs, sizeof *cycle.young_runs, CARD_GRANULES, end);
}

bool cycle_commit(Ref end) { return !cycle.has_tables || commit_tables(end); }

static bool make_tables(void) {
    Error error;
    const Ref end = cycle.end;
    return (cycle.marks.anchors || marks_reserve(&cycle.marks, end, &error)) &&
           (cycle.cards.bits || card_set_reserve(&cycle.cards, end, &error)) &&
           (evacuation.holders.bits || card_set_reserve(&evacuation.holders, end, &error)) &&
           (cycle.young_runs ||
            (cycle.young_runs = gc_table_reserve(sizeof *cycle.young_runs, CARD_GRANULES, end, &error))) &&
           commit_tables(blocks_committed_end());
}

/* A busy program will soon need them again, and would pay more for the page faults than the memory is worth. */
static void clear_marks(Ref start, Ref end) { (cycle.is_idle ? marks_release : marks_reset)(cycle.marks, start, end); }

static void clear_young_runs(Ref start, Ref end) {
    gc_table_release(cycle.young_runs, sizeof *cycle.young_runs, CARD_GRANULES, start, end);
}

static bool clear_step(void (*clear)(Ref start, Ref end)) {
    const Ref start = cycle.cleared;
    cycle.cleared = (Ref)MIN((size_t)start + STEP_CLEARED_GRANULES, blocks_frontier());
    if (start < cycle.cleared) clear(start, cycle.cleared);
    return start < cycle.cleared;
}

/* Marking. */

static void swap_marks(void) {
    const Marks other = gc_marks;
    gc_marks = cycle.marks;
    cycle.marks = other;
}

static void add_root(__attribute__((unused)) RefVisitor *visitor, Ref object) {
    if (object && !gc_is_live(object)) VEC_PUSH(&marker.tracer.work.objects, object);
}

/* The client sees the new marks, as it would in a full collection. No object is young. */
static void add_roots(GcRootScope scope) {
    swap_marks();
    gc_client.visit_roots(&(GcRootVisitor){.refs = {add_root}, .scope = scope});
    swap_marks();
}

static void rescan(Ref object, GcShape shape, Ref start, Ref end) {
    if (!shape.offsets) gc_client.note_survivors(&object, 1); /* A new array may have changed its class. */
    trace_old_add_slots(&marker.tracer, cycle.marks, object, shape, start, end);
}

/* A target that is set later, or is young, comes back by way of a dirty card. */
static void sort_weak_objects(void) {
    for (int i = 0; i < STEP_WEAK_OBJECTS && marker.tracer.weak.count; i++) {
        const Ref object = marker.tracer.weak.items[--marker.tracer.weak.count];
        const Ref target = __atomic_load_n(gc_client.weak_slot(object), __ATOMIC_RELAXED);
        if (!target || marks_test(cycle.marks.bits, target)) continue;
        if (gc_client.retains_target(object))
            trace_old_add(&marker.tracer, cycle.marks, target);
        else
            VEC_PUSH(&marker.doubtful, object);
    }
}

/* Cards come last, as one that waits may be dirtied again at no cost. */
static bool mark_step(void) {
    if (!work_is_empty(&marker.tracer.work))
        trace_old_step(&marker.tracer, cycle.marks);
    else if (marker.tracer.weak.count)
        sort_weak_objects();
    else if (cycle.cards.first != SIZE_MAX)
        card_set_walk(&cycle.cards, &cycle.walk);
    else
        return false;
    return true;
}

bool cycle_begin(SourceChoice choice, bool is_idle, size_t most_marked) {
    if (!cycle.has_tables && !(cycle.has_tables = make_tables())) return false;
    enter(CYCLE_MARKING);
    cycle.choice = choice;
    cycle.is_idle = is_idle;
    marker.most_marked = most_marked;
    cycle.walk = card_walk_begin(cycle.marks, rescan, NULL);
    gc_policy_note_cycle_start();
    blocks_note_young(cycle.young_runs);
    add_roots(GC_ROOTS_FIRST);
    return true;
}

static void forget_marker(void) {
    free(marker.tracer.work.objects.items);
    free(marker.tracer.work.ranges.items);
    free(marker.tracer.weak.items);
    free(marker.doubtful.items);
    marker = (__typeof__(marker)){.cost = marker.cost};
}

static bool mark_until(Deadline deadline) {
    while (mark_step())
        if (deadline_has_passed(deadline)) return false;
    return true;
}

static bool try_remark(Deadline deadline) {
#ifndef FAULT_NO_ROOT_RESCAN
    add_roots(GC_ROOTS_AGAIN);
#endif
    deadline = MAX(deadline, deadline_after_nanos(gc_policy_pause_goal() / 4));
    do {
        if (!mark_until(deadline)) return false;
        add_roots(GC_ROOTS_IMPLIED);
    } while (!work_is_empty(&marker.tracer.work));
    return true;
}

static size_t finish_marking(void) {
    swap_marks();
    trace_begin(GC_FULL, NULL);
    trace_add_weak(marker.doubtful.items, marker.doubtful.count);
    gc_client.process_weak(GC_FULL);
    const size_t marked = marker.tracer.marked + trace_end();
    forget_marker();
    gc_policy_note_marking_end(true);
    blocks_begin_sweep();
    enter(CYCLE_SWEEPING);
    return marked;
}

static bool has_marked_too_much(void) { return marker.tracer.marked > marker.most_marked; }

static CycleProgress give_up(void) {
    forget_marker();
    marker.cost = 0;
    enter(CYCLE_UNDOING);
    return (CycleProgress){GC_PHASE_YOUNG, 0, 0};
}

/* After a long young collection there is much to scan, and little time. The next one, which the marker asks for as
 * soon as it has caught up, will be short. */
static CycleProgress remark(Deadline deadline) {
    const int64_t goal = gc_policy_pause_goal();
    if (deadline != DEADLINE_NEVER) deadline += marker.attempts++ / ATTEMPTS_PER_EXTENSION * goal;
    cycle.needs_pause = false;
    if (deadline_after_nanos(goal / 2) > deadline) return (CycleProgress){GC_PHASE_YOUNG, 0, 0};
    if (try_remark(deadline)) return (CycleProgress){GC_PHASE_REMARK, finish_marking(), 0};
    for (; marker.doubtful.count; marker.doubtful.count--)
        VEC_PUSH(&marker.tracer.weak, marker.doubtful.items[marker.doubtful.count - 1]);
    return (CycleProgress){GC_PHASE_YOUNG, 0, 0};
}

/* Evacuating. */

static inline void remember(const Ref *slot, uint32_t card) {
    const Ref target = __atomic_load_n(slot, __ATOMIC_RELAXED);
    const uint32_t place = target < evacuation.end ? evacuation.group_of[target / BLOCK_GRANULES] : 0;
    if (place <= evacuation.next_group) return;
    Group *group = &evacuation.groups.items[place - 1];
    if (!group->holders.count || group->holders.items[group->holders.count - 1] != card)
        VEC_PUSH(&group->holders, card);
}

static void remember_slots(Ref object, GcShape shape, Ref start, Ref end) {
    if (!shape.offsets) {
        for (SlotRange slots = array_slots_within(object, shape, start, end); slots.next < slots.end; slots.next++)
            remember(slots.next, start / CARD_GRANULES);
        return;
    }
    for (uint32_t i = 0; i < shape.slot_count; i++) remember(shape_slot(object, shape, i), object / CARD_GRANULES);
    if (shape.is_weak) remember(gc_client.weak_slot(object), object / CARD_GRANULES);
}

/* A large heap has too many groups to free in one pause. */
static bool forget_group(void) {
    if (!evacuation.groups.count) return false;
    const Group *group = &evacuation.groups.items[--evacuation.groups.count];
    free(group->blocks.items);
    free(group->holders.items);
    return true;
}

static size_t cost_of(uint32_t block) { return blocks_use(block).live + BLOCK_OVERHEAD; }

/* The highest blocks go first, as allocation fills the lowest. A busy program's cycle moves a quarter at most. */
static void form_groups(BlockList sources) {
    evacuation.end = blocks_frontier();
    evacuation.group_of = memory_allocate(evacuation.end / BLOCK_GRANULES * sizeof *evacuation.group_of);
    const size_t most = cycle.choice == SOURCES_IF_NEEDED ? blocks_totals().in_use / 4 : SIZE_MAX;
    for (size_t i = sources.count, total = 0, in_group = SIZE_MAX; i-- && total < most;) {
        if (in_group >= gc_policy_evacuation_limit()) {
            VEC_PUSH(&evacuation.groups, (Group){0});
            in_group = 0;
        }
        VEC_PUSH(&evacuation.groups.items[evacuation.groups.count - 1].blocks, sources.items[i]);
        evacuation.group_of[sources.items[i]] = (uint32_t)evacuation.groups.count;
        in_group += cost_of(sources.items[i]);
        total += cost_of(sources.items[i]);
    }
}

static void begin_releasing(void) {
    blocks_note_young(NULL);
    gc_policy_begin_release(cycle.choice, cycle.is_idle);
    enter(CYCLE_RELEASING);
}

static void finish_sweeping(void) {
    gc_policy_note_sweep(marker.cost);
    marker.cost = 0;
    const BlockList sources = gc_policy_choose_sources(cycle.choice);
    if (sources.count) {
        form_groups(sources);
        card_set_add_range(&cycle.cards, HEAP_START, evacuation.end);
        cycle.walk = card_walk_begin(gc_marks, remember_slots, cycle.young_runs);
        enter(CYCLE_EVACUATING);
    } else {
        begin_releasing();
    }
    free(sources.items);
}

/* The blocks of the group that are still worth it, in rising order. Allocation may have filled some meanwhile. */
static BlockList still_sparse(const Group *group) {
    BlockList sources = {0};
    for (size_t i = group->blocks.count, cost = 0; i-- && cost < 2 * gc_policy_evacuation_limit();) {
        if (cycle.choice != SOURCES_EVERYTHING && !gc_policy_is_sparse(group->blocks.items[i])) continue;
        VEC_PUSH(&sources, group->blocks.items[i]);
        cost += cost_of(group->blocks.items[i]);
    }
    return sources;
}

/* A group with an object that half the heap refers to stays where it is. */
static size_t evacuate_group(Group *group) {
    const BlockList sources = still_sparse(group);
    size_t moved = 0;
    if (sources.count && group->holders.count <= gc_policy_update_limit()) {
        for (size_t i = 0; i < group->holders.count; i++) {
            card_set_add(&evacuation.holders, group->holders.items[i]);
            card_set_add(&cycle.cards, group->holders.items[i]); /* Objects may move into a later group. */
        }
        moved = evacuate(&(Evacuation){sources.items, sources.count, false, &evacuation.holders, &cycle.cards});
    }
    free(sources.items);
    return moved;
}

static CycleProgress evacuate_next(Deadline deadline) {
    const Deadline latest = deadline == DEADLINE_NEVER ? deadline : deadline - gc_policy_pause_goal() / 2;
    cycle.needs_pause = false;
    do
        if (deadline_has_passed(latest) && marker.attempts++ < ATTEMPTS_PER_EXTENSION)
            return (CycleProgress){GC_PHASE_YOUNG, 0, 0};
    while (card_set_walk(&cycle.cards, &cycle.walk));
    marker.attempts = 0;
    const size_t moved = evacuate_group(&evacuation.groups.items[evacuation.next_group++]);
    if (evacuation.next_group == evacuation.groups.count) begin_releasing();
    return (CycleProgress){GC_PHASE_MIXED, 0, moved};
}

/* The whole. */

static void finish(void) {
    while (forget_group()) continue;
    free(evacuation.groups.items);
    free(evacuation.group_of);
    evacuation = (__typeof__(evacuation)){.holders = evacuation.holders};
    card_set_clear(&cycle.cards, blocks_frontier());
    enter(CYCLE_NONE);
}

static bool step(void) {
    switch (cycle.phase) {
    case CYCLE_MARKING: return !(cycle.needs_pause = has_marked_too_much() || !mark_step());
    case CYCLE_UNDOING:
        if (!clear_step(clear_marks)) begin_releasing();
        return true;
    case CYCLE_SWEEPING:
        if (!blocks_sweep_step() && !clear_step(clear_marks)) finish_sweeping();
        return true;
    case CYCLE_EVACUATING: return !(cycle.needs_pause = !card_set_walk(&cycle.cards, &cycle.walk));
    case CYCLE_RELEASING:
        if (!forget_group() && !blocks_release_step() && !clear_step(clear_young_runs)) finish();
        return true;
    default: return false;
    }
}

bool cycle_work(Deadline deadline) {
    const int64_t start = clock_nanos(CLOCK_THREAD_CPUTIME_ID);
    bool has_more;
    while ((has_more = step()) && !deadline_has_passed(deadline)) continue;
    if (gc_is_marking()) marker.cost += clock_nanos(CLOCK_THREAD_CPUTIME_ID) - start;
    return has_more;
}

CycleProgress cycle_use_pause(Deadline deadline, bool must_help) {
    card_walk_rewind(&cycle.walk); /* Lower cards may have been added. */
    /* Freeing memory comes before tidying it. */
    if (cycle.phase == CYCLE_EVACUATING && cycle.choice != SOURCES_EVERYTHING && gc_policy_wants_cycle())
        begin_releasing();
    if (must_help) cycle_work(deadline);
    if (!cycle.needs_pause) return (CycleProgress){GC_PHASE_YOUNG, 0, 0};
    if (has_marked_too_much()) return give_up();
    const CycleProgress progress = gc_is_marking() ? remark(deadline) : evacuate_next(deadline);
    card_walk_rewind(&cycle.walk);
    return progress;
}

void cycle_abandon(void) {
    if (cycle.phase == CYCLE_NONE) return;
    give_up();
    blocks_note_young(NULL);
    clear_marks(HEAP_START, blocks_frontier());
    clear_young_runs(HEAP_START, blocks_frontier());
    finish();
}
