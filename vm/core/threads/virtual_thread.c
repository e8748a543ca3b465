#include "vm/core/threads/virtual_thread.h"
#include "vm/core/threads/continuation.h"

uint32_t saved_frames_epoch;
bool saved_frames_are_young;

static Ref continuation_of(Ref thread) { return VIRTUAL_FIELD(Ref, thread, "cont"); }
static Ref chunk_of(Ref thread) { return saved_stack_of(continuation_of(thread)); }

/* The library names the carrier a little before the continuation runs there, and until a little after. */
Thread *thread_running(Ref thread) {
    if (!thread_object_is_virtual(thread)) return thread_of_object(thread);
    const Ref carrier = VIRTUAL_FIELD(Ref, thread, "carrierThread");
    Thread *const t = carrier ? thread_of_object(carrier) : NULL;
    const ContinuationEntry *entry = t ? continuation_of_virtual_thread(t) : NULL;
    return entry && entry->continuation == continuation_of(thread) ? t : NULL;
}

StackIter thread_frames(Ref thread) {
    const Thread *t = thread_running(thread);
    if (t) return t->object == thread ? stack_iter_platform(t) : stack_iter(t);
    return thread_object_is_virtual(thread) ? stack_iter_saved(continuation_of(thread)) : (StackIter){0};
}

uint32_t thread_lock_id(Ref thread) {
    const Thread *t = thread_running(thread);
    if (t) return t->object == thread ? t->id : t->lock_id;
    return thread_object_is_virtual(thread) && chunk_of(thread) ? CHUNK_FIELD(uint32_t, chunk_of(thread), "vmLockId")
                                                                : 0;
}

Ref thread_awaited(Ref thread) {
    const Thread *t = thread_running(thread);
    if (t) return t->object == thread && continuation_of_virtual_thread(t) ? 0 : t->awaited;
    return thread_object_is_virtual(thread) && chunk_of(thread) ? CHUNK_FIELD(Ref, chunk_of(thread), "vmAwaited") : 0;
}

static ThreadStatus status_of_unmounted(int32_t state) {
    if (state == VIRTUAL_STATE("NEW")) return 0;
    if (state == VIRTUAL_STATE("TERMINATED")) return STATUS_TERMINATED;
    if (state == VIRTUAL_STATE("PARKED")) return STATUS_PARKED;
    if (state == VIRTUAL_STATE("TIMED_PARKED")) return STATUS_PARKED_TIMED;
    if (!vm_release->monitors_unmount) return STATUS_RUNNABLE;
    if (state == VIRTUAL_STATE("BLOCKED")) return STATUS_BLOCKED;
    if (state == VIRTUAL_STATE("WAIT")) return STATUS_WAITING;
    return state == VIRTUAL_STATE("TIMED_WAIT") ? STATUS_WAITING_TIMED : STATUS_RUNNABLE;
}

ThreadStatus thread_status_of(Ref thread) {
    if (!thread_object_is_virtual(thread)) return THREAD_HELD_FIELD(ThreadStatus, thread, "threadStatus");
    const Thread *t = thread_running(thread);
    return t ? thread_status(t) : status_of_unmounted(*virtual_state(thread) & ~VIRTUAL_STATE("SUSPENDED"));
}
