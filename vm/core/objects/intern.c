/* The weak table of interned strings. */
#include "base/hash.h"
#include "vm/core/objects/roots.h"
#include "vm/core/objects/string.h"
#include "vm/core/objects/text.h"
#include "vm/core/threads/long_work.h"
#include <xxhash.h>

enum { FIRST_ROOM = 3000 /* Holds what the library interns as it boots. */ };
/* A table grows in one step, which must not hold up a safepoint. So a large one takes no more strings. */
enum { MOST_IN_FIRST = 90000, OVERFLOW_TABLES = 1024 };

static MUTEX(RANK_OBJECTS) lock;
static HashTable *strings;   /* By their text, so an entry stays where it is when its string moves. */
static HashTable **overflow; /* The tables that share the rest by their hashes; NULL until they are needed. */

static HashTable *overflow_for(uint32_t hash) { return overflow ? overflow[hash % OVERFLOW_TABLES] : NULL; }

/* Runs the statement for each interned string with this hash. */
#define FOR_INTERNED(string, hash) \
    for (int part_ = 0; part_ < 2; part_++) FOR_HASHED(string, part_ ? overflow_for(hash) : strings, hash)

static uint32_t text_hash(Text text) { return (uint32_t)XXH3_64bits(text.bytes.data, text.bytes.length); }

static bool text_equals(Text a, Text b) {
    return a.coder == b.coder && a.bytes.length == b.bytes.length &&
           !memcmp(a.bytes.data, b.bytes.data, a.bytes.length);
}

static bool *interned_flag(Ref string) { return &FIELD(bool, string, "java/lang/String", "vmIsInterned"); }

static Ref find(Text text, uint32_t hash) {
    FOR_INTERNED(string, hash) {
        if (text_equals(text, string_text(string))) return string;
    }
    return 0;
}

static void add(uint32_t hash, Ref string) {
    if (!strings) hash_grow(&strings, FIRST_ROOM);
    const bool is_full = strings->count >= MOST_IN_FIRST;
    if (is_full && !overflow) overflow = memory_allocate(OVERFLOW_TABLES * sizeof(HashTable *));
    hash_insert(is_full ? &overflow[hash % OVERFLOW_TABLES] : &strings, hash, string);
    *interned_flag(string) = true;
    root_note(string);
}

/* The interned string with this text. If there is none, `candidate` becomes it, unless that is null. */
static Ref find_or_add(Text text, uint32_t hash, Ref candidate) {
    mutex_lock(&lock);
    const Ref found = find(text, hash);
    if (!found && candidate) add(hash, candidate);
    mutex_unlock(&lock);
    return found ? found : candidate;
}

Ref string_try_intern(Ref string) {
    if (*interned_flag(string)) return string;
    const Text text = string_text(string);
    return work_is_long(text.bytes.length) ? 0 : find_or_add(text, text_hash(text), string);
}

static bool is_rooted_since(const Thread *t, RootScope scope, Ref object) {
    while (scope < t->local_roots.count && t->local_roots.items[scope] != object) scope++;
    return scope < t->local_roots.count;
}

/* Gives a string with this hash that has not been rooted since `scope`. If there is none, `candidate` is interned. */
static Ref next_rival_or_add(const Thread *t, RootScope scope, uint32_t hash, Ref candidate) {
    Ref rival = 0;
    mutex_lock(&lock);
    FOR_INTERNED(string, hash) {
        if (!is_rooted_since(t, scope, string)) rival = string;
    }
    if (!rival) add(hash, candidate);
    mutex_unlock(&lock);
    return rival ? rival : candidate;
}

/* Of a string whose text is to be read by a blocked thread. */
static Text rooted_text(Thread *t, Ref string) {
    root_local(t, FIELD(Ref, root_local(t, string), "java/lang/String", "value"));
    return string_text(string);
}

/* Long texts are hashed and compared by a blocked thread, and so outside the lock. */
static Ref intern_long(Thread *t, Ref string) {
    const Text text = rooted_text(t, string);
    const RootScope compared = scope_open(t);
    long_work_block(t);
    const uint32_t hash = text_hash(text);
    thread_unblock(t);
    Ref found;
    for (bool is_equal = false; !is_equal && (found = next_rival_or_add(t, compared, hash, string)) != string;) {
        const Text rival = rooted_text(t, found);
        long_work_block(t);
        is_equal = text_equals(text, rival);
        thread_unblock(t);
    }
    return found;
}

Ref string_intern(Thread *t, Ref string) { return root_local(t, string_try_intern(string) ?: intern_long(t, string)); }

Ref string_of_symbol(Thread *t, const Symbol *symbol) {
    const Text text = {{(const uint8_t *)symbol->text, symbol->length}, CODER_LATIN1};
    if (!bytes_are_ascii(text.bytes)) {
        const Ref decoded = string_from_utf8(t, symbol->text, symbol->length);
        return decoded ? string_intern(t, decoded) : 0;
    }
    const uint32_t hash = text_hash(text);
    const Ref known = find_or_add(text, hash, 0);
    if (known) return root_local(t, known);
    gc_buffer_switch(&t->buffer);
    const Ref string = string_from_text(t, text);
    gc_buffer_switch(&t->buffer);
    return string ? root_local(t, find_or_add(text, hash, string)) : 0;
}

void intern_update(Ref (*update)(Ref string)) {
    ASSERT_WORLD_STOPPED();
    hash_sweep(strings, update);
    for (size_t i = 0; overflow && i < OVERFLOW_TABLES; i++) hash_sweep(overflow[i], update);
}
