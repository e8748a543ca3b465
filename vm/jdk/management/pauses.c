#include "vm/jdk/management/pauses.h"
#include "vm/code/code_map.h"
#include "vm/jdk/management/counter_file.h"
#include "vm/jdk/management/gc_log.h"
#include "vm/options/release.h"
#include <sys/param.h>

static CollectorRecord records[COLLECTOR_COUNT];
/* A pool shrinks only in a pause, so its peak is at the start of one, at the end of one, or now. */
static PoolUsage peaks[POOL_COUNT], after_collection[POOL_COUNT];
static size_t heap_peak;
static Pause current;
static void (*listener)(const Pause *pause);

static void measure_outside_heap(PoolUsage usage[POOL_COUNT]) {
    const size_t classes = space_meta_used() + space_state_used() + space_lent();
    usage[POOL_METASPACE] = (PoolUsage){classes, classes};
    const CodeUsage code = code_map_usage();
    usage[POOL_CODE] = (PoolUsage){code.used, code.committed};
}

/* Free memory that the young objects are not planned to get counts as the old pool's. */
static void split_heap(PoolUsage usage[POOL_COUNT], const GcOccupancy *heap) {
    const size_t committed = MAX(heap->committed, heap->young + heap->old);
    const size_t young = MIN(MAX(heap->young_committed, heap->young), committed - heap->old);
    usage[POOL_YOUNG] = (PoolUsage){heap->young, young};
    usage[POOL_OLD] = (PoolUsage){heap->old, committed - young};
}

void pools_measure(PoolUsage usage[POOL_COUNT]) {
    const GcOccupancy heap = gc_usage().now;
    measure_outside_heap(usage);
    split_heap(usage, &heap);
}

PoolUsage pool_usage(Pool pool) {
    PoolUsage usage[POOL_COUNT];
    pools_measure(usage);
    return usage[pool];
}

static PoolUsage larger(PoolUsage a, PoolUsage b) {
    return (PoolUsage){MAX(a.used, b.used), MAX(a.committed, b.committed)};
}

PoolUsage pool_usage_after_collection(Pool pool) { return after_collection[pool]; }

PoolUsage pool_peak(Pool pool) {
    const size_t code = pool == POOL_CODE ? code_map_usage().peak_used : 0; /* It also shrinks between pauses. */
    return larger(larger(peaks[pool], pool_usage(pool)), (PoolUsage){code, code});
}

void pool_reset_peak(Pool pool) {
    if (pool == POOL_CODE) code_map_reset_peak();
    peaks[pool] = pool_usage(pool);
}

size_t pools_heap_peak(void) {
    const size_t used = gc_usage().used;
    return MAX(heap_peak, used);
}

const CollectorRecord *collector_record(Collector collector) { return &records[collector]; }

bool pause_has_collected(const Pause *pause, Pool pool) {
    const GcPhase phase = pause->event.phase;
    return pool == POOL_YOUNG || (pool == POOL_OLD && phase != GC_PHASE_YOUNG && phase != GC_PHASE_INITIAL_MARK);
}

const char *pause_cause(const Pause *pause) {
    if (pause->collector == COLLECTOR_CONCURRENT) return "No GC";
    switch (pause->event.cause) {
    case GC_CAUSE_REQUEST: return pause->request ?: "System.gc()";
    case GC_CAUSE_CLASS_SPACE: return "Metadata GC Threshold";
    case GC_CAUSE_IDLE: return "G1 Periodic Collection";
    default: return pause->collector == COLLECTOR_FULL ? "G1 Compaction Pause" : "G1 Evacuation Pause";
    }
}

static Collector collector_of(GcPhase phase) {
    if (phase == GC_PHASE_FULL) return COLLECTOR_FULL;
    return phase == GC_PHASE_REMARK && vm_release->has_concurrent_gc_bean ? COLLECTOR_CONCURRENT : COLLECTOR_YOUNG;
}

void pause_set_listener(void (*new_listener)(const Pause *pause)) {
    __atomic_store_n(&listener, new_listener, __ATOMIC_RELEASE);
}

void pause_explain_request(const char *cause) { current.request = cause; }

void pause_begin(void) {
    measure_outside_heap(current.before);
    gc_log_begin_pause();
}

void pause_end(const GcEvent *event) {
    current.event = *event;
    current.collector = collector_of(event->phase);
    split_heap(current.before, &event->before);
    split_heap(current.after, &event->after);
    measure_outside_heap(current.after);
    CollectorRecord *const record = &records[current.collector];
    current.number = record->last.number + 1;
    record->last = current;
    record->total_nanos += event->end_nanos - event->start_nanos;
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        peaks[pool] = larger(peaks[pool], larger(current.before[pool], current.after[pool]));
        if (pause_has_collected(&current, pool)) after_collection[pool] = current.after[pool];
    }
    heap_peak = MAX(heap_peak, event->before.young + event->before.old);
    gc_log_end_pause(&current);
    if (event->cause == GC_CAUSE_REQUEST) counter_file_refresh(); /* Whoever asked may look next. */
    if (listener) listener(&current);
}
