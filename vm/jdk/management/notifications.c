/* Tells listeners of each pause, and of the thresholds that the pools reach. A thread does this, from the moment that a
 * program first asks. */
#include "base/futex.h"
#include "vm/core/objects/results.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/call.h"
#include "vm/jdk/management/memory.h"

#define SENSOR "sun/management/Sensor"

/* Pools outside the heap grow with no pause, and a new threshold may have been passed already, so the thread polls. */
enum { QUEUE_LENGTH = 256, POLL_MILLIS = 500 };

/* Filled with the world stopped, and emptied by a running thread. Listeners that fall behind miss the oldest pauses. */
static Pause *queue;
static uint32_t queued_count;
static uint32_t wake_count; /* A futex. */

/* Global roots, or NULL while nobody listens to that bean. */
static Ref *collector_beans[COLLECTOR_COUNT], *pool_beans[POOL_COUNT];

static void wake(void) {
    __atomic_add_fetch(&wake_count, 1, __ATOMIC_RELEASE);
    futex_wake(&wake_count, 1);
}

static void enqueue(const Pause *pause) {
    queue[queued_count++ % QUEUE_LENGTH] = *pause;
    wake();
}

static bool announce_pause(Thread *t, Ref bean, const Pause *pause) {
    static const char *const actions[] = {[COLLECTOR_YOUNG] = "end of minor GC",
                                          [COLLECTOR_FULL] = "end of major GC",
                                          [COLLECTOR_CONCURRENT] = "end of concurrent GC pause"};
    Value builder;
    if (!call_direct(t, KNOWN_METHOD(t, EXTENDED_COLLECTOR, "getGcInfoBuilder", "()L" INFO_BUILDER ";"),
                     ARGS({.ref = bean}), &builder))
        return false;
    const Ref info = pause_info_new(t, builder.ref, pause);
    const Ref action = info ? string_new(t, actions[pause->collector]) : 0;
    const Ref cause = action ? string_new(t, pause_cause(pause)) : 0;
    if (!cause) return false;
    Method *notify =
        KNOWN_METHOD(t, EXTENDED_COLLECTOR, "createGCNotification",
                     "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V");
    const Ref name = FIELD(Ref, bean, MANAGER, "name");
    const int64_t now = clock_nanos(CLOCK_REALTIME) / NANOS_PER_MILLI;
    return call_direct(t, notify,
                       ARGS({.ref = bean}, {.j = now}, {.ref = name}, {.ref = action}, {.ref = cause}, {.ref = info}),
                       NULL);
}

/* Turns the sensor on or off. The program is told when it goes on, or with `repeats` whenever it stays on too. */
static bool check_threshold(Thread *t, Pool pool, Ref sensor, int64_t threshold, PoolUsage usage, bool repeats) {
    const bool is_reached = threshold > 0 && usage.used >= (size_t)threshold;
    if (!is_reached) FIELD(bool, sensor, SENSOR, "on") = false;
    if (!is_reached || (FIELD(bool, sensor, SENSOR, "on") && !repeats)) return true;
    root_local(t, sensor);
    const Ref figures = pool_usage_new(t, pool, usage);
    return figures && call_direct(t, KNOWN_METHOD(t, SENSOR, "trigger", "(ILjava/lang/management/MemoryUsage;)V"),
                                  ARGS({.ref = sensor}, {.i = 1}, {.ref = figures}), NULL);
}

/* As on HotSpot, a listener that throws, or a full heap, costs only that notification. `pause` may be NULL. */
static void check_pools(Thread *t, const PoolUsage usage[POOL_COUNT], const Pause *pause) {
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        const Ref *const bean = __atomic_load_n(&pool_beans[pool], __ATOMIC_ACQUIRE);
        if (!bean) continue;
        if (!check_threshold(t, pool, FIELD(Ref, *bean, POOL, "usageSensor"),
                             FIELD(int64_t, *bean, POOL, "usageThreshold"), usage[pool], false))
            t->exception = 0;
        if (pause && pause_has_collected(pause, pool) &&
            !check_threshold(t, pool, FIELD(Ref, *bean, POOL, "gcSensor"),
                             FIELD(int64_t, *bean, POOL, "collectionThreshold"), usage[pool], true))
            t->exception = 0;
    }
}

static void deliver(Thread *t, Pause pause) {
    const Ref *const bean = __atomic_load_n(&collector_beans[pause.collector], __ATOMIC_ACQUIRE);
    if (bean && !announce_pause(t, *bean, &pause)) t->exception = 0;
    check_pools(t, pause.after, &pause);
}

static void poll_pools(Thread *t) {
    PoolUsage usage[POOL_COUNT];
    pools_measure(usage);
    check_pools(t, usage, NULL);
}

static void await_work(Thread *t, uint32_t seen_wakes) {
    bool polls = false;
    for (Pool pool = 0; pool < POOL_COUNT; pool++)
        polls |= __atomic_load_n(&pool_beans[pool], __ATOMIC_RELAXED) != NULL;
    thread_block(t);
    futex_wait(&wake_count, seen_wakes, polls ? deadline_after_millis(POLL_MILLIS) : DEADLINE_NEVER);
    thread_unblock(t);
}

static _Noreturn void deliver_for_ever(Thread *t) {
    for (uint32_t next = 0;;) {
        const uint32_t seen_wakes = __atomic_load_n(&wake_count, __ATOMIC_ACQUIRE);
        if (queued_count - next > QUEUE_LENGTH) next = queued_count - QUEUE_LENGTH;
        const bool is_idle = next == queued_count;
        const RootScope scope = scope_open(t);
        is_idle ? poll_pools(t) : deliver(t, queue[next++ % QUEUE_LENGTH]);
        scope_close(t, scope);
        if (is_idle) await_work(t, seen_wakes);
    }
}

/* The caller holds the bean's monitor. */
static bool watch(Thread *t, Ref **root, Ref bean) {
    static bool is_started;
    if (!*root) __atomic_store_n(root, root_global(bean), __ATOMIC_RELEASE);
    wake();
    if (__atomic_exchange_n(&is_started, true, __ATOMIC_ACQ_REL)) return true;
    queue = memory_allocate(QUEUE_LENGTH * sizeof *queue);
    pause_set_listener(enqueue);
    return thread_start_service(t, "Notification Thread", deliver_for_ever);
}

/* The bean itself stays silent once it has no listeners. */
NATIVE(watch_collections, EXTENDED_COLLECTOR ".setNotificationEnabled") {
    return watch(t, &collector_beans[collector_of_bean(args[0].ref)], args[0].ref);
}

NATIVE(watch_pool, POOL ".setPoolUsageSensor") { return watch(t, &pool_beans[pool_of_bean(args[0].ref)], args[0].ref); }
NATIVE_ALIAS(watch_pool, POOL ".setPoolCollectionSensor");
/* The thresholds are read from the bean. */
NATIVE_ALIAS(native_nothing, POOL ".setUsageThreshold0");
NATIVE_ALIAS(native_nothing, POOL ".setCollectionThreshold0");
