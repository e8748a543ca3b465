/* java.util.Random's linear congruential generator. Its bytecode makes one atomic update for every four bytes. */
#include "vm/jdk/intrinsics/support.h"

#define RANDOM "java/util/Random"

enum { SEED_BITS = 48, DROPPED_BITS = 16 };
static const uint64_t MULTIPLIER = 0x5deece66d, ADDEND = 11;

/* No bit depends on a higher one, so those beyond the seed's may hold anything. */
static uint64_t next_seed(uint64_t seed) { return seed * MULTIPLIER + ADDEND; }

/* Two steps make one of the same form. */
static uint64_t seed_after(uint64_t seed, size_t steps) {
    for (uint64_t multiplier = MULTIPLIER, addend = ADDEND; steps; steps /= 2) {
        if (steps % 2) seed = seed * multiplier + addend;
        addend *= multiplier + 1;
        multiplier *= multiplier;
    }
    return seed & (((uint64_t)1 << SEED_BITS) - 1);
}

/* Takes all its steps at once, as the bytecode does when no other thread comes between. A subclass may have another
 * generator. */
IntrinsicResult random_next_bytes(Ref random, Ref bytes) {
    if (!bytes || object_class(random) != CACHED(loader_find_boot(RANDOM))) return INTRINSIC_REFUSED;
    const Ref holder = FIELD(Ref, random, RANDOM, "seed");
    if (!holder) return INTRINSIC_REFUSED;
    uint64_t *const shared = &FIELD(uint64_t, holder, "java/util/concurrent/atomic/AtomicLong", "value");
    const size_t size = (size_t)array_length(bytes), steps = (size + sizeof(uint32_t) - 1) / sizeof(uint32_t);
    if (!size) return 0;
    if (work_is_long(size) && !intrinsic_block(&holder, 1)) return INTRINSIC_REFUSED;
    uint64_t seed = __atomic_load_n(shared, __ATOMIC_RELAXED);
    while (
        !__atomic_compare_exchange_n(shared, &seed, seed_after(seed, steps), true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
        continue;
    uint8_t *at = bytes_at(bytes, 0), *const end = at + size;
    for (; end - at >= (ptrdiff_t)sizeof(uint32_t); at += sizeof(uint32_t))
        memcpy(at, &(uint32_t){(uint32_t)((seed = next_seed(seed)) >> DROPPED_BITS)}, sizeof(uint32_t));
    for (uint64_t rest = next_seed(seed) >> DROPPED_BITS; at < end; rest >>= 8) *at++ = (uint8_t)rest;
    return 0;
}
