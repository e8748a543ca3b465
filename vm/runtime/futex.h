/* Waiting in the kernel on a word of memory, and the deadlines that bound it. */
#pragma once
#include <limits.h>
#include <linux/futex.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Nanoseconds on CLOCK_MONOTONIC. */
typedef int64_t Deadline;
#define DEADLINE_NEVER INT64_MAX
enum { NANOS_PER_MILLI = 1000 * 1000, NANOS_PER_SECOND = 1000 * NANOS_PER_MILLI };

static inline int64_t clock_nanos(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

static inline Deadline deadline_after_nanos(int64_t nanos) {
    Deadline deadline;
    return __builtin_add_overflow(clock_nanos(CLOCK_MONOTONIC), nanos, &deadline) ? DEADLINE_NEVER : deadline;
}

static inline Deadline deadline_after_millis(int64_t millis) {
    return millis > INT64_MAX / NANOS_PER_MILLI ? DEADLINE_NEVER : deadline_after_nanos(millis * NANOS_PER_MILLI);
}

static inline int deadline_has_passed(Deadline deadline) {
    return deadline != DEADLINE_NEVER && clock_nanos(CLOCK_MONOTONIC) >= deadline;
}

/* Sleeps if `word` still holds `expected`. It may return early for no reason. */
static inline void futex_wait(uint32_t *word, uint32_t expected, Deadline deadline) {
    const struct timespec until = {deadline / NANOS_PER_SECOND, deadline % NANOS_PER_SECOND};
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected, deadline == DEADLINE_NEVER ? NULL : &until, NULL,
            FUTEX_BITSET_MATCH_ANY);
}

static inline void futex_wake(uint32_t *word, int count) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count); }
static inline void futex_wake_all(uint32_t *word) { futex_wake(word, INT_MAX); }
