/* The interpreter that reports to a debugger. */
#define IS_OBSERVED true
#include "vm/interpreter/loop.h"

bool observed_call(Thread *t, Method *method, const Value *args, Value *result) {
    return run_method(t, method, args, result);
}

bool observed_resume(Thread *t, InterpretedFrame *frame, Value *result) { return run_frame(t, frame, result); }
