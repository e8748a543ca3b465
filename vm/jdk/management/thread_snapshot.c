/* What HotSpotDiagnosticMXBean.dumpThreads asks about one thread. */
#include "vm/core/objects/results.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/backtrace.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/callers.h"
#include "vm/core/threads/locks.h"
#include "vm/core/threads/virtual_thread.h"

#define SNAPSHOT "jdk/internal/vm/ThreadSnapshot"
#define ELEMENT "java/lang/StackTraceElement"
#define LOCK SNAPSHOT "$ThreadLock"

enum { PARK_BLOCKER, WAITING_TO_LOCK, WAITING_ON }; /* BlockerLockType */

static void describe_state(Ref snapshot, Ref thread) {
    const ThreadStatus status = thread_status_of(thread);
    const Thread *running = thread_running(thread);
    if (running && running->object != thread) SET_REF_FIELD(snapshot, SNAPSHOT, "carrierThread", running->object);
    FIELD(ThreadStatus, snapshot, SNAPSHOT, "threadStatus") = status;
    SET_REF_FIELD(snapshot, SNAPSHOT, "name", THREAD_FIELD(Ref, thread, "name"));
    SET_REF_FIELD(snapshot, SNAPSHOT, "blockerObject", locks_obstacle_of(thread));
    FIELD(int32_t, snapshot, SNAPSHOT, "blockerTypeOrdinal") = !thread_awaited(thread)    ? PARK_BLOCKER
                                                               : status == STATUS_BLOCKED ? WAITING_TO_LOCK
                                                                                          : WAITING_ON;
}

static int32_t shown_depth(const Backtrace *stack, int32_t depth) {
    int32_t shown = depth;
    for (int32_t i = 0; i < depth && i < (int32_t)stack->count; i++)
        shown -= method_is_hidden(backtrace_method(&stack->items[i]));
    return shown;
}

static Ref locks_to_array(Thread *t, const HeldMonitors *held, const Backtrace *stack) {
    const Ref locks = array_new(t, KNOWN_CLASS(t, "[L" LOCK ";"), (int32_t)held->count);
    for (int32_t i = 0; locks && i < (int32_t)held->count; i++) {
        if (!set_made_element(locks, i, instance_new(t, KNOWN_CLASS(t, LOCK)))) return 0;
        FIELD(int32_t, array_ref(locks, i), LOCK, "depth") = shown_depth(stack, held->items[i].depth);
        SET_REF_FIELD(array_ref(locks, i), LOCK, "obj", held->items[i].object);
    }
    return locks;
}

static Ref formatted_elements(Thread *t, const Backtrace *stack) {
    const Ref elements = backtrace_to_elements(t, stack->items, stack->count);
    return elements && call_direct(t, KNOWN_METHOD(t, ELEMENT, "of", "([L" ELEMENT ";)[L" ELEMENT ";"),
                                   ARGS({.ref = elements}), NULL)
               ? elements
               : 0;
}

/* Null for a thread that is not alive. */
NATIVE(create, SNAPSHOT ".create") {
    const Ref snapshot = instance_new(t, KNOWN_CLASS(t, SNAPSHOT));
    if (!snapshot) return false;
    world_stop(t);
    const Ref thread = thread_status_of(args[0].ref) > STATUS_TERMINATED ? args[0].ref : 0;
    Backtrace stack = thread ? backtrace_capture(t, thread_frames(thread)) : (Backtrace){0};
    const HeldMonitors held = thread ? locks_held_monitors(thread) : (HeldMonitors){0};
    for (size_t i = 0; i < held.count; i++) root_local(t, held.items[i].object);
    if (thread) describe_state(snapshot, thread);
    world_resume(t);
    bool filled = SET_MADE_FIELD(snapshot, SNAPSHOT, "locks", locks_to_array(t, &held, &stack));
    backtrace_drop_hidden(&stack);
    filled = filled && SET_MADE_FIELD(snapshot, SNAPSHOT, "stackTrace", formatted_elements(t, &stack));
    free(stack.items);
    free(held.items);
    result->ref = thread ? snapshot : 0;
    return filled;
}
