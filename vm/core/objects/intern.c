/* The weak table of interned strings. */
#include "vm/core/objects/collection.h"
#include "vm/core/objects/roots.h"
#include "vm/core/objects/string.h"
#include "vm/core/objects/text.h"
#include "vm/core/threads/leaf.h"
#include <pthread.h>
#include <xxhash.h>

enum { INITIAL_CAPACITY = 4096 /* Holds what the library interns as it boots. */ };
/* A start interns thousands of strings, and would spend its time in long probes and in rehashing. */
enum { FAST_GROWTH_LIMIT = 16384 };

/* Empty when `string` is null. */
typedef struct {
    uint32_t hash;
    Ref string;
} Entry;

static Entry initial_entries[INITIAL_CAPACITY];

/* Open addressing with linear probing, at most three quarters full. */
static struct {
    pthread_mutex_t lock;
    Entry *entries;
    size_t mask, count;
} table = {PTHREAD_MUTEX_INITIALIZER, initial_entries, INITIAL_CAPACITY - 1, 0};

static uint32_t text_hash(Text text) { return (uint32_t)XXH3_64bits(text.bytes.data, text.bytes.length); }

static bool text_equals(Text a, Text b) {
    return a.coder == b.coder && a.bytes.length == b.bytes.length &&
           !memcmp(a.bytes.data, b.bytes.data, a.bytes.length);
}

static void place(Entry entry) {
    size_t i = entry.hash & table.mask;
    while (table.entries[i].string) i = (i + 1) & table.mask;
    table.entries[i] = entry;
}

static void grow(void) {
    Entry *old = table.entries;
    const size_t old_capacity = table.mask + 1;
    const size_t capacity = old_capacity * (old_capacity <= FAST_GROWTH_LIMIT ? 4 : 2);
    table.entries = memory_allocate(capacity * sizeof(Entry));
    table.mask = capacity - 1;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].string) place(old[i]);
    if (old != initial_entries) free(old);
}

static bool *interned_flag(Ref string) { return &FIELD(bool, string, "java/lang/String", "vmIsInterned"); }

/* The interned string with this text. If there is none, `candidate` becomes it, unless that is null. */
static Ref find_or_add(Text text, uint32_t hash, Ref candidate) {
    pthread_mutex_lock(&table.lock);
    Entry *entry = &table.entries[hash & table.mask];
    while (entry->string && (entry->hash != hash || !text_equals(text, string_text(entry->string))))
        entry = &table.entries[(size_t)(entry + 1 - table.entries) & table.mask];
    const Ref found = entry->string;
    if (!found && candidate) {
        *entry = (Entry){hash, candidate};
        *interned_flag(candidate) = true;
        if (++table.count > table.mask / 4 * 3) grow();
    }
    pthread_mutex_unlock(&table.lock);
    return found ? found : candidate;
}

static Ref intern(Ref string) {
    if (*interned_flag(string)) return string;
    const Text text = string_text(string);
    return find_or_add(text, text_hash(text), string);
}
LEAF(LEAF_TOTAL, intern, "java/lang/String.intern()");

Ref string_intern(Thread *t, Ref string) { return root_local(t, intern(string)); }

Ref string_of_symbol(Thread *t, const Symbol *symbol) {
    const Text text = {{(const uint8_t *)symbol->text, symbol->length}, CODER_LATIN1};
    if (!bytes_are_ascii(text.bytes)) {
        const Ref decoded = string_from_utf8(t, symbol->text, symbol->length);
        return decoded ? string_intern(t, decoded) : 0;
    }
    const uint32_t hash = text_hash(text);
    Ref string = find_or_add(text, hash, 0);
    if (!string && (string = string_from_text(t, text))) string = find_or_add(text, hash, string);
    return root_local(t, string);
}

/* Starts at an empty entry, so that each cluster is met from its beginning. What follows a removal in its cluster is
 * placed afresh, which can only move it back. */
void intern_remove_dead(void) {
    size_t start = 0;
    while (table.entries[start].string) start++;
    bool cluster_has_gap = false;
    for (size_t i = 1; i <= table.mask; i++) {
        Entry *slot = &table.entries[(start + i) & table.mask];
        const Entry entry = *slot;
        if (!entry.string) {
            cluster_has_gap = false;
        } else if (!gc_is_live(entry.string)) {
            slot->string = 0;
            table.count--;
            cluster_has_gap = true;
        } else if (cluster_has_gap) {
            slot->string = 0;
            place(entry);
        }
    }
}
