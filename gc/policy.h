/* Policies decide when to collect and what. They share one heap layout and one write barrier, so compiled code suits
 * them all. Sizes are in granules. */
#pragma once
#include "gc.h"

typedef struct {
    size_t initial, capacity;
    size_t occupied;            /* After the last collection. */
    size_t occupied_after_full; /* After the last full one. */
    size_t allocated;           /* In all, up to the last collection. */
    size_t buffer_count;        /* The threads that allocated before the last collection. */
} GcSizes;

typedef struct {
    size_t budget;   /* How much to allocate before the next collection. */
    GcKind kind;     /* What that collection is. */
    size_t headroom; /* How much free memory will be needed before the next full one, and is worth keeping. */
} GcPlan;

typedef struct {
    const char *name;
    bool collects, has_young;
    GcPlan (*plan)(const GcSizes *sizes);
} GcPolicy;

/* `name` may be NULL for the default. */
const GcPolicy *policy_find(const char *name, Error *error);
