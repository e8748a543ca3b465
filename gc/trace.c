#include "gc/trace.h"
#include "base/memory.h"
#include "gc/marks.h"
#include <sys/param.h>

enum {
    PREFETCH_DEPTH = 8,
    SLICE_SLOTS = 256, /* A long array is scanned a slice at a time, which bounds what it puts on the stack. */
};

typedef struct {
    const Ref *next, *end;
} SlotRange;

/* An object is marked when it leaves the stack, since its size is in its header, which has been prefetched by then. */
static struct {
    VEC(Ref) stack;
    VEC(SlotRange) ranges;
    VEC(Ref) weak;
    size_t marked;
} tracer;

GcClient gc_client;

bool gc_is_live(Ref object) { return marks_test(object); }

/* Makes room for `count` pushes, and gives the top of the stack. */
static inline Ref *stack_open(size_t count) { return VEC_EXTEND(&tracer.stack, count); }
static inline void stack_close(const Ref *top) { tracer.stack.count = (size_t)(top - tracer.stack.items); }

static inline Ref *push_unmarked(Ref *top, Ref ref) {
    if (ref && !marks_test(ref)) *top++ = ref;
    return top;
}

static void add(Ref ref) { stack_close(push_unmarked(stack_open(1), ref)); }

/* Last slot first, here and for fields, so that objects come off the stack in the order in which they are often made.
 */
static inline void add_slots(const Ref *slots, size_t count) {
    if (count > SLICE_SLOTS) {
        VEC_PUSH(&tracer.ranges, (SlotRange){slots + SLICE_SLOTS, slots + count});
        count = SLICE_SLOTS;
    }
    Ref *top = stack_open(count);
    while (count) top = push_unmarked(top, slots[--count]);
    stack_close(top);
}

static inline void add_fields(Ref object, GcShape shape) {
    const char *fields = ref_address(object);
    Ref *top = stack_open(shape.slot_count);
    for (uint32_t i = shape.slot_count; i--;) top = push_unmarked(top, *(const Ref *)(fields + shape.offsets[i]));
    stack_close(top);
    if (UNLIKELY(shape.is_weak)) VEC_PUSH(&tracer.weak, object);
}

static inline const Ref *array_slots(Ref array) {
    return (const Ref *)((const char *)ref_address(array) + gc_client.array_offset);
}

void trace_add_marked(Ref object, GcShape shape, Ref start, Ref end) {
    if (shape.offsets) {
        add_fields(object, shape);
        return;
    }
    const Ref *slots = array_slots(object);
    const Ref *first = MAX(slots, (const Ref *)ref_address(start));
    const Ref *last = MIN(slots + shape.slot_count, (const Ref *)ref_address(end));
    if (first < last) add_slots(first, (size_t)(last - first));
}

static void add_root(__attribute__((unused)) RefVisitor *visitor, Ref ref) { add(ref); }

void trace_add_roots(void) { gc_client.visit_roots(&(GcRootVisitor){.refs = {add_root}}); }

static inline void mark(Ref object) {
    if (marks_test(object)) return;
    const GcShape shape = gc_client.shape_of(object);
    marks_set_object(object, shape.granules);
    tracer.marked += shape.granules;
    if (shape.offsets)
        add_fields(object, shape);
    else if (shape.slot_count)
        add_slots(array_slots(object), shape.slot_count);
}

static void drain_stack(void) {
    Ref waiting[PREFETCH_DEPTH];
    for (size_t oldest = 0, newest = 0;; oldest++) {
        for (; newest - oldest < PREFETCH_DEPTH && tracer.stack.count; newest++) {
            const Ref object = tracer.stack.items[--tracer.stack.count];
            __builtin_prefetch(ref_address(object));
            waiting[newest % PREFETCH_DEPTH] = object;
        }
        if (oldest == newest) return;
        mark(waiting[oldest % PREFETCH_DEPTH]);
    }
}

void trace_drain(void) {
    for (drain_stack(); tracer.ranges.count; drain_stack()) {
        const SlotRange range = tracer.ranges.items[--tracer.ranges.count];
        add_slots(range.next, (size_t)(range.end - range.next));
    }
}

size_t trace_take_count(void) {
    const size_t marked = tracer.marked;
    tracer.marked = 0;
    return marked;
}

void gc_keep_alive(Ref object) {
    add(object);
    trace_drain();
}

Ref gc_next_weak(void) { return tracer.weak.count ? tracer.weak.items[--tracer.weak.count] : 0; }
