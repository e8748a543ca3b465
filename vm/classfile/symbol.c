/* A symbol is in one of three tables, which are searched in turn. The snapshot's and that of the symbols added for ever
 * only grow, so readers take no lock. The third counts each symbol's holds under the lock, and frees it with the last.
 */
#include "symbol.h"
#include "base/lock.h"
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_CAPACITY = 256, GROWTH = 4, PREFETCHED_PROBES = 3, CHUNK_SIZE = 4096 };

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

/* Its Symbol follows it. */
typedef struct Held {
    LINK(struct Held) next;
    uint32_t holds;
} Held;
typedef LINK(Held) HeldLink;

static struct {
    HeldLink *chains;
    uint32_t capacity, count;
    size_t size;
    char *unused; /* The rest of the chunk that was borrowed last. */
    size_t unused_size;
} held;

static const SymbolLink *stored_slots;
static uint32_t stored_capacity;
static Table *table;
static MUTEX(RANK_SYMBOLS) table_lock;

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

static Symbol *fill(Symbol *symbol, const Key *key) {
    symbol->hash = key->hash;
    symbol->length = (uint16_t)key->length;
    memcpy(symbol->text, key->bytes, key->length);
    return symbol;
}

static size_t symbol_size(size_t length) { return offsetof(Symbol, text) + length + 1; }
static size_t held_size(size_t length) { return ALIGN_UP(sizeof(Held) + symbol_size(length), 8); }
static Symbol *symbol_in(Held *record) { return (Symbol *)(record + 1); }
static HeldLink *chain_of(uint32_t hash) { return &held.chains[hash & (held.capacity - 1)]; }

static Held *find_held(const Key *key) {
    Held *record = held.count ? GET(*chain_of(key->hash)) : NULL;
    while (record && !matches(symbol_in(record), key)) record = GET(record->next);
    return record;
}

static void chain(Held *record) {
    HeldLink *head = chain_of(symbol_in(record)->hash);
    record->next.offset = head->offset;
    SET(*head, record);
}

static void grow_chains(void) {
    HeldLink *const old = held.chains;
    const uint32_t old_capacity = held.capacity;
    held.capacity = old ? old_capacity * GROWTH : FIRST_CAPACITY;
    held.chains = memory_allocate(held.capacity * sizeof *held.chains);
    for (uint32_t i = 0; i < old_capacity; i++) {
        for (Held *record = GET(old[i]), *next; record; record = next) {
            next = GET(record->next);
            chain(record);
        }
    }
    free(old);
}

static void *borrow(size_t size) {
    if (size > held.unused_size) {
        if (held.unused_size) space_give_back(held.unused, held.unused_size);
        held.unused_size = size > CHUNK_SIZE ? size : CHUNK_SIZE;
        held.unused = space_borrow(held.unused_size);
    }
    held.unused_size -= size;
    return (held.unused += size) - size;
}

static Held *add_held(const Key *key) {
    if (held.count >= held.capacity / 2) grow_chains();
    Held *record = borrow(held_size(key->length));
    fill(symbol_in(record), key);
    chain(record);
    held.count++;
    held.size += held_size(key->length);
    return record;
}

static void remove_held(Held *record) {
    uint32_t *link = &chain_of(symbol_in(record)->hash)->offset;
    while (*link != space_offset(record)) link = &((Held *)space_at(*link))->next.offset;
    *link = record->next.offset;
    const size_t size = held_size(symbol_in(record)->length);
    held.count--;
    held.size -= size;
    space_give_back(memset(record, 0, size), size);
}

/* A held symbol that is wanted for ever keeps its address, and gets a hold that nothing releases. */
static const Symbol *look_up_locked(SymbolHolder *holder, const Key *key, bool may_add) {
    const Symbol *symbol = find_added(key);
    if (symbol) return symbol;
    Held *record = find_held(key);
    if (!record && !may_add) return NULL;
    ASSERT(key->length <= SYMBOL_MAX_LENGTH, "a symbol of %zu bytes", key->length);
    if (!record && holder) record = add_held(key);
    if (record) record->holds++;
    symbol = record ? symbol_in(record) : fill(space_allocate_meta(symbol_size(key->length)), key);
    if (holder) {
        VEC_PUSH(holder, space_offset(record));
    } else {
        if (!table || table->count >= table->capacity / 4 * 3) grow();
        insert(table, key->hash, symbol);
    }
    return symbol;
}

static const Symbol *find_lasting(const Key *key) { return find_stored(key) ?: find_added(key); }

static const Symbol *look_up(SymbolHolder *holder, const Key *key, bool may_add) {
    const Symbol *symbol = find_lasting(key);
    if (symbol) return symbol;
    mutex_lock(&table_lock);
    symbol = look_up_locked(holder, key, may_add);
    mutex_unlock(&table_lock);
    return symbol;
}

const Symbol *symbol_intern_for(SymbolHolder *holder, const char *bytes, size_t length) {
    const Key key = key_of(bytes, length);
    return look_up(holder, &key, true);
}

void symbol_batch_flush(SymbolBatch *batch) {
    const SymbolRequest *requests = batch->requests;
    const size_t count = batch->count;
    batch->count = 0;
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
    size_t missing[SYMBOL_BATCH], missing_count = 0;
    for (size_t i = 0; i < count; i++) {
        const Symbol *symbol = find_lasting(&keys[i]);
        SET(*requests[i].result, symbol);
        if (!symbol) missing[missing_count++] = i;
    }
    if (!missing_count) return;
    mutex_lock(&table_lock);
    for (size_t i = 0; i < missing_count && held.count; i++) __builtin_prefetch(GET(*chain_of(keys[missing[i]].hash)));
    for (size_t i = 0; i < missing_count; i++)
        SET(*requests[missing[i]].result, look_up_locked(batch->holder, &keys[missing[i]], true));
    mutex_unlock(&table_lock);
}

const Symbol *symbol_find(SymbolHolder *holder, const char *bytes, size_t length) {
    const Key key = key_of(bytes, length);
    return look_up(holder, &key, false);
}

void symbol_release(SymbolHolder *holder) {
    if (!holder->items) return;
    mutex_lock(&table_lock);
    for (size_t i = 0; i < holder->count; i++) {
        Held *record = space_at(holder->items[i]);
        ASSERT(record->holds, "the symbol %s was released more often than held", symbol_in(record)->text);
        if (!--record->holds) remove_held(record);
    }
    mutex_unlock(&table_lock);
    free(holder->items);
    *holder = (SymbolHolder){0};
}

void symbol_hand_over(SymbolHolder *from, SymbolHolder *to) {
    if (!from->items) return;
    mutex_lock(&table_lock);
    memcpy(VEC_EXTEND(to, from->count), from->items, from->count * sizeof *from->items);
    mutex_unlock(&table_lock);
    from->count = 0;
    symbol_release(from);
}

size_t symbol_held_size(void) { return __atomic_load_n(&held.size, __ATOMIC_RELAXED); }

size_t symbol_holder_size(const SymbolHolder *holder) {
    size_t size = 0;
    mutex_lock(&table_lock);
    for (size_t i = 0; i < holder->count; i++) {
        Held *record = space_at(holder->items[i]);
        size += held_size(symbol_in(record)->length) / record->holds;
    }
    mutex_unlock(&table_lock);
    return size;
}

char *symbol_with_dots(const Symbol *name) {
    char *text = memory_allocate(name->length + 1U);
    for (size_t i = 0; i < name->length; i++) text[i] = (char)dot_for_slash(name->text[i]);
    return text;
}

void symbol_adopt_stored(const SymbolLink *slots, uint32_t capacity) {
    ASSERT(!table && !held.count, "symbols were interned before the snapshot's were adopted");
    stored_slots = slots;
    stored_capacity = capacity;
}
