/* The memory pools, and the record of the collector's pauses that the logs and the beans both read. It changes only
 * with the world stopped, so a running thread sees it whole.
 *
 * Monitoring tools know collectors by HotSpot's names alone, so Thaw's goes by those of G1, which it is most like. */
#pragma once
#include "gc.h"

/* The young pool has what was allocated since the last pause, and the old pool the rest of the heap. */
typedef enum { POOL_CODE, POOL_METASPACE, POOL_YOUNG, POOL_OLD, POOL_COUNT } Pool;
/* The last counts the pauses that end concurrent marking, if the release has a bean for them. */
typedef enum { COLLECTOR_YOUNG, COLLECTOR_FULL, COLLECTOR_CONCURRENT, COLLECTOR_COUNT } Collector;

enum { METASPACE_MAX = SPACE_CARDS - SPACE_STATE };

static inline bool pool_is_heap(Pool pool) { return pool >= POOL_YOUNG; }

typedef struct {
    size_t used, committed;
} PoolUsage;

typedef struct {
    GcEvent event;
    Collector collector;
    const char *request; /* What pause_explain_request had said, or NULL. */
    uint64_t number;     /* Among that collector's, from 1. */
    PoolUsage before[POOL_COUNT], after[POOL_COUNT];
} Pause;

typedef struct {
    Pause last; /* Its number is how many there have been. */
    uint64_t total_nanos;
} CollectorRecord;

/* The collector calls these around each pause, on any thread. */
void pause_begin(void);
void pause_end(const GcEvent *event);
/* `listener` is called at the end of each pause, with the world still stopped. */
void pause_set_listener(void (*listener)(const Pause *pause));

/* Names the cause of the collections that are asked for until it is called with NULL. The world is stopped. */
void pause_explain_request(const char *cause);

/* Whether the pause looked for garbage in `pool`. */
bool pause_has_collected(const Pause *pause, Pool pool);
/* As HotSpot words it. */
const char *pause_cause(const Pause *pause);
const CollectorRecord *collector_record(Collector collector);

void pools_measure(PoolUsage usage[POOL_COUNT]);
PoolUsage pool_usage(Pool pool);
PoolUsage pool_usage_after_collection(Pool pool);
PoolUsage pool_peak(Pool pool);
void pool_reset_peak(Pool pool);
/* The most that was ever in use in the whole heap. */
size_t pools_heap_peak(void);

/* The young and the old pool together. */
static inline PoolUsage pools_heap_usage(const PoolUsage usage[POOL_COUNT]) {
    return (PoolUsage){usage[POOL_YOUNG].used + usage[POOL_OLD].used,
                       usage[POOL_YOUNG].committed + usage[POOL_OLD].committed};
}
