/* Reading the time, and deadlines. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* Nanoseconds on CLOCK_MONOTONIC. */
typedef int64_t Deadline;
#define DEADLINE_NEVER INT64_MAX
enum { NANOS_PER_MILLI = 1000 * 1000, NANOS_PER_SECOND = 1000 * NANOS_PER_MILLI };

static inline int64_t clock_nanos(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

static inline double clock_millis(clockid_t clock) { return (double)clock_nanos(clock) / NANOS_PER_MILLI; }

/* The low bits of a thread's clock in Linux. Above them lies the complement of its id. */
typedef enum { THREAD_USER_TIME = 5, THREAD_CPU_TIME = 6 } ThreadClock;

static inline clockid_t clock_of_thread(int os_id, ThreadClock clock) {
    return (clockid_t)(~(unsigned)os_id << 3 | clock);
}

static inline Deadline deadline_after_nanos(int64_t nanos) {
    Deadline deadline;
    return __builtin_add_overflow(clock_nanos(CLOCK_MONOTONIC), nanos, &deadline) ? DEADLINE_NEVER : deadline;
}

static inline Deadline deadline_after_millis(int64_t millis) {
    return millis > INT64_MAX / NANOS_PER_MILLI ? DEADLINE_NEVER : deadline_after_nanos(millis * NANOS_PER_MILLI);
}

static inline struct timespec deadline_timespec(Deadline deadline) {
    return (struct timespec){deadline / NANOS_PER_SECOND, deadline % NANOS_PER_SECOND};
}

static inline bool deadline_has_passed(Deadline deadline) {
    return deadline != DEADLINE_NEVER && clock_nanos(CLOCK_MONOTONIC) >= deadline;
}
