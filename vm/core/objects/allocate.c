#include "vm/core/objects/allocate.h"
#include "options.h"
#include "vm/core/classes/load.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/copy.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/exception.h"
#include "vm/core/threads/long_work.h"

static __attribute__((noinline)) Ref collect_and_allocate(Thread *t, uint32_t granules) {
    world_stop(t);
    const Ref object = gc_collect_and_allocate(&t->buffer, granules);
    world_resume(t);
    if (!object) throw_out_of_memory(t, "Java heap space");
    return object;
}

static inline Ref reserve(Thread *t, Class *cls, uint32_t granules) {
    ASSERT_RUNNING(t);
    ASSERT_MAY_COLLECT();
    ASSERT(!class_is_frozen(cls), "an instance of the frozen class %s was asked for", class_name(cls));
    Ref object = gc_allocate(&t->buffer, granules);
    if (UNLIKELY(!object) && !(object = collect_and_allocate(t, granules))) return 0;
    SET(object_header(object)->cls, cls);
    return object;
}

_Static_assert(GC_MOST_ZEROED *GC_GRANULE == LONG_WORK,
               "all that comes unzeroed, and nothing else, is always long work");

static inline bool is_long_work(uint32_t granules) { return work_is_long((size_t)granules * GC_GRANULE); }

/* It takes a long chain of superclasses to make an instance too large to come zeroed. */
static inline Ref allocate(Thread *t, Class *cls, uint32_t granules) {
    if (is_long_work(granules)) long_work_pause(t);
    const Ref object = reserve(t, cls, granules);
    if (UNLIKELY(granules > GC_MOST_ZEROED) && object) {
        gc_zero(object, object + granules);
        SET(object_header(object)->cls, cls);
    }
    return object;
}

/* A blocked thread zeroes it. Meanwhile an array of references passes for an int[], whose elements the collector does
 * not read. Its size is the same, as a concurrent marker may look at it at any moment. A collection that comes makes it
 * old, which those who store into a new object do not expect, so its cards are marked. */
static __attribute__((noinline)) Ref allocate_huge_array(Thread *t, Class *cls, int32_t length) {
    const uint32_t granules = array_granules(cls, length);
    Class *disguise = cls->element_type == TYPE_REF ? class_array_of(t, class_primitive(TYPE_INT)) : cls;
    const Ref array = disguise ? reserve(t, disguise, granules) : 0;
    if (!array) return 0;
    memset(object_field(array, sizeof(ClassLink)), 0, ARRAY_DATA_OFFSET - sizeof(ClassLink));
    *(int32_t *)object_field(array, ARRAY_LENGTH_OFFSET) = length;
    long_work_begin(t, array);
    gc_zero(array + ARRAY_DATA_OFFSET / GC_GRANULE, array + granules);
    long_work_end(&t);
    SET(object_header(array)->cls, cls);
    if (disguise != cls) gc_mark_cards(array_data(array), (size_t)length);
    return array;
}

bool object_register_finalizer(Thread *t, Ref object) {
    if (!(object_class(object)->flags & CLASS_FINALIZABLE) || vm_options.ignore_finalizers) return true;
    const RootScope scope = scope_open(t);
    root_local(t, object);
    const bool registered =
        call_direct(t, KNOWN_METHOD(t, "java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V"),
                    ARGS({.ref = object}), NULL);
    scope_close(t, scope);
    return registered;
}

static inline bool agents_want_allocations(void) {
    return UNLIKELY(__atomic_load_n(&agent_events, __ATOMIC_RELAXED) &
                    (UINT64_C(1) << EVENT_SAMPLED_OBJECT_ALLOC | UINT64_C(1) << EVENT_VM_OBJECT_ALLOC));
}

Ref object_announce(Thread *t, Ref object) {
    if (agents_want_allocations() && object) vm_hooks.agents.note_allocation(t, object, false);
    return object;
}

Ref object_new_unannounced(Thread *t, Class *cls) {
    return root_local(t, cls ? allocate(t, cls, instance_granules(cls)) : 0);
}

Ref object_allocate(Thread *t, Class *cls) {
    return cls ? object_announce(t, allocate(t, cls, instance_granules(cls))) : 0;
}

bool array_check_length(Thread *t, int32_t length) {
    return length >= 0 || throw_new(t, EXC_NEGATIVE_SIZE, "%d", length);
}

static bool check_within_limit(Thread *t, size_t length) {
    return length <= ARRAY_MAX_LENGTH || throw_out_of_memory(t, "Requested array size exceeds VM limit");
}

static inline Ref allocate_array(Thread *t, Class *array_class, int32_t length) {
    const uint32_t granules = array_granules(array_class, length);
    if (UNLIKELY(granules > GC_MOST_ZEROED)) return allocate_huge_array(t, array_class, length);
    const Ref array = allocate(t, array_class, granules);
    if (array) *(int32_t *)object_field(array, ARRAY_LENGTH_OFFSET) = length;
    return array;
}

Ref array_allocate(Thread *t, Class *array_class, int32_t length) {
    if (!array_class || !array_check_length(t, length) || !check_within_limit(t, (size_t)length)) return 0;
    return object_announce(t, allocate_array(t, array_class, length));
}

Ref object_new(Thread *t, Class *cls) { return root_local(t, object_allocate(t, cls)); }

Ref array_new(Thread *t, Class *array_class, int32_t length) {
    return root_local(t, array_allocate(t, array_class, length));
}

/* Each row is stored before its own rows are made, so the outermost array keeps them all alive. */
static bool fill_rows(Thread *t, Ref array, int dimensions, const int32_t *lengths) {
    if (!dimensions) return true;
    Class *row_class = GET(object_class(array)->component);
    for (int32_t i = 0; i < array_length(array); i++) {
        long_work_pause(t);
        const Ref row = array_allocate(t, row_class, lengths[0]);
        if (!row) return false;
        array_store_ref(array, i, row);
        if (!fill_rows(t, row, dimensions - 1, lengths + 1)) return false;
    }
    return true;
}

Ref array_new_multi(Thread *t, Class *array_class, int dimensions, const int32_t *lengths) {
    if (!array_class) return 0;
    for (int i = 0; i < dimensions; i++)
        if (!array_check_length(t, lengths[i])) return 0;
    const Ref array = array_new(t, array_class, lengths[0]);
    return array && fill_rows(t, array, dimensions - 1, lengths + 1) ? array : 0;
}

Ref array_new_bytes(Thread *t, size_t length) {
    return check_within_limit(t, length) ? array_new(t, class_primitive_array(TYPE_BYTE), (int32_t)length) : 0;
}

Ref array_from_bytes(Thread *t, const void *bytes, size_t length) {
    const Ref array = array_new_bytes(t, length);
    if (!array || !length) return array;
    BLOCK_IF_LONG(t, length, array);
    memcpy(array_data(array), bytes, length);
    return array;
}

static inline Ref try_allocate(const Class *cls, uint32_t granules) {
    const Ref object =
        is_long_work(granules) || agents_want_allocations() ? 0 : gc_allocate(&thread_current()->buffer, granules);
    if (object) SET(object_header(object)->cls, (Class *)cls);
    return object;
}

Ref array_try_allocate(const Class *array_class, int32_t length) {
    if (class_is_frozen(array_class)) return 0;
    const Ref array = try_allocate(array_class, array_granules(array_class, length));
    if (array) *(int32_t *)object_field(array, ARRAY_LENGTH_OFFSET) = length;
    return array;
}

/* `copy` may be null. It is new, so it needs no cards. */
static Ref copy_body(Ref copy, Ref original, uint32_t granules) {
    if (copy)
        copy_elements(object_field(copy, sizeof(ObjectHeader)), object_field(original, sizeof(ObjectHeader)),
                      (size_t)granules * GC_GRANULE - sizeof(ObjectHeader));
    return copy;
}

/* The original may be long out of the cache, and arrives while room is found for the copy. */
Ref object_try_allocate(const Class *cls) { return try_allocate(cls, instance_granules(cls)); }

Ref object_try_clone(Ref original) {
    enum { LINE_GRANULES = 64 / GC_GRANULE, MOST_FETCHED = 16 * LINE_GRANULES };
    const uint32_t granules = object_granules(original);
    for (uint32_t at = LINE_GRANULES; at < granules && at < MOST_FETCHED; at += LINE_GRANULES)
        __builtin_prefetch(ref_address(original + at));
    return copy_body(try_allocate(object_class(original), granules), original, granules);
}

static Ref copy_object(Thread *t, Ref original) {
    Class *cls = object_class(original);
    const uint32_t granules = object_granules(original);
    if (!class_is_array(cls) || !is_long_work(granules))
        return copy_body(root_local(t, allocate(t, cls, granules)), original, granules);
    const Ref copy = root_local(t, allocate_array(t, cls, array_length(original)));
    return copy && array_copy(t, original, 0, copy, 0, array_length(original)) ? copy : 0;
}

Ref object_clone(Thread *t, Ref original) {
    const Ref copy = copy_object(t, original);
    if (agents_want_allocations() && copy) vm_hooks.agents.note_allocation(t, copy, true);
    return copy && object_register_finalizer(t, copy) ? copy : 0;
}
