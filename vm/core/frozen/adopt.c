/* Adoption lets a program's own loaders use stored classes.
 *
 * A snapshot can store a class by name only where the VM knows what the search for that name would find. Any other
 * class is stored with no loader, under a hash of its bytes. The loader runs as ever and hands over the bytes that it
 * has found. If they match, and it resolves the supertypes to the very classes that the stored one was laid out on, the
 * stored class is what a definition would have made, and the loader takes it over with its code. Its other links may
 * lead elsewhere in this run, so each is guarded (guard.h).
 *
 * Layout and access checks also rest on which classes share a run-time package. So the classes that one loader defined
 * in training form a family, which goes to one loader, and that takes no other family. A class has one owner in a
 * process, even if that is unloaded, and never freezes again; a second loader parses its own copy. */
#include "vm/core/frozen/adopt.h"
#include "frozen.h"
#include "hierarchy.h"
#include "source.h"
#include "vm/core/classes/module.h"
#include "vm/core/threads/thread.h"

static MUTEX(RANK_CLASSES) claim_lock;

ContentHash adopt_content_of(const ClassDefinition *definition, bool trusted, bool vm_annotations) {
    const uint64_t hidden_name = definition->hidden && definition->name ? definition->name->hash : 0;
    const uint64_t nest = definition->nest_host ? GET(definition->nest_host->name)->hash | 1U : 0;
    const uint64_t manner = (uint64_t)definition->hidden << 2 | (uint64_t)trusted << 1 | vm_annotations;
    return content_hash_of(definition->bytes, (hidden_name << 32 | nest) ^ manner << 1);
}

static bool may_take(const Loader *loader, const Class *cls) {
    const ClassSource *family = GET(cls->source);
    if (!class_has_no_loader(cls)) return false;
    if (family->path_index != LOADER_NONE) return loader == loader_builtin(family->path_index);
    if (loader_is_builtin(loader)) return false;
    return loader->family.offset ? GET(loader->family) == family : !*GET(family->domain);
}

Class *adopt_find(const Loader *loader, const ContentHash *content) {
    FOR_HASHED(link, GET(loader_builtin(LOADER_NONE)->table), content->words[0]) {
        Class *cls = space_at(link);
        if (content_equals(&cls->content, content) && may_take(loader, cls) &&
            !(cls->flags & CLASS_IN_NAMED_MODULE) == !module_name_of(loader, GET(cls->package)))
            return cls;
    }
    return NULL;
}

/* The bytes of a constant after its tag. The class file is one that has been parsed before. */
static size_t constant_size(PoolTag tag, const uint8_t *body) {
    switch (tag) {
    case POOL_UNUSED: return 0;
    case POOL_UTF8: return 2U + read_be16(body);
    case POOL_LONG:
    case POOL_DOUBLE: return 8;
    case POOL_METHOD_HANDLE: return 3;
    case POOL_CLASS:
    case POOL_STRING:
    case POOL_METHOD_TYPE: return 2;
    default: return 4;
    }
}

/* A String may come before the text that it names, so the texts are filled in first. */
static void fill_constants(const Class *cls, Bytes class_file, PoolTag wanted) {
    enum { POOL_START = 10 };
    const uint8_t *next = class_file.data + POOL_START;
    SymbolBatch texts = {0};
    for (uint16_t i = 1; i < cls->pool_count; i++) {
        const PoolTag tag = pool_tag(cls, i);
        const uint8_t *body = next + (tag != POOL_UNUSED);
        next = body + constant_size(tag, body);
        if (tag != wanted || pool_entry(cls, i)->symbol.offset) continue;
        if (tag == POOL_UTF8)
            symbol_batch_add(&texts, (Bytes){body + 2, read_be16(body)}, &pool_entry(cls, i)->symbol);
        else
            SET(pool_entry(cls, i)->symbol, pool_symbol(cls, read_be16(body)));
    }
    symbol_batch_flush(&texts);
}

bool adopt_claim(Class *cls, const ClassDefinition *definition) {
    NO_COLLECTION(); /* The writer, which runs in a stop, must not meet a class with a loader but no texts. */
    Loader *loader = definition->loader;
    mutex_lock(&claim_lock);
    const bool claimed = may_take(loader, cls);
    if (claimed) {
        SET(loader->family, GET(cls->source));
        *GET(GET(cls->source)->domain) = true;
        if (definition->keeper) SET(definition->keeper->family, GET(cls->source));
        SET(cls->keeper, definition->keeper);
        SET(cls->loader, loader);
    }
    mutex_unlock(&claim_lock);
    if (!claimed) return false;
    if (!(cls->flags & CLASS_FROM_JAR)) {
        fill_constants(cls, definition->bytes, POOL_UTF8);
        fill_constants(cls, definition->bytes, POOL_STRING);
    }
    adopt_companion(GET(cls->array_class), cls);
    return true;
}

/* No definition has this manner, so no loader adopts a version. */
ContentHash adopt_content_of_version(Bytes class_file) { return content_hash_of(class_file, 1); }

Class *adopt_version(const Class *cls, const ContentHash *content, Bytes class_file) {
    NO_COLLECTION();
    FOR_HASHED(link, GET(loader_builtin(LOADER_NONE)->table), content->words[0]) {
        Class *version = space_at(link);
        if (GET(version->origin) != cls || !content_equals(&version->content, content) || !class_has_no_loader(version))
            continue;
        fill_constants(version, class_file, POOL_UTF8);
        fill_constants(version, class_file, POOL_STRING);
        adopt_companion(version, cls);
        return version;
    }
    return NULL;
}

void adopt_companion(Class *cls, const Class *host) {
    mutex_lock(&claim_lock);
    for (; cls && class_has_no_loader(cls); cls = GET(cls->array_class)) {
        SET(cls->keeper, GET(host->keeper));
        SET(cls->loader, GET(host->loader));
        segment_add_class(&class_keeper(host)->segments, cls);
    }
    mutex_unlock(&claim_lock);
}
