/* Virtual threads that leave their carriers while they are blocked on a monitor or wait in one.
 *
 * Such a thread is an entrant of the monitor, and takes part in its mutex as a sleeping platform thread does: it marks
 * the mutex as contended, and a release that sees the mark wakes the first entrant, which then tries again. A release
 * wakes a platform thread too, since every carrier might be one that is pinned on this same monitor.
 *
 * Scheduling is the library's. The VM sets the thread's state as it unmounts it, and wakes it by handing it to the
 * library's unblocker thread, which leaves a permit if the thread is not quite unmounted yet. So a wake is never lost,
 * and one that is stale costs another try. */
#include "vm/core/hooks.h"
#include "vm/core/threads/continuation.h"
#include "vm/core/threads/monitor_private.h"
#include "vm/core/threads/native.h"
#include "vm/core/threads/virtual_thread.h"

struct UnmountedWaiter {
    Waiter waiter;  /* With no thread. */
    Waiter entrant; /* Alone unless it is in Monitor.entrants. */
    Monitor *monitor;
    Ref *thread; /* A global root. */
    uint64_t recursions;
    bool is_in_wait, has_woken;
};

/* Guards every Monitor.entrants, and the list for the unblocker, which VirtualThread.next chains. */
static MUTEX(RANK_OBJECTS) lock;
static Ref *first_to_unblock;
static uint32_t list_is_filled; /* A futex. */

static UnmountedWaiter *waiter_new(Thread *t, Monitor *monitor) {
    UnmountedWaiter *const own = memory_allocate(sizeof *own);
    *own = (UnmountedWaiter){.monitor = monitor, .thread = root_global(t->current)};
    ring_clear(&own->waiter);
    ring_clear(&own->entrant);
    __atomic_add_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
    return own;
}

static void waiter_free(UnmountedWaiter *own) {
    mutex_lock(&lock);
    ring_remove(&own->entrant);
    mutex_unlock(&lock);
    __atomic_sub_fetch(&own->monitor->users, 1, __ATOMIC_RELAXED);
    root_release(own->thread);
    free(own);
}

static void become_entrant(UnmountedWaiter *own) {
    mutex_lock(&lock);
    if (!ring_first(&own->entrant)) ring_append(&own->monitor->entrants, &own->entrant);
    mutex_unlock(&lock);
}

static bool try_to_acquire(Thread *t, UnmountedWaiter *own) {
    Monitor *const monitor = own->monitor;
    become_entrant(own);
    if (__atomic_exchange_n(&monitor->mutex, MUTEX_CONTENDED, __ATOMIC_ACQ_REL) != MUTEX_FREE) return false;
    __atomic_store_n(&monitor->owner, t->lock_id, __ATOMIC_RELAXED);
    return true;
}

static void set_state(Ref thread, int32_t state) { __atomic_store_n(virtual_state(thread), state, __ATOMIC_SEQ_CST); }

static bool may_unmount(const Thread *t) {
    return t->continuation && t->continuation->has_lock_id && *virtual_state(t->current) == VIRTUAL_STATE("RUNNING") &&
           vm_hooks.continuations->may_unmount(t);
}

bool monitor_acquire_or_unmount(Thread *t, Monitor *monitor) {
    if (!may_unmount(t)) return false;
    UnmountedWaiter *const own = waiter_new(t, monitor);
    monitor_report(t, EVENT_MONITOR_CONTENDED_ENTER, monitor->object, 0);
    const bool is_acquired = try_to_acquire(t, own);
    if (!is_acquired && vm_hooks.continuations->save(t, monitor->object, own)) {
        set_state(t->current, VIRTUAL_STATE("BLOCKING"));
        vm_hooks.continuations->unmount(t);
    }
    waiter_free(own);
    if (is_acquired) monitor_report(t, EVENT_MONITOR_CONTENDED_ENTERED, monitor->object, 0);
    return is_acquired;
}

void monitor_wait_unmounted(Thread *t, Monitor *monitor, int64_t millis) {
    if (!may_unmount(t)) return;
    UnmountedWaiter *const own = waiter_new(t, monitor);
    if (!vm_hooks.continuations->save(t, monitor->object, own)) return waiter_free(own);
    own->is_in_wait = true;
    own->recursions = monitor->recursions;
    monitor->recursions = 0;
    ring_append(&monitor->waiting, &own->waiter);
    VIRTUAL_FIELD(bool, t->current, "notified") = false;
    VIRTUAL_FIELD(int64_t, t->current, "timeout") = millis;
    set_state(t->current, millis ? VIRTUAL_STATE("TIMED_WAITING") : VIRTUAL_STATE("WAITING"));
    monitor_release(t, monitor);
    vm_hooks.continuations->unmount(t);
}

bool monitor_resume(Thread *t, UnmountedWaiter *own) {
    if (own->is_in_wait && !own->has_woken)
        monitor_report(t, EVENT_MONITOR_WAITED, own->monitor->object,
                       !own->waiter.notified && !THREAD_FIELD(bool, t->current, "interrupted"));
    own->has_woken = true;
    if (!try_to_acquire(t, own)) {
        set_state(t->current, VIRTUAL_STATE("BLOCKING"));
        return false;
    }
    own->monitor->recursions = own->recursions;
    ring_remove(&own->waiter);
    if (!own->is_in_wait) monitor_report(t, EVENT_MONITOR_CONTENDED_ENTERED, own->monitor->object, 0);
    const bool is_interrupted = own->is_in_wait && !own->waiter.notified &&
                                __atomic_load_n(&THREAD_FIELD(bool, t->current, "interrupted"), __ATOMIC_SEQ_CST);
    waiter_free(own);
    if (is_interrupted) throw_interrupted(t, NULL);
    return true;
}

/* If the thread is not in one of these two states yet, the library sees `notified` once it is. */
void monitor_notify_unmounted(Waiter *waiter) {
    UnmountedWaiter *const own = (UnmountedWaiter *)waiter;
    const Ref thread = *own->thread;
    __atomic_store_n(&VIRTUAL_FIELD(bool, thread, "notified"), true, __ATOMIC_SEQ_CST);
    if (!__sync_bool_compare_and_swap(virtual_state(thread), VIRTUAL_STATE("WAIT"), VIRTUAL_STATE("BLOCKED")))
        __sync_bool_compare_and_swap(virtual_state(thread), VIRTUAL_STATE("TIMED_WAIT"), VIRTUAL_STATE("BLOCKED"));
    become_entrant(own);
    __atomic_store_n(&own->monitor->mutex, MUTEX_CONTENDED, __ATOMIC_RELAXED);
}

void monitor_wake_entrant(Monitor *monitor) {
    mutex_lock(&lock);
    const Waiter *entrant = ring_first(&monitor->entrants);
    const Ref thread =
        entrant ? *((const UnmountedWaiter *)((const char *)entrant - offsetof(UnmountedWaiter, entrant)))->thread : 0;
    const bool is_added =
        thread && __sync_bool_compare_and_swap(&VIRTUAL_FIELD(bool, thread, "onWaitingList"), false, true);
    if (is_added) {
        SET_REF_FIELD(thread, "java/lang/VirtualThread", "next", *first_to_unblock);
        *first_to_unblock = thread;
    }
    mutex_unlock(&lock);
    if (is_added && !__atomic_exchange_n(&list_is_filled, true, __ATOMIC_SEQ_CST)) futex_wake(&list_is_filled, 1);
}

NATIVE(register_natives, "java/lang/VirtualThread.registerNatives") {
    first_to_unblock = root_global(0);
    return true;
}

NATIVE(take_list, "java/lang/VirtualThread.takeVirtualThreadListToUnblock") {
    thread_block(t);
    while (!__atomic_exchange_n(&list_is_filled, false, __ATOMIC_SEQ_CST))
        futex_wait(&list_is_filled, false, DEADLINE_NEVER);
    thread_unblock(t);
    mutex_lock(&lock);
    result->ref = *first_to_unblock;
    *first_to_unblock = 0;
    mutex_unlock(&lock);
    return true;
}
