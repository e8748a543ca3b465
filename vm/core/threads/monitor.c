/* Thin locks, and the full monitors that they become under contention, deep recursion or Object.wait. A full monitor
 * goes back only while the world is stopped, so a running thread may use the one that it has just looked up.
 *
 * An identity hash fills the lock word, so it has to make way for a lock. The thread that takes a thin lock first
 * copies the word to its own table, with plain stores, and puts it back with the compare-and-swap that unlocks. So
 * locking a hashed object takes no more atomic instructions than locking another. Only inflation reads another
 * thread's table. It may find the entry changed meanwhile, but an entry that names the object is always right, since
 * an object's hash never changes, and the entry keeps the object alive and in place. */
#include "vm/core/threads/monitor.h"
#include "base/lock.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/monitor_private.h"
#include "vm/core/threads/native.h"

enum {
    RECURSION_MASK = (1 << LOCK_OWNER_SHIFT) - LOCK_RECURSION_ONE,
    SPINS_BEFORE_BLOCKING = 100,
    CHUNK_MONITORS = 256,
    MAX_CHUNKS = 1 << 18,
};

static MUTEX(RANK_OBJECTS) table_lock;
static Monitor **chunks;
static uint32_t monitor_count;
static VEC(uint32_t) free_indexes;

static uint32_t *lock_word(Ref object) { return &object_header(object)->lock; }
static uint32_t load_lock(Ref object) { return __atomic_load_n(lock_word(object), __ATOMIC_ACQUIRE); }
static bool swap_lock(Ref object, uint32_t from, uint32_t to) {
    return __sync_bool_compare_and_swap(lock_word(object), from, to);
}
static Monitor *monitor_at(uint32_t index) { return &chunks[index / CHUNK_MONITORS][index % CHUNK_MONITORS]; }
static Monitor *monitor_of_word(uint32_t word) { return monitor_at(word >> LOCK_MONITOR_SHIFT); }

static bool is_free(uint32_t word) { return !word || word & LOCK_HASHED; }
static bool is_inflated(uint32_t word) { return (word & (LOCK_HASHED | LOCK_INFLATED)) == LOCK_INFLATED; }
static bool is_thin_of(const Thread *t, uint32_t word) {
    return (word & ~(RECURSION_MASK | LOCK_DISPLACED)) == t->lock_id << LOCK_OWNER_SHIFT;
}

static DisplacedHash *displaced_hash(Thread *t, Ref object) { return &t->displaced[object / 2 % DISPLACED_HASHES]; }

/* False if the place is another object's. */
static bool displace(Thread *t, Ref object, uint32_t free_word) {
    DisplacedHash *const entry = displaced_hash(t, object);
    if (entry->object && entry->object != object) return false;
    __atomic_store(entry, (&(DisplacedHash){object, free_word}), __ATOMIC_RELAXED);
    return true;
}

static void forget_displaced(Thread *t, Ref object) {
    DisplacedHash *const entry = displaced_hash(t, object);
    if (entry->object == object) __atomic_store(entry, &(DisplacedHash){0}, __ATOMIC_RELEASE);
}

void monitor_visit_roots(const Thread *t, RefVisitor *visitor) {
    for (size_t i = 0; i < DISPLACED_HASHES; i++)
        if (t->displaced[i].object) visitor->visit(visitor, t->displaced[i].object);
}

static uint32_t take_free_index(void) {
    if (free_indexes.count) return free_indexes.items[--free_indexes.count];
    if (!chunks) chunks = memory_allocate(MAX_CHUNKS * sizeof(Monitor *));
    if (monitor_count == MAX_CHUNKS * CHUNK_MONITORS) fatal("too many monitors are in use");
    if (monitor_count % CHUNK_MONITORS == 0)
        chunks[monitor_count / CHUNK_MONITORS] = memory_allocate(CHUNK_MONITORS * sizeof(Monitor));
    return monitor_count++;
}

/* Gives `monitor` the state that `word` stands for. False if the word has turned out to be stale. */
static bool take_over(Monitor *monitor, Ref object, uint32_t word) {
    *monitor = (Monitor){.object = object};
    ring_clear(&monitor->waiting);
    ring_clear(&monitor->notified);
    ring_clear(&monitor->entrants);
    if (is_free(word)) {
        monitor->free_word = word;
        return true;
    }
    monitor->mutex = MUTEX_HELD;
    monitor->owner = word >> LOCK_OWNER_SHIFT;
    monitor->recursions = (word & RECURSION_MASK) / LOCK_RECURSION_ONE;
    if (!(word & LOCK_DISPLACED)) return true;
    DisplacedHash entry;
    __atomic_load(displaced_hash(thread_with_lock_id(monitor->owner), object), &entry, __ATOMIC_ACQUIRE);
    monitor->free_word = entry.word;
    return entry.object == object;
}

/* The object's full monitor. A new one takes over the state of the thin lock, whoever holds that. */
static Monitor *inflate(Ref object) {
    if (is_inflated(load_lock(object))) return monitor_of_word(load_lock(object));
    mutex_lock(&table_lock);
    if (!is_inflated(load_lock(object))) {
        const uint32_t index = take_free_index();
        uint32_t word;
        do word = load_lock(object);
        while (!take_over(monitor_at(index), object, word) ||
               !swap_lock(object, word, index << LOCK_MONITOR_SHIFT | LOCK_INFLATED));
    }
    mutex_unlock(&table_lock);
    return monitor_of_word(load_lock(object));
}

/* A lock word with a new hash. Each thread counts from a start of its own, and three rounds of xorshift and multiply
 * make the counts look random. So the hashes depend only on the order in which threads start and objects are hashed. */
static uint32_t new_hashed_word(Thread *t) {
    for (;;) {
        uint64_t bits = ++t->hash_counter;
        bits = (bits ^ bits >> 32) * GOLDEN_RATIO_64;
        bits = (bits ^ bits >> 29) * GOLDEN_RATIO_64;
        bits = (bits ^ bits >> 32) * GOLDEN_RATIO_64;
        if (bits >> 33) return (uint32_t)(bits >> 32) | LOCK_HASHED;
    }
}

static uint32_t hashed_word_of_monitor(Thread *t, Monitor *monitor) {
    if (!__atomic_load_n(&monitor->free_word, __ATOMIC_RELAXED))
        __sync_bool_compare_and_swap(&monitor->free_word, 0, new_hashed_word(t));
    return __atomic_load_n(&monitor->free_word, __ATOMIC_RELAXED);
}

static __attribute__((noinline)) uint32_t hashed_word(Thread *t, Ref object) {
    ASSERT_RUNNING(t);
    for (;;) {
        const uint32_t word = load_lock(object);
        if (word & LOCK_HASHED) return word;
        if (word && !is_thin_of(t, word)) break;
        if (word & LOCK_DISPLACED) return displaced_hash(t, object)->word;
        const uint32_t hashed = new_hashed_word(t);
        if (!word) {
            if (swap_lock(object, 0, hashed)) return hashed;
        } else if (!displace(t, object, hashed)) {
            break;
        } else if (swap_lock(object, word, word | LOCK_DISPLACED)) {
            return hashed;
        }
    }
    return hashed_word_of_monitor(t, inflate(object));
}

int32_t object_identity_hash(Ref object) {
    if (!object) return 0;
    const uint32_t word = load_lock(object);
    return (int32_t)((LIKELY(word & LOCK_HASHED) ? word : hashed_word(thread_current(), object)) >> 1);
}

void object_replace_identity_hash(Ref object, int32_t hash) {
    const uint32_t word = load_lock(object), shifted = (uint32_t)hash << 1;
    if (!word || word & LOCK_HASHED) swap_lock(object, word, shifted ? shifted | LOCK_HASHED : 0);
}

static bool acquire_by_spinning(Monitor *monitor) {
    for (int spins = 0; spins < SPINS_BEFORE_BLOCKING; spins++) {
        if (__atomic_load_n(&monitor->mutex, __ATOMIC_RELAXED) == MUTEX_FREE &&
            __sync_bool_compare_and_swap(&monitor->mutex, MUTEX_FREE, MUTEX_HELD))
            return true;
        __builtin_ia32_pause();
    }
    return false;
}

static void free_mutex(Monitor *monitor) {
    if (__atomic_exchange_n(&monitor->mutex, MUTEX_FREE, __ATOMIC_ACQ_REL) != MUTEX_CONTENDED) return;
    if (__atomic_load_n(&monitor->sleepers, __ATOMIC_RELAXED)) futex_wake(&monitor->mutex, 1);
    if (__atomic_load_n(&monitor->entrants.next, __ATOMIC_RELAXED) != &monitor->entrants) monitor_wake_entrant(monitor);
}

/* A suspended thread must not come to own the monitor. */
static void await_mutex(Thread *t, Monitor *monitor) {
    for (;; thread_await_resumption(t)) {
        thread_block(t);
        while (__atomic_exchange_n(&monitor->mutex, MUTEX_CONTENDED, __ATOMIC_ACQ_REL) != MUTEX_FREE)
            futex_wait(&monitor->mutex, MUTEX_CONTENDED, DEADLINE_NEVER);
        thread_unblock_even_if_suspended(t);
        if (LIKELY(!t->suspended)) return;
        free_mutex(monitor);
    }
}

static void show_as_blocked(Thread *t, const Monitor *monitor) {
    t->awaited = monitor->object;
    thread_set_status(t, STATUS_BLOCKED);
}

static void acquire_by_blocking(Thread *t, Monitor *monitor, bool is_reported) {
    __atomic_add_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
    t->blocked_count++;
    show_as_blocked(t, monitor);
    if (is_reported && agents_want(EVENT_MONITOR_CONTENDED_ENTER)) {
        monitor_report(t, EVENT_MONITOR_CONTENDED_ENTER, monitor->object, 0);
        show_as_blocked(t, monitor); /* A callback may have waited for something else. */
    }
    __atomic_add_fetch(&monitor->sleepers, 1, __ATOMIC_RELAXED);
    await_mutex(t, monitor);
    __atomic_sub_fetch(&monitor->sleepers, 1, __ATOMIC_RELAXED);
    __atomic_store_n(&monitor->owner, t->lock_id, __ATOMIC_RELAXED);
    thread_set_status(t, STATUS_RUNNABLE);
    t->awaited = 0;
    __atomic_sub_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
    if (is_reported) monitor_report(t, EVENT_MONITOR_CONTENDED_ENTERED, monitor->object, 0);
}

static void acquire(Thread *t, Monitor *monitor, bool is_reported, bool may_unmount) {
    if (acquire_by_spinning(monitor))
        __atomic_store_n(&monitor->owner, t->lock_id, __ATOMIC_RELAXED);
    else if (!may_unmount || !monitor_acquire_or_unmount(t, monitor))
        acquire_by_blocking(t, monitor, is_reported);
}

static Thread *take_notified(Monitor *monitor) {
    Waiter *const waiter = ring_first(&monitor->notified);
    if (waiter) ring_remove(waiter);
    return waiter ? waiter->thread : NULL;
}

/* An heir that stalls would hold up the notified threads behind it. */
void monitor_release(Thread *t, Monitor *monitor) {
    forget_displaced(t, monitor->object);
    Thread *const heir = take_notified(monitor);
    for (Thread *other; heir && UNLIKELY(threads_may_stall) && (other = take_notified(monitor));) thread_wake(other);
    __atomic_store_n(&monitor->owner, 0, __ATOMIC_RELAXED);
    free_mutex(monitor);
    if (heir) thread_wake(heir);
}

static uint32_t owner_in_word(uint32_t word) {
    if (word & LOCK_HASHED) return 0;
    return word & LOCK_INFLATED ? __atomic_load_n(&monitor_of_word(word)->owner, __ATOMIC_RELAXED)
                                : word >> LOCK_OWNER_SHIFT;
}

uint32_t monitor_owner(Ref object) { return owner_in_word(load_lock(object)); }

uint64_t monitor_entry_count(Ref object) {
    ASSERT_WORLD_STOPPED();
    const uint32_t word = load_lock(object);
    if (!owner_in_word(word)) return 0;
    return 1 + (is_inflated(word) ? monitor_of_word(word)->recursions : (word & RECURSION_MASK) / LOCK_RECURSION_ONE);
}

static bool enter_thin(Thread *t, Ref object) {
    const uint32_t held = t->lock_id << LOCK_OWNER_SHIFT;
    for (int spins = 0; spins < SPINS_BEFORE_BLOCKING; spins++) {
        const uint32_t word = load_lock(object);
        if (!word && swap_lock(object, 0, held)) return true;
        if (word & LOCK_HASHED) {
            if (!displace(t, object, word)) return false;
            if (swap_lock(object, word, held | LOCK_DISPLACED)) return true;
        }
        if (is_inflated(word)) return false;
        if (is_thin_of(t, word))
            return (word & RECURSION_MASK) != RECURSION_MASK && swap_lock(object, word, word + LOCK_RECURSION_ONE);
        __builtin_ia32_pause();
    }
    return false;
}

static inline void enter(Thread *t, Ref object, bool may_unmount) {
    ASSERT_RUNNING(t);
    ASSERT_MAY_COLLECT();
    t->held_locks++;
    if (LIKELY(enter_thin(t, object))) return;
    Monitor *const monitor = inflate(object);
    if (__atomic_load_n(&monitor->owner, __ATOMIC_RELAXED) == t->lock_id)
        monitor->recursions++;
    else
        acquire(t, monitor, true, may_unmount);
}

void monitor_enter(Thread *t, Ref object) { enter(t, object, false); }
void monitor_enter_for_frame(Thread *t, Ref object) { enter(t, object, true); }

static bool throw_not_owner(Thread *t) {
    return throw_new(t, "java/lang/IllegalMonitorStateException", "current thread is not owner");
}

/* False if the lock has just been inflated. */
static bool exit_thin(Thread *t, Ref object, uint32_t word) {
    if (word & RECURSION_MASK) return swap_lock(object, word, word - LOCK_RECURSION_ONE);
    if (!(word & LOCK_DISPLACED)) return swap_lock(object, word, 0);
    ASSERT(displaced_hash(t, object)->object == object, "a displaced hash is lost");
    if (!swap_lock(object, word, displaced_hash(t, object)->word)) return false;
    forget_displaced(t, object);
    return true;
}

bool monitor_exit(Thread *t, Ref object) {
    const uint32_t word = load_lock(object);
    if (UNLIKELY(owner_in_word(word) != t->lock_id)) return throw_not_owner(t);
    t->held_locks--;
    if (LIKELY(!is_inflated(word) && exit_thin(t, object, word))) return true;
    Monitor *const monitor = monitor_of_word(load_lock(object));
    if (monitor->recursions)
        monitor->recursions--;
    else
        monitor_release(t, monitor);
    return true;
}

void monitor_enter_unscoped(Thread *t, Ref object) {
    VEC_PUSH(&t->unscoped_locks, root_global(object));
    monitor_enter(t, object);
}

bool monitor_exit_unscoped(Thread *t, Ref object) {
    for (size_t i = t->unscoped_locks.count; i--;) {
        Ref **entry = &t->unscoped_locks.items[i];
        if (**entry != object) continue;
        root_release(*entry);
        *entry = t->unscoped_locks.items[--t->unscoped_locks.count];
        break;
    }
    return monitor_exit(t, object);
}

void monitor_release_unscoped(Thread *t) {
    for (size_t i = 0; i < t->unscoped_locks.count; i++) {
        Ref *root = t->unscoped_locks.items[i];
        if (monitor_owner(*root) == t->lock_id) monitor_exit(t, *root);
        root_release(root);
    }
    free(t->unscoped_locks.items);
    memset(&t->unscoped_locks, 0, sizeof t->unscoped_locks);
    monitor_inflate_displaced(t); /* Bytecode may have left a lock held. */
}

void monitor_inflate_displaced(Thread *t) {
    for (size_t i = 0; i < DISPLACED_HASHES; i++) {
        const Ref object = t->displaced[i].object;
        if (!object) continue;
        inflate(object);
        forget_displaced(t, object);
    }
}

static void await_notification(Thread *t, Ref object, const Waiter *waiter, Deadline deadline, bool is_interruptible) {
    t->awaited = object;
    t->waited_count++;
    while (!__atomic_load_n(&waiter->notified, __ATOMIC_ACQUIRE) && !(is_interruptible && thread_is_interrupted(t)) &&
           !deadline_has_passed(deadline))
        thread_doze(t, deadline);
    t->awaited = 0;
}

/* Whether the thread was notified. */
static bool wait_as_owner(Thread *t, Ref object, int64_t millis, bool is_interruptible) {
    ASSERT_RUNNING(t);
    ASSERT_MAY_COLLECT();
    Monitor *const monitor = inflate(object);
    const uint64_t recursions = monitor->recursions;
    Waiter waiter = {.thread = t};
    ring_append(&monitor->waiting, &waiter);
    __atomic_add_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
    thread_set_status(t, millis ? STATUS_WAITING_TIMED : STATUS_WAITING);
    monitor->recursions = 0;
    monitor_release(t, monitor);

    await_notification(t, object, &waiter, millis ? deadline_after_millis(millis) : DEADLINE_NEVER, is_interruptible);

    const bool was_notified = __atomic_load_n(&waiter.notified, __ATOMIC_ACQUIRE);
    if (is_interruptible) monitor_report(t, EVENT_MONITOR_WAITED, object, !was_notified && !thread_is_interrupted(t));
    acquire(t, monitor, !was_notified, false);
    monitor->recursions = recursions;
    thread_set_status(t, STATUS_RUNNABLE);
    __atomic_sub_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
    ring_remove(&waiter);
    return waiter.notified;
}

/* With 0 for no time limit. */
static bool monitor_wait(Thread *t, Ref object, int64_t millis) {
    if (!check_timeout(t, millis)) return false;
    if (monitor_owner(object) != t->lock_id) return throw_not_owner(t);
    monitor_report(t, EVENT_MONITOR_WAIT, object, millis);
    if (thread_is_interrupted(t)) {
        monitor_report(t, EVENT_MONITOR_WAITED, object, false);
        return throw_interrupted(t, NULL);
    }
    if (t->continuation) monitor_wait_unmounted(t, inflate(object), millis);
    /* A notification wins over an interrupt, which stays pending: it must not be lost (JLS 17.2.4). */
    return wait_as_owner(t, object, millis, true) || !thread_is_interrupted(t) || throw_interrupted(t, NULL);
}

void monitor_wait_uninterruptibly(Thread *t, Ref object) {
    ASSERT(monitor_owner(object) == t->lock_id, "waiting for a monitor that is not held");
    wait_as_owner(t, object, 0, false);
}

bool monitor_notify(Thread *t, Ref object, bool all) {
    const uint32_t word = load_lock(object);
    if (owner_in_word(word) != t->lock_id) return throw_not_owner(t);
    if (!is_inflated(word)) return true; /* Waiting inflates. */
    Monitor *const monitor = monitor_of_word(word);
    for (Waiter *waiter; (waiter = ring_first(&monitor->waiting));) {
        ring_remove(waiter);
        if (waiter->thread) {
            ring_append(&monitor->notified, waiter);
            thread_set_status(waiter->thread, STATUS_BLOCKED);
        } else {
            monitor_notify_unmounted(waiter);
        }
        __atomic_store_n(&waiter->notified, true, __ATOMIC_RELEASE);
        if (!all) break;
    }
    return true;
}

void monitor_update(Ref (*update)(Ref object)) {
    ASSERT_WORLD_STOPPED();
    for (uint32_t index = 0; index < monitor_count; index++)
        monitor_at(index)->object = update(monitor_at(index)->object);
}

void monitor_visit_objects(RefVisitor *visitor) {
    ASSERT_WORLD_STOPPED();
    for (uint32_t index = 0; index < monitor_count; index++) visitor->visit(visitor, monitor_at(index)->object);
}

void monitor_sweep(bool (*is_live)(Ref object)) {
    ASSERT_WORLD_STOPPED();
    for (uint32_t index = 0; index < monitor_count; index++) {
        Monitor *const monitor = monitor_at(index);
        if (!monitor->object || monitor->users) continue;
        if (is_live(monitor->object)) {
            if (monitor->owner) continue;
            *lock_word(monitor->object) = monitor->free_word;
        }
        monitor->object = 0;
        VEC_PUSH(&free_indexes, index);
    }
}

NATIVE(object_wait, "java/lang/Object.wait") { return monitor_wait(t, args[0].ref, args[1].j); }
NATIVE_ALIAS(object_wait, "java/lang/Object.wait0");
NATIVE(object_notify, "java/lang/Object.notify") { return monitor_notify(t, args[0].ref, false); }
NATIVE(object_notify_all, "java/lang/Object.notifyAll") { return monitor_notify(t, args[0].ref, true); }
