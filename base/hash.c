#include "base/hash.h"
#include "base/memory.h"

/* A start fills several tables with thousands of values, and would spend its time in copying them if they doubled. */
enum { FIRST_ROOM = 12, QUADRUPLING_LIMIT = 12 * 1024 };

static size_t capacity_for(size_t count) { return count + count / 3 + 1; }
static uint32_t after(const HashTable *table, uint32_t index) { return index + 1 == table->capacity ? 0 : index + 1; }

size_t hash_size_for(size_t count) { return sizeof(HashTable) + capacity_for(count) * sizeof(HashSlot); }

HashTable *hash_format(void *zeroed, size_t count) {
    HashTable *table = zeroed;
    if (capacity_for(count) > UINT32_MAX) fatal("a hash table cannot hold %zu values", count);
    table->capacity = (uint32_t)capacity_for(count);
    return table;
}

uint32_t hash_next(const HashTable *table, uint32_t *index) {
    while (table && *index < table->capacity) {
        const uint32_t value = __atomic_load_n(&table->slots[(*index)++].value, __ATOMIC_ACQUIRE);
        if (value) return value;
    }
    return 0;
}

static void place(HashTable *table, HashSlot entry) {
    uint32_t index = hash_home(table, entry.hash);
    while (table->slots[index].value) index = after(table, index);
    table->slots[index].hash = entry.hash;
    __atomic_store_n(&table->slots[index].value, entry.value, __ATOMIC_RELEASE);
}

void hash_add(HashTable *table, uint32_t hash, uint32_t value) {
    ASSERT(value, "zero is put in a hash table");
    ASSERT(hash_has_room(table, 1), "a hash table is full");
    place(table, (HashSlot){hash, value});
    table->count++;
}

static HashTable *enlarged(const HashTable *old, size_t extra, void *(*allocate)(void *owner, size_t size),
                           void *owner) {
    const size_t count = old ? old->count : 0;
    size_t room = count * (count <= QUADRUPLING_LIMIT ? 4 : 2);
    if (room < count + extra) room = count + extra;
    if (room < FIRST_ROOM) room = FIRST_ROOM;
    HashTable *table = hash_format(allocate(owner, hash_size_for(room)), room);
    table->count = (uint32_t)count;
    for (uint32_t i = 0; old && i < old->capacity; i++)
        if (old->slots[i].value) place(table, old->slots[i]);
    return table;
}

static void *allocate_native(__attribute__((unused)) void *owner, size_t size) { return memory_allocate(size); }
static void *allocate_for_ever(__attribute__((unused)) void *owner, size_t size) { return space_allocate_meta(size); }

void hash_grow(HashTable **table, size_t extra) {
    HashTable *old = *table;
    if (hash_has_room(old, extra)) return;
    *table = enlarged(old, extra, allocate_native, NULL);
    free(old);
}

void hash_grow_shared(HashLink *table, size_t extra, void *(*allocate)(void *owner, size_t size), void *owner) {
    if (!hash_has_room(GET(*table), extra)) SET(*table, enlarged(GET(*table), extra, allocate, owner));
}

void hash_insert(HashTable **table, uint32_t hash, uint32_t value) {
    hash_grow(table, 1);
    hash_add(*table, hash, value);
}

void hash_insert_shared(HashLink *table, uint32_t hash, uint32_t value) {
    hash_grow_shared(table, 1, allocate_for_ever, NULL);
    hash_add(GET(*table), hash, value);
}

static uint32_t index_of(const HashTable *table, uint32_t hash, uint32_t value) {
    uint32_t index = hash_home(table, hash);
    for (; table->slots[index].value != value || table->slots[index].hash != hash; index = after(table, index))
        ASSERT(table->slots[index].value, "%u is not in its hash table", value);
    return index;
}

void hash_replace(HashTable *table, uint32_t hash, uint32_t value, uint32_t replacement) {
    ASSERT(replacement, "zero is put in a hash table");
    __atomic_store_n(&table->slots[index_of(table, hash, value)].value, replacement, __ATOMIC_RELEASE);
}

/* A search ends at an empty slot. So whatever follows a removal in its cluster is placed afresh, which can only move it
 * back, and there are no tombstones. */
static void place_afresh(HashTable *table, HashSlot *slot) {
    const HashSlot entry = *slot;
    slot->value = 0;
    place(table, entry);
}

void hash_remove(HashTable *table, uint32_t hash, uint32_t value) {
    uint32_t index = index_of(table, hash, value);
    table->slots[index].value = 0;
    table->count--;
    while (table->slots[index = after(table, index)].value) place_afresh(table, &table->slots[index]);
}

/* Starts at an empty slot, so that each cluster is met from its beginning. */
void hash_sweep(HashTable *table, uint32_t (*update)(uint32_t value)) {
    if (!table || !table->count) return;
    uint32_t start = 0;
    while (table->slots[start].value) start++;
    bool cluster_has_gap = false;
    for (uint32_t index = after(table, start); index != start; index = after(table, index)) {
        HashSlot *slot = &table->slots[index];
        if (!slot->value) {
            cluster_has_gap = false;
        } else if (!(slot->value = update(slot->value))) {
            table->count--;
            cluster_has_gap = true;
        } else if (cluster_has_gap) {
            place_afresh(table, slot);
        }
    }
}
