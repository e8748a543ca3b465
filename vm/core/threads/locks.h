/* Who holds which lock and who waits for whom, for thread dumps and ThreadMXBean. All of it needs the world stopped,
 * and none of it collects garbage. */
#pragma once
#include "vm/core/threads/thread_private.h"

/* `from` or the first after it whose java.lang.Thread is alive. */
const Thread *thread_skip_to_alive(const Thread *from);
#define FOR_EACH_ALIVE(name) \
    for (const Thread *name = thread_skip_to_alive(thread_first()); name; name = thread_skip_to_alive(name->next))

typedef VEC(const Thread *) ThreadVec;
static inline bool threads_include(const ThreadVec *threads, const Thread *t) {
    for (size_t i = 0; i < threads->count; i++)
        if (threads->items[i] == t) return true;
    return false;
}

/* The monitor's object or the park blocker that holds a java.lang.Thread up, or null. */
Ref locks_obstacle_of(Ref thread);
static inline Ref locks_obstacle(const Thread *thread) { return locks_obstacle_of(thread->object); }
/* The java.lang.Thread that owns that obstacle, or null. */
Ref locks_obstacle_owner(const Thread *thread);
/* The java.lang.Thread that owns `object`, if that is a java.util.concurrent synchronizer. */
Ref locks_synchronizer_owner(Ref object);
/* Whether the thread is part of a cycle of threads that wait for each other's monitors, or also synchronizers. */
bool locks_is_deadlocked(const Thread *thread, bool with_synchronizers);

enum { LOCK_DEPTH_UNKNOWN = -1 };

typedef struct {
    Ref object;
    int32_t depth; /* Of the frame that locked it, as stack_next counts from 0. */
} HeldMonitor;
typedef VEC(HeldMonitor) HeldMonitors;

/* Those of any java.lang.Thread. Newest first, and once for each time that it was entered. Release it with free(items).
 */
HeldMonitors locks_held_monitors(Ref thread);
/* Likewise, for one frame of a stopped thread or of the current one. */
HeldMonitors locks_held_by_frame(const Thread *thread, const StackIter *frame);
