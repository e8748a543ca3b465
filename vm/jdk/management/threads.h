/* What the natives behind ThreadMXBean share. */
#pragma once
#include "vm/core/threads/locks.h"

#define THREADS "sun/management/ThreadImpl"

enum { NOT_MEASURED = -1 };

/* NULL if there is none. The world is stopped. */
const Thread *thread_with_java_id(int64_t id);
