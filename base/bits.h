/* Bit sets whose size their owner knows. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef uint64_t Bits;

static inline uint32_t bits_words(uint32_t count) { return (count + 63) / 64; }
static inline bool bits_has(const Bits *set, uint32_t index) { return set[index / 64] >> index % 64 & 1; }
static inline void bits_add(Bits *set, uint32_t index) { set[index / 64] |= (Bits)1 << index % 64; }
static inline void bits_remove(Bits *set, uint32_t index) { set[index / 64] &= ~((Bits)1 << index % 64); }

/* Adds the members of `more` that are not in `except`, which may be NULL. True if `set` grew. */
static inline bool bits_merge(Bits *set, const Bits *more, const Bits *except, uint32_t words) {
    Bits added = 0;
    for (uint32_t i = 0; i < words; i++) {
        const Bits fresh = more[i] & ~set[i] & ~(except ? except[i] : 0);
        set[i] |= fresh;
        added |= fresh;
    }
    return added;
}

/* The first member from `index` on, or UINT32_MAX. */
static inline uint32_t bits_next(const Bits *set, uint32_t words, uint32_t index) {
    for (; index / 64 < words; index = (index | 63) + 1) {
        const Bits rest = set[index / 64] >> index % 64;
        if (rest) return index + (uint32_t)__builtin_ctzll(rest);
    }
    return UINT32_MAX;
}

#define FOR_BITS(index, set, words) \
    for (uint32_t index = bits_next(set, words, 0); index != UINT32_MAX; index = bits_next(set, words, index + 1))
