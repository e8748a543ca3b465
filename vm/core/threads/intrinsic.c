#include "vm/core/threads/intrinsic.h"
#include "vm/core/classes/substitute.h"

/* The frame that the running intrinsic may open. NULL once it has, and whenever compiled code calls one. */
static __thread NativeFrame *offered;
__thread bool intrinsic_is_rerun;

Thread *intrinsic_open_frame(void) {
    NativeFrame *const frame = offered;
    if (!frame) return NULL;
    offered = NULL;
    Thread *const t = thread_current();
    ASSERT(method_substitute(frame->method).kind != INTRINSIC_TOTAL, "a total intrinsic could be denied its frame");
    *frame = (NativeFrame){{t->top_frame, FRAME_NATIVE}, frame->method, frame->args, scope_open(t)};
    t->top_frame = &frame->header;
    return t;
}

bool intrinsic_block(const Ref *others, size_t count) {
    Thread *const t = intrinsic_open_frame();
    if (!t) return false;
    for (size_t i = 0; i < count; i++) root_local(t, others[i]);
    long_work_block(t);
    return true;
}

static __attribute__((noinline)) void close_frame(Thread *t, const NativeFrame *frame) {
    if (t->blocked) thread_unblock(t);
    scope_close(t, frame->scope);
    t->top_frame = frame->header.caller;
}

/* The ABI lets a function ignore further arguments, and the upper half of a narrow one. */
static ALWAYS_INLINE int64_t run(const Method *method, const Value *args) {
    typedef int64_t Function(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t);
    Function *function = vm_hooks.substitutes[method->substitute].function;
#define WORD(index) (index < method->arg_count ? args[index].j : 0)
    return function(WORD(0), WORD(1), WORD(2), WORD(3), WORD(4), WORD(5), WORD(6), WORD(7));
}

IntrinsicResult intrinsic_rerun_blocked(void) {
    const NativeFrame *const frame = offered;
    if (!intrinsic_block(NULL, 0)) return INTRINSIC_REFUSED;
    intrinsic_is_rerun = true;
    const IntrinsicResult result = run(frame->method, frame->args);
    intrinsic_is_rerun = false;
    return result;
}

bool intrinsic_call(Thread *t, Method *method, const Value *args, Value *result) {
    NativeFrame frame;
    frame.method = method;
    frame.args = args;
    offered = &frame;
    thread_push_registers();
    const Value value = {.j = run(method, args)};
    offered = NULL;
    if (UNLIKELY(t->top_frame == &frame.header)) close_frame(t, &frame);
    if (vm_hooks.substitutes[method->substitute].kind != INTRINSIC_TOTAL &&
        (method->return_type == TYPE_REF ? !value.ref : value.j == INTRINSIC_REFUSED))
        return t->exception;
    *result = value;
    return true;
}
