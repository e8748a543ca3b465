/* Putting a thread to sleep and waking it: the one event behind sleep, park, Object.wait and interrupts. */
#include "vm/core/threads/native.h"
#include "vm/core/threads/thread_private.h"
#include <sched.h>

enum { WAKE_NONE, WAKE_SENT, WAKE_AWAITED }; /* Thread.wake_state */

void thread_doze(Thread *t, Deadline deadline) {
    if (__sync_bool_compare_and_swap(&t->wake_state, WAKE_NONE, WAKE_AWAITED)) {
        thread_block(t);
        futex_wait(&t->wake_state, WAKE_AWAITED, deadline);
        thread_unblock(t);
    }
    /* An exchange, so that the caller sees what came before any wake that this clears. */
    (void)__atomic_exchange_n(&t->wake_state, WAKE_NONE, __ATOMIC_SEQ_CST);
}

void thread_wake(Thread *target) {
    if (__atomic_exchange_n(&target->wake_state, WAKE_SENT, __ATOMIC_SEQ_CST) == WAKE_AWAITED)
        futex_wake(&target->wake_state, 1);
}

bool thread_is_interrupted(const Thread *t) {
    return t->object && __atomic_load_n(&THREAD_FIELD(uint8_t, t->object, "interrupted"), __ATOMIC_SEQ_CST);
}

bool throw_interrupted(Thread *t, const char *message) {
    static const char interrupted[] = "java/lang/InterruptedException";
    __atomic_store_n(&THREAD_FIELD(uint8_t, t->object, "interrupted"), 0, __ATOMIC_SEQ_CST);
    if (!thread_check_stop(t)) return false;
    return message ? throw_new(t, interrupted, "%s", message) : throw_without_message(t, interrupted);
}

bool check_timeout(Thread *t, int64_t millis) {
    return millis >= 0 || throw_new(t, EXC_ILLEGAL_ARGUMENT, "timeout value is negative");
}

NATIVE(thread_yield, "java/lang/Thread.yield") {
    thread_block(t);
    sched_yield();
    thread_unblock(t);
    return true;
}
NATIVE_ALIAS(thread_yield, "java/lang/Thread.yield0");

static bool sleep_until(Thread *t, Deadline deadline) {
    t->waited_count++;
    thread_set_status(t, STATUS_SLEEPING);
    while (!thread_is_interrupted(t) && !deadline_has_passed(deadline)) thread_doze(t, deadline);
    thread_set_status(t, STATUS_RUNNABLE);
    return !thread_is_interrupted(t) || throw_interrupted(t, "sleep interrupted");
}

NATIVE(sleep_millis, "java/lang/Thread.sleep") {
    const int64_t millis = args[0].j;
    return check_timeout(t, millis) && sleep_until(t, deadline_after_millis(millis)) &&
           (millis || thread_yield(t, args, result));
}

NATIVE(sleep_nanos, "java/lang/Thread.sleepNanos0") {
    return sleep_until(t, deadline_after_nanos(args[0].j)) && (args[0].j || thread_yield(t, args, result));
}
NATIVE_ALIAS(sleep_nanos, "java/lang/Thread.sleep0");

static void unpark(Thread *target) {
    __atomic_store_n(&target->park_permit, true, __ATOMIC_SEQ_CST);
    thread_wake(target);
}

void thread_interrupt_now(Thread *target) {
    __atomic_store_n(&THREAD_FIELD(uint8_t, target->object, "interrupted"), true, __ATOMIC_SEQ_CST);
    unpark(target);
}

/* Java has set the flag already. An interrupt also leaves a permit, as on HotSpot. */
NATIVE(thread_interrupt, "java/lang/Thread.interrupt0") {
    Thread *const target = thread_of_object(args[0].ref);
    if (target) unpark(target);
    return true;
}

NATIVE(unsafe_unpark, "jdk/internal/misc/Unsafe.unpark") {
    return !args[1].ref || thread_interrupt(t, args + 1, result);
}

/* `time` is milliseconds since the epoch if absolute, else nanoseconds from now with 0 for no limit. */
static Deadline park_deadline(bool absolute, int64_t time) {
    if (time < 0) return 0;
    if (!absolute) return time ? deadline_after_nanos(time) : DEADLINE_NEVER;
    if (time > INT64_MAX / NANOS_PER_MILLI) return DEADLINE_NEVER;
    return deadline_after_nanos(time * NANOS_PER_MILLI - clock_nanos(CLOCK_REALTIME));
}

static bool take_permit(Thread *t) { return __atomic_exchange_n(&t->park_permit, false, __ATOMIC_SEQ_CST); }

NATIVE(unsafe_park, "jdk/internal/misc/Unsafe.park") {
    if (take_permit(t)) return true;
    const Deadline deadline = park_deadline(args[1].i, args[2].j);
    t->waited_count++;
    thread_set_status(t, args[2].j ? STATUS_PARKED_TIMED : STATUS_PARKED);
    while (!take_permit(t) && !thread_is_interrupted(t) && !deadline_has_passed(deadline)) thread_doze(t, deadline);
    thread_set_status(t, STATUS_RUNNABLE);
    return thread_check_stop(t);
}
