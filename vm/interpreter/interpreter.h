/* The bytecode interpreter, in portable C. It is the one place that knows which exception each instruction throws:
 * compiled code hands a failing instruction back to it. False means that an exception is pending. */
#pragma once
#include "vm/core/threads/thread.h"

/* Runs a METHOD_BYTECODE. It counts, profiles, and asks the compiler when the method or a loop gets hot. */
bool interpreter_call(Thread *t, Method *method, const Value *args, Value *result);

/* Runs `frame`, which is t->top_frame, to its end, releases its lock and unlinks it. With an exception pending it
 * starts by looking for a handler at frame->pc; otherwise by executing the instruction there. */
bool interpreter_resume(Thread *t, InterpretedFrame *frame, Value *result);

/* Completes the invoke at frame->pc, whose arguments are popped already: pushes `value` and steps over it. */
void interpreter_finish_invoke(InterpretedFrame *frame, JavaType type, Value value);
