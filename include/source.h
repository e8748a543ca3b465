/* Where a built-in loader found a class. A class has a source only if the same search is sure to find the same bytes
 * while the JDK and the class path stay the same, which is what lets a snapshot hold it. */
#pragma once
#include "base/memory.h"
#include "loader.h"

typedef enum {
    SOURCE_IMAGE,
    SOURCE_MODULE_JAR,
    SOURCE_CLASS_PATH,
    SOURCE_BOOT_PATH,   /* Never stored. The boot loader found it outside the image, or an agent changed it. */
    SOURCE_READ_JAR,    /* Never stored. A URLClassLoader has read the class from there. */
    SOURCE_CLAIMED_JAR, /* Never stored. A generator can name a jar too, so the writer looks into it. */
    SOURCE_CONTENT,     /* Only in a snapshot: the family of a class that waits for adoption. */
} SourceKind;

#define IMAGE_URL_PREFIX "jrt:/"
#define SOURCE_UNCONFIRMED UINT32_MAX

/* In a snapshot, the classes of one package and class path entry share one, and so do those of a family. */
typedef struct ClassSource {
    SourceKind kind;
    SymbolLink url; /* As the loader gave it. A snapshot has `path_index` instead, as paths change. */
    /* Among the entries of snapshot/class_path/class_path.h, or SOURCE_UNCONFIRMED. For a family, the BuiltinLoader
     * that it is bound to. */
    uint32_t path_index;
    /* Null until the package's first thaw; the loader keeps the object. For a family, not zero once a
     * loader has taken it. */
    LINK(Ref) domain;
} ClassSource;

/* Whether it is an entry of the module path or the class path. */
static inline bool source_is_entry(const ClassSource *source) {
    return source->kind == SOURCE_MODULE_JAR || source->kind == SOURCE_CLASS_PATH;
}
/* Whether a class from there can be stored by name. */
static inline bool source_is_searched(const ClassSource *source) {
    return source->kind == SOURCE_IMAGE || source_is_entry(source);
}

/* Whether it is from one of the JDK's own modules, or made by one. An image can hold an application's too. */
bool class_is_of_jdk(const Class *cls);

/* An agent can add to the boot path when the application's loader has a class of the same name already. So these
 * classes are the only ones over whose members two built-in loaders can disagree. */
static inline bool class_is_appended_to_boot(const Class *cls) {
    return GET(cls->loader) == loader_boot() && !(cls->flags & CLASS_TRUSTED) && !class_is_derived(cls);
}

/* Whether a public class of the stored source `own` is open to those of `user`, which may be NULL, with no export or
 * read that a manifest or the program can add, and another run thus lack. */
bool source_always_exports(const ClassSource *own, const Class *cls, const ClassSource *user);

/* How a snapshot follows the application loader's search. See snapshot/class_path/opening.h. All may collect garbage,
 * and false means that an exception is pending. */
typedef struct {
    /* Withdraws a frozen class of an entry unless the search would give it now, or throws. */
    void (*examine)(Thread *t, Class *cls);
    /* The code source of an examined class of the class path, and its manifest unless `manifest` is NULL. */
    bool (*describe_origin)(Thread *t, const Class *cls, Ref *url, Ref *manifest);
    /* The entry that the search has just read a class from, or -1 if that is not sure. Runs no Java. */
    int (*locate)(Thread *t, SourceKind kind, const char *url);
} SourceFollower;
/* NULL if no class of an entry is stored or will be. */
extern const SourceFollower *source_follower;

ClassSource *source_new(Loader *keeper, SourceKind kind, const char *url);
/* The source of a class that a built-in loader's own search has found at `url`, or NULL if it can have none. */
const ClassSource *source_of_search(Thread *t, Loader *loader, const Symbol *name, const char *url);

/* For any other class whose `url` is a jar's. */
const ClassSource *source_of_claim(const Thread *t, const Class *cls, const char *url);

/* Does for a frozen class of the platform or application loader what the loader's search would have done: defines or
 * checks its package, and gives its protection domain. Runs Java; null with an exception pending. */
Ref source_prepare(Thread *t, const Class *cls);

bool class_has_content(const Class *cls, Bytes class_file);

/* Whether the running native of ClassLoader serves a built-in loader's own search for a class. Thawing stands in for
 * that search, so it counts only if its methods are in the table of substitutions. */
bool source_search_is_asking(const Thread *t);
