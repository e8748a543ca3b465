/* Compiled frames as the runtime sees them: walking, marking, unwinding and deoptimizing. See
 * docs/internals/deoptimization.md for their layout. */
#pragma once
#include "vm/code/code_map.h"
#include "vm/code/machine.h"
#include "vm/core/threads/thread.h"

/* A FRAME_COMPILED. The run starts with the frame that `link` returns to, and ends at target_enter. */
typedef struct {
    Frame header;
    FrameLink *link;
    bool is_in_stub; /* That frame waits for a preserving stub, and not for a callee. */
} CompiledRun;

/* Has the frame that `link` returns to deoptimized when it does. Its thread is stopped, or is the current one.
 *
 * The link then returns to STUB_DEOPTIMIZE. Its other word holds the true return address and the caller's link, both as
 * offsets. So a mark needs no memory, goes away with its link when an exception pops that, and survives the copying of
 * a stack. Whatever walks frames must read links through the functions below. */
void frame_mark(FrameLink *link);
/* Undoes that. False if the link had no mark. */
bool frame_unmark(FrameLink *link);

static inline FrameLink *frame_caller(const FrameLink *link) {
    return UNLIKELY(link->is_marked) ? (FrameLink *)((char *)link + link->caller_distance) : link->caller;
}
static inline uint32_t frame_return_offset(const FrameLink *link) {
    return UNLIKELY(link->is_marked) ? link->return_offset : space_offset(link->return_address);
}
/* Of a byte in the code that `link` returns to. The return address itself may lie just past its end. */
static inline uint32_t frame_code_offset(const FrameLink *link) { return frame_return_offset(link) - 1; }
static inline const CodeRange *frame_code(const FrameLink *link) { return code_map_find(frame_code_offset(link)); }

/* The site that `link` returns to, which must be one. */
Site frame_site(const FrameLink *link);

/* One of the values of that site. */
uint64_t frame_value(const FrameLink *link, const SiteValue *value);

/* Gives `visit` the link that returns to each compiled frame of each thread. The world is stopped. */
void frames_visit_running(void (*visit)(FrameLink *link, void *context), void *context);

/* These three are the RuntimeTable's. */
bool runtime_serve(Thread *t, StubFrame *frame, Stub stub);
Unwound frames_unwind(FrameLink *link);
bool deoptimize(Thread *t, StubFrame *frame);

/* A run of on-stack replacement code. A thread's nest, so only the newest, Thread.loop_entry, can be deoptimized. */
typedef struct LoopEntry {
    InterpretedFrame *frame;
    bool is_resumed;
} LoopEntry;

/* For stack walks: the methods of a FRAME_COMPILED, newest first, and its references. */
CompiledCursor frames_begin(const Frame *frame);
bool frames_next(StackIter *iter);
/* See stack_places, stack_local and stack_method_lock. */
size_t frames_places(const Frame *frame, StackPlace *places, size_t most);
Ref frames_local(const CompiledCursor *cursor, uint32_t index);
Ref frames_lock(const CompiledCursor *cursor);
/* For a debugger: the locals that the method given last would have after deoptimization. `locals` starts as zeros. */
void frames_read_locals(const StackIter *iter, Slot *locals);
void frames_visit_roots(const Frame *frame, RefVisitor *visitor);

/* For the SIGSEGV handler. If compiled code went through null, redirects `context`, a ucontext_t, and
 * gives true. */
bool frames_handle_fault(const void *address, void *context);
