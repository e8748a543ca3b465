/* The library can ask a URL with a handler of its own for a file in only one way: it makes the file's URL, connects,
 * and catches an exception. An application of 60 nested jars does that for each class and each jar, some 700,000 times
 * in a start, and nearly always in vain.
 *
 * Spring Boot's handler ends each such miss in a sorted array of the hashes of the jar's names, which it makes once and
 * never changes. So this looks into a filter of that same array first. A name that is not there gets null, as it would
 * from the bytecode, and every other call goes on to the bytecode. The VM reads no jar itself.
 *
 * As with the JDK's methods, that holds only for a handler whose code has been reviewed. */
#include "vm/jdk/substitutions/nested_jars.h"
#include "base/text.h"
#include "hierarchy.h"
#include "loader.h"
#include "vm/core/classes/access.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/string.h"
#include "vm/core/objects/text.h"
#include "vm/core/threads/call.h"
#include "vm/jdk/intrinsics/intrinsics.h"
#include "vm/jdk/replacement.h"
#include "vm/jdk/substitutions/body_hash.h"
#include <stdio.h>

#define URL "java/net/URL"
#define URL_LOADER "jdk/internal/loader/URLClassPath$Loader"
#define SPRING "org/springframework/boot/loader/"
#define HANDLER SPRING "net/protocol/jar/Handler"
#define ZIP_STRING SPRING "zip/ZipString"

/* What a miss runs through, from Handler.openConnection on. */
static const char helpers[] =
    ".parseURL Canonicalizer JarUrlConnection.getJarFile JarUrlConnection.getInputStream UrlJarFiles " SPRING
    "net/util/UrlDecoder " SPRING "jar/NestedJarFile.getEntry " SPRING "zip/ZipContent.open " ZIP_STRING;

/* By the first release of spring-boot-loader that has each. test/suites/nested-jars runs them all. */
static const uint32_t reviewed_handlers[] = {
    0xa4d2d79f, /* 3.2.0 */
    0xc877d4a6, /* 3.2.1 */
    0x2ea0e4df, /* 3.2.5 */
    0xa3781b59, /* 3.3.0 */
    0x1452d1fc, /* 3.4.8 and 3.5.4 */
    0xc3f4774b, /* 4.0.0 */
    0x292037e7, /* 4.2.0 */
};

static enum { UNREVIEWED, TRUSTED, DISTRUSTED } trust;

static bool is_trusted(void) { return __atomic_load_n(&trust, __ATOMIC_RELAXED) == TRUSTED; }

void nested_jars_give_way(const Class *cls) {
    static const char *const library[] = {URL, URL "StreamHandler", URL_LOADER, "sun/net/www/ParseUtil", HANDLER};
    const char *name = class_name(cls);
    bool is_involved = text_starts_with(name, SPRING) && strstr(helpers, strrchr(name, '/') + 1);
    for (size_t i = 0; i < COUNT_OF(library); i++) is_involved |= !strcmp(name, library[i]);
    if (is_involved) __atomic_store_n(&trust, DISTRUSTED, __ATOMIC_RELAXED);
}

static bool is_spring_class(const Class *cls, const Symbol *name) {
    return GET(cls->name) == name && GET(cls->loader) == loader_builtin(LOADER_APP);
}

/* With -Dloader.debug=true each miss is logged. */
static bool is_silent(void) {
    const Class *cls = loader_find_live(loader_builtin(LOADER_APP), SYMBOL(ZIP_STRING));
    const Field *field = cls ? class_declared_field(cls, SYMBOL("debug"), SYMBOL("L" SPRING "log/DebugLogger;")) : NULL;
    const Ref logger = field ? *(Ref *)field_static_address(field) : 0;
    return logger && is_spring_class(object_class(logger), SYMBOL(SPRING "log/DebugLogger$DisabledDebugLogger"));
}

static void review(const Class *loaded) {
    Drafts drafts = {.loader = GET(loaded->loader)};
    const Class *handler = drafts_find(&drafts, GET(loaded->name));
    const Method *open =
        class_declared_method(handler, SYMBOL("openConnection"), SYMBOL("(L" URL ";)L" URL "Connection;"));
    const uint32_t hash = open ? body_hash(&drafts, handler, open, helpers) : NO_BODY;
    drafts_release(&drafts);
    bool is_reviewed = false;
    for (size_t i = 0; i < COUNT_OF(reviewed_handlers); i++) is_reviewed |= reviewed_handlers[i] == hash;
    __atomic_compare_exchange_n(&trust, &(typeof(trust)){UNREVIEWED}, is_reviewed && is_silent() ? TRUSTED : DISTRUSTED,
                                false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    if (!vm_options.verbose_substitutions) return;
    printf("[substitutions] %-8s 0x%08x  %s\n", is_trusted() ? "attached" : "unknown", hash, HANDLER);
    fflush(stdout);
}

/* Whether `base` is jar:nested:FILE/!ENTRY!/, so that a name is simply put after it. */
static bool is_nested_root(Ref base) {
    const Ref path = FIELD(Ref, base, URL, "path");
    if (!path || FIELD(Ref, base, URL, "query") || FIELD(Ref, base, URL, "ref")) return false;
    char *text = string_to_utf8(path);
    const char *separator = strstr(text, "!/");
    const bool is_root = text_starts_with(text, "nested:") && separator && !separator[2];
    free(text);
    return is_root;
}

/* Null if `object` is. */
static Ref spring_field(Ref object, const Symbol *name, const Symbol *descriptor) {
    const Field *field = object ? class_find_field(object_class(object), name, descriptor) : NULL;
    return field ? __atomic_load_n((Ref *)object_field(object, field->offset), __ATOMIC_ACQUIRE) : 0;
}

/* The jar as the handler caches it. */
static Ref open_jar(Thread *t, Ref base) {
    Value connection, jar;
    return call_direct(t, KNOWN_METHOD(t, URL, "openConnection", "()L" URL "Connection;"), ARGS({.ref = base}),
                       &connection) &&
                   call_virtual(t, KNOWN_METHOD(t, URL "Connection", "setUseCaches", "(Z)V"),
                                ARGS(connection, {.i = true}), NULL) &&
                   call_virtual(t,
                                KNOWN_METHOD(t, "java/net/JarURLConnection", "getJarFile", "()Ljava/util/jar/JarFile;"),
                                &connection, &jar)
               ? jar.ref
               : 0;
}

/* A Bloom filter of the hashes, in which each sets three bits of one word. It passes one absent name in 600. */
enum { HASHES_PER_WORD = 2 };

static uint64_t *filter_word(Ref filter, uint32_t hash, uint64_t *bits) {
    const uint64_t mixed = hash * UINT64_C(0x9e3779b97f4a7c15);
    *bits = UINT64_C(1) << (mixed >> 14 & 63) | UINT64_C(1) << (mixed >> 20 & 63) | UINT64_C(1) << (mixed >> 26 & 63);
    return (uint64_t *)array_data(filter) + ((mixed >> 32) * (uint64_t)array_length(filter) >> 32);
}

static Ref make_filter(Thread *t, Ref hashes) {
    Class *longs = KNOWN_CLASS(t, "[J");
    const Ref filter = longs ? array_new(t, longs, array_length(hashes) / HASHES_PER_WORD + 1) : 0;
    for (int32_t i = 0; filter && i < array_length(hashes); i++) {
        uint64_t bits, *word = filter_word(filter, ((const uint32_t *)array_data(hashes))[i], &bits);
        *word |= bits;
    }
    return filter;
}

/* Gives the library's loader the filter of its jar, if that is a nested one. A multi-release jar lists its folders of
 * versions at its first miss outside META-INF, so this needs such a name. */
static bool borrow_index(Thread *t, Ref loader, Ref name) {
    const Ref base = FIELD(Ref, loader, URL_LOADER, "base");
    const Class *handler = object_class(FIELD(Ref, base, URL, "handler"));
    if (GET(object_class(loader)->name) != SYMBOL(URL_LOADER) || !is_spring_class(handler, SYMBOL(HANDLER)) ||
        !is_nested_root(base) || has_security_manager())
        return true;
    if (__atomic_load_n(&trust, __ATOMIC_RELAXED) == UNREVIEWED) review(handler);
    if (!is_trusted()) return true;
    const Ref jar = open_jar(t, base);
    Value entry;
    if (!jar ||
        !call_virtual(
            t, KNOWN_METHOD(t, "java/util/zip/ZipFile", "getEntry", "(Ljava/lang/String;)Ljava/util/zip/ZipEntry;"),
            ARGS({.ref = jar}, {.ref = name}), &entry))
        return false;
    if (entry.ref) {
        FIELD(int32_t, loader, URL_LOADER, "vmSearches") = 0;
        return true;
    }
    const Ref resources = spring_field(jar, SYMBOL("resources"), SYMBOL("L" SPRING "jar/NestedJarFileResources;")),
              content = spring_field(resources, SYMBOL("zipContent"), SYMBOL("L" SPRING "zip/ZipContent;")),
              versions =
                  spring_field(jar, SYMBOL("metaInfVersionsInfo"), SYMBOL("L" SPRING "jar/MetaInfVersionsInfo;")),
              folders = spring_field(versions, SYMBOL("directories"), SYMBOL("[Ljava/lang/String;"));
    const Ref hashes = spring_field(content, SYMBOL("nameHashLookups"), SYMBOL("[I"));
    if (!hashes || (versions && !folders)) return true;
    SET_REF_FIELD(loader, URL_LOADER, "vmVersions", folders);
    const Ref filter = make_filter(t, root_local(t, hashes));
    SET_REF_FIELD(loader, URL_LOADER, "vmFilter", filter);
    return filter;
}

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

static uint32_t hash_of(Ref latin1) {
    int32_t *known = &FIELD(int32_t, latin1, "java/lang/String", "hash");
    if (!*known) *known = (int32_t)hash_latin1(FIELD(Ref, latin1, "java/lang/String", "value"));
    return (uint32_t)*known;
}

/* One name is offered to each jar in turn, so the last plain one is kept. */
static bool is_plain_name(Ref name) {
    Ref *last = CACHED(root_global(0));
    if (name && __atomic_load_n(last, __ATOMIC_RELAXED) == name) return true;
    if (!name || !is_plain(string_text(name))) return false;
    __atomic_store_n(last, name, __ATOMIC_RELAXED);
    return true;
}

/* The handler hashes each name as if it ended in a slash. */
static bool has_hash(Ref filter, uint32_t hash, bool ends_in_slash) {
    uint64_t bits;
    const uint64_t word = *filter_word(filter, ends_in_slash ? hash : 31 * hash + '/', &bits);
    return (word & bits) == bits;
}

static uint32_t power_of_31(size_t exponent) {
    uint32_t power = 1;
    for (uint32_t square = 31; exponent; exponent /= 2, square *= square)
        if (exponent & 1) power *= square;
    return power;
}

static bool may_have(Ref loader, Ref filter, Ref name) {
    const Bytes text = string_text(name).bytes;
    const bool ends_in_slash = text.data[text.length - 1] == '/';
    const uint32_t hash = hash_of(name);
    const Ref folders = FIELD(Ref, loader, URL_LOADER, "vmVersions");
    for (int32_t i = 0; folders && i < array_length(folders); i++)
        if (has_hash(filter, hash_of(array_ref(folders, i)) * power_of_31(text.length) + hash, ends_in_slash))
            return true;
    return has_hash(filter, hash, ends_in_slash);
}

/* By then a search has loaded all of the handler's classes that the review looks at. */
enum { SEARCHES_BEFORE_INDEX = 8 };

static bool is_due_for_index(Ref loader, Ref name) {
    static const char metadata[] = "META-INF/";
    const Bytes text = string_text(name).bytes;
    int32_t *searches = &FIELD(int32_t, loader, URL_LOADER, "vmSearches");
    if (*searches >= SEARCHES_BEFORE_INDEX || memmem(text.data, text.length, metadata, sizeof metadata - 1))
        return false;
    return __atomic_add_fetch(searches, 1, __ATOMIC_RELAXED) == SEARCHES_BEFORE_INDEX;
}

/* (this, String), and before JDK 24 whether to ask the security manager. */
bool nested_jar_search(Thread *t, const Value *args, Value *result) {
    const Ref loader = args[0].ref, name = args[1].ref;
    if (!is_plain_name(name)) return replacement_hand_over(t, args, result);
    const Ref filter = __atomic_load_n(&FIELD(Ref, loader, URL_LOADER, "vmFilter"), __ATOMIC_ACQUIRE);
    if (filter) {
        if (!may_have(loader, filter, name) && is_trusted() && !has_security_manager()) return true;
    } else if (is_due_for_index(loader, name) && !borrow_index(t, loader, name)) {
        if (!exception_is(t, "java/lang/Exception")) return false;
        t->exception = 0; /* The bytecode will meet it too. */
    }
    return replacement_hand_over(t, args, result);
}
