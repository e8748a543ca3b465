/* java.lang.VirtualThread as the VM sees it. A virtual thread has no Thread record: while it is mounted it is the
 * `current` of its carrier's, and otherwise its frames are in its continuation. */
#pragma once
#include "vm/core/threads/thread_private.h"

#define VIRTUAL_FIELD(type, object, name) FIELD(type, object, "java/lang/VirtualThread", name)

/* The library's states, by their names there. The numbers differ between releases. */
#define VIRTUAL_STATE(name) KNOWN_STATIC(int32_t, "java/lang/VirtualThread", name)
static inline int32_t *virtual_state(Ref thread) { return &VIRTUAL_FIELD(int32_t, thread, "state"); }

/* The rest take any java.lang.Thread, and need the world stopped. */

/* The record of a platform thread or of a mounted virtual thread's carrier; else NULL. */
Thread *thread_running(Ref thread);
/* Its own frames: a carrier's do not include those of its virtual thread. None if it is not alive. */
StackIter thread_frames(Ref thread);
/* What its monitors name as their owner, or 0 if it has none. */
uint32_t thread_lock_id(Ref thread);
/* As threadStatus, and so 0 before its start. */
ThreadStatus thread_status_of(Ref thread);
/* The object whose monitor it is blocked or waiting on, or null. */
Ref thread_awaited(Ref thread);
