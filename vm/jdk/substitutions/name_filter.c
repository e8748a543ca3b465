/* A filter is a Bloom filter in a long[], in which each hash sets three bits of one word. It passes one absent name in
 * 600. It is made from the hashes by which the jar's own reader looks for names, so the VM reads no jar for it. */
#include "vm/jdk/substitutions/name_filter.h"
#include "vm/core/classes/access.h"
#include "vm/core/classes/load.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/roots.h"
#include "vm/core/objects/text.h"
#include "vm/core/threads/debugging.h"
#include "vm/jdk/class_path_fields.h"
#include "vm/jdk/intrinsics/intrinsics.h"
#include "vm/options/release.h"

enum { HASHES_PER_WORD = 2, SEARCHES_BEFORE_FILTER = 16, HASH_FACTOR = 31 };

static bool is_off;

void name_filter_turn_off(void) { __atomic_store_n(&is_off, true, __ATOMIC_RELAXED); }

static bool is_plain_character(uint8_t c) {
    return (uint8_t)((c | ' ') - 'a') <= 'z' - 'a' || (uint8_t)(c - '-') <= '9' - '-' || c == '$' || c == '_';
}

/* Whether a URL keeps the name as it is, with nothing to escape or resolve. */
static bool is_plain(Text name) {
    enum { MAX_LENGTH = 1024 };
    const uint8_t *text = name.bytes.data;
    const size_t length = name.bytes.length;
    if (name.coder != CODER_LATIN1 || !length || length > MAX_LENGTH || text[0] == '/') return false;
    for (size_t i = 0; i < length; i++)
        if (!is_plain_character(text[i]) || (text[i] == '.' && (i + 1 == length || text[i + 1] == '/'))) return false;
    return true;
}

static uint32_t hash_factor_to_the(size_t exponent) {
    uint32_t power = 1;
    for (uint32_t square = HASH_FACTOR; exponent; exponent /= 2, square *= square)
        if (exponent & 1) power *= square;
    return power;
}

bool name_filter_may_answer(Ref name) {
    return name && !is_debugged() && !has_security_manager() && is_plain(string_text(name));
}

bool name_filter_key(Ref name, FilterKey *key) {
    if (__atomic_load_n(&is_off, __ATOMIC_RELAXED) || !name_filter_may_answer(name)) return false;
    const Text text = string_text(name);
    const uint32_t hash = (uint32_t)hash_latin1(FIELD(Ref, name, "java/lang/String", "value"));
    const bool lacks_slash = text.bytes.data[text.bytes.length - 1] != '/';
    *key =
        (FilterKey){lacks_slash ? hash * HASH_FACTOR + '/' : hash, hash_factor_to_the(text.bytes.length + lacks_slash)};
    return true;
}

static uint64_t *word_for(Ref filter, uint32_t hash, uint64_t *bits) {
    const uint64_t mixed = hash * UINT64_C(0x9e3779b97f4a7c15);
    *bits = UINT64_C(1) << (mixed >> 14 & 63) | UINT64_C(1) << (mixed >> 20 & 63) | UINT64_C(1) << (mixed >> 26 & 63);
    return (uint64_t *)array_data(filter) + ((mixed >> 32) * (uint64_t)array_length(filter) >> 32);
}

static bool may_have(Ref filter, uint32_t hash) {
    uint64_t bits;
    const uint64_t word = *word_for(filter, hash, &bits);
    return (word & bits) == bits;
}

static uint32_t hash_text(const char *text) {
    uint32_t hash = 0;
    while (*text) hash = hash * HASH_FACTOR + (uint8_t)*text++;
    return hash;
}

/* Under META-INF/versions/N/, for any release up to the JDK's own. */
static bool may_have_version(Ref filter, FilterKey key) {
    enum { FIRST_VERSION = 8 };
    const uint32_t folder = CACHED(hash_text("META-INF/versions/"));
    for (uint32_t version = FIRST_VERSION; version <= vm_release->feature; version++) {
        const uint32_t tens = version < 10 ? folder : folder * HASH_FACTOR + '0' + version / 10;
        const uint32_t prefix = (tens * HASH_FACTOR + '0' + version % 10) * HASH_FACTOR + '/';
        if (may_have(filter, prefix * key.prefix_factor + key.hash)) return true;
    }
    return false;
}

static Ref filter_of(Ref loader) {
    return __atomic_load_n(&FIELD(Ref, loader, URL_LOADER, "vmFilter"), __ATOMIC_ACQUIRE);
}

bool name_filter_exists(Ref loader) { return filter_of(loader); }

bool name_filter_excludes(Ref loader, FilterKey key) {
    const Ref filter = filter_of(loader);
    return filter && !may_have(filter, key.hash) &&
           !(FIELD(bool, loader, URL_LOADER, "vmHasVersions") && may_have_version(filter, key));
}

bool name_filter_is_due(Ref loader) {
    int32_t *searches = &FIELD(int32_t, loader, URL_LOADER, "vmSearches");
    return __atomic_load_n(searches, __ATOMIC_RELAXED) < SEARCHES_BEFORE_FILTER &&
           __atomic_add_fetch(searches, 1, __ATOMIC_RELAXED) == SEARCHES_BEFORE_FILTER;
}

void name_filter_postpone(Ref loader) {
    __atomic_store_n(&FIELD(int32_t, loader, URL_LOADER, "vmSearches"), 0, __ATOMIC_RELAXED);
}

bool name_filter_attach(Thread *t, Ref loader, Ref hashes, int32_t stride, bool has_versions) {
    const int32_t length = array_length(root_local(t, hashes));
    const Ref filter = array_new(t, class_primitive_array(TYPE_LONG), length / stride / HASHES_PER_WORD + 1);
    if (!filter) return false;
    for (int32_t i = 0; i < length; i += stride) {
        uint64_t bits, *word = word_for(filter, ((const uint32_t *)array_data(hashes))[i], &bits);
        *word |= bits;
    }
    FIELD(bool, loader, URL_LOADER, "vmHasVersions") = has_versions;
    SET_REF_FIELD(loader, URL_LOADER, "vmFilter", filter);
    return true;
}
