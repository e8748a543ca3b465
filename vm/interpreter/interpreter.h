/* The bytecode interpreter, in portable C. It is the one place that knows which exception each instruction throws:
 * compiled code hands a failing instruction back to it. False means that an exception is pending. */
#pragma once
#include "vm/core/threads/thread.h"

typedef enum {
    OSR_FINISHED, /* The method is over and its lock released. `result` is set, or an exception is pending. */
    OSR_RESUME,   /* Go on interpreting the frame, which may have moved on. */
} OsrOutcome;

/* What the interpreter reports to the tiering policy, which defines the table (vm/tiering). */
typedef struct {
    /* Profile.calls has reached `calls_due`. True if this call should be made again, as the method has code now. */
    bool (*method_due)(Thread *t, Method *method, const Value *args);
    /* Profile.loops has reached `loops_due`. `frame` is t->top_frame, before and after, and stands at a loop header.
     * On-stack replacement may carry it on in compiled code. */
    OsrOutcome (*loop_due)(Thread *t, InterpretedFrame *frame, Value *result);
    /* For a caller with `reprofiled_levels`: whether to interpret `callee` even if it has code. */
    bool (*reprofiles)(const Profile *caller, Method *callee);
} InterpreterEvents;
extern const InterpreterEvents interpreter_events __attribute__((visibility("hidden")));

/* Runs a METHOD_BYTECODE, and counts and profiles it. */
bool interpreter_call(Thread *t, Method *method, const Value *args, Value *result);

/* Runs `frame`, which is t->top_frame, to its end, releases its lock and unlinks it. With an exception pending it
 * starts by looking for a handler at frame->pc; otherwise by executing the instruction there. */
bool interpreter_resume(Thread *t, InterpretedFrame *frame, Value *result);

/* Completes the invoke at frame->pc, whose arguments are popped already: pushes `value` and steps over it. */
void interpreter_finish_invoke(InterpretedFrame *frame, JavaType type, Value value);
/* The type of what that invoke gives. */
JavaType interpreter_awaited_type(const InterpretedFrame *frame);
/* For a frame that was left in monitor_enter_for_frame, and has its monitor now. */
void interpreter_finish_locking(InterpretedFrame *frame);

/* Whether a debugger forbids on-stack replacement. Compiled code would take a lost local for zero. */
static inline bool interpreter_must_keep(const Thread *t, const InterpretedFrame *frame) {
    return t->interprets_only || frame->has_notes || frame->has_lost_locals;
}
