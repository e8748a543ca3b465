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

struct ForeignFrames {
    NativeFrame linker; /* It has no `args`. */
    CompiledRun run;
};

/* Has the frame that `link` returns to deoptimized when it does. Its thread is stopped, or is the current one.
 *
 * The link then returns to STUB_DEOPTIMIZE. Its other word holds the true return address and the caller's link, both as
 * offsets. So a mark needs no memory, goes away with its link when an exception pops that, and survives the copying of
 * a stack. Whatever walks frames must read links through the functions below. */
void frame_mark(FrameLink *link);

static inline FrameLink *frame_caller(const FrameLink *link) {
    return UNLIKELY(link->is_marked) ? (FrameLink *)((char *)link + link->caller_distance) : link->caller;
}
static inline uint32_t frame_return_offset(const FrameLink *link) {
    return UNLIKELY(link->is_marked) ? link->return_offset : space_offset(link->return_address);
}
/* Of a byte in the code that `link` returns to. The return address itself may lie just past its end. */
static inline uint32_t frame_code_offset(const FrameLink *link) { return frame_return_offset(link) - 1; }
static inline const CodeRange *frame_code(const FrameLink *link) { return code_map_find(frame_code_offset(link)); }

/* Undoes frame_mark. False if the link had no mark. */
static inline bool frame_unmark(FrameLink *link) {
    if (!link->is_marked) return false;
    link->return_address = space_at(link->return_offset);
    link->caller = frame_caller(link);
    return true;
}

/* A link in the form of a marked one, whether or not it is, for a copy of the stack that may lie anywhere. The second
 * function tells whether such a link is truly marked. */
static inline FrameLink frame_link_without_addresses(const FrameLink *link) {
    return (FrameLink){.is_marked = true,
                       .caller_distance = (uint32_t)((char *)frame_caller(link) - (char *)link),
                       .return_offset = frame_return_offset(link),
                       .return_address = link->return_address};
}
static inline bool frame_copy_is_marked(const FrameLink *link) {
    return space_offset(link->return_address) != link->return_offset;
}

static inline StackPlace frame_place(const FrameLink *link) {
    return (StackPlace)code_map_generation() << 32 | frame_return_offset(link);
}

/* These are of the frame that `link` returns to. Only a site of a preserving stub has values in registers. */
static inline uint32_t *frame_slot(const FrameLink *link, size_t slot) { return (uint32_t *)frame_caller(link) - slot; }
static inline uint32_t *frame_register(const FrameLink *link, size_t number) {
    return &((StubFrame *)((char *)link - offsetof(StubFrame, link)))->registers[number].ref;
}

static ALWAYS_INLINE void frame_visit_references(const FrameLink *link, ReferenceMap map, PlaceVisitor *visit,
                                                 void *context) {
    for (uint32_t left = map.registers; left; left &= left - 1)
        visit(frame_register(link, (size_t)__builtin_ctz(left)), context);
    for (size_t byte = 0; byte < map.slots.length; byte++)
        for (uint32_t left = map.slots.data[byte]; left; left &= left - 1)
            visit(frame_slot(link, 8 * byte + (size_t)__builtin_ctz(left) + 1), context);
}

/* For a frame that was no root, and whose objects have thus moved. It is marked too. */
typedef struct {
    Ref from, to;
} ObjectMove;
void frame_relocate(FrameLink *link, const ObjectMove *moves, size_t count);

/* The site that `link` returns to, which must be one. */
Site frame_site(const FrameLink *link);

/* One of the values of that site. */
uint64_t frame_value(const FrameLink *link, const SiteValue *value);

/* Gives `visit` the link that returns to each compiled frame of each thread. The world is stopped. */
void frames_visit_running(void (*visit)(FrameLink *link, void *context), void *context);

/* These four are the RuntimeTable's. */
bool runtime_serve(Thread *t, StubFrame *frame, Stub stub);
bool runtime_end_foreign_call(Thread *t, const ForeignFrames *frames);
Unwound frames_unwind(FrameLink *link);
bool deoptimize(Thread *t, StubFrame *frame);

/* A run of on-stack replacement code. A thread's nest, so only the newest, Thread.loop_entry, can be deoptimized.
 * Code that a continuation has resumed has none, and its frame is like any other. */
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
