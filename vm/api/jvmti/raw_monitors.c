#include "vm/api/jvmti/raw_monitors.h"
#include "vm/api/jvmti/env.h"
#include "vm/core/threads/thread_private.h"
#include <semaphore.h>

enum { MAGIC = 0x5241574d };

/* On the stack of a thread in RawMonitorWait. */
typedef struct Waiter {
    struct Waiter *next;
    Thread *thread;       /* NULL if it sleeps on the next member instead. */
    uint32_t is_notified; /* A futex. */
} Waiter;

typedef struct {
    uint32_t magic;
    sem_t permit; /* Unlike a mutex, it may be given back by another thread. */
    const void *owner;
    size_t depth;
    Waiter *waiters; /* Oldest first. Only the owner touches the list. */
} RawMonitor;

static __thread bool acts_as_main;

void raw_monitors_act_as_main(bool is_main) { acts_as_main = is_main; }

static const void *self(void) {
    static const char main_thread;
    return acts_as_main ? (const void *)&main_thread : &acts_as_main;
}

static bool is_owner(const RawMonitor *monitor) { return __atomic_load_n(&monitor->owner, __ATOMIC_RELAXED) == self(); }

/* NULL unless the caller is a Java thread that may step into the VM. */
static Thread *blocked_thread(void) {
    Thread *t = thread_current();
    return t && t->blocked ? t : NULL;
}

static bool is_suspended(const Thread *t) { return __atomic_load_n(&t->suspended, __ATOMIC_ACQUIRE); }

static void await_resumption(Thread *t) {
    JNI_ENTER_IF(jni_env(t), true);
    while (is_suspended(t)) thread_doze(t, DEADLINE_NEVER);
}

/* A debugger suspends threads while it holds its monitors, so that none of them stops with one. So a thread that has
 * been suspended must not take one either. */
static void acquire(RawMonitor *monitor, size_t depth) {
    for (Thread *t = blocked_thread();; await_resumption(t)) {
        while (sem_wait(&monitor->permit)) continue;
        if (!t || !is_suspended(t)) break;
        sem_post(&monitor->permit);
    }
    __atomic_store_n(&monitor->owner, self(), __ATOMIC_RELAXED);
    monitor->depth = depth;
}

static void release(RawMonitor *monitor) {
    __atomic_store_n(&monitor->owner, NULL, __ATOMIC_RELAXED);
    sem_post(&monitor->permit);
}

#define MONITOR_OF(id)                              \
    JVMTI_CHECK(env, PHASE_ANY);                    \
    RawMonitor *const monitor = (RawMonitor *)(id); \
    JVMTI_REQUIRE(monitor && monitor->magic == MAGIC, INVALID_MONITOR)
#define OWNED_MONITOR_OF(id) \
    MONITOR_OF(id);          \
    JVMTI_REQUIRE(is_owner(monitor), NOT_MONITOR_OWNER)

JVMTI_FUNCTION(31, CreateRawMonitor, const char *name, jrawMonitorID *id) {
    JVMTI_CHECK(env, PHASE_ONLOAD | PHASE_LIVE);
    JVMTI_NOT_NULL(name && id);
    RawMonitor *monitor = memory_allocate(sizeof *monitor);
    monitor->magic = MAGIC;
    sem_init(&monitor->permit, 0, 1);
    *id = (jrawMonitorID)monitor;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(32, DestroyRawMonitor, jrawMonitorID id) {
    JVMTI_CHECK(env, PHASE_ONLOAD | PHASE_LIVE);
    MONITOR_OF(id);
    JVMTI_REQUIRE(is_owner(monitor) || !sem_trywait(&monitor->permit), NOT_MONITOR_OWNER);
    __atomic_store_n(&monitor->magic, 0, __ATOMIC_RELAXED);
    sem_destroy(&monitor->permit);
    free(monitor);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(33, RawMonitorEnter, jrawMonitorID id) {
    MONITOR_OF(id);
    if (is_owner(monitor))
        monitor->depth++;
    else
        acquire(monitor, 1);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(34, RawMonitorExit, jrawMonitorID id) {
    OWNED_MONITOR_OF(id);
    if (!--monitor->depth) release(monitor);
    return JVMTI_ERROR_NONE;
}

static bool must_wait(const Waiter *waiter, Deadline deadline) {
    return !__atomic_load_n(&waiter->is_notified, __ATOMIC_ACQUIRE) && !deadline_has_passed(deadline);
}

/* False if the thread is interrupted, which it then no longer is. */
static bool sleep_until(Waiter *waiter, Deadline deadline) {
    Thread *t = waiter->thread;
    if (!t) {
        while (must_wait(waiter, deadline)) futex_wait(&waiter->is_notified, 0, deadline);
        return true;
    }
    JNI_ENTER_IF(jni_env(t), true);
    while (must_wait(waiter, deadline) && !thread_is_interrupted(t)) thread_doze(t, deadline);
    return !t->object || !__atomic_exchange_n(&THREAD_FIELD(uint8_t, t->object, "interrupted"), 0, __ATOMIC_SEQ_CST);
}

static Waiter **link_to(RawMonitor *monitor, const Waiter *waiter) {
    Waiter **link = &monitor->waiters;
    while (*link != waiter) link = &(*link)->next;
    return link;
}

JVMTI_FUNCTION(35, RawMonitorWait, jrawMonitorID id, jlong millis) {
    OWNED_MONITOR_OF(id);
    Waiter waiter = {.thread = blocked_thread()};
    const size_t depth = monitor->depth;
    *link_to(monitor, NULL) = &waiter;
    release(monitor);
    const bool is_interrupted = !sleep_until(&waiter, millis > 0 ? deadline_after_millis(millis) : DEADLINE_NEVER);
    acquire(monitor, depth);
    if (!waiter.is_notified) *link_to(monitor, &waiter) = waiter.next;
    return is_interrupted ? JVMTI_ERROR_INTERRUPT : JVMTI_ERROR_NONE;
}

/* The waiter's record lasts until it has the monitor again. */
static void notify_oldest(RawMonitor *monitor) {
    Waiter *waiter = monitor->waiters;
    monitor->waiters = waiter->next;
    __atomic_store_n(&waiter->is_notified, true, __ATOMIC_RELEASE);
    if (waiter->thread)
        thread_wake(waiter->thread);
    else
        futex_wake(&waiter->is_notified, 1);
}

JVMTI_FUNCTION(36, RawMonitorNotify, jrawMonitorID id) {
    OWNED_MONITOR_OF(id);
    if (monitor->waiters) notify_oldest(monitor);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(37, RawMonitorNotifyAll, jrawMonitorID id) {
    OWNED_MONITOR_OF(id);
    while (monitor->waiters) notify_oldest(monitor);
    return JVMTI_ERROR_NONE;
}
