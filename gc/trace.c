#include "gc/trace.h"
#include "gc/blocks.h"
#include <sys/param.h>

enum {
    PREFETCH_DEPTH = 32,
    USUAL_GRANULES = 4, /* The fields of so small an object may still lie in the next cache line. */
    SLICE_SLOTS = 256,  /* A long array is scanned a slice at a time, which bounds what it puts on the stack. */
    STEP_OBJECTS = 2048,
    OLD_STEP_OBJECTS = 512, /* A pause waits for the step, and each object may be the first in a page of the marks. */
    SIFTED_OBJECTS = 256,
    MAX_TRACERS = 8,
    /* How many steps one thread takes before helpers are worth starting, and before they are worth waking. A helper
     * that has to wait for a processor costs a short pause more than it could save. */
    START_HELPERS_STEPS = 128,
    WAKE_HELPERS_STEPS = 32,
};

/* Which objects a marking is after. The loops below are compiled once for each. */
typedef enum { TRACE_ALL, TRACE_YOUNG, TRACE_OLD } Scope;

typedef struct {
    Marks marks;
    Scope scope;
    bool racing; /* Other threads may be marking too. */
    bool defers; /* Objects are queued with no look at their marks, which are fetched many at a time later. */
} Mode;

/* The first is the collecting thread's. */
static Tracer tracers[MAX_TRACERS];
static size_t tracer_count = 1, tracer_limit;

static struct {
    bool is_young;
    GcShape (*shape_of)(Ref object);
    CardSet *promoted;
    size_t sifted; /* How much of the first tracer's stack. */
} marking;

GcClient gc_client;

void trace_initialize(const GcClient *client, size_t threads) {
    gc_client = *client;
    tracer_limit = MIN(threads, (size_t)MAX_TRACERS);
}

bool gc_is_live(Ref object) { return marks_test(gc_marks.bits, object); }

/* Makes room for `count` pushes, and gives the top of the stack. */
static inline Ref *stack_open(Work *work, size_t count) {
    if (UNLIKELY(work->objects.count + count >= work->objects.capacity)) return VEC_EXTEND(&work->objects, count + 1);
    return work->objects.items + work->objects.count;
}
static inline void stack_close(Work *work, const Ref *top) {
    work->objects.count = (size_t)(top - work->objects.items);
}

/* The table of blocks stays in the cache where the marks of a large heap do not. Null lies in no touched block. */
static ALWAYS_INLINE Ref *push_wanted(Ref *top, const Ref *slot, Mode mode) {
    const Ref ref = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if ((mode.scope == TRACE_YOUNG ? gc_is_touched[ref / BLOCK_GRANULES] : ref) &&
        (mode.defers || !marks_test(mode.marks.bits, ref)) && (mode.scope != TRACE_OLD || blocks_is_old(ref)))
        *top++ = ref;
    return top;
}

/* The same for up to 64 slots. A dirty card of an array has few young objects, in places that cannot be predicted. So
 * a first pass rules out most slots with no branch. */
static ALWAYS_INLINE Ref *push_young(Ref *top, const Ref *slots, size_t count, Mode mode) {
    uint64_t touched = 0;
    for (size_t i = 0; i < count; i++) touched = 2 * touched + gc_is_touched[slots[i] / BLOCK_GRANULES];
    for (; touched; touched &= touched - 1) top = push_wanted(top, slots + count - 1 - __builtin_ctzll(touched), mode);
    return top;
}

/* Last slot first, here and for fields, so that objects come off the stack in the order they are often made in. */
static ALWAYS_INLINE void add_slots(Work *work, SlotRange slots, Mode mode) {
    if (slots.end - slots.next > SLICE_SLOTS) {
        VEC_PUSH(&work->ranges, (SlotRange){slots.next + SLICE_SLOTS, slots.end});
        slots.end = slots.next + SLICE_SLOTS;
    }
    Ref *top = stack_open(work, SLICE_SLOTS);
    for (ptrdiff_t count; (count = MIN(slots.end - slots.next, mode.scope == TRACE_YOUNG ? 64 : 1)) > 0;) {
        slots.end -= count;
        top = mode.scope == TRACE_YOUNG ? push_young(top, slots.end, (size_t)count, mode)
                                        : push_wanted(top, slots.end, mode);
    }
    stack_close(work, top);
}

static ALWAYS_INLINE void add_fields(Tracer *tracer, Ref object, GcShape shape, Mode mode) {
    const char *fields = ref_address(object);
    Ref *top = stack_open(&tracer->work, shape.slot_count);
    for (size_t i = shape.slot_count; i--;) top = push_wanted(top, (const Ref *)(fields + shape.offsets[i]), mode);
    stack_close(&tracer->work, top);
    if (UNLIKELY(shape.is_weak)) VEC_PUSH(&tracer->weak, object);
}

static ALWAYS_INLINE void add_within(Tracer *tracer, Ref object, GcShape shape, Ref start, Ref end, Mode mode) {
    if (shape.offsets)
        add_fields(tracer, object, shape, mode);
    else if (shape.slot_count)
        add_slots(&tracer->work, array_slots_within(object, shape, start, end), mode);
}

/* An object is marked as it leaves the stack, since its size is in its header, which has been prefetched by then. */
static ALWAYS_INLINE void mark(Tracer *tracer, Ref object, Mode mode) {
    if (mode.defers && marks_test(mode.marks.bits, object)) return;
    const GcShape shape = (mode.scope == TRACE_OLD ? gc_client.shape_of_survivor : marking.shape_of)(object);
    if (!marks_claim_object(mode.marks, object, shape.granules, mode.racing)) return;
    tracer->marked += shape.granules;
    if (shape.offsets)
        add_fields(tracer, object, shape, mode);
    else if (shape.slot_count)
        add_slots(&tracer->work, (SlotRange){array_slots(object), array_slots(object) + shape.slot_count}, mode);
}

/* Does a bounded part of the work. */
static ALWAYS_INLINE void step(Tracer *tracer, Mode mode) {
    Work *work = &tracer->work;
    if (!work->objects.count) add_slots(work, work->ranges.items[--work->ranges.count], mode);
    const size_t most = mode.scope == TRACE_OLD ? OLD_STEP_OBJECTS : STEP_OBJECTS;
    Ref waiting[PREFETCH_DEPTH];
    for (size_t oldest = 0, newest = 0;; oldest++) {
        for (; newest < MIN(oldest + PREFETCH_DEPTH, most) && work->objects.count; newest++) {
            const Ref object = work->objects.items[--work->objects.count];
            __builtin_prefetch(ref_address(object));
            __builtin_prefetch(ref_address(object + USUAL_GRANULES - 1));
            __builtin_prefetch(&mode.marks.bits[object / CARD_GRANULES], 1);
            waiting[newest % PREFETCH_DEPTH] = object;
        }
        if (oldest == newest) return;
        mark(tracer, waiting[oldest % PREFETCH_DEPTH], mode);
    }
}

static ALWAYS_INLINE void step_in_pause(Tracer *tracer, bool racing) {
    if (marking.is_young)
        step(tracer, (Mode){gc_marks, TRACE_YOUNG, racing, false});
    else
        step(tracer, (Mode){gc_marks, TRACE_ALL, racing, false});
}

static GcShape shape_of_promoted(Ref object) {
    const GcShape shape = gc_client.shape_of(object);
    if (shape.slot_count || shape.is_weak)
        card_set_add_range(marking.promoted, object, object + (shape.offsets ? 1 : shape.granules));
    return shape;
}

void trace_begin(GcKind kind, CardSet *promoted) {
    marking.is_young = kind == GC_YOUNG;
    marking.promoted = promoted;
    marking.sifted = 0;
    marking.shape_of = promoted           ? shape_of_promoted
                       : kind == GC_YOUNG ? gc_client.shape_of
                                          : gc_client.shape_of_survivor;
}

void trace_add(Ref object) {
    if (object && !gc_is_live(object)) VEC_PUSH(&tracers->work.objects, object);
}

static void add_root(__attribute__((unused)) RefVisitor *visitor, Ref object) { trace_add(object); }

void trace_add_roots(GcRootScope scope) { gc_client.visit_roots(&(GcRootVisitor){.refs = {add_root}, .scope = scope}); }

/* Drops the old objects from what has been queued since the last time. Their marks are scattered, and one card has too
 * few for the cache misses to overlap. */
static void sift(Work *work) {
    Ref *const first = work->objects.items + marking.sifted, *const end = work->objects.items + work->objects.count;
    for (const Ref *at = first; at < end; at++) __builtin_prefetch(&gc_marks.bits[*at / CARD_GRANULES]);
    Ref *top = first;
    for (const Ref *at = first; at < end; at++) {
        *top = *at;
        top += !gc_is_live(*at);
    }
    stack_close(work, top);
    marking.sifted = work->objects.count;
}

void trace_add_young_of(Ref object, GcShape shape, Ref start, Ref end) {
    add_within(tracers, object, shape, start, end, (Mode){gc_marks, TRACE_YOUNG, false, true});
    if (tracers->work.objects.count >= marking.sifted + SIFTED_OBJECTS) sift(&tracers->work);
}

void trace_add_weak(const Ref *objects, size_t count) {
    if (count) memcpy(VEC_EXTEND(&tracers->weak, count), objects, count * sizeof *objects);
}

static void finish_shared(Work *work) {
    while (!work_is_empty(work)) {
        step_in_pause((Tracer *)work, true);
        work_offer(work);
    }
}

static void drain_queued(void) {
    size_t steps_alone = tracer_limit <= 1 ? SIZE_MAX : tracer_count == 1 ? START_HELPERS_STEPS : WAKE_HELPERS_STEPS;
    while (!work_is_empty(&tracers->work) && steps_alone--) step_in_pause(tracers, false);
    if (work_is_empty(&tracers->work)) return;
    while (tracer_count < tracer_limit) work_add_helper(&tracers[tracer_count++].work, finish_shared);
    do finish_shared(&tracers->work);
    while (work_await(&tracers->work));
}

void trace_drain(void) {
    while (!work_is_empty(&tracers->work)) {
        drain_queued();
        if (!marking.is_young) trace_add_roots(GC_ROOTS_IMPLIED);
    }
}

size_t trace_end(void) {
    size_t marked = 0;
    for (Tracer *tracer = tracers; tracer < tracers + tracer_count; tracer++) {
        marked += tracer->marked;
        tracer->marked = 0;
    }
    return marked;
}

void gc_keep_alive(Ref object) {
    trace_add(object);
    trace_drain();
}

Ref gc_next_weak(void) {
    for (Tracer *tracer = tracers; tracer < tracers + tracer_count; tracer++)
        if (tracer->weak.count) return tracer->weak.items[--tracer->weak.count];
    return 0;
}

void trace_old_add(Tracer *tracer, Marks marks, Ref object) {
    stack_close(&tracer->work,
                push_wanted(stack_open(&tracer->work, 1), &object, (Mode){marks, TRACE_OLD, false, false}));
}

void trace_old_add_slots(Tracer *tracer, Marks marks, Ref object, GcShape shape, Ref start, Ref end) {
    add_within(tracer, object, shape, start, end, (Mode){marks, TRACE_OLD, false, false});
}

void trace_old_step(Tracer *tracer, Marks marks) { step(tracer, (Mode){marks, TRACE_OLD, false, true}); }
