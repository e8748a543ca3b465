/* The weak table of interned strings. */
#include "base/hash.h"
#include "vm/core/objects/collection.h"
#include "vm/core/objects/roots.h"
#include "vm/core/objects/string.h"
#include "vm/core/objects/text.h"
#include "vm/core/threads/leaf.h"
#include <xxhash.h>

enum { FIRST_ROOM = 3000 /* Holds what the library interns as it boots. */ };

static MUTEX(RANK_OBJECTS) lock;
static HashTable *strings; /* By their text, so an entry stays where it is when its string moves. */

static uint32_t text_hash(Text text) { return (uint32_t)XXH3_64bits(text.bytes.data, text.bytes.length); }

static bool text_equals(Text a, Text b) {
    return a.coder == b.coder && a.bytes.length == b.bytes.length &&
           !memcmp(a.bytes.data, b.bytes.data, a.bytes.length);
}

static bool *interned_flag(Ref string) { return &FIELD(bool, string, "java/lang/String", "vmIsInterned"); }

static Ref find(Text text, uint32_t hash) {
    FOR_HASHED(string, strings, hash) {
        if (text_equals(text, string_text(string))) return string;
    }
    return 0;
}

/* The interned string with this text. If there is none, `candidate` becomes it, unless that is null. */
static Ref find_or_add(Text text, uint32_t hash, Ref candidate) {
    mutex_lock(&lock);
    const Ref found = find(text, hash);
    if (!found && candidate) {
        if (!strings) hash_grow(&strings, FIRST_ROOM);
        hash_insert(&strings, hash, candidate);
        *interned_flag(candidate) = true;
    }
    mutex_unlock(&lock);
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

static Ref if_live(Ref string) { return gc_is_live(string) ? string : 0; }

void intern_update(Ref (*update)(Ref string)) {
    ASSERT_WORLD_STOPPED();
    hash_sweep(strings, update);
}

void intern_remove_dead(void) { intern_update(if_live); }
