/* Safepoints: stopping the world.
 *
 * A thread is safe when its frames can be read and it touches no object, which is exactly when it is blocked. One that
 * waits or is in JNI code is so already, and is held only if it tries to come back during the stop. A running thread is
 * asked to block at its next poll, in a method's entry or a loop. A poll is the stack overflow check: the stopper sets
 * the thread's limit to the highest address, so the check fails, and thread_poll_slow finds out why. That costs running
 * code nothing more, and needs no signal or page protection.
 *
 * Blocking and unblocking are frequent, two for each JNI call, so they take no lock. They meet a stop as in Dekker's
 * algorithm. A stopper raises `world_stopping` and then reads each Thread.blocked; a thread that unblocks
 * clears its flag and then reads `world_stopping`. Both orders are fenced, so at least one of the two sees the other.
 * Once a thread has made many foreign calls, those go without their fence, and the stopper has the kernel make one on
 * every processor instead. If a seccomp filter refuses that later, the fences come back.
 *
 * A stop costs nothing for a thread that has stayed blocked since the last collection: that one is dormant, and the
 * stopper looks only at the list of those that are awake. A dormant thread joins the list before it reads
 * `world_stopping` for the last time, so the same argument holds. */
#include "base/lock.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/mapping_fault.h"
#include "vm/core/threads/thread_private.h"
#include <linux/membarrier.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

/* thread_block has no fence, so it can miss a stop that has just begun. The stopper then looks again after this. */
enum { RECHECK_NANOS = 200 * 1000, SPINS_BEFORE_SLEEP = 200 };
/* Registering with the kernel takes milliseconds, which is what so many fences cost. */
enum { FENCES_WORTH_REGISTERING = 1 << 20 };
/* A store leaves its processor within microseconds, or with the next interrupt. This is two of the longest ticks. */
enum { STORE_DRAIN_MILLIS = 20 };

/* Held while the world is stopped and while the list changes. Only blocked threads wait for it. */
static MUTEX(RANK_WORLD) world_lock;
/* Read by a pin and written by a stop, which goes first. */
static pthread_rwlock_t pin_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static Thread *threads;
static Thread *awake; /* Any thread may push itself. Taking one off needs world_lock. */
static uint64_t wakeups;
static Thread worker; /* Stands for a stopper that is no Java thread. */
uint32_t world_stopping;
bool world_fences_others; /* Changes under world_lock, so a stopper sees one value throughout. */
static Thread *stopper;
static int stop_depth;
static bool is_stopped, is_halted;

_Thread_local const char *collection_forbidden_by;

void check_may_collect(const char *function) {
    ASSERT(!collection_forbidden_by, "%s may collect garbage, which %s forbids", function, collection_forbidden_by);
    ASSERT(rank_held() <= RANK_WORLD, "%s may collect garbage under a lock of %s", function, rank_name(rank_held()));
}

bool world_is_stopped(void) { return __atomic_load_n(&is_stopped, __ATOMIC_RELAXED) || !threads; }

Thread *thread_first(void) {
    ASSERT_WORLD_STOPPED();
    return threads;
}

static Thread *first_awake(void) { return __atomic_load_n(&awake, __ATOMIC_SEQ_CST); }

Thread *thread_first_awake(void) {
    ASSERT_WORLD_STOPPED();
    return first_awake();
}

static void awaken(Thread *t) {
    __atomic_store_n(&t->is_dormant, false, __ATOMIC_RELAXED);
    t->next_awake = first_awake();
    while (!__atomic_compare_exchange_n(&awake, &t->next_awake, t, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) continue;
    __atomic_add_fetch(&wakeups, 1, __ATOMIC_RELAXED);
}

void world_make_dormant(void) {
    ASSERT_WORLD_STOPPED();
    for (Thread *t = __atomic_exchange_n(&awake, NULL, __ATOMIC_SEQ_CST), *next; t; t = next) {
        next = t->next_awake;
        __atomic_store_n(&t->is_dormant, true, __ATOMIC_RELEASE);
    }
    if (stopper != &worker) awaken(stopper);
}

uint64_t world_count_wakeups(void) { return __atomic_load_n(&wakeups, __ATOMIC_RELAXED); }

static void remove_awake(Thread *t) {
    Thread *before = t;
    if (__atomic_compare_exchange_n(&awake, &before, t->next_awake, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) return;
    while (before->next_awake != t) before = before->next_awake;
    before->next_awake = t->next_awake;
}

void world_add(Thread *t) {
    mutex_lock(&world_lock);
    awaken(t);
    t->next = threads;
    threads = t;
    mutex_unlock(&world_lock);
}

void world_remove(Thread *t) {
    mutex_lock(&world_lock);
    Thread **link = &threads;
    while (*link != t) link = &(*link)->next;
    *link = t->next;
    if (!t->is_dormant) remove_awake(t);
    mutex_unlock(&world_lock);
}

void world_pin(void) {
    RANK_ENTER(RANK_PIN);
    pthread_rwlock_rdlock(&pin_lock);
}

void world_unpin(void) {
    RANK_LEAVE(RANK_PIN);
    pthread_rwlock_unlock(&pin_lock);
}

bool world_request_polls(void) {
    bool any_runs = false;
    mutex_lock(&world_lock);
    for (Thread *t = first_awake(); t; t = t->next_awake) {
        if (__atomic_load_n(&t->blocked, __ATOMIC_RELAXED)) continue;
        thread_request_poll(t);
        any_runs = true;
    }
    mutex_unlock(&world_lock);
    return any_runs;
}

static bool is_stopper(const Thread *t) { return __atomic_load_n(&stopper, __ATOMIC_RELAXED) == t; }

static bool must_stop(const Thread *t) {
    return UNLIKELY(__atomic_load_n(&world_stopping, __ATOMIC_SEQ_CST)) && !is_stopper(t);
}

void thread_block_slow(Thread *t) {
    if (must_stop(t)) futex_wake(&t->blocked, 1);
}

static bool is_suspended(const Thread *t) { return __atomic_load_n(&t->suspended, __ATOMIC_ACQUIRE) && !is_stopper(t); }

static void finish_unblocking(Thread *t, bool heeds_suspension) {
    for (;; awaken(t)) {
        while (must_stop(t) || (heeds_suspension && is_suspended(t))) {
            thread_block(t);
            const uint32_t reasons = __atomic_load_n(&t->unblocks_slowly, __ATOMIC_ACQUIRE);
            if (heeds_suspension && is_suspended(t))
                futex_wait(&t->unblocks_slowly, reasons, DEADLINE_NEVER);
            else
                futex_wait(&world_stopping, 1, DEADLINE_NEVER);
            __atomic_store_n(&t->blocked, 0, __ATOMIC_SEQ_CST);
        }
        if (!__atomic_load_n(&t->is_dormant, __ATOMIC_ACQUIRE)) return;
    }
}

void thread_unblock_slow(Thread *t) { finish_unblocking(t, true); }

static bool membarrier(int command) { return !syscall(SYS_membarrier, command, 0, 0); }

void thread_unblock_and_count(Thread *t) {
    static _Thread_local uint32_t count;
    if (UNLIKELY(++count == FENCES_WORTH_REGISTERING) && membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED) &&
        membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) {
        mutex_lock(&world_lock);
        __atomic_store_n(&world_fences_others, true, __ATOMIC_RELEASE);
        mutex_unlock(&world_lock);
    }
    thread_unblock(t);
}

void thread_unblock_even_if_suspended(Thread *t) {
    __atomic_store_n(&t->blocked, 0, __ATOMIC_SEQ_CST);
    finish_unblocking(t, false);
}

void thread_await_resumption(Thread *t) { finish_unblocking(t, true); }

bool threads_may_stall;

void thread_set_suspended(Thread *target, bool suspended) {
    ASSERT_WORLD_STOPPED();
    threads_may_stall = true;
    __atomic_store_n(&target->suspended, suspended, __ATOMIC_SEQ_CST);
    futex_wake(&target->unblocks_slowly, 1);
    thread_wake(target);
}

static void await_blocked(Thread *other) {
    for (int spins = 0; !__atomic_load_n(&other->blocked, __ATOMIC_SEQ_CST); spins++) {
        if (spins < SPINS_BEFORE_SLEEP)
            __builtin_ia32_pause();
        else
            futex_wait(&other->blocked, 0, deadline_after_nanos(RECHECK_NANOS));
    }
}

static void lock_world(Thread *t) {
    for (;; thread_unblock(t)) {
        thread_block(t);
        mutex_lock(&world_lock);
        if (!t->suspended) return thread_unblock(t);
        mutex_unlock(&world_lock);
    }
}

/* Has the effect of one last fence on every processor: a thread that still found the flag set had made its store. */
static void give_fences_back(void) {
    __atomic_store_n(&world_fences_others, false, __ATOMIC_SEQ_CST);
    const Deadline drained = deadline_after_millis(STORE_DRAIN_MILLIS);
    while (!deadline_has_passed(drained)) futex_wait(&world_stopping, 1, drained);
}

static void ask_others_to_stop(Thread *t) {
    __atomic_store_n(&stopper, t, __ATOMIC_RELAXED);
    __atomic_store_n(&world_stopping, 1, __ATOMIC_SEQ_CST);
    for (Thread *other = first_awake(); other; other = other->next_awake)
        if (other != t) thread_request_poll(other);
    if (world_fences_others && !membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) give_fences_back();
}

static void stop(Thread *t) {
    if (!is_stopper(t)) lock_world(t);
    if (stop_depth++) return;
    pthread_rwlock_wrlock(&pin_lock);
    ask_others_to_stop(t);
    for (Thread *other = first_awake(); other; other = other->next_awake)
        if (other != t) await_blocked(other);
    __atomic_store_n(&is_stopped, true, __ATOMIC_RELAXED);
}

void world_stop(Thread *t) {
    ASSERT_RUNNING(t);
    ASSERT_MAY_COLLECT();
    stop(t);
}

void world_stop_for_worker(void) { stop(&worker); }
void world_resume_for_worker(void) { world_resume(&worker); }

void world_resume(Thread *t) {
    ASSERT(stopper == t, "thread %u did not stop the world", t->id);
    if (--stop_depth) return;
    __atomic_store_n(&is_stopped, false, __ATOMIC_RELAXED);
    if (!is_halted) {
        __atomic_store_n(&world_stopping, 0, __ATOMIC_SEQ_CST);
        __atomic_store_n(&stopper, NULL, __ATOMIC_RELAXED);
        futex_wake_all(&world_stopping);
    }
    pthread_rwlock_unlock(&pin_lock);
    if (!is_halted) mutex_unlock(&world_lock);
}

void world_halt(Thread *t) {
    if (!is_stopper(t)) lock_world(t);
    __atomic_store_n(&is_halted, true, __ATOMIC_RELAXED);
    ask_others_to_stop(t);
}

bool world_is_halted(void) { return __atomic_load_n(&is_halted, __ATOMIC_RELAXED); }

void thread_send_stop(Thread *target, Ref exception) {
    ASSERT(target == thread_current() || world_is_stopped(), "a running thread is sent an exception");
    if (target->stop_exception) return;
    target->stop_exception = root_global(exception);
    THREAD_FIELD(uint8_t, target->current, "interrupted") = true;
    thread_request_poll(target);
    thread_wake(target);
}

bool thread_check_stop(Thread *t) {
    Ref *const sent = __atomic_exchange_n(&t->stop_exception, NULL, __ATOMIC_ACQUIRE);
    if (!sent) return true;
    t->exception = *sent;
    root_release(sent);
    return false;
}

bool thread_poll_slow(Thread *t) {
    ASSERT_MAY_COLLECT();
    /* The limit goes back first, so that a request made from here on brings the thread back. */
    __atomic_store_n(&t->stack_limit, t->stack_floor, __ATOMIC_SEQ_CST);
    if (must_stop(t)) {
        thread_block(t);
        thread_unblock(t);
    }
    if (!mapping_fault_check(t) || !thread_check_stop(t)) return false;
    return (uintptr_t)__builtin_frame_address(0) >= t->stack_floor || thread_extend_stack(t);
}
