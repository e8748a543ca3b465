/* Stack traces. A Throwable keeps its frames in a long[], and gets StackTraceElements only when someone asks.
 * If some belong to loaders that could be unloaded, it keeps an Object[] of that long[] and their keepers' objects. */
#pragma once
#include "options.h"
#include "vm/core/threads/thread.h"

/* The most frames that a trace or a thread dump shows. */
static inline int32_t backtrace_depth_limit(void) { return vm_options.max_trace_depth ?: INT32_MAX; }

/* Records the current stack in `throwable`. Runs no Java but an agent's, and allocates only arrays. False: out of
 * memory. */
bool backtrace_fill(Thread *t, Ref throwable);
/* The frames that backtrace_fill recorded, newest first. They last as long as `throwable` keeps them. */
const BacktraceFrame *backtrace_frames(Ref throwable, size_t *count);

/* The stack of a stopped thread or the current one, hidden frames included, as Thread.getStackTrace shows another
 * thread's. Roots their loaders in the scope of `t`. Release it with free(items). */
typedef VEC(BacktraceFrame) Backtrace;
Backtrace backtrace_capture(Thread *t, StackIter frames);
void backtrace_drop_hidden(Backtrace *stack);

/* A new StackTraceElement[], rooted in the current scope. May run Java; null with an exception pending. */
Ref backtrace_to_elements(Thread *t, const BacktraceFrame *frames, size_t count);
/* Fills in one StackTraceElement. `body` is NULL for a method that has none. */
bool backtrace_describe(Thread *t, Ref element, const Method *method, const MethodBody *body, uint32_t bci);
/* The String that an element gives as the version of a java.lang.Module, or null. Never collects. */
Ref backtrace_module_version(Ref module);
