#include "vm/compiler/jit.h"

bool jit_initialize(Error *error) {
    (void)error;
    return true;
}

bool jit_call(Thread *t, Method *method, const Value *args, Value *result) {
    (void)t, (void)method, (void)args, (void)result;
    fatal("no method has compiled code");
}

bool jit_compile(Thread *t, Method *method) {
    (void)t, (void)method;
    return false;
}

OsrOutcome jit_enter_loop(Thread *t, InterpretedFrame *frame, Value *result) {
    (void)t, (void)frame, (void)result;
    return OSR_RESUME;
}

CompiledCursor jit_frames_begin(const Frame *frame) {
    (void)frame;
    return (CompiledCursor){0};
}

bool jit_frames_next(CompiledCursor *cursor, Method **method, uint32_t *bci) {
    (void)cursor, (void)method, (void)bci;
    return false;
}

void jit_frames_visit_roots(const Frame *frame, RefVisitor *visitor) { (void)frame, (void)visitor; }

bool jit_handle_fault(const void *address, void *context) {
    (void)address, (void)context;
    return false;
}
