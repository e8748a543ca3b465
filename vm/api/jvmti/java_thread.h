/* Platform and virtual threads alike, as agents see them. A carrier is its virtual thread for as long as it runs that
 * one's continuation, and its own frames, events and suspension wait meanwhile. */
#pragma once
#include "vm/api/jvmti/env.h"
#include "vm/core/threads/continuation.h"

typedef struct {
    Ref object;
    Thread *record; /* Its own or its carrier's. NULL for a virtual thread that is not mounted. */
} JavaThread;

/* The one that `t` is running. */
static inline JavaThread java_thread_of(const Thread *t) {
    return (JavaThread){continuation_of_virtual_thread(t) ? t->current : t->object, (Thread *)t};
}
static inline bool java_thread_is_virtual(JavaThread thread) {
    return !thread.record || thread.record->object != thread.object;
}
/* The record, if that is running this very thread. */
static inline Thread *java_thread_runner(JavaThread thread) {
    return thread.record && java_thread_of(thread.record).object == thread.object ? thread.record : NULL;
}

/* Null unless the handle is a java.lang.Thread, or NULL for the current one. */
Ref java_thread_object(const Thread *t, jthread handle);
/* The same, if it is alive. Unless the world is stopped, another thread may end or move at any moment. */
jvmtiError java_thread_find(const Thread *t, jthread handle, JavaThread *thread);

/* Where the thread keeps these. They last until it ends, which takes agents_lock. Without `makes` they are NULL for a
 * virtual thread that has never had any, and the first is NULL too if the thread is not alive. */
AgentThread **java_thread_agents(Ref object, bool makes);
struct DebuggedThread **java_thread_debugged(JavaThread thread, bool makes);
/* For the current thread, a virtual one, at its end. Gives its list of AgentThreads. Needs agents_lock. */
AgentThread *java_thread_close(Ref object);

/* The rest need the world stopped, unless they concern the current thread. */
StackIter java_thread_frames(JavaThread thread);
/* What GetThreadState gives, for any java.lang.Thread. */
jint java_thread_state(Ref object);
bool java_thread_is_suspended(JavaThread thread);
void java_thread_set_suspended(JavaThread thread, bool suspended);
/* Also those that have yet to start. */
void java_threads_set_virtual_suspended(bool suspended, const jthread *exceptions, jint count);
/* Once `t` has become another thread: waits while that one is suspended. */
void java_thread_switch(Thread *t);
