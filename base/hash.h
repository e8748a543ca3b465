/* The hash table. It maps a 32-bit hash to 32-bit values other than zero: links, references or indexes. The key lies in
 * whatever a value leads to, so a search yields each value with the hash, and the caller compares keys:
 *
 *     FOR_HASHED(link, table, name->hash) if (name_of(link) == name) return link;
 *
 * It is open addressing with linear probing, at most three quarters full. A slot has the hash beside the value, so that
 * probing, growing and removing touch nothing else, which in a mapped snapshot would be a page fault. A table is one
 * block without addresses, so a snapshot can hold it. A NULL table is an empty one.
 *
 * One thread at a time may change a table. Others may search it meanwhile with no lock, provided that it only gains or
 * replaces values, and grows with hash_grow_shared. */
#pragma once
#include "base/space.h"

typedef struct {
    uint32_t hash;
    uint32_t value; /* Zero in an empty slot. It is written last, and so publishes the slot. */
} HashSlot;

typedef struct {
    uint32_t capacity, count;
    HashSlot slots[];
} HashTable;
typedef LINK(HashTable) HashLink;

/* Where a search starts. The product spreads a weak hash, even a plain link, over the high bits, which the scaling
 * keeps. So the capacity need not be a power of two. */
static inline uint32_t hash_home(const HashTable *table, uint32_t hash) {
    return (uint32_t)((uint64_t)(hash * 0x9e3779b1U) * table->capacity >> 32);
}

static inline void hash_prefetch(const HashTable *table, uint32_t hash) {
    if (table) __builtin_prefetch(&table->slots[hash_home(table, hash)]);
}

typedef struct {
    const HashTable *table;
    uint32_t hash, index;
} HashProbe;

static ALWAYS_INLINE HashProbe hash_probe(const HashTable *table, uint32_t hash) {
    return (HashProbe){table, hash, table ? hash_home(table, hash) : 0};
}

/* The next value with the hash, or zero. */
static ALWAYS_INLINE uint32_t hash_probe_next(HashProbe *probe) {
    while (probe->table) {
        const HashSlot *slot = &probe->table->slots[probe->index];
        if (++probe->index == probe->table->capacity) probe->index = 0;
        const uint32_t value = __atomic_load_n(&slot->value, __ATOMIC_ACQUIRE);
        if (!value || slot->hash == probe->hash) return value;
    }
    return 0;
}

/* Runs the statement for each value with the hash. Leave it early with `return`, not `break`. */
#define FOR_HASHED(value, searched, hash)                                                  \
    for (HashProbe probe_ = hash_probe(searched, hash); probe_.table; probe_.table = NULL) \
        for (uint32_t value; (value = hash_probe_next(&probe_));)

/* The first value with the hash, or zero. That is the whole search where the key is its own hash. */
static ALWAYS_INLINE uint32_t hash_first(const HashTable *table, uint32_t hash) {
    HashProbe probe = hash_probe(table, hash);
    return hash_probe_next(&probe);
}

/* Every value in turn, and then zero. `*index` starts at 0. */
uint32_t hash_next(const HashTable *table, uint32_t *index);

/* One hash for a key of two parts. */
static inline uint32_t hash_pair(uint32_t first, uint32_t second) { return first * 0x01000193U + second; }

/* The bytes of a table with room for `count` values; and that table, made in `zeroed` memory of that size. */
size_t hash_size_for(size_t count);
HashTable *hash_format(void *zeroed, size_t count);

static inline bool hash_has_room(const HashTable *table, size_t extra) {
    return table && (table->count + extra) * 4 <= (size_t)table->capacity * 3;
}
/* Makes room for `extra` more values in a table in native memory, which its owner releases with free. */
void hash_grow(HashTable **table, size_t extra);
/* The same for one in class space, from `allocate`. The old table stays as it is, for threads that are searching it. */
void hash_grow_shared(HashLink *table, size_t extra, void *(*allocate)(void *owner, size_t size), void *owner);

/* The table must have room. It may hold other values with the same hash. */
void hash_add(HashTable *table, uint32_t hash, uint32_t value);
/* These grow the table if they must. The second takes class space for ever. */
void hash_insert(HashTable **table, uint32_t hash, uint32_t value);
void hash_insert_shared(HashLink *table, uint32_t hash, uint32_t value);

/* `value` must be in the table. */
void hash_replace(HashTable *table, uint32_t hash, uint32_t value, uint32_t replacement);
void hash_remove(HashTable *table, uint32_t hash, uint32_t value);
/* Replaces each value by what `update` gives for it, and removes it if that is zero. Each is passed exactly once. */
void hash_sweep(HashTable *table, uint32_t (*update)(uint32_t value));
