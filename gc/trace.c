#include "gc/trace.h"
#include "gc/marks.h"
#include "gc/work.h"
#include <sys/param.h>

enum {
    PREFETCH_DEPTH = 8,
    SLICE_SLOTS = 256, /* A long array is scanned a slice at a time, which bounds what it puts on the stack. */
    STEP_OBJECTS = 2048,
    MAX_TRACERS = 8,
    /* How much one thread marks before helpers are worth starting, and before they are worth waking. */
    START_HELPERS_GRANULES = 8 * SPACE_MB / GC_GRANULE,
    WAKE_HELPERS_GRANULES = SPACE_MB / 2 / GC_GRANULE,
};

/* One thread's part. The first is the collecting thread's. */
typedef struct __attribute__((aligned(128))) {
    Work work;
    VEC(Ref) weak;
    size_t marked;
} Tracer;

static Tracer tracers[MAX_TRACERS];
static size_t tracer_count = 1, tracer_limit;

GcClient gc_client;

void trace_initialize(const GcClient *client, size_t threads) {
    gc_client = *client;
    tracer_limit = MIN(threads, (size_t)MAX_TRACERS);
}

bool gc_is_live(Ref object) { return marks_test(object); }

/* Makes room for `count` pushes, and gives the top of the stack. */
static inline Ref *stack_open(Work *work, size_t count) {
    if (UNLIKELY(work->objects.count + count >= work->objects.capacity)) return VEC_EXTEND(&work->objects, count + 1);
    return work->objects.items + work->objects.count;
}
static inline void stack_close(Work *work, const Ref *top) {
    work->objects.count = (size_t)(top - work->objects.items);
}

static inline Ref *push_unmarked(Ref *top, Ref ref) {
    if (ref && !marks_test(ref)) *top++ = ref;
    return top;
}

/* Last slot first, here and for fields, so that objects come off the stack in the order they are often made in. */
static void add_slots(Work *work, const Ref *slots, size_t count) {
    if (count > SLICE_SLOTS) {
        VEC_PUSH(&work->ranges, (SlotRange){slots + SLICE_SLOTS, slots + count});
        count = SLICE_SLOTS;
    }
    Ref *top = stack_open(work, count);
    while (count) top = push_unmarked(top, slots[--count]);
    stack_close(work, top);
}

static ALWAYS_INLINE void add_fields(Tracer *tracer, Ref object, GcShape shape) {
    const char *fields = ref_address(object);
    Ref *top = stack_open(&tracer->work, shape.slot_count);
    for (size_t i = shape.slot_count; i--;) top = push_unmarked(top, *(const Ref *)(fields + shape.offsets[i]));
    stack_close(&tracer->work, top);
    if (UNLIKELY(shape.is_weak)) VEC_PUSH(&tracer->weak, object);
}

static inline const Ref *array_slots(Ref array) {
    return (const Ref *)((const char *)ref_address(array) + gc_client.array_offset);
}

void trace_add_marked(Ref object, GcShape shape, Ref start, Ref end) {
    if (shape.offsets) {
        add_fields(tracers, object, shape);
        return;
    }
    const Ref *slots = array_slots(object);
    const Ref *first = MAX(slots, (const Ref *)ref_address(start));
    const Ref *last = MIN(slots + shape.slot_count, (const Ref *)ref_address(end));
    if (first < last) add_slots(&tracers->work, first, (size_t)(last - first));
}

static void add_root(__attribute__((unused)) RefVisitor *visitor, Ref ref) {
    if (ref && !marks_test(ref)) VEC_PUSH(&tracers->work.objects, ref);
}

void trace_add_roots(GcKind kind) {
    gc_client.visit_roots(&(GcRootVisitor){.refs = {add_root}, .starts_full = kind != GC_YOUNG});
}

/* An object is marked as it leaves the stack, since its size is in its header, which has been prefetched by then. */
static ALWAYS_INLINE void mark(Tracer *tracer, Ref object, bool racing) {
    const GcShape shape = gc_client.shape_of(object);
    if (!marks_claim_object(object, shape.granules, racing)) return;
    tracer->marked += shape.granules;
    if (shape.offsets)
        add_fields(tracer, object, shape);
    else if (shape.slot_count)
        add_slots(&tracer->work, array_slots(object), shape.slot_count);
}

/* Does a bounded part of the work. `racing`: other threads may be marking too. */
static ALWAYS_INLINE void step(Tracer *tracer, bool racing) {
    Work *work = &tracer->work;
    if (!work->objects.count) {
        const SlotRange range = work->ranges.items[--work->ranges.count];
        add_slots(work, range.next, (size_t)(range.end - range.next));
    }
    Ref waiting[PREFETCH_DEPTH];
    for (size_t oldest = 0, newest = 0;; oldest++) {
        for (; newest < MIN(oldest + PREFETCH_DEPTH, (size_t)STEP_OBJECTS) && work->objects.count; newest++) {
            const Ref object = work->objects.items[--work->objects.count];
            __builtin_prefetch(ref_address(object));
            waiting[newest % PREFETCH_DEPTH] = object;
        }
        if (oldest == newest) return;
        mark(tracer, waiting[oldest % PREFETCH_DEPTH], racing);
    }
}

static void finish_shared(Work *work) {
    while (!work_is_empty(work)) {
        step((Tracer *)work, true);
        work_offer(work);
    }
}

void trace_drain(void) {
    const size_t alone_until = tracer_limit <= 1   ? SIZE_MAX
                               : tracer_count == 1 ? tracers->marked + START_HELPERS_GRANULES
                                                   : tracers->marked + WAKE_HELPERS_GRANULES;
    while (!work_is_empty(&tracers->work) && tracers->marked < alone_until) step(tracers, false);
    if (work_is_empty(&tracers->work)) return;
    while (tracer_count < tracer_limit) work_add_helper(&tracers[tracer_count++].work, finish_shared);
    do finish_shared(&tracers->work);
    while (work_await(&tracers->work));
}

size_t trace_take_count(void) {
    size_t marked = 0;
    for (Tracer *tracer = tracers; tracer < tracers + tracer_count; tracer++) {
        marked += tracer->marked;
        tracer->marked = 0;
    }
    return marked;
}

void gc_keep_alive(Ref object) {
    add_root(NULL, object);
    trace_drain();
}

Ref gc_next_weak(void) {
    for (Tracer *tracer = tracers; tracer < tracers + tracer_count; tracer++)
        if (tracer->weak.count) return tracer->weak.items[--tracer->weak.count];
    return 0;
}
