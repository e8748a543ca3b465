#include "gc/trace.h"
#include "base/processor.h"
#include "gc/blocks.h"
#include <immintrin.h>
#include <sys/param.h>

enum {
    BATCH_OBJECTS = 32,
    USUAL_GRANULES = 5, /* A header and a vector of slots, which may end in the next cache line. */
    STEP_OBJECTS = 2048,
    OLD_STEP_OBJECTS = 512, /* A pause waits for the step, and each object may be the first in a page of the marks. */
    SIFTED_OBJECTS = 256,
    MOST_REMEMBERED = 1 << 20, /* Of the objects that dirty cards refer to, so many may wait to be marked. */
    MAX_TRACERS = 8,
    /* How many steps one thread takes before it calls helpers. They may have to wait for a processor, and sharing the
     * marks nearly doubles the processor time of each object. */
    STEPS_ALONE = 128,
};

/* Which objects a marking is after. The loops below are compiled once for each. */
typedef enum { TRACE_ALL, TRACE_YOUNG, TRACE_OLD } Scope;

typedef struct {
    Marks marks;
    Scope scope;
    bool racing; /* Other threads may be marking too. */
    bool has_vectors;
} Mode;

/* The first is the collecting thread's. */
static Tracer tracers[MAX_TRACERS];
static size_t tracer_count = 1, tracer_limit;

static struct {
    bool is_young;
    CardSet *promoted;
    size_t sifted; /* How much of the first tracer's stack. */
} marking;

GcClient gc_client;

void trace_initialize(const GcClient *client, size_t threads) {
    gc_client = *client;
    tracer_limit = MIN(threads, (size_t)MAX_TRACERS);
}

static inline bool is_marked(Ref object) { return marks_test(gc_marks.bits, object); }

/* Makes room for `count` pushes, and gives the top of the stack. */
static inline Ref *stack_open(Work *work, size_t count) {
    if (UNLIKELY(work->objects.count + count >= work->objects.capacity)) return VEC_EXTEND(&work->objects, count + 1);
    return work->objects.items + work->objects.count;
}
static inline void stack_close(Work *work, const Ref *top) {
    work->objects.count = (size_t)(top - work->objects.items);
}

/* The table of blocks stays in the cache where the marks of a large heap do not, so those are left to take_batch. Only
 * a full marking in a pause looks at once, as it may be short of memory for its stack. Null lies in no touched block.
 */
static ALWAYS_INLINE Ref *push_wanted(Ref *top, const Ref *slot, Mode mode) {
    const Ref ref = *top = __atomic_load_n(slot, __ATOMIC_RELAXED);
    switch (mode.scope) {
    case TRACE_YOUNG: return top + gc_is_touched[ref / BLOCK_GRANULES];
    case TRACE_OLD: return blocks_is_old(ref) ? top + (ref != 0) : top;
    default: return top + ((ref != 0) & !marks_test(mode.marks.bits, ref));
    }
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
    slots = slots_slice(slots, &work->ranges);
    Ref *top = stack_open(work, SLICE_SLOTS);
    for (ptrdiff_t count; (count = MIN(slots.end - slots.next, mode.scope == TRACE_YOUNG ? 64 : 1)) > 0;) {
        slots.end -= count;
        top = mode.scope == TRACE_YOUNG ? push_young(top, slots.end, (size_t)count, mode)
                                        : push_wanted(top, slots.end, mode);
    }
    stack_close(work, top);
}

static ALWAYS_INLINE Ref *push_fields(Tracer *tracer, Ref *top, Ref object, GcShape shape, Mode mode) {
    const char *fields = ref_address(object);
    for (size_t i = shape.slot_count; i--;) top = push_wanted(top, (const Ref *)(fields + shape.offsets[i]), mode);
    if (UNLIKELY(shape.is_weak)) VEC_PUSH(&tracer->weak, object);
    return top;
}

static ALWAYS_INLINE void add_within(Tracer *tracer, Ref object, GcShape shape, Ref start, Ref end, Mode mode) {
    if (shape.offsets)
        stack_close(&tracer->work,
                    push_fields(tracer, stack_open(&tracer->work, shape.slot_count), object, shape, mode));
    else if (shape.slot_count)
        add_slots(&tracer->work, array_slots_within(object, shape, start, end), mode);
}

/* Objects leave the stack a batch at a time, and go through each stage together. So the cache misses of a stage
 * overlap, and which objects drop out takes no branch, which could not be predicted. */
typedef struct {
    size_t count;
    Ref objects[BATCH_OBJECTS];
} Batch;

static ALWAYS_INLINE void take_batch(Work *work, Batch *batch, Mode mode) {
    const size_t taken = MIN(work->objects.count, (size_t)BATCH_OBJECTS);
    const Ref *const first = work->objects.items + (work->objects.count -= taken);
    size_t count = 0;
    for (size_t i = 0; i < taken; i++) count += !marks_test(mode.marks.bits, batch->objects[count] = first[i]);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(ref_address(batch->objects[i]));
        __builtin_prefetch(ref_address(batch->objects[i] + USUAL_GRANULES - 1));
    }
    batch->count = count;
}

#define WITH_VECTORS NEEDS("avx512vl,bmi,bmi2,popcnt")
enum { VECTOR_SLOTS = 8 };

/* Most objects take one turn, whatever their fields and whichever of them are null. It writes a whole vector. */
WITH_VECTORS static inline Ref *push_with_vectors(Ref *top, const Ref *words, uint32_t slots) {
    do {
        const __m256i refs = _mm256_permutexvar_epi32(_mm256_set_epi32(0, 1, 2, 3, 4, 5, 6, 7),
                                                      _mm256_maskz_loadu_epi32((__mmask8)slots, words));
        const __mmask8 non_null = _mm256_test_epi32_mask(refs, refs);
        _mm256_storeu_si256((__m256i *)top, _mm256_mask_compress_epi32(refs, non_null, refs));
        top += __builtin_popcount(non_null);
        words += VECTOR_SLOTS;
    } while (UNLIKELY(slots >>= VECTOR_SLOTS));
    return top;
}

/* Pushes all that the object refers to, wanted or not. */
static ALWAYS_INLINE Ref *push_outlined(Ref *top, Ref object, uint32_t slots, Mode mode) {
    const Ref *const words = ref_address(object + 1);
    if (mode.has_vectors) return push_with_vectors(top, words, slots);
    for (int word; slots; slots ^= 1U << word) {
        word = OUTLINE_SLOTS - 1 - __builtin_clz(slots);
        *top = __atomic_load_n(words + word, __ATOMIC_RELAXED);
        top += *top != 0;
    }
    return top;
}

static ALWAYS_INLINE void mark_by_shape(Tracer *tracer, Ref object, Mode mode) {
    const GcShape shape = gc_client.shape_of(object);
    if (!marks_claim_object(mode.marks, object, shape.granules, mode.racing)) return;
    tracer->marked += shape.granules;
    if (mode.scope == TRACE_YOUNG && marking.promoted && (shape.slot_count || shape.is_weak))
        card_set_add_range(marking.promoted, object, object + (shape.offsets ? 1 : shape.granules));
    add_within(tracer, object, shape, object, object + shape.granules, mode);
}

/* An object is marked only now, since its size is in its header. */
static ALWAYS_INLINE void mark_batch(Tracer *tracer, const Batch *batch, Mode mode) {
    const size_t count = batch->count;
    GcOutline outlines[BATCH_OBJECTS];
    gc_client.outlines_of(batch->objects, count, outlines);
    if (mode.scope != TRACE_YOUNG) gc_client.note_survivors(batch->objects, count);
    for (size_t i = 0; mode.scope == TRACE_YOUNG && marking.promoted && i < count; i++)
        if (outlines[i].slots) card_set_add_range(marking.promoted, batch->objects[i], batch->objects[i] + 1);

    Ref found[BATCH_OBJECTS * OUTLINE_SLOTS], *found_end = found, others[BATCH_OBJECTS], *others_end = others;
    size_t marked = 0;
    for (size_t i = 0; i < count; i++) {
        const Ref object = batch->objects[i];
        const GcOutline outline = outlines[i];
        if (UNLIKELY(!outline.granules)) {
            *others_end++ = object;
        } else if (LIKELY(marks_claim_object(mode.marks, object, outline.granules, mode.racing))) {
            marked += outline.granules;
            found_end = push_outlined(found_end, object, outline.slots, mode);
        }
    }
    tracer->marked += marked;
    Ref *top = stack_open(&tracer->work, (size_t)(found_end - found));
    for (const Ref *slot = found; slot < found_end; slot++) top = push_wanted(top, slot, mode);
    stack_close(&tracer->work, top);
    for (const Ref *other = others; other < others_end; other++) mark_by_shape(tracer, *other, mode);
}

/* Does a bounded part of the work. One batch is marked while the next is being fetched. */
static ALWAYS_INLINE void step(Tracer *tracer, Mode mode) {
    Work *work = &tracer->work;
    if (!work->objects.count) add_slots(work, work->ranges.items[--work->ranges.count], mode);
    Batch batches[2] = {0}, *fetched = batches, *next = batches + 1;
    for (size_t left = mode.scope == TRACE_OLD ? OLD_STEP_OBJECTS : STEP_OBJECTS;
         left >= BATCH_OBJECTS && (fetched->count || work->objects.count);) {
        left -= MIN(work->objects.count, (size_t)BATCH_OBJECTS);
        take_batch(work, next, mode);
        if (fetched->count) mark_batch(tracer, fetched, mode);
        Batch *const emptied = fetched;
        fetched = next;
        next = emptied;
    }
    for (size_t i = 0; i < fetched->count; i++) VEC_PUSH(&work->objects, fetched->objects[i]);
}

static ALWAYS_INLINE void step_in_mode(Tracer *tracer, Mode mode, bool has_vectors) {
    if (mode.scope == TRACE_OLD)
        step(tracer, (Mode){mode.marks, TRACE_OLD, false, has_vectors});
    else if (mode.scope == TRACE_ALL)
        step(tracer, (Mode){mode.marks, TRACE_ALL, mode.racing, has_vectors});
    else if (mode.racing)
        step(tracer, (Mode){mode.marks, TRACE_YOUNG, true, has_vectors});
    else
        step(tracer, (Mode){mode.marks, TRACE_YOUNG, false, has_vectors});
}

WITH_VECTORS static void step_with_vectors(Tracer *tracer, Mode mode) { step_in_mode(tracer, mode, true); }

static void take_step(Tracer *tracer, Marks marks, Scope scope, bool racing) {
    const Mode mode = {marks, scope, racing, CPU_HAS(AVX512VL) && CPU_HAS(BMI2)};
    mode.has_vectors ? step_with_vectors(tracer, mode) : step_in_mode(tracer, mode, false);
}

static void step_in_pause(Tracer *tracer, bool racing) {
    take_step(tracer, gc_marks, marking.is_young ? TRACE_YOUNG : TRACE_ALL, racing);
}

void trace_begin(GcKind kind, CardSet *promoted) {
    marking.is_young = kind == GC_YOUNG;
    marking.promoted = promoted;
    marking.sifted = 0;
}

void trace_add(Ref object) {
    if (object && !is_marked(object)) VEC_PUSH(&tracers->work.objects, object);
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
        top += !is_marked(*at);
    }
    stack_close(work, top);
    marking.sifted = work->objects.count;
}

/* Marking waits if it can, since a survivor in a later card would be scanned again. But every slot of a huge array may
 * refer to the same young object, which is queued for each until it is marked. */
static void add_young_of(Ref object, GcShape shape, Ref start, Ref end) {
    add_within(tracers, object, shape, start, end, (Mode){gc_marks, .scope = TRACE_YOUNG});
    if (tracers->work.objects.count >= marking.sifted + SIFTED_OBJECTS) sift(&tracers->work);
    if (marking.sifted < MOST_REMEMBERED) return;
    trace_drain();
    marking.sifted = 0;
}

void trace_add_remembered(CardSet *dirty) {
    cards_scan_heap(dirty, add_young_of);
    cards_scan_roots(&(RefVisitor){add_root});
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
    size_t steps_alone = tracer_limit <= 1 ? SIZE_MAX : STEPS_ALONE;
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

Ref gc_next_weak(void) {
    for (Tracer *tracer = tracers; tracer < tracers + tracer_count; tracer++)
        if (tracer->weak.count) return tracer->weak.items[--tracer->weak.count];
    return 0;
}

void trace_old_add(Tracer *tracer, Marks marks, Ref object) {
    stack_close(&tracer->work, push_wanted(stack_open(&tracer->work, 1), &object, (Mode){marks, .scope = TRACE_OLD}));
}

void trace_old_add_slots(Tracer *tracer, Marks marks, Ref object, GcShape shape, Ref start, Ref end) {
    add_within(tracer, object, shape, start, end, (Mode){marks, .scope = TRACE_OLD});
}

void trace_old_step(Tracer *tracer, Marks marks) { take_step(tracer, marks, TRACE_OLD, false); }
