/* The natives behind the memory beans. There are two pools, each with the manager of the same index. */
#include "vm/jdk/management/memory.h"
#include "base/clock.h"
#include "hierarchy.h"
#include "options.h"
#include "vm/core/classes/load.h"
#include "vm/core/objects/heap.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/call.h"

#define MANAGER "sun/management/MemoryManagerImpl"
#define COLLECTOR "sun/management/GarbageCollectorImpl"
#define POOL_ARRAY "[Ljava/lang/management/MemoryPoolMXBean;"
#define MANAGER_ARRAY "[Ljava/lang/management/MemoryManagerMXBean;"
#define USAGE_ARRAY "[Ljava/lang/management/MemoryUsage;"
#define MEMORY "sun/management/MemoryImpl"

enum { THRESHOLD_UNSUPPORTED = -1, THRESHOLD_OFF = 0 };

static Ref usage_new(Thread *t, size_t initial, size_t used, size_t committed, size_t max) {
    return call_new(
        t, KNOWN_METHOD(t, "java/lang/management/MemoryUsage", "<init>", "(JJJJ)V"),
        ARGS({.j = (int64_t)initial}, {.j = (int64_t)used}, {.j = (int64_t)committed}, {.j = (int64_t)max}));
}

size_t class_space_used(void) { return space_meta_used() + space_state_used() + space_lent(); }

Ref pool_usage(Thread *t, PoolIndex pool, size_t heap_used) {
    const HeapUsage heap = heap_usage();
    if (pool == POOL_HEAP)
        return usage_new(t, vm_options.initial_heap, heap_used, heap_used > heap.committed ? heap_used : heap.committed,
                         heap.max);
    const size_t used = class_space_used();
    return usage_new(t, 0, used, used, SPACE_CARDS - SPACE_STATE);
}

PoolIndex pool_index(Ref pool) { return FIELD(bool, pool, POOL, "isHeap") ? POOL_HEAP : POOL_CLASS_SPACE; }

NATIVE(memory_usage, MEMORY ".getMemoryUsage0") {
    return return_object(result, pool_usage(t, args[1].i ? POOL_HEAP : POOL_CLASS_SPACE, heap_usage().used));
}

NATIVE(current_usage, POOL ".getUsage0") {
    return return_object(result, pool_usage(t, pool_index(args[0].ref), heap_usage().used));
}

NATIVE(peak_usage, POOL ".getPeakUsage0") {
    return return_object(result, pool_usage(t, pool_index(args[0].ref), heap_usage().peak_used));
}

NATIVE(collection_usage, POOL ".getCollectionUsage0") {
    return pool_index(args[0].ref) != POOL_HEAP ||
           return_object(result, pool_usage(t, POOL_HEAP, heap_usage().last.used_after));
}

NATIVE(reset_peak_usage, POOL ".resetPeakUsage0") {
    if (pool_index(args[0].ref) == POOL_HEAP) gc_reset_peak();
    return true;
}

static Ref pool_new(Thread *t, PoolIndex pool) {
    const Ref name = string_new(t, pool == POOL_HEAP ? "Heap" : "Class space");
    const int64_t collection_threshold = pool == POOL_HEAP ? THRESHOLD_OFF : THRESHOLD_UNSUPPORTED;
    return name ? call_new(
                      t, KNOWN_METHOD(t, POOL, "<init>", "(Ljava/lang/String;ZJJ)V"),
                      ARGS({.ref = name}, {.i = pool == POOL_HEAP}, {.j = THRESHOLD_OFF}, {.j = collection_threshold}))
                : 0;
}

static Class *manager_class(Thread *t, PoolIndex pool) {
    if (pool != POOL_HEAP) return KNOWN_CLASS(t, MANAGER);
    /* The module jdk.management, which has the richer bean, may be absent. */
    Class *extended = class_find_boot(t, SYMBOL(EXTENDED_COLLECTOR));
    return extended || t->exception ? extended : KNOWN_CLASS(t, COLLECTOR);
}

static Ref manager_new(Thread *t, PoolIndex pool) {
    const Class *cls = manager_class(t, pool);
    const Ref name = cls ? string_new(t, pool == POOL_HEAP ? gc_policy_name() : "Class space manager") : 0;
    return name ? call_new(t, class_declared_method(cls, SYMBOL("<init>"), SYMBOL("(Ljava/lang/String;)V")),
                           ARGS({.ref = name}))
                : 0;
}

static bool one_for_each_pool(Thread *t, Class *array_class, Ref (*make)(Thread *t, PoolIndex pool), Value *result) {
    const Ref array = array_new(t, array_class, POOL_COUNT);
    for (PoolIndex pool = 0; array && pool < POOL_COUNT; pool++)
        if (!set_made_element(array, (int32_t)pool, make(t, pool))) return false;
    return return_object(result, array);
}

NATIVE(all_pools, MEMORY ".getMemoryPools0") {
    return one_for_each_pool(t, KNOWN_CLASS(t, POOL_ARRAY), pool_new, result);
}

NATIVE(all_managers, MEMORY ".getMemoryManagers0") {
    return one_for_each_pool(t, KNOWN_CLASS(t, MANAGER_ARRAY), manager_new, result);
}

/* An array of just one of the beans that `get_all` gives. */
static bool pick_bean(Thread *t, Method *get_all, PoolIndex pool, Value *result) {
    Value all;
    return call_direct(t, get_all, NULL, &all) && return_object(result, array_new(t, object_class(all.ref), 1)) &&
           set_made_element(result->ref, 0, array_ref(all.ref, (int32_t)pool));
}

NATIVE(managers_of_pool, POOL ".getMemoryManagers0") {
    return pick_bean(t, KNOWN_METHOD(t, MEMORY, "getMemoryManagers", "()" MANAGER_ARRAY), pool_index(args[0].ref),
                     result);
}

NATIVE(pools_of_manager, MANAGER ".getMemoryPools0") {
    const PoolIndex pool = GET(object_class(args[0].ref)->name) == SYMBOL(MANAGER) ? POOL_CLASS_SPACE : POOL_HEAP;
    return pick_bean(t, KNOWN_METHOD(t, MEMORY, "getMemoryPools", "()" POOL_ARRAY), pool, result);
}

NATIVE(collection_count, COLLECTOR ".getCollectionCount") {
    result->j = (int64_t)heap_usage().collections;
    return true;
}

NATIVE(collection_time, COLLECTOR ".getCollectionTime") {
    result->j = (int64_t)heap_usage().collection_nanos / NANOS_PER_MILLI;
    return true;
}

NATIVE(is_verbose_gc, "sun/management/VMManagementImpl.getVerboseGC") {
    result->i = vm_options.verbose_gc;
    return true;
}

NATIVE(set_verbose_gc, MEMORY ".setVerboseGC") {
    gc_set_verbose(vm_options.verbose_gc = args[1].i);
    return true;
}

/* A collection has no attributes beyond the standard ones. */
NATIVE_ALIAS(native_nothing, INFO_BUILDER ".getNumGcExtAttributes");
NATIVE_ALIAS(native_nothing, INFO_BUILDER ".fillGcAttributeInfo");

static Ref usage_of_each_pool(Thread *t, size_t heap_used) {
    const Ref array = array_new(t, KNOWN_CLASS(t, USAGE_ARRAY), POOL_COUNT);
    for (PoolIndex pool = 0; array && pool < POOL_COUNT; pool++)
        if (!set_made_element(array, (int32_t)pool, pool_usage(t, pool, heap_used))) return 0;
    return array;
}

Ref collection_info_new(Thread *t, Ref builder, const GcEvent *event) {
    const Ref before = usage_of_each_pool(t, event->used_before);
    const Ref after = before ? usage_of_each_pool(t, event->used_after) : 0;
    const Ref attributes = after ? array_new(t, KNOWN_CLASS(t, "[Ljava/lang/Object;"), 0) : 0;
    if (!attributes) return 0;
    Method *constructor = KNOWN_METHOD(t, "com/sun/management/GcInfo", "<init>",
                                       "(L" INFO_BUILDER ";JJJ" USAGE_ARRAY USAGE_ARRAY "[Ljava/lang/Object;)V");
    return call_new(
        t, constructor,
        ARGS({.ref = builder}, {.j = (int64_t)event->number}, {.j = (int64_t)event->start_nanos / NANOS_PER_MILLI},
             {.j = (int64_t)event->end_nanos / NANOS_PER_MILLI}, {.ref = before}, {.ref = after}, {.ref = attributes}));
}

NATIVE(last_collection, INFO_BUILDER ".getLastGcInfo0") {
    const GcEvent last = heap_usage().last;
    return !last.number || return_object(result, collection_info_new(t, args[0].ref, &last));
}
