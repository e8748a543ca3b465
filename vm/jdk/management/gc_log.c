/* Log readers match G1's lines word for word, and some give up an event unless all its lines come, in G1's order. So
 * the heap is told in regions, of a megabyte, and the survivor and humongous regions that Thaw lacks are there as
 * zeros. */
#include "vm/jdk/management/gc_log.h"
#include "base/clock.h"
#include "options.h"
#include "vm/options/log.h"
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define GC "GC(%" PRIu64 ") "

static int own_log; /* Open if the options name a file. */
static struct rusage usage_at_start;

/* A cycle of concurrent marking has a number of its own, which its last pause shares. */
static uint64_t next_number;
static struct {
    bool is_open;
    uint64_t number, start_nanos;
} cycle;

static size_t kilobytes(size_t bytes) { return bytes / 1024; }
static size_t megabytes(size_t bytes) { return bytes / SPACE_MB; }
static size_t regions(size_t bytes) { return megabytes(bytes + SPACE_MB - 1); }

/* Milliseconds to three places, whatever the locale. */
#define MILLIS "%" PRIu64 ".%03" PRIu64 "ms"
#define AS_MILLIS(nanos) (nanos) / NANOS_PER_MILLI, (nanos) / 1000 % 1000
#define SECONDS "%" PRIu64 ".%02" PRIu64 "s"
#define AS_SECONDS(micros) ((micros) + 5000) / 1000000, ((micros) + 5000) / 10000 % 100

static void write_own_line(const Pause *pause) {
    static const char *const phases[] = {[GC_PHASE_YOUNG] = "young",
                                         [GC_PHASE_INITIAL_MARK] = "initial-mark",
                                         [GC_PHASE_REMARK] = "remark",
                                         [GC_PHASE_MIXED] = "mixed",
                                         [GC_PHASE_FULL] = "full"};
    static const char *const causes[] = {
        [GC_CAUSE_ALLOCATION] = "allocation", [GC_CAUSE_REQUEST] = "requested", [GC_CAUSE_CLASS_SPACE] = "class space",
        [GC_CAUSE_STRESS] = "stress",         [GC_CAUSE_IDLE] = "idle",         [GC_CAUSE_LAST_RESORT] = "allocation"};
    const GcEvent *const event = &pause->event;
    const PoolUsage before = pools_heap_usage(pause->before), after = pools_heap_usage(pause->after);
    char moved[32] = "";
    if (event->moved) snprintf(moved, sizeof moved, "moved %zuK ", kilobytes(event->moved + 1023));
    dprintf(own_log, "[gc] " GC "%s (%s) %zuK->%zuK(%zuK) %s" MILLIS "\n", event->number - 1,
            event->cause == GC_CAUSE_LAST_RESORT ? "last-resort" : phases[event->phase], causes[event->cause],
            kilobytes(before.used), kilobytes(after.used), kilobytes(after.committed), moved,
            AS_MILLIS(event->end_nanos - event->start_nanos));
}

static void log_pools(const Pause *pause, uint64_t number) {
    const uint64_t end = pause->event.end_nanos;
    const PoolUsage *const before = pause->before, *const after = pause->after;
    log_line(LOG_GC_HEAP, end, GC "Eden regions: %zu->%zu(%zu)", number, regions(before[POOL_YOUNG].used),
             regions(after[POOL_YOUNG].used), regions(after[POOL_YOUNG].committed));
    log_line(LOG_GC_HEAP, end, GC "Survivor regions: 0->0(0)", number);
    log_line(LOG_GC_HEAP, end, GC "Old regions: %zu->%zu", number, regions(before[POOL_OLD].used),
             regions(after[POOL_OLD].used));
    log_line(LOG_GC_HEAP, end, GC "Humongous regions: 0->0", number);
    char classes[96];
    snprintf(classes, sizeof classes, "%zuK(%zuK)->%zuK(%zuK)", kilobytes(before[POOL_METASPACE].used),
             kilobytes(before[POOL_METASPACE].committed), kilobytes(after[POOL_METASPACE].used),
             kilobytes(after[POOL_METASPACE].committed));
    log_line(LOG_GC_METASPACE, end, GC "Metaspace: %s NonClass: 0K(0K)->0K(0K) Class: %s", number, classes, classes);
}

static uint64_t micros_between(struct timeval from, struct timeval to) {
    return (uint64_t)((to.tv_sec - from.tv_sec) * 1000000 + to.tv_usec - from.tv_usec);
}

static void log_cpu(const GcEvent *event, uint64_t number) {
    struct rusage now;
    getrusage(RUSAGE_SELF, &now);
    const uint64_t user = micros_between(usage_at_start.ru_utime, now.ru_utime),
                   system = micros_between(usage_at_start.ru_stime, now.ru_stime);
    log_line(LOG_GC_CPU, event->end_nanos, GC "User=" SECONDS " Sys=" SECONDS " Real=" SECONDS, number,
             AS_SECONDS(user), AS_SECONDS(system), AS_SECONDS((event->end_nanos - event->start_nanos) / 1000));
}

static void log_pause(const Pause *pause, uint64_t number) {
    static const char *const names[] = {[GC_PHASE_YOUNG] = "Young (Normal)",
                                        [GC_PHASE_INITIAL_MARK] = "Young (Concurrent Start)",
                                        [GC_PHASE_MIXED] = "Young (Mixed)",
                                        [GC_PHASE_FULL] = "Full"};
    const GcEvent *const event = &pause->event;
    const bool is_remark = event->phase == GC_PHASE_REMARK;
    char title[80] = "Remark";
    if (!is_remark) snprintf(title, sizeof title, "%s (%s)", names[event->phase], pause_cause(pause));
    log_line(LOG_GC_START, event->start_nanos, GC "Pause %s", number, title);
    if (!is_remark) log_pools(pause, number);
    const PoolUsage before = pools_heap_usage(pause->before), after = pools_heap_usage(pause->after);
    log_line(LOG_GC, event->end_nanos, GC "Pause %s %zuM->%zuM(%zuM) " MILLIS, number, title, megabytes(before.used),
             megabytes(after.used), megabytes(after.committed), AS_MILLIS(event->end_nanos - event->start_nanos));
    if (log_is_on(LOG_GC_CPU)) log_cpu(event, number);
}

void gc_log_begin_pause(void) {
    if (log_is_on(LOG_GC_CPU)) getrusage(RUSAGE_SELF, &usage_at_start);
}

void gc_log_end_pause(const Pause *pause) {
    const GcPhase phase = pause->event.phase;
    const uint64_t end = pause->event.end_nanos;
    if (vm_options.gc_log) write_own_line(pause);
    log_pause(pause, phase == GC_PHASE_REMARK && cycle.is_open ? cycle.number : next_number++);
    if (cycle.is_open && !gc_is_marking()) {
        log_line(LOG_GC, end, GC "Concurrent Mark Cycle " MILLIS, cycle.number, AS_MILLIS(end - cycle.start_nanos));
        cycle.is_open = false;
    }
    if (phase != GC_PHASE_INITIAL_MARK) return;
    cycle.is_open = true;
    cycle.number = next_number++;
    cycle.start_nanos = end;
    log_line(LOG_GC, end, GC "Concurrent Mark Cycle", cycle.number);
}

static void log_start(const GcUsage *heap) {
    const uint64_t now = heap->nanos_since_start;
    log_line(LOG_GC, now, "Using G1");
    log_line(LOG_GC_INIT, now, "Collector: Thaw's, with the policy %s, in the terms of G1", gc_policy_name());
    log_line(LOG_GC_INIT, now, "Version: %s (" VM_NAME ")", options_property("java.vm.version"));
    log_line(LOG_GC_INIT, now, "CPUs: %ld total, %d available", sysconf(_SC_NPROCESSORS_CONF),
             vm_options.processor_count);
    log_line(LOG_GC_INIT, now, "Compressed Oops: Enabled");
    log_line(LOG_GC_INIT, now, "Heap Region Size: 1M");
    log_line(LOG_GC_INIT, now, "Heap Initial Capacity: %zuM", megabytes(heap->committed));
    log_line(LOG_GC_INIT, now, "Heap Max Capacity: %zuM", megabytes(heap->max));
}

void gc_log_describe_heap(void (*take_line)(const char *line, void *context), void *context) {
    PoolUsage pools[POOL_COUNT];
    pools_measure(pools);
    const PoolUsage heap = pools_heap_usage(pools), classes = pools[POOL_METASPACE];
    const uintptr_t start = (uintptr_t)space_base + SPACE_HEAP;
    char line[160];
    snprintf(line, sizeof line, " garbage-first heap   total %zuK, used %zuK [0x%016" PRIxPTR ", 0x%016" PRIxPTR ")",
             kilobytes(heap.committed), kilobytes(heap.used), start, start + vm_options.max_heap);
    take_line(line, context);
    snprintf(line, sizeof line, "  region size 1024K, %zu young (%zuK), 0 survivors (0K)",
             regions(pools[POOL_YOUNG].used), regions(pools[POOL_YOUNG].used) * 1024);
    take_line(line, context);
    snprintf(line, sizeof line, " Metaspace       used %zuK, committed %zuK, reserved %zuK", kilobytes(classes.used),
             kilobytes(classes.committed), kilobytes(METASPACE_MAX));
    take_line(line, context);
}

static void log_exit_line(const char *line, void *now) { log_line(LOG_GC_EXIT, *(const uint64_t *)now, "%s", line); }

static void log_exit(void) {
    uint64_t now = gc_usage().nanos_since_start;
    log_exit_line("Heap", &now);
    gc_log_describe_heap(log_exit_line, &now);
}

static void write_own_exit(void) {
    dprintf(own_log, "[gc] exit %s peak %zuK\n", gc_policy_name(), kilobytes(pools_heap_peak()));
}

bool gc_log_open(Error *error) {
    const GcUsage heap = gc_usage();
    if (!log_open(heap.nanos_since_start, error)) return false;
    if (log_is_on(LOG_GC) || log_is_on(LOG_GC_INIT)) log_start(&heap);
    if (log_is_on(LOG_GC_EXIT)) atexit(log_exit);
    if (!vm_options.gc_log) return true;
    if ((own_log = open(vm_options.gc_log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) < 0)
        return error_from_errno(error, "cannot write the GC log %s", vm_options.gc_log);
    atexit(write_own_exit);
    return true;
}
