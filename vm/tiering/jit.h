/* The compiler as the running VM sees it. Compiling neither collects garbage nor runs Java. */
#pragma once
#include "options.h"
#include "vm/core/threads/thread.h"

/* Puts the stubs in place, after space_reserve. */
bool jit_initialize(Error *error);

/* Otherwise nothing depends on timing, and no code is surveyed. */
static inline bool jit_works_in_background(void) {
    return vm_options.mode == MODE_MIXED && !vm_options.compile_in_foreground;
}
/* Enters method->entry. */
bool jit_call(Thread *t, Method *method, const Value *args, Value *result);

/* The interpreter asks each time Profile.calls, or Profile.loops, has none of these bits. */
typedef struct {
    uint32_t call_mask, loop_mask;
} JitThresholds;
extern JitThresholds jit_thresholds;

/* Asks for code for `method`. True if it has some now. */
bool jit_request(Thread *t, Method *method);
/* For a caller whose Profile.survey.levels is not 0: whether to interpret `callee` even if it has code. */
bool jit_surveys(const Profile *caller, Method *callee);
/* Starts looking for hot code. The first request does so too, but a run of stored code may make none. */
void jit_start_sampling(void);
/* How long all threads have spent compiling. */
int64_t jit_nanos(void);

typedef enum {
    OSR_RETURNED, /* The method is over and its lock released; `result` is set. */
    OSR_THREW,    /* Likewise, with an exception pending. */
    OSR_RESUME,   /* Go on interpreting `frame`, which may have moved on, as interpreter_resume would. */
} OsrOutcome;
/* On-stack replacement: carries `frame`, which is t->top_frame and stands at a loop header, on in compiled code.
 * `frame` is t->top_frame again afterwards. */
OsrOutcome jit_enter_loop(Thread *t, InterpretedFrame *frame, Value *result);

/* For stack walks: the methods of a FRAME_COMPILED, newest first, and its references. */
CompiledCursor jit_frames_begin(const Frame *frame);
bool jit_frames_next(CompiledCursor *cursor, Method **method, uint32_t *bci);
/* See stack_places, stack_local and stack_method_lock. */
size_t jit_frames_places(const Frame *frame, StackPlace *places, size_t most);
Ref jit_frames_local(const CompiledCursor *cursor, uint32_t index);
Ref jit_frames_lock(const CompiledCursor *cursor);
void jit_frames_visit_roots(const Frame *frame, RefVisitor *visitor);

/* For class unloading: frees the code of dead loaders' methods. No other code refers to it. */
void jit_forget_dead(void);

/* For the SIGSEGV handler. If compiled code went through null or an open exit, redirects `context`, a ucontext_t, and
 * gives true. */
bool jit_handle_fault(const void *address, void *context);
