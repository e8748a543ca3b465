/* The VM's mutexes, and the order in which they are taken. A mutex has its rank in its type, so zeroed memory is an
 * unlocked one, and the release build has a plain pthread mutex and nothing else:
 *
 *     static MUTEX(RANK_SYMBOLS) table_lock;
 *
 * A thread may take only a mutex of a later rank than all that it holds, so no two threads can wait for each other. The
 * debug build checks that at each acquisition. It also checks that none but the world's is held where a collection may
 * happen; see vm/core/threads/thread.h. */
#pragma once
#include "base/check.h"
#include <pthread.h>
#include <stdint.h>

#define LOCK_RANKS(X)                                                                                      \
    X(RANK_WORLD)       /* The list of threads. Held while the world is stopped. */                        \
    X(RANK_PIN)         /* No mutex: world_pin, which keeps the world from stopping. */                    \
    X(RANK_LINKING)     /* The outcome of a dynamic constant, shared linkers, the writer's guard flags. */ \
    X(RANK_JARS)        /* The jars that a snapshot has pinned. */                                         \
    X(RANK_QUEUE)       /* The queue of compilations. */                                                   \
    X(RANK_TIERS)       /* Which code a method runs. */                                                    \
    X(RANK_CODE)        /* The code area, and dependencies. */                                             \
    X(RANK_MODULES)     /* The module graph. */                                                            \
    X(RANK_CONSTRAINTS) /* Loader constraints. */                                                          \
    X(RANK_CLASSES)     /* One each for initialization, failures, supertypes, adoption and guards. */      \
    X(RANK_LOADERS)     /* The list of loaders. */                                                         \
    X(RANK_LOADER)      /* One loader's table, requests and kept objects. */                               \
    X(RANK_SEGMENTS)    /* One loader's class segments. */                                                 \
    X(RANK_OBJECTS)     /* Interned strings, pending references, monitors, the heap. */                    \
    X(RANK_SYMBOLS)     /* The symbols, which the first use of a SYMBOL or FIELD may add to. */            \
    X(RANK_INNERMOST)   /* Any mutex under which nothing else is taken, though malloc may be called. */    \
    X(RANK_MALLOC)      /* The regions of the allocator. */

#define AS_RANK(name) name,
typedef enum { RANK_NONE, LOCK_RANKS(AS_RANK) RANK_COUNT } LockRank;

#define MUTEX(rank)                \
    struct {                       \
        pthread_mutex_t raw;       \
        char (*sized_by[0])[rank]; \
    }
#define MUTEX_RANK(mutex) ((LockRank)sizeof *(mutex)->sized_by[0])

/* For the debug build's record of what the calling thread holds. The macros below call them. */
void rank_enter(LockRank rank);
void rank_leave(LockRank rank);
/* The latest rank that the calling thread holds. Always RANK_NONE in the release build. */
LockRank rank_held(void);
const char *rank_name(LockRank rank);

#define RANK_ENTER(rank) (ASSERTIONS_ON ? rank_enter(rank) : (void)0)
#define RANK_LEAVE(rank) (ASSERTIONS_ON ? rank_leave(rank) : (void)0)

#define mutex_lock(mutex) (RANK_ENTER(MUTEX_RANK(mutex)), (void)pthread_mutex_lock(&(mutex)->raw))
#define mutex_unlock(mutex) (RANK_LEAVE(MUTEX_RANK(mutex)), (void)pthread_mutex_unlock(&(mutex)->raw))
#define mutex_try_lock(mutex) (!pthread_mutex_trylock(&(mutex)->raw) && (RANK_ENTER(MUTEX_RANK(mutex)), true))
/* Waits on a pthread_cond_t. It may return early for no reason. */
#define mutex_wait(mutex, condition) (ASSERT_LOCKED_LAST(mutex), (void)pthread_cond_wait(condition, &(mutex)->raw))

#define ASSERT_LOCKED_LAST(mutex) ASSERT(rank_held() == MUTEX_RANK(mutex), "%s needs %s", __func__, #mutex)
