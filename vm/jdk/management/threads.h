/* What the natives behind ThreadMXBean share. */
#pragma once
#include "vm/core/threads/frame.h"
#include "vm/core/threads/locks.h"

#define THREADS "sun/management/ThreadImpl"

enum { NOT_MEASURED = -1 };

/* Whether a thread that is runnable to Java is in a native method, and outside the VM. */
static inline bool thread_is_in_native(const Thread *thread) {
    return thread->blocked && thread->top_frame && thread->top_frame->kind == FRAME_NATIVE;
}

/* NULL if there is none. The world is stopped. */
const Thread *thread_with_java_id(int64_t id);
