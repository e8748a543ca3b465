/* Tells listeners of each collection, and of the pools' thresholds, which are compared only then. A thread does this,
 * from the moment that a program first asks. */
#include "base/futex.h"
#include "vm/core/objects/results.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/call.h"
#include "vm/jdk/management/memory.h"

#define SENSOR "sun/management/Sensor"

enum { QUEUE_LENGTH = 256 };

/* Filled with the world stopped, and emptied by a running thread. Listeners that fall behind miss the oldest events. */
static GcEvent *queue;
static uint32_t queued_count; /* A futex. */

/* Global roots, or NULL while nobody listens to that bean. */
static Ref *collector_bean, *pool_beans[POOL_COUNT];

static void enqueue(const GcEvent *event) {
    queue[queued_count++ % QUEUE_LENGTH] = *event;
    futex_wake(&queued_count, 1);
}

static bool announce_collection(Thread *t, Ref bean, const GcEvent *event) {
    Value builder;
    if (!call_direct(t, KNOWN_METHOD(t, EXTENDED_COLLECTOR, "getGcInfoBuilder", "()L" INFO_BUILDER ";"),
                     ARGS({.ref = bean}), &builder))
        return false;
    const Ref info = collection_info_new(t, builder.ref, event);
    const Ref action = info ? string_new(t, event->kind == GC_YOUNG ? "end of minor GC" : "end of major GC") : 0;
    const Ref cause = action ? string_new(t, event->was_requested ? "System.gc()" : "Allocation Failure") : 0;
    const Ref name = FIELD(Ref, bean, "sun/management/MemoryManagerImpl", "name");
    return cause &&
           call_direct(
               t,
               KNOWN_METHOD(t, EXTENDED_COLLECTOR, "createGCNotification",
                            "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V"),
               ARGS({.ref = bean}, {.j = clock_nanos(CLOCK_REALTIME) / NANOS_PER_MILLI}, {.ref = name}, {.ref = action},
                    {.ref = cause}, {.ref = info}),
               NULL);
}

static bool reaches(size_t used, int64_t threshold) { return threshold > 0 && used >= (size_t)threshold; }

static bool trigger(Thread *t, Ref pool, Ref sensor, size_t used) {
    const Ref usage = pool_usage(t, pool_index(pool), used);
    return usage && call_direct(t, KNOWN_METHOD(t, SENSOR, "trigger", "(ILjava/lang/management/MemoryUsage;)V"),
                                ARGS({.ref = sensor}, {.i = 1}, {.ref = usage}), NULL);
}

/* The usage threshold fires when it is crossed, the collection threshold after each collection that stays above it. */
static bool check_thresholds(Thread *t, Ref pool, size_t used_before, size_t used_after) {
    const Ref usage_sensor = FIELD(Ref, pool, POOL, "usageSensor"),
              collection_sensor = FIELD(Ref, pool, POOL, "gcSensor");
    const int64_t usage_threshold = FIELD(int64_t, pool, POOL, "usageThreshold");
    const bool crossed = reaches(used_before, usage_threshold) && !FIELD(bool, usage_sensor, SENSOR, "on");
    if (crossed && !trigger(t, pool, usage_sensor, used_before)) return false;
    FIELD(bool, usage_sensor, SENSOR, "on") = reaches(used_after, usage_threshold);
    const bool stays_above = reaches(used_after, FIELD(int64_t, pool, POOL, "collectionThreshold"));
    FIELD(bool, collection_sensor, SENSOR, "on") = stays_above;
    return !stays_above || trigger(t, pool, collection_sensor, used_after);
}

/* As on HotSpot, a listener that throws, or a full heap, costs only that notification. */
static void deliver(Thread *t, GcEvent event) {
    const RootScope scope = scope_open(t);
    if (collector_bean && !announce_collection(t, *collector_bean, &event)) t->exception = 0;
    const Ref *const heap = pool_beans[POOL_HEAP], *const classes = pool_beans[POOL_CLASS_SPACE];
    if (heap && !check_thresholds(t, *heap, event.used_before, event.used_after)) t->exception = 0;
    if (classes && !check_thresholds(t, *classes, class_space_used(), class_space_used())) t->exception = 0;
    scope_close(t, scope);
}

static _Noreturn void deliver_for_ever(Thread *t) {
    for (uint32_t next = 0;;) {
        thread_block(t);
        futex_wait(&queued_count, next, DEADLINE_NEVER);
        thread_unblock(t);
        if (queued_count - next > QUEUE_LENGTH) next = queued_count - QUEUE_LENGTH;
        if (next != queued_count) deliver(t, queue[next++ % QUEUE_LENGTH]);
    }
}

/* The caller holds the bean's monitor. */
static bool watch(Thread *t, Ref **root, Ref bean) {
    static bool is_started;
    if (!*root) __atomic_store_n(root, root_global(bean), __ATOMIC_RELEASE);
    if (__atomic_exchange_n(&is_started, true, __ATOMIC_ACQ_REL)) return true;
    queue = memory_allocate(QUEUE_LENGTH * sizeof *queue);
    gc_set_observer(enqueue);
    return thread_start_service(t, "Notification Thread", deliver_for_ever);
}

/* The bean itself stays silent once it has no listeners. */
NATIVE(watch_collections, EXTENDED_COLLECTOR ".setNotificationEnabled") {
    return watch(t, &collector_bean, args[0].ref);
}

NATIVE(watch_pool, POOL ".setPoolUsageSensor") { return watch(t, &pool_beans[pool_index(args[0].ref)], args[0].ref); }
NATIVE_ALIAS(watch_pool, POOL ".setPoolCollectionSensor");
/* The thresholds are read from the bean. */
NATIVE_ALIAS(native_nothing, POOL ".setUsageThreshold0");
NATIVE_ALIAS(native_nothing, POOL ".setCollectionThreshold0");
