#include "vm/classfile/symbol.h"
#include "base/memory.h"
#include <pthread.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_CAPACITY = 256, GROWTH = 4, PREFETCHED_PROBES = 3 };

/* The hash lies beside the link, so that probing and growing touch no symbol. */
typedef struct {
    uint32_t hash;
    SymbolLink symbol;
} Slot;

typedef struct Table {
    uint32_t capacity, count;
    const struct Table *outgrown; /* Never freed: a reader may still be in it. */
    Slot slots[];
} Table;

typedef struct {
    const char *bytes;
    size_t length;
    uint32_t hash;
} Key;

static const SymbolLink *stored_slots;
static uint32_t stored_capacity;
static Table *table;
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

static Key key_of(const char *bytes, size_t length) {
    return (Key){bytes, length, (uint32_t)XXH3_64bits(bytes, length)};
}

static bool matches(const Symbol *symbol, const Key *key) {
    return symbol->hash == key->hash && symbol->length == key->length && !memcmp(symbol->text, key->bytes, key->length);
}

static const SymbolLink *stored_slot(const Key *key, uint32_t probe) {
    return &stored_slots[(key->hash + probe) & (stored_capacity - 1)];
}

static const Symbol *find_stored(const Key *key) {
    for (uint32_t probe = 0; probe < stored_capacity; probe++) {
        const Symbol *symbol = GET(*stored_slot(key, probe));
        if (!symbol || matches(symbol, key)) return symbol;
    }
    return NULL;
}

static const Symbol *find_added(const Key *key) {
    const Table *current = __atomic_load_n(&table, __ATOMIC_ACQUIRE);
    if (!current) return NULL;
    for (uint32_t index = key->hash;; index++) {
        const Slot *slot = &current->slots[index & (current->capacity - 1)];
        const Symbol *symbol = space_at(__atomic_load_n(&slot->symbol.offset, __ATOMIC_ACQUIRE));
        if (!symbol || (slot->hash == key->hash && matches(symbol, key))) return symbol;
    }
}

static const Symbol *find(const Key *key) {
    const Symbol *symbol = find_stored(key);
    return symbol ? symbol : find_added(key);
}

static void insert(Table *into, uint32_t hash, const Symbol *symbol) {
    const uint32_t mask = into->capacity - 1;
    uint32_t index = hash & mask;
    while (into->slots[index].symbol.offset) index = (index + 1) & mask;
    into->slots[index].hash = hash;
    SET(into->slots[index].symbol, symbol);
    into->count++;
}

static void grow(void) {
    const uint32_t capacity = table ? table->capacity * GROWTH : FIRST_CAPACITY;
    Table *larger = memory_allocate(sizeof *larger + capacity * sizeof(Slot));
    larger->capacity = capacity;
    larger->outgrown = table;
    for (uint32_t i = 0; table && i < table->capacity; i++)
        if (table->slots[i].symbol.offset) insert(larger, table->slots[i].hash, GET(table->slots[i].symbol));
    __atomic_store_n(&table, larger, __ATOMIC_RELEASE);
}

static const Symbol *add(const Key *key) {
    Symbol *symbol = space_allocate_meta(offsetof(Symbol, text) + key->length + 1);
    symbol->hash = key->hash;
    symbol->length = (uint16_t)key->length;
    memcpy(symbol->text, key->bytes, key->length);
    if (!table || table->count >= table->capacity / 4 * 3) grow();
    insert(table, key->hash, symbol);
    return symbol;
}

static const Symbol *intern(const Key *key) {
    ASSERT(key->length <= SYMBOL_MAX_LENGTH, "a symbol of %zu bytes", key->length);
    const Symbol *symbol = find(key);
    if (symbol) return symbol;
    pthread_mutex_lock(&table_lock);
    symbol = find_added(key);
    if (!symbol) symbol = add(key);
    pthread_mutex_unlock(&table_lock);
    return symbol;
}

const Symbol *symbol_intern(const char *bytes, size_t length) {
    const Key key = key_of(bytes, length);
    return intern(&key);
}

void symbol_intern_batch(const SymbolRequest *requests, size_t count) {
    ASSERT(count <= SYMBOL_BATCH, "a batch of %zu symbols", count);
    const Table *added = __atomic_load_n(&table, __ATOMIC_ACQUIRE);
    Key keys[SYMBOL_BATCH];
    for (size_t i = 0; i < count; i++) {
        keys[i] = key_of(requests[i].bytes, requests[i].length);
        if (stored_capacity) __builtin_prefetch(stored_slot(&keys[i], 0));
        if (added) __builtin_prefetch(&added->slots[keys[i].hash & (added->capacity - 1)]);
    }
    for (size_t i = 0; i < count && stored_capacity; i++)
        for (uint32_t probe = 0; probe < PREFETCHED_PROBES && stored_slot(&keys[i], probe)->offset; probe++)
            __builtin_prefetch(GET(*stored_slot(&keys[i], probe)));
    for (size_t i = 0; i < count; i++) SET(*requests[i].result, intern(&keys[i]));
}

const Symbol *symbol_find(const char *bytes, size_t length) {
    const Key key = key_of(bytes, length);
    return find(&key);
}

char *symbol_with_dots(const Symbol *name) {
    char *text = memory_allocate(name->length + 1U);
    for (size_t i = 0; i < name->length; i++) text[i] = (char)dot_for_slash(name->text[i]);
    return text;
}

void symbol_adopt_stored(const SymbolLink *slots, uint32_t capacity) {
    ASSERT(!table, "symbols were interned before the snapshot's were adopted");
    stored_slots = slots;
    stored_capacity = capacity;
}
