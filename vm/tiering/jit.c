/* Setting up for compiled code, and entering it from C. */
#include "vm/tiering/jit.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/copy.h"
#include "vm/tiering/policy.h"
#include "vm/tiering/queue.h"
#include <sys/mman.h>

static void fill_runtime_table(RuntimeTable *table) {
    *table = (RuntimeTable){.serve = runtime_serve,
                            .end_foreign_call = runtime_end_foreign_call,
                            .unwind = frames_unwind,
                            .deoptimize = deoptimize,
                            .try_copy = array_try_copy,
                            .try_clone = object_try_clone,
                            .identity_hash = object_identity_hash,
                            .copy_elements = copy_elements};
    for (size_t i = 0; i < MAX_SUBSTITUTES; i++) table->intrinsics[i] = vm_hooks.substitutes[i].function;
}

bool jit_initialize(Error *error) {
    policy_initialize();
    if (vm_options.mode == MODE_INTERPRET) return true;
    fill_runtime_table(space_at(SPACE_RUNTIME_TABLE));
    void *stubs = space_at(SPACE_STUBS);
    const size_t size = SPACE_JIT_CODE - SPACE_STUBS;
    if (!mprotect(stubs, size, PROT_READ | PROT_WRITE)) {
        target_install_stubs();
        if (!mprotect(stubs, size, PROT_READ | PROT_EXEC)) return true;
    }
    return error_from_errno(error, "cannot make memory executable (-Xint needs none)");
}

bool jit_call(Thread *t, Method *method, const Value *args, Value *result) {
    /* Compiled code would fail its stack check again and again, even where the poll lets it pass. */
    if (UNLIKELY((uintptr_t)__builtin_frame_address(0) < t->stack_floor))
        return interpreter_call(t, method, args, result);
    /* Stored code does not count down, so its calls from C do. */
    if (UNLIKELY(vm_options.deterministic_jit) && --t->calls_until_sample < 0) policy_end_countdown(t);
    Value extended[method->arg_count + TARGET_ARGUMENT_REGISTERS];
    const char *shape = GET(method->shape)->text;
    for (uint32_t i = 0; i < method->arg_count; i++) extended[i] = value_extended((JavaType)shape[i], args[i]);
    *result = target_enter(t, method->entry, extended, method->arg_count, method);
    return !t->exception;
}

OsrOutcome jit_run_loop(Thread *t, InterpretedFrame *frame, uint32_t entry, Value *result) {
    ASSERT(t->top_frame == &frame->header, "on-stack replacement of a frame that is not the newest");
    if (interpreter_must_keep(t, frame)) return OSR_RESUME;
    LoopEntry run = {.frame = frame}, *const outer = t->loop_entry;
    const Value args[TARGET_ARGUMENT_REGISTERS] = {{.j = (intptr_t)frame->locals}, {.j = frame->lock}};
    t->loop_entry = &run;
    t->top_frame = frame->header.caller;
    const Value value = target_enter(t, entry, args, TARGET_ARGUMENT_REGISTERS, frame->method);
    t->top_frame = &frame->header;
    t->loop_entry = outer;
    if (run.is_resumed) return OSR_RESUME;
    *result = value;
    return OSR_FINISHED;
}

void jit_forget_dead(void) {
    queue_forget_dead();
    code_map_forget_dead();
}
