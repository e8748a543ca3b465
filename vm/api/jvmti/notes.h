/* Notes on frames: what a debugger wants done when a frame next runs, or ends.
 *
 * Only a frame's own thread can deoptimize it, so a compiled frame cannot be changed where it waits. It is marked
 * instead, and the thread keeps a note under the frame's height, its place counted from the oldest frame that agents
 * see. That stays the same while the frame lives, whatever form it takes. An interpreted frame that may have a note
 * says so, and stays interpreted. All of this needs the thread to be the current one or stopped. */
#pragma once
#include "vm/api/jvmti/stack.h"
#include "vm/core/threads/debugging.h"

typedef enum {
    NOTE_LOCAL,  /* A value for a local of a compiled or saved frame. */
    NOTE_NOTIFY, /* An agent wants FramePop. */
    NOTE_RETURN, /* ForceEarlyReturn. */
    NOTE_POP,    /* PopFrame. */
} NoteKind;

typedef struct {
    NoteKind kind;
    uint32_t height;
    const AgentEnv *agent;
    uint16_t local;
    JavaType type;
    Value value;
    Ref *root; /* Keeps that value, if it is an object. */
} FrameNote;

/* On its way from a popped frame to the caller, whose deoptimization may collect garbage. */
typedef struct {
    Slot slot;
    Ref *root; /* NULL unless it is a reference. */
} PoppedArgument;

typedef struct DebuggedThread {
    VEC(FrameNote) notes;
    VEC(PoppedArgument) popped_arguments;
    Ref *reported; /* A weak root: the exception under way, once agents have been told of it. */
} DebuggedThread;
/* NULL if it has none and `makes` is false, or if it has ended. */
DebuggedThread *debugged(JavaThread thread, bool makes);
void debugged_release(Thread *t);

/* Works out how a record must run its present thread, from the events that agents want of it and from its notes. */
void debugged_update(Thread *thread);

/* `frame` is the one at `depth`, and not native. */
void notes_add(JavaThread thread, const StackIter *frame, jint depth, FrameNote note);
/* The frame's locals, with the values that await it, for the caller to free. */
Slot *notes_read_locals(JavaThread thread, const StackIter *frame, jint depth);
void locals_put(Slot *locals, uint16_t local, JavaType type, Value value);

/* The rest are for the current thread's newest frames. */
void notes_apply(Thread *t, size_t frame_count);
/* DEBUG_LEAVE if the frame is to end now. It has then left its monitors, and no exception is pending. */
DebugVerdict notes_heed_exit(Thread *t, InterpretedFrame *frame);
/* Gives the frame the outcome that a note asks for, if any. True if it is popped, and so must have no events. */
bool notes_force_outcome(Thread *t, const InterpretedFrame *frame, Value *result);
/* If the pending exception only stands for a popped callee: clears it, and makes the frame call again. */
bool notes_repeat_call(Thread *t);
/* Whether the agent has asked for FramePop. */
bool notes_want_pop(Thread *t, const AgentEnv *agent);
void notes_drop(Thread *t);
