/* A symbol is in one of three tables, which are searched in turn. The snapshot's and that of the symbols added for ever
 * only grow, so readers take no lock. The third counts each symbol's holds under the lock, and frees it with the last.
 */
#include "symbol.h"
#include "base/hash.h"
#include "base/lock.h"
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { CHUNK_SIZE = 4096 };

typedef struct {
    const char *bytes;
    size_t length;
    uint32_t hash;
} Key;

/* Its Symbol follows it. */
typedef struct {
    uint32_t holds;
} Held;

static const HashTable *stored;
static HashLink added;
static struct {
    HashTable *table;
    size_t size;
    char *unused; /* The rest of the chunk that was borrowed last. */
    size_t unused_size;
} held;
static MUTEX(RANK_SYMBOLS) table_lock;

static Key key_of(const char *bytes, size_t length) {
    return (Key){bytes, length, (uint32_t)XXH3_64bits(bytes, length)};
}

static ALWAYS_INLINE Symbol *find_in(const HashTable *table, const Key *key) {
    FOR_HASHED(link, table, key->hash) {
        Symbol *symbol = space_at(link);
        if (symbol->length == key->length && !memcmp(symbol->text, key->bytes, key->length)) return symbol;
    }
    return NULL;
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
static Held *record_of(Symbol *symbol) { return (Held *)symbol - 1; }

static void *borrow(size_t size) {
    if (size > held.unused_size) {
        if (held.unused_size) space_give_back(held.unused, held.unused_size);
        held.unused_size = size > CHUNK_SIZE ? size : CHUNK_SIZE;
        held.unused = space_borrow(held.unused_size);
    }
    held.unused_size -= size;
    return (held.unused += size) - size;
}

static Symbol *add_held(const Key *key) {
    Symbol *symbol = fill(symbol_in(borrow(held_size(key->length))), key);
    hash_insert(&held.table, key->hash, space_offset(symbol));
    __atomic_store_n(&held.size, held.size + held_size(key->length), __ATOMIC_RELAXED);
    return symbol;
}

static void remove_held(Held *record) {
    const Symbol *symbol = symbol_in(record);
    const size_t size = held_size(symbol->length);
    hash_remove(held.table, symbol->hash, space_offset(symbol));
    __atomic_store_n(&held.size, held.size - size, __ATOMIC_RELAXED);
    space_give_back(memset(record, 0, size), size);
}

/* A held symbol that is wanted for ever keeps its address, and gets a hold that nothing releases. */
static const Symbol *look_up_locked(SymbolHolder *holder, const Key *key, bool may_add) {
    ASSERT_LOCKED_LAST(&table_lock);
    Symbol *symbol = find_in(GET(added), key);
    if (symbol) return symbol;
    symbol = find_in(held.table, key);
    if (!symbol && !may_add) return NULL;
    ASSERT(key->length <= SYMBOL_MAX_LENGTH, "a symbol of %zu bytes", key->length);
    if (!symbol && holder) symbol = add_held(key);
    if (symbol)
        record_of(symbol)->holds++;
    else
        symbol = fill(space_allocate_meta(symbol_size(key->length)), key);
    if (holder)
        VEC_PUSH(holder, space_offset(record_of(symbol)));
    else
        hash_insert_shared(&added, key->hash, space_offset(symbol));
    return symbol;
}

static const Symbol *find_lasting(const Key *key) { return find_in(stored, key) ?: find_in(GET_ACQUIRE(added), key); }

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
    Key keys[SYMBOL_BATCH];
    for (size_t i = 0; i < count; i++) {
        keys[i] = key_of(requests[i].bytes, requests[i].length);
        hash_prefetch(stored, keys[i].hash);
        hash_prefetch(GET_ACQUIRE(added), keys[i].hash);
    }
    for (size_t i = 0; i < count && stored; i++) __builtin_prefetch(space_at(hash_first(stored, keys[i].hash)));
    size_t missing[SYMBOL_BATCH], missing_count = 0;
    for (size_t i = 0; i < count; i++) {
        const Symbol *symbol = find_lasting(&keys[i]);
        SET(*requests[i].result, symbol);
        if (!symbol) missing[missing_count++] = i;
    }
    if (!missing_count) return;
    mutex_lock(&table_lock);
    for (size_t i = 0; i < missing_count; i++) hash_prefetch(held.table, keys[missing[i]].hash);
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

void symbol_adopt_stored(const HashTable *table) {
    ASSERT(!added.offset && !held.table, "symbols were interned before the snapshot's were adopted");
    stored = table;
}
