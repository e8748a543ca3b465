/* A thread's Java stack: a chain of records on its C stack, newest first. */
#pragma once
#include "gc.h"
#include "ram_class.h"

typedef enum { FRAME_INTERPRETED, FRAME_NATIVE, FRAME_COMPILED, FRAME_CONTINUATION } FrameKind;

/* FRAME_COMPILED stands for the whole run of compiled frames that called into C; vm/code defines the rest of it. */
typedef struct Frame {
    struct Frame *caller;
    FrameKind kind;
} Frame;

/* A local or operand of the interpreter: 32 bits of value, and SLOT_REF if they are a reference, which is what makes
 * its roots precise. A long or double takes two slots, low half first. A return address is its bytecode index. */
typedef uint64_t Slot;
#define SLOT_REF ((Slot)1 << 32)
/* Only under a debugger: a local whose value compiled code has not kept, as the bytecode will not read it. */
#define SLOT_LOST ((Slot)1 << 33)

typedef struct {
    Frame header;
    Method *method;
    MethodBody *body;  /* The version that it runs. */
    const uint8_t *pc; /* The instruction under way. */
    Slot *locals;      /* max_locals of them, then room for max_stack + 1 operands. */
    Slot *top;         /* Just past the last operand. Every slot from `locals` up to here is scanned. */
    Ref lock;          /* The object that a synchronized method has locked. */
    /* The rest are for a debugger. */
    bool has_notes;       /* It may want to hear of the frame's end. */
    bool has_lost_locals; /* See SLOT_LOST. */
    bool cannot_go_on;    /* Compiled code has kept only what an exception needs. */
} InterpretedFrame;

/* A native or linker method under way. Its reference arguments are roots. */
typedef struct {
    Frame header;
    Method *method;
    const Value *args; /* NULL for a foreign call whose arguments went straight to C. */
    size_t scope;      /* Where its own roots start. */
} NativeFrame;

/* Gets each place in a frame that holds a reference or null, always in the same order. */
typedef void PlaceVisitor(Ref *place, void *context);
/* Its context is a RefVisitor. */
/* NOLINTNEXTLINE(readability-non-const-parameter): it is a PlaceVisitor. */
static ALWAYS_INLINE void place_visit_root(Ref *place, void *visitor) {
    ((RefVisitor *)visitor)->visit(visitor, *place);
}

static ALWAYS_INLINE void frame_visit_interpreted(InterpretedFrame *frame, PlaceVisitor *visit, void *context) {
    for (Slot *slot = frame->locals; slot < frame->top; slot++)
        if (*slot & SLOT_REF) visit((Ref *)slot, context);
    visit(&frame->lock, context);
}

static ALWAYS_INLINE void frame_visit_native(const NativeFrame *frame, PlaceVisitor *visit, void *context) {
    const char *shape = GET(frame->method->shape)->text;
    for (int i = 0; frame->args && i < frame->method->arg_count; i++)
        if (shape[i] == TYPE_REF) visit((Ref *)&frame->args[i].ref, context);
}

/* A place in a run of compiled frames. Only vm/code reads it. */
typedef struct {
    const void *link, *scopes; /* `scopes` is NULL before the first step. */
    uint32_t scope, level;
} CompiledCursor;

/* A place among the frames that a continuation has saved. Only vm/jdk/continuations reads it. */
typedef struct {
    Ref chunk;
    uint32_t words, references; /* What is left. */
} SavedCursor;

/* Walks a stack from the newest method, with inlined ones and without linkers. The thread must be the current one or
 * stopped. It may be copied, and stays valid while the frames that it has yet to visit do. */
typedef struct {
    Method *method;
    const MethodBody *body; /* The version that it runs. NULL in a native. */
    uint32_t bci;           /* 0 in a native. */
    const Frame *current, *upcoming;
    bool in_compiled;
    bool is_saved; /* `current` is in a continuation's StackChunk, and no reference may be written to it. */
    bool passes_virtual_thread;
    Ref last_scope; /* If not null, the walk ends with the first continuation of this ContinuationScope. */
    CompiledCursor compiled;
    SavedCursor saved;
} StackIter;
/* The frames of t->current, and so those of a virtual thread without its carrier's. */
StackIter stack_iter(const Thread *t);
/* Those of t->object; those of both; and those of a Continuation that is not running. */
StackIter stack_iter_platform(const Thread *t);
StackIter stack_iter_whole(const Thread *t);
StackIter stack_iter_saved(Ref continuation);
bool stack_next(StackIter *iter);
/* A local of the method given last, or null if it is no reference. In a compiled frame it is also null if the bytecode
 * will not read it again, or if escape analysis has removed its object. */
Ref stack_local(const StackIter *iter, uint16_t index);
/* What the method given last has locked by being synchronized, or null. */
Ref stack_method_lock(const StackIter *iter);

/* What must stay alive for the method given last, and the version of it that runs. */
static inline Loader *stack_keeper(const StackIter *iter) {
    return iter->body ? body_keeper(iter->body) : method_keeper(iter->method);
}

/* Whether the method given last is the outermost of its frame on the machine's stack, the others being inlined in it.
 */
static inline bool stack_ends_frame(const StackIter *iter) { return !iter->in_compiled || !iter->compiled.scope; }

/* Stands for one such frame. Equal places give a StackIter the same bodies and indexes, until a class is unloaded. */
typedef uint64_t StackPlace;
/* Lists at most `most` of a walk that has not begun, newest first, without decoding any. */
size_t stack_places(StackIter read, StackPlace *places, size_t most);

/* Visits the references in all frames of a stopped thread, or of the current one, after clearing dead locals. */
void stack_visit_roots(const Thread *t, RefVisitor *visitor);
