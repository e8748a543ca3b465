#include "base/lock.h"

_Static_assert(RANK_COUNT <= 32, "a rank is a bit of one word");
static _Thread_local uint32_t ranks_held;

const char *rank_name(LockRank rank) {
#define AS_NAME(name) #name,
    static const char *const names[] = {"RANK_NONE", LOCK_RANKS(AS_NAME)};
    return names[rank];
}

LockRank rank_held(void) { return ranks_held ? 31 - __builtin_clz(ranks_held) : RANK_NONE; }

void rank_enter(LockRank rank) {
    ASSERT(rank > rank_held(), "a lock of %s is taken under one of %s", rank_name(rank), rank_name(rank_held()));
    ranks_held |= 1U << rank;
}

void rank_leave(LockRank rank) {
    ASSERT(ranks_held & 1U << rank, "a lock of %s is released, but not held", rank_name(rank));
    ranks_held &= ~(1U << rank);
}
