/* Reading the words of a C stack conservatively. */
#pragma once
#include "gc.h"

#define READS_ANY_WORD __attribute__((no_sanitize("address")))

/* Gives `pin` each granule that a word in the range may stand for, in the heap or not. A C compiler may keep a
 * reference, an address made from it, or just the offset that it adds to the base. An address may lie one past the end
 * of an array. */
static READS_ANY_WORD ALWAYS_INLINE void words_guess(const void *start, const void *end, void (*pin)(size_t granule)) {
    for (const volatile uint64_t *at = start; at < (const uint64_t *)end; at++) {
        const uint64_t word = *at, offset = word - (uintptr_t)space_base;
        pin((Ref)word);
        pin(word >> 32);
        pin(word / GC_GRANULE);
        pin(offset / GC_GRANULE);
        pin((offset - 1) / GC_GRANULE);
    }
}
