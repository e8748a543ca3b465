/* The frames of a continuation that are not on a thread's stack. All of these are for the thread that runs the
 * continuation, but for the cursor, which any thread may use while the continuation cannot run. */
#pragma once
#include "vm/core/threads/continuation.h"

/* Whether there is a way to carry on with a native method that is not the newest frame, without its C. */
bool saved_stack_can_hold(const NativeFrame *frame);
/* Adds the frames from `newest` up to t->continuation, and leaves them on the stack too. It may collect garbage. False
 * with an OutOfMemoryError or a StackOverflowError pending, and nothing added. */
bool saved_stack_add(Thread *t, const Frame *newest);
/* Runs t->continuation's saved frames to their end, newest first. That one gets 0 from its callee, or the pending
 * exception, or with `has_entered_monitor` goes on as the owner. */
void saved_stack_run(Thread *t, bool has_entered_monitor);

/* For ContinuationHooks. */
SavedCursor saved_stack_begin(Ref continuation);
const Frame *saved_stack_next(SavedCursor *cursor);
