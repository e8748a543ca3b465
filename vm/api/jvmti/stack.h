/* A thread's stack as agents see it. Every function that reads or changes one reaches it through here. */
#pragma once
#include "vm/api/jvmti/java_thread.h"

/* A live thread whose stack holds still: the caller, or any while the world is stopped. */
typedef struct {
    JavaThread thread;
    Thread *stopper;
} HeldThread;
jvmtiError held_thread_open(HeldThread *held, Thread *t, jthread handle);
void held_thread_close(const HeldThread *held);

/* After JVMTI_ENTER. Makes `target` the thread of a handle, and holds it until the block ends. Nothing may collect
 * garbage or run Java meanwhile. */
#define HOLD_THREAD(handle)                                            \
    HeldThread held __attribute__((cleanup(held_thread_close))) = {0}; \
    JVMTI_TRY(held_thread_open(&held, t, handle));                     \
    const JavaThread target = held.thread

/* Like linkers, the methods that the VM makes for a call site or for reflection have no frames and no events. Those of
 * a lambda's object do, as on HotSpot. */
static inline bool agents_see(const Method *method) {
    return !(GET(method->owner)->flags & CLASS_VM_MADE && method->access & ACC_STATIC);
}
/* As stack_next, for the frames that agents see. */
bool shown_next(StackIter *frames);
uint32_t shown_count(JavaThread thread);
/* The frame at `depth`, counted from the newest. */
jvmtiError shown_frame(JavaThread thread, jint depth, StackIter *frame);
/* The newest frame that `thread` is running. False if there is none, or agents do not see it. */
bool shown_top(const Thread *thread, StackIter *frame);
/* A frame's method, which may be obsolete, and its location. */
jvmtiFrameInfo shown_place(const StackIter *frame);

/* NULL if the frame is compiled or native. */
static inline InterpretedFrame *frame_interpreted(const StackIter *frame) {
    return frame->current->kind == FRAME_INTERPRETED ? (InterpretedFrame *)frame->current : NULL;
}
