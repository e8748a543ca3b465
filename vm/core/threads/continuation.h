/* A continuation that is running, as threads, monitors and stack walks see it. vm/jdk/continuations/ runs them, and
 * docs/internals/continuations.md gives the whole picture. */
#pragma once
#include "vm/core/objects/object.h"
#include "vm/core/objects/roots.h"

/* A FRAME_CONTINUATION. The frames that are newer belong to the continuation, and so do those that it still has saved,
 * which stack walks meet in place of this record. */
typedef struct ContinuationEntry {
    Frame header;
    struct ContinuationEntry *outer;
    Ref continuation; /* An argument of the native method below, and so a root. */
    Ref scope;        /* That is a final field of it. It is only compared, by a thread that holds both. */
    bool is_virtual;  /* It is a virtual thread's. */
    bool has_lock_id; /* Its monitors are not the carrier's, so it may take them along. */
    uint32_t pins;    /* Of Continuation.pin. */
    /* What the thread had before, and will have again. */
    uint32_t upcalls, held_locks, lock_id;
    size_t unscoped_locks;
    RootScope roots;
    struct LoopEntry *loop_entry;
    void *exit[5]; /* For __builtin_longjmp. */
} ContinuationEntry;

/* The frame below the native method that made the entry, which stack walks leave out. */
static inline const Frame *continuation_caller(const ContinuationEntry *entry) { return entry->header.caller->caller; }

/* The entry of the virtual thread that `t` carries, or NULL. */
static inline ContinuationEntry *continuation_of_virtual_thread(const Thread *t) {
    ContinuationEntry *entry = t->continuation;
    while (entry && !entry->is_virtual) entry = entry->outer;
    return entry;
}

#define CHUNK_FIELD(type, chunk, name) FIELD(type, chunk, "jdk/internal/vm/StackChunk", name)

/* Its StackChunk. Null until the continuation first yields. */
static inline Ref saved_stack_of(Ref continuation) {
    return FIELD(Ref, continuation, "jdk/internal/vm/Continuation", "tail");
}

/* Saved frames are out of the collector's and the compiler's reach, and catch up when they are next looked at. They
 * need to only if this has changed. It grows, with the world stopped, when objects move or code is invalidated. */
extern uint32_t saved_frames_epoch __attribute__((visibility("hidden")));
/* Whether a frame has been saved since the last collection, and so may refer to a young object. */
extern bool saved_frames_are_young __attribute__((visibility("hidden")));

/* What a virtual thread waits for while it is unmounted in a monitor. See virtual_monitor.c. */
typedef struct UnmountedWaiter UnmountedWaiter;
/* As the thread is mounted again. True if it now owns the monitor: `waiter` is freed, and Object.wait may have thrown.
 * False if it must be unmounted once more. */
bool monitor_resume(Thread *t, UnmountedWaiter *waiter);

/* vm/jdk/continuations defines it. */
typedef struct ContinuationHooks {
    SavedCursor (*saved_frames)(Ref continuation);
    /* The next older frame. Its references are good until the next collection. */
    const Frame *(*next_saved)(SavedCursor *cursor);
    /* Whether the virtual thread could leave its carrier. Its newest frame enters a monitor, or is Object.wait's. */
    bool (*may_unmount)(const Thread *t);
    /* For one that may. False if there is no room for its frames. It may collect garbage, and throws nothing. After it
     * has succeeded, `unmount` must follow before anything can. */
    bool (*save)(Thread *t, Ref awaited, UnmountedWaiter *waiter);
    __attribute__((noreturn)) void (*unmount)(Thread *t);
} ContinuationHooks;
