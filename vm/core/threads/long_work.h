/* How C code goes through as much memory as a program likes, and yet holds up no safepoint.
 *
 * Short work is just done. Long work takes one of two ways:
 * - On primitive data in the heap, the thread is blocked meanwhile, as it is in JNI code. The objects are rooted, so
 *   they stay where they are. The loop needs no change, and runs at full speed.
 * - Otherwise it is cut into slices, with a safepoint between any two. References need that, since the collector reads
 *   them and their cards. So does memory outside the heap, which may be a closed arena or a truncated file by the next
 *   slice: a loop over that also calls thread_poll, and ends if that throws.
 *
 * Under -Xgc:stress, each block and each safepoint between slices collects garbage. */
#pragma once
#include "vm/core/threads/thread.h"

/* Bytes. The slowest loops take some 3 ms for LONG_WORK, with their page faults. */
enum { SHORT_WORK = 4 << 10, LONG_WORK = 1 << 20 };

/* Work in between also counts while a safepoint waits, as a deep recursion that unwinds can string much of it together.
 * So the answer can change at any time. */
static inline bool work_is_long(size_t bytes) {
    return UNLIKELY(bytes > SHORT_WORK) && (bytes > LONG_WORK || __atomic_load_n(&world_stopping, __ATOMIC_RELAXED));
}

/* thread_block, for long work. */
void long_work_invite_collection(Thread *t);
static ALWAYS_INLINE void long_work_block(Thread *t) {
    long_work_invite_collection(t);
    thread_block(t);
}

/* The same, and roots `object`, which may be null, until the work ends. The last takes what long_work_begin gave, or
 * NULL.
 */
void long_work_prepare(Thread *t, Ref object) __attribute__((cold));
static ALWAYS_INLINE Thread *long_work_begin(Thread *t, Ref object) {
    long_work_prepare(t, object);
    thread_block(t);
    return t;
}
static inline void long_work_end(Thread *const *blocked) {
    if (LIKELY(!*blocked)) return;
    thread_unblock(*blocked);
    (*blocked)->local_roots.count--;
}
/* Does both around the rest of the C block, if the work is long. */
#define BLOCK_IF_LONG(t, bytes, object)                                \
    __attribute__((cleanup(long_work_end), unused)) Thread *blocked_ = \
        work_is_long(bytes) ? long_work_begin(t, object) : NULL

/* Waits out a safepoint, if one is asked for. May collect garbage, but unlike thread_poll throws nothing. */
static inline void long_work_pause(Thread *t) {
    if (LIKELY(!__atomic_load_n(&world_stopping, __ATOMIC_RELAXED))) return;
    thread_block(t);
    thread_unblock(t);
}

/* Bytes, a multiple of 8 but for the last size. */
typedef struct {
    size_t start, size;
} Slice;
enum { SLICE_SIZE = LONG_WORK / 4 };
/* for (Slice slice = {0}; slice_next(t, &slice, total);) visits them all, and pauses before each. */
bool slice_next(Thread *t, Slice *slice, size_t total);
/* Where the slice lies in a copy from `source` to `target`. One that moves up starts at the end. */
static inline size_t slice_of_copy(Slice slice, size_t total, const void *target, const void *source) {
    return (uintptr_t)target - (uintptr_t)source < total ? total - slice.start - slice.size : slice.start;
}
