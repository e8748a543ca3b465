/* The natives behind the beans of the memory, its pools, and their managers, among which are the collectors. */
#include "vm/jdk/management/memory.h"
#include "base/clock.h"
#include "hierarchy.h"
#include "options.h"
#include "vm/code/code_map.h"
#include "vm/core/classes/load.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/call.h"
#include "vm/options/log.h"
#include "vm/options/release.h"

#define COLLECTOR "sun/management/GarbageCollectorImpl"
#define POOL_ARRAY "[Ljava/lang/management/MemoryPoolMXBean;"
#define MANAGER_ARRAY "[Ljava/lang/management/MemoryManagerMXBean;"
#define USAGE_ARRAY "[Ljava/lang/management/MemoryUsage;"
#define MEMORY "sun/management/MemoryImpl"

enum { THRESHOLD_UNSUPPORTED = -1, THRESHOLD_OFF = 0, UNDEFINED = -1 };

/* Each pool outside the heap has the manager of the same index. The collectors follow, and manage the whole heap. */
enum { FIRST_COLLECTOR = POOL_YOUNG };
static const char *const pool_names[] = {"CodeCache", "Metaspace", "G1 Eden Space", "G1 Old Gen"};
static const char *const manager_names[] = {"CodeCacheManager", "Metaspace Manager", "G1 Young Generation",
                                            "G1 Old Generation", "G1 Concurrent GC"};
_Static_assert(COUNT_OF(pool_names) == POOL_COUNT && COUNT_OF(manager_names) == FIRST_COLLECTOR + COLLECTOR_COUNT,
               "each pool and manager has a name");

static int32_t manager_count(void) {
    return FIRST_COLLECTOR + (vm_release->has_concurrent_gc_bean ? COLLECTOR_COUNT : COLLECTOR_CONCURRENT);
}

static int32_t index_of_name(const char *const *names, int32_t count, Ref name) {
    char *const text = string_to_utf8(name);
    int32_t index = 0;
    while (index < count - 1 && strcmp(names[index], text) != 0) index++;
    free(text);
    return index;
}

static int32_t manager_of_bean(Ref bean) {
    return index_of_name(manager_names, manager_count(), FIELD(Ref, bean, MANAGER, "name"));
}

Pool pool_of_bean(Ref bean) { return (Pool)index_of_name(pool_names, POOL_COUNT, FIELD(Ref, bean, POOL, "name")); }

Collector collector_of_bean(Ref bean) { return (Collector)(manager_of_bean(bean) - FIRST_COLLECTOR); }

static Ref usage_new(Thread *t, size_t initial, PoolUsage usage, int64_t max) {
    return call_new(
        t, KNOWN_METHOD(t, "java/lang/management/MemoryUsage", "<init>", "(JJJJ)V"),
        ARGS({.j = (int64_t)initial}, {.j = (int64_t)usage.used}, {.j = (int64_t)usage.committed}, {.j = max}));
}

/* The young pool has no limit of its own, so the limits of the heap's pools add up to the heap's. */
static int64_t pool_max(Pool pool) {
    switch (pool) {
    case POOL_CODE: return (int64_t)code_map_capacity();
    case POOL_METASPACE: return METASPACE_MAX;
    case POOL_OLD: return (int64_t)gc_usage().max;
    default: return UNDEFINED;
    }
}

Ref pool_usage_new(Thread *t, Pool pool, PoolUsage usage) {
    return usage_new(t, pool == POOL_OLD ? vm_options.initial_heap : 0, usage, pool_max(pool));
}

NATIVE(memory_usage, MEMORY ".getMemoryUsage0") {
    const bool of_heap = args[1].i;
    PoolUsage pools[POOL_COUNT], sum = {0};
    int64_t max = 0;
    pools_measure(pools);
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        if (pool_is_heap(pool) != of_heap) continue;
        sum = (PoolUsage){sum.used + pools[pool].used, sum.committed + pools[pool].committed};
        if (pool_max(pool) != UNDEFINED) max += pool_max(pool);
    }
    return return_object(result, usage_new(t, of_heap ? vm_options.initial_heap : 0, sum, max));
}

static bool return_usage(Thread *t, Ref bean, PoolUsage (*usage_of)(Pool pool), Value *result) {
    const Pool pool = pool_of_bean(bean);
    return return_object(result, pool_usage_new(t, pool, usage_of(pool)));
}

NATIVE(current_usage, POOL ".getUsage0") { return return_usage(t, args[0].ref, pool_usage, result); }
NATIVE(peak_usage, POOL ".getPeakUsage0") { return return_usage(t, args[0].ref, pool_peak, result); }

NATIVE(collection_usage, POOL ".getCollectionUsage0") {
    return !pool_is_heap(pool_of_bean(args[0].ref)) ||
           return_usage(t, args[0].ref, pool_usage_after_collection, result);
}

NATIVE(reset_peak_usage, POOL ".resetPeakUsage0") {
    pool_reset_peak(pool_of_bean(args[0].ref));
    return true;
}

/* The young pool fills up all the time, so a threshold would tell nothing. */
static Ref pool_new(Thread *t, int32_t pool) {
    const Ref name = string_new(t, pool_names[pool]);
    const bool is_heap = pool_is_heap((Pool)pool);
    const int64_t threshold = pool == POOL_YOUNG ? THRESHOLD_UNSUPPORTED : THRESHOLD_OFF,
                  collection_threshold = is_heap ? THRESHOLD_OFF : THRESHOLD_UNSUPPORTED;
    return name ? call_new(t, KNOWN_METHOD(t, POOL, "<init>", "(Ljava/lang/String;ZJJ)V"),
                           ARGS({.ref = name}, {.i = is_heap}, {.j = threshold}, {.j = collection_threshold}))
                : 0;
}

static Class *manager_class(Thread *t, int32_t manager) {
    if (manager < FIRST_COLLECTOR) return KNOWN_CLASS(t, MANAGER);
    /* The module jdk.management, which has the richer bean, may be absent. */
    Class *extended = class_find_boot(t, SYMBOL(EXTENDED_COLLECTOR));
    return extended || t->exception ? extended : KNOWN_CLASS(t, COLLECTOR);
}

static Ref manager_new(Thread *t, int32_t manager) {
    const Class *cls = manager_class(t, manager);
    const Ref name = cls ? string_new(t, manager_names[manager]) : 0;
    return name ? call_new(t, class_declared_method(cls, SYMBOL("<init>"), SYMBOL("(Ljava/lang/String;)V")),
                           ARGS({.ref = name}))
                : 0;
}

static bool make_beans(Thread *t, Class *array_class, int32_t count, Ref (*make)(Thread *t, int32_t index),
                       Value *result) {
    const Ref array = array_new(t, array_class, count);
    for (int32_t i = 0; array && i < count; i++)
        if (!set_made_element(array, i, make(t, i))) return false;
    return return_object(result, array);
}

NATIVE(all_pools, MEMORY ".getMemoryPools0") {
    return make_beans(t, KNOWN_CLASS(t, POOL_ARRAY), POOL_COUNT, pool_new, result);
}

NATIVE(all_managers, MEMORY ".getMemoryManagers0") {
    return make_beans(t, KNOWN_CLASS(t, MANAGER_ARRAY), manager_count(), manager_new, result);
}

/* Among the pools or managers that `get_all` gives, those that belong to the manager or pool at `index`. */
static bool pick_beans(Thread *t, Method *get_all, int32_t index, Value *result) {
    Value all;
    if (!call_direct(t, get_all, NULL, &all)) return false;
    const int32_t first = index < FIRST_COLLECTOR ? index : FIRST_COLLECTOR,
                  count = index < FIRST_COLLECTOR ? 1 : array_length(all.ref) - first;
    const Ref picked = array_new(t, object_class(all.ref), count);
    for (int32_t i = 0; picked && i < count; i++) array_store_ref(picked, i, array_ref(all.ref, first + i));
    return return_object(result, picked);
}

NATIVE(managers_of_pool, POOL ".getMemoryManagers0") {
    return pick_beans(t, KNOWN_METHOD(t, MEMORY, "getMemoryManagers", "()" MANAGER_ARRAY),
                      (int32_t)pool_of_bean(args[0].ref), result);
}

NATIVE(pools_of_manager, MANAGER ".getMemoryPools0") {
    return pick_beans(t, KNOWN_METHOD(t, MEMORY, "getMemoryPools", "()" POOL_ARRAY), manager_of_bean(args[0].ref),
                      result);
}

NATIVE(collection_count, COLLECTOR ".getCollectionCount") {
    result->j = (int64_t)collector_record(collector_of_bean(args[0].ref))->last.number;
    return true;
}

NATIVE(collection_time, COLLECTOR ".getCollectionTime") {
    result->j = (int64_t)collector_record(collector_of_bean(args[0].ref))->total_nanos / NANOS_PER_MILLI;
    return true;
}

NATIVE(is_verbose_gc, "sun/management/VMManagementImpl.getVerboseGC") {
    result->i = log_is_selected(&log_stdout, LOG_GC);
    return true;
}

NATIVE(set_verbose_gc, MEMORY ".setVerboseGC") {
    log_select(&log_stdout, LOG_GC, args[1].i);
    return true;
}

/* A collection has no attributes beyond the standard ones. */
NATIVE_ALIAS(native_nothing, INFO_BUILDER ".getNumGcExtAttributes");
NATIVE_ALIAS(native_nothing, INFO_BUILDER ".fillGcAttributeInfo");

static Ref usage_of_each_pool(Thread *t, const PoolUsage usage[POOL_COUNT]) {
    const Ref array = array_new(t, KNOWN_CLASS(t, USAGE_ARRAY), POOL_COUNT);
    for (Pool pool = 0; array && pool < POOL_COUNT; pool++)
        if (!set_made_element(array, (int32_t)pool, pool_usage_new(t, pool, usage[pool]))) return 0;
    return array;
}

Ref pause_info_new(Thread *t, Ref builder, const Pause *pause) {
    const Ref before = usage_of_each_pool(t, pause->before);
    const Ref after = before ? usage_of_each_pool(t, pause->after) : 0;
    const Ref attributes = after ? array_new(t, KNOWN_CLASS(t, "[Ljava/lang/Object;"), 0) : 0;
    if (!attributes) return 0;
    Method *constructor = KNOWN_METHOD(t, "com/sun/management/GcInfo", "<init>",
                                       "(L" INFO_BUILDER ";JJJ" USAGE_ARRAY USAGE_ARRAY "[Ljava/lang/Object;)V");
    const int64_t start = (int64_t)pause->event.start_nanos / NANOS_PER_MILLI,
                  end = (int64_t)pause->event.end_nanos / NANOS_PER_MILLI;
    return call_new(t, constructor,
                    ARGS({.ref = builder}, {.j = (int64_t)pause->number}, {.j = start}, {.j = end}, {.ref = before},
                         {.ref = after}, {.ref = attributes}));
}

NATIVE(last_collection, INFO_BUILDER ".getLastGcInfo0") {
    const Pause last = collector_record(collector_of_bean(args[1].ref))->last; /* Making the result may collect. */
    return !last.number || return_object(result, pause_info_new(t, args[0].ref, &last));
}
