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

JavaType interpreter_awaited_type(const InterpretedFrame *frame) {
    const Symbol *descriptor = pool_member_descriptor(body_pool(frame->body), read_be16(frame->pc + 1));
    const char *last = descriptor->text + descriptor->length - 1;
    return *last == ';' || last[-1] == '[' ? TYPE_REF : type_of_letter(*last);
}

/* A synchronized method locks before its first instruction, which cannot be a monitorenter. */
void interpreter_finish_locking(InterpretedFrame *frame) {
    if (*frame->pc != OP_monitorenter) return;
    frame->top--;
    frame->pc++;
}
