/* The open-addressed tables of links that the writer builds. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* At most half full, so that probes are short and a run can add entries without growing the table. */
static inline uint32_t table_capacity_for(size_t count) {
    uint32_t capacity = 64;
    while (capacity < 2 * count) capacity *= 2;
    return capacity;
}

static inline void table_insert(uint32_t *slots, uint32_t capacity, uint32_t hash, uint32_t link) {
    uint32_t index = hash & (capacity - 1);
    while (slots[index]) index = (index + 1) & (capacity - 1);
    slots[index] = link;
}
