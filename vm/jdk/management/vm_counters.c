/* The VM's own counters, under the names that HotSpot with G1 gives them. The VM never writes to them as it works: they
 * are copied from the figures that it keeps anyway. What Thaw does not measure has no counter, and jstat shows a dash.
 */
#include "base/clock.h"
#include "base/lock.h"
#include "options.h"
#include "vm/core/classes/unload.h"
#include "vm/core/threads/thread.h"
#include "vm/jdk/management/counters.h"
#include "vm/jdk/management/pauses.h"
#include "vm/jdk/management/runtime.h"
#include "vm/options/flags.h"
#include "vm/tiering/jit.h"
#include <stdio.h>

enum { LONGEST_CONSTANT = 1024, CAUSE_SIZE = 80, MOST_COUNTERS = 128 };

static MUTEX(RANK_LINKING) lock;
/* Each update gives the same counters in the same order, so its place in that order identifies one. */
static struct {
    void *values[MOST_COUNTERS];
    size_t next;
    bool has_changed;
} update;

/* The name is the two parts joined. */
static void put(const char *prefix, CounterKind kind, Bytes value) {
    ASSERT(update.next < MOST_COUNTERS, "there are too many counters");
    void **const slot = &update.values[update.next++];
    if (!*slot) {
        char name[128];
        stpcpy(stpcpy(name, prefix), kind.name);
        kind.name = name;
        *slot = counters_add(&kind, value) ?: memory_allocate(kind.text_size + sizeof(int64_t));
    }
    if (!memcmp(*slot, value.data, value.length)) return;
    update.has_changed = true;
    if (kind.text_size)
        memcpy(*slot, value.data, value.length);
    else
        __atomic_store_n((int64_t *)*slot, *(const int64_t *)value.data, __ATOMIC_RELAXED);
}

static void put_number(const char *prefix, const char *name, CounterVariability variability, CounterUnit unit,
                       uint64_t number) {
    put(prefix, (CounterKind){name, variability, unit, 0}, (Bytes){(const uint8_t *)&number, sizeof number});
}

static void put_size(const char *prefix, const char *name, size_t size) {
    put_number(prefix, name, COUNTER_VARIABLE, UNIT_BYTES, size);
}

static void put_total(const char *prefix, const char *name, CounterUnit unit, uint64_t total) {
    put_number(prefix, name, COUNTER_MONOTONIC, unit, total);
}

static void put_cause(const char *name, const char *cause) {
    char text[CAUSE_SIZE] = "";
    strncpy(text, cause, sizeof text - 1);
    put("sun.gc.", (CounterKind){name, COUNTER_VARIABLE, UNIT_STRING, sizeof text},
        (Bytes){(const uint8_t *)text, sizeof text});
}

static void add_text(const char *name, const char *text) {
    const size_t length = strnlen(text, LONGEST_CONSTANT);
    counters_add(&(CounterKind){name, COUNTER_CONSTANT, UNIT_STRING, length + 1},
                 (Bytes){(const uint8_t *)text, length});
}

static void add_number(const char *name, CounterUnit unit, int64_t number) {
    counters_add(&(CounterKind){name, COUNTER_CONSTANT, unit, 0}, (Bytes){(const uint8_t *)&number, sizeof number});
}

static void add_constants(void) {
    static const char *const properties[] = {"java.class.path",
                                             "java.home",
                                             "java.library.path",
                                             "java.vm.info",
                                             "java.vm.name",
                                             "java.vm.specification.name",
                                             "java.vm.specification.vendor",
                                             "java.vm.specification.version",
                                             "java.vm.vendor",
                                             "java.vm.version"};
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        char name[64];
        stpcpy(stpcpy(name, "java.property."), properties[i]);
        add_text(name, options_property(properties[i]) ?: "");
    }
    add_text("java.property.java.version", options_property("java.vm.version") ?: "");
    for (int of_flags_file = 0; of_flags_file <= 1; of_flags_file++) {
        char *const words = runtime_join_options(of_flags_file);
        add_text(of_flags_file ? "java.rt.vmFlags" : "java.rt.vmArgs", words);
        free(words);
    }
    add_text("sun.rt.javaCommand", options_property("sun.java.command") ?: "");
    add_text(CAPABILITIES_COUNTER, flag_is_on("DisableAttachMechanism") ? "00" : "10");
    add_number("sun.rt.createVmBeginTime", UNIT_NONE, runtime_start_millis());
    add_number("sun.os.hrt.frequency", UNIT_HERTZ, NANOS_PER_SECOND);
    add_text("sun.gc.policy.name", "GarbageFirst");
    add_number("sun.gc.policy.collectors", UNIT_NONE, COLLECTOR_COUNT);
    add_number("sun.gc.policy.generations", UNIT_NONE, 2);
    /* Whatever survives one pause is old. */
    add_number("sun.gc.policy.tenuringThreshold", UNIT_NONE, 0);
    add_number("sun.gc.policy.maxTenuringThreshold", UNIT_NONE, 0);
    add_number("sun.gc.policy.desiredSurvivorSize", UNIT_BYTES, 0);
    add_text("sun.gc.generation.0.name", "young");
    add_text("sun.gc.generation.1.name", "old");
    add_number("sun.gc.generation.0.spaces", UNIT_NONE, 3);
    add_number("sun.gc.generation.1.spaces", UNIT_NONE, 1);
    add_text("sun.gc.collector.0.name", "G1 young collection pauses");
    add_text("sun.gc.collector.1.name", "G1 full collection pauses");
    add_text("sun.gc.collector.2.name", "G1 concurrent cycle pauses");
    /* These stand for HotSpot's class archive. A class that thaws counts as loaded like any other. */
    add_number("java.cls.sharedLoadedClasses", UNIT_EVENTS, 0);
    add_number("java.cls.sharedUnloadedClasses", UNIT_EVENTS, 0);
    add_number("sun.cls.sharedLoadedBytes", UNIT_BYTES, 0);
}

static void put_area(const char *prefix, PoolUsage usage, size_t max) {
    put_size(prefix, "used", usage.used);
    put_size(prefix, "capacity", usage.committed);
    put_number(prefix, "minCapacity", COUNTER_CONSTANT, UNIT_BYTES, 0);
    put_number(prefix, "maxCapacity", COUNTER_CONSTANT, UNIT_BYTES, max);
}

static void put_memory(size_t max_heap) {
    PoolUsage pools[POOL_COUNT];
    pools_measure(pools);
    put_area("sun.gc.generation.0.", pools[POOL_YOUNG], max_heap);
    put_area("sun.gc.generation.0.space.0.", pools[POOL_YOUNG], max_heap);
    put_area("sun.gc.generation.0.space.1.", (PoolUsage){0}, 0); /* The survivor spaces. */
    put_area("sun.gc.generation.0.space.2.", (PoolUsage){0}, 0);
    put_area("sun.gc.generation.1.", pools[POOL_OLD], max_heap);
    put_area("sun.gc.generation.1.space.0.", pools[POOL_OLD], max_heap);
    put_area("sun.gc.metaspace.", pools[POOL_METASPACE], METASPACE_MAX);
    put_area("sun.gc.compressedclassspace.", pools[POOL_METASPACE], METASPACE_MAX);
    put_size("sun.cls.", "loadedBytes", pools[POOL_METASPACE].used);
}

static void put_collectors(void) {
    static const char *const prefixes[] = {"sun.gc.collector.0.", "sun.gc.collector.1.", "sun.gc.collector.2."};
    _Static_assert(COUNT_OF(prefixes) == COLLECTOR_COUNT, "each collector has a prefix");
    const Pause *latest = NULL;
    for (Collector collector = 0; collector < COLLECTOR_COUNT; collector++) {
        const CollectorRecord *const record = collector_record(collector);
        const GcEvent *const last = &record->last.event;
        put_total(prefixes[collector], "invocations", UNIT_EVENTS, record->last.number);
        put_total(prefixes[collector], "time", UNIT_TICKS, record->total_nanos);
        put_number(prefixes[collector], "lastEntryTime", COUNTER_VARIABLE, UNIT_TICKS, last->start_nanos);
        put_number(prefixes[collector], "lastExitTime", COUNTER_VARIABLE, UNIT_TICKS, last->end_nanos);
        if (last->number > (latest ? latest->event.number : 0)) latest = &record->last;
    }
    put_cause("cause", "No GC"); /* No update happens during a pause. */
    put_cause("lastCause", latest ? pause_cause(latest) : "No GC");
}

static void put_threads_and_classes(void) {
    const ThreadCounts threads = thread_counts();
    put_number("java.threads.", "live", COUNTER_VARIABLE, UNIT_NONE, threads.live);
    put_number("java.threads.", "livePeak", COUNTER_VARIABLE, UNIT_NONE, threads.peak);
    put_number("java.threads.", "daemon", COUNTER_VARIABLE, UNIT_NONE, threads.daemons);
    put_total("java.threads.", "started", UNIT_EVENTS, threads.started);
    put_total("java.cls.", "loadedClasses", UNIT_EVENTS, unload_loaded_count());
    put_total("java.cls.", "unloadedClasses", UNIT_EVENTS, unload_class_count());
}

static void put_compiler(void) {
    const JitCounts counts = jit_counts();
    put_total("java.ci.", "totalTime", UNIT_TICKS, (uint64_t)jit_nanos());
    put_total("sun.ci.", "totalCompiles", UNIT_EVENTS, counts.compiled);
    put_total("sun.ci.", "totalBailouts", UNIT_EVENTS, counts.failed);
}

bool vm_counters_update(void) {
    mutex_lock(&lock);
    if (!update.next) add_constants();
    update.next = 0;
    update.has_changed = false;
    const GcUsage heap = gc_usage();
    put_memory(heap.max);
    put_collectors();
    put_threads_and_classes();
    put_compiler();
    const bool has_changed = update.has_changed;
    put_total("sun.os.hrt.", "ticks", UNIT_TICKS, heap.nanos_since_start);
    mutex_unlock(&lock);
    return has_changed;
}
