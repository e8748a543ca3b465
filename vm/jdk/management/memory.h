/* What the memory beans share with their notifications. Whatever takes a thread runs Java, and gives null with an
 * exception pending. */
#pragma once
#include "vm/core/threads/thread.h"
#include "vm/jdk/management/pauses.h"

#define POOL "sun/management/MemoryPoolImpl"
#define MANAGER "sun/management/MemoryManagerImpl"
#define EXTENDED_COLLECTOR "com/sun/management/internal/GarbageCollectorExtImpl"
#define INFO_BUILDER "com/sun/management/internal/GcInfoBuilder"

/* What a bean stands for. */
Pool pool_of_bean(Ref bean);
Collector collector_of_bean(Ref bean);

/* A MemoryUsage. */
Ref pool_usage_new(Thread *t, Pool pool, PoolUsage usage);
/* A GcInfo. */
Ref pause_info_new(Thread *t, Ref builder, const Pause *pause);
