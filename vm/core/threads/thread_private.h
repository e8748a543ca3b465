/* What the files that make up threads, monitors and signals share. */
#pragma once
#include "base/futex.h"
#include "vm/core/objects/object.h"
#include "vm/core/threads/thread.h"
#include "vm/options/release.h"

/* 2^64 divided by the golden ratio. It is odd, and its multiples spread evenly. */
#define GOLDEN_RATIO_64 UINT64_C(0x9e3779b97f4a7c15)

#define THREAD_FIELD(type, object, name) FIELD(type, object, "java/lang/Thread", name)

/* The object with the fields that only a thread on an OS thread has. It may be null until the constructor has run. */
static inline Ref thread_holder(Ref object) {
    return vm_release->thread_holder ? THREAD_FIELD(Ref, object, "holder") : object;
}
#define THREAD_HELD_FIELD(type, object, name) \
    FIELD(type, thread_holder(object), vm_release->thread_holder ?: "java/lang/Thread", name)

/* The values of Thread.threadStatus, which are JVMTI's thread states. */
typedef enum {
    STATUS_TERMINATED = 0x2,
    STATUS_RUNNABLE = 0x5,
    STATUS_SLEEPING = 0xe1,
    STATUS_WAITING = 0x191,
    STATUS_WAITING_TIMED = 0x1a1,
    STATUS_PARKED = 0x291,
    STATUS_PARKED_TIMED = 0x2a1,
    STATUS_BLOCKED = 0x401,
} ThreadStatus;

static inline ThreadStatus thread_status(const Thread *t) {
    return THREAD_HELD_FIELD(ThreadStatus, t->object, "threadStatus");
}

/* Whether Thread.wait_times is kept, as ThreadMXBean may ask. */
extern bool threads_time_waits;
/* With the wait that is under way. */
WaitTimes thread_wait_times(const Thread *t);

static inline void thread_set_status(Thread *t, ThreadStatus status) {
    if (!t->object || !thread_holder(t->object)) return;
    if (UNLIKELY(threads_time_waits)) t->wait_times = thread_wait_times(t);
    __atomic_store_n(&THREAD_HELD_FIELD(int32_t, t->object, "threadStatus"), status, __ATOMIC_RELEASE);
}

/* safepoint.c */

/* Adds a blocked thread to the list that world_stop stops, or takes it off. The caller must not be running. */
void world_add(Thread *t);
void world_remove(Thread *t);
/* For a thread that has taken something while it was blocked, and must give that back if it has been suspended. */
void thread_unblock_even_if_suspended(Thread *t);
/* Whether any thread has ever been suspended, or may be held up by an agent while it waits for a monitor. */
extern bool threads_may_stall;
/* Throws what Thread.stop has sent, if anything. */
bool thread_check_stop(Thread *t);

/* thread.c */

/* How many platform threads there may be at once, as each needs an id for lock words. Only a test lowers it. */
extern uint32_t threads_limit;
/* Starts the OS thread of a java.lang.Thread. False with an OutOfMemoryError pending. */
bool thread_start(Thread *t, Ref object, void (*body)(Thread *t));
/* For a thread that has passed its floor: lowers that, or lets it go on for a little, or else throws. */
bool thread_extend_stack(Thread *t);
/* Shows the current thread's Java name in ps and debuggers. */
void thread_publish_name(Ref name);
/* Waits until all other threads are daemons. */
void thread_await_daemons_only(Thread *t);

/* thread_object.c */

/* Makes t->object alive. The second undoes that for a thread that could not start. */
void thread_object_bind(Thread *t);
void thread_object_unbind(Ref object);
Ref thread_system_group(void);
/* Tells agents that the current thread has begun. */
void thread_object_announce(Thread *t);
/* Ends t->object, dispatching any pending exception, and releases those who join it. */
void thread_object_end(Thread *t);
/* Whether it is one of the library's daemons that do nothing but wait for the collector to find a dead reference. */
bool thread_object_only_serves_references(Ref object);
/* Attaches the calling OS thread as a daemon of the "system" group. */
Thread *thread_attach_service(const char *name);

/* park.c */

/* Blocks until thread_wake or the deadline. A wake that came first counts, and so may a stale one: recheck. */
void thread_doze(Thread *t, Deadline deadline);
void thread_wake(Thread *target);
/* Without running Java. `target` is alive, and stays so. */
void thread_interrupt_now(Thread *target);
bool thread_is_interrupted(const Thread *t);
/* Clears the flag, and throws InterruptedException with `message`, which may be NULL, or what Thread.stop sent. */
bool throw_interrupted(Thread *t, const char *message);
/* False with an IllegalArgumentException pending. */
bool check_timeout(Thread *t, int64_t millis);

/* thread_dump.c */

/* Writes the Java stack of the current or a stopped thread, without allocating. */
void thread_print_stack(const Thread *t, int descriptor);
