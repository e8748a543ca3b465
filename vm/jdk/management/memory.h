/* What the memory beans share with their notifications. The functions run Java, and give null with an exception
 * pending. */
#pragma once
#include "vm/core/threads/thread.h"

#define POOL "sun/management/MemoryPoolImpl"
#define EXTENDED_COLLECTOR "com/sun/management/internal/GarbageCollectorExtImpl"
#define INFO_BUILDER "com/sun/management/internal/GcInfoBuilder"

typedef enum { POOL_CLASS_SPACE, POOL_HEAP, POOL_COUNT } PoolIndex;

PoolIndex pool_index(Ref pool);
size_t class_space_used(void);
/* A MemoryUsage. `heap_used` is the heap's figure for the moment in question; class space is given as it is now. */
Ref pool_usage(Thread *t, PoolIndex pool, size_t heap_used);
/* A GcInfo. */
Ref collection_info_new(Thread *t, Ref builder, const GcEvent *event);
