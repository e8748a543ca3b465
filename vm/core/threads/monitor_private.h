/* Full monitors, as monitor.c and virtual_monitor.c share them. */
#pragma once
#include "vm/core/hooks.h"
#include "vm/core/threads/thread_private.h"

enum { MUTEX_FREE, MUTEX_HELD, MUTEX_CONTENDED };

/* A thread in Object.wait. A platform thread's lies on its stack. */
typedef struct Waiter {
    struct Waiter *next, *previous; /* A ring; the waiter alone once it has been woken. */
    Thread *thread;                 /* NULL for an unmounted virtual thread. */
    bool notified;
} Waiter;

typedef struct {
    uint32_t mutex;      /* A futex. */
    uint32_t owner;      /* A Thread.lock_id, or 0. */
    uint32_t users;      /* Threads that are blocked on it or wait in it. */
    uint32_t sleepers;   /* Those of them that are about to sleep on the futex, or do. */
    Ref object;          /* Null while the monitor is free. */
    uint32_t free_word;  /* The lock word after deflation: 0, or the hash. */
    uint64_t recursions; /* Entries beyond the first. */
    /* The owner guards both. Notified threads are woken one at each release, when they can make progress. */
    Waiter waiting, notified;
    Waiter entrants; /* Unmounted threads that want it. See virtual_monitor.c. */
} Monitor;

static inline void ring_clear(Waiter *ring) { ring->next = ring->previous = ring; }
static inline Waiter *ring_first(Waiter *ring) { return ring->next == ring ? NULL : ring->next; }

static inline void ring_remove(Waiter *waiter) {
    waiter->previous->next = waiter->next;
    waiter->next->previous = waiter->previous;
    ring_clear(waiter);
}

static inline void ring_append(Waiter *ring, Waiter *waiter) {
    waiter->next = ring;
    waiter->previous = ring->previous;
    ring->previous = waiter->previous->next = waiter;
}

/* For the owner, whatever its count of entries. */
void monitor_release(Thread *t, Monitor *monitor);

/* These two do not return if they unmount the current thread. Where that cannot be, they do nothing, and the first
 * gives false. */
bool monitor_acquire_or_unmount(Thread *t, Monitor *monitor);
void monitor_wait_unmounted(Thread *t, Monitor *monitor, int64_t millis);
/* For the owner, which has taken `waiter` out of Monitor.waiting. */
void monitor_notify_unmounted(Waiter *waiter);
void monitor_wake_entrant(Monitor *monitor);

/* The monitor must have a user or an owner meanwhile, as an agent may collect garbage. */
static inline void monitor_report(Thread *t, AgentEvent event, Ref object, int64_t detail) {
    if (agents_want(event)) vm_hooks.debugger->monitor(t, event, object, detail);
}
