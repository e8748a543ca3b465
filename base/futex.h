/* Waiting in the kernel on a word of memory. */
#pragma once
#include "base/clock.h"
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Sleeps if `word` still holds `expected`. It may return early for no reason. */
static inline void futex_wait(uint32_t *word, uint32_t expected, Deadline deadline) {
    const struct timespec until = deadline_timespec(deadline);
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected, deadline == DEADLINE_NEVER ? NULL : &until, NULL,
            FUTEX_BITSET_MATCH_ANY);
}

static inline void futex_wake(uint32_t *word, int count) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count); }
static inline void futex_wake_all(uint32_t *word) { futex_wake(word, INT_MAX); }
