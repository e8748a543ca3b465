/* The interpreter of a VM that nobody debugs. */
#define IS_OBSERVED false
#include "vm/interpreter/loop.h"

bool interpreter_call(Thread *t, Method *method, const Value *args, Value *result) {
    return is_debugged() ? observed_call(t, method, args, result) : run_method(t, method, args, result);
}

bool interpreter_resume(Thread *t, InterpretedFrame *frame, Value *result) {
    return (is_debugged() ? observed_resume : run_frame)(t, frame, result);
}

void interpreter_finish_invoke(InterpretedFrame *frame, JavaType type, Value value) {
    frame->top = push_value(frame->top, type, value);
    frame->pc += invoke_length(frame->pc);
}
