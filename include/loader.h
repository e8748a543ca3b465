/* Class loaders as the VM sees them: a hash table of the classes that each has defined or initiated, and the segments
 * of those that it defined. Frozen classes sit in both, and both iterators skip them.
 * A loader that is not built in can be unloaded (unload.h), and its classes and records go with it.
 *
 * A hidden class that can die before its loader has a keeper: a record of the same type that finds no classes, but owns
 * the memory of that class and of those made for it. Its object is the Class object, and its parent the loader. */
#pragma once
#include "base/memory.h"
#include "ram_class.h"
#include "segment.h"

typedef VEC(Class *) ClassVec;
typedef VEC(Method *) MethodVec;

typedef enum {
    LOADER_BOOT,
    LOADER_PLATFORM,
    LOADER_APP,
    BUILTIN_LOADER_COUNT,
    /* Stands in for the owner of a stored class that has none yet. It is in no list, and its table goes by content. */
    LOADER_NONE = BUILTIN_LOADER_COUNT,
} BuiltinLoader;

struct Loader {
    HashLink table; /* By the hash of the name. Read without the lock. */
    Ref object;     /* Null for the boot loader, and for the other built-in ones until Java makes them. */
    LINK(const struct ClassSource) family; /* The stored classes that it may adopt, once it has adopted one. */
    LINK(Loader) parent;                   /* Null in a built-in loader. */
    SegmentList segments;
    MUTEX(RANK_LOADER) lock;
    HashLink packages;            /* Belongs to module.c. */
    LINK(struct Module) modules;  /* Likewise. */
    HashLink originals;           /* Belongs to transformation.c. */
    struct LoadRequest *requests; /* Belongs to load.c. */
    bool is_keeper;
    bool is_unreached; /* The marking that is under way has not yet found it to be alive. */
    bool is_dead;
    bool is_freed;        /* Only the record is left, for the stored classes that it had adopted. */
    VEC(Ref) kept;        /* See loader_keep. */
    Loader *next;         /* All live loaders, from the boot loader on. */
    Loader *next_reached; /* Belongs to unload.c. */
};

static inline Loader *loader_builtin(BuiltinLoader which) {
    return (Loader *)(space_base + (size_t)SPACE_LOADERS) + which;
}
static inline Loader *loader_boot(void) { return loader_builtin(LOADER_BOOT); }
static inline bool loader_is_builtin(const Loader *loader) { return space_offset(loader) < SPACE_STATE; }

void loader_initialize_builtins(void);
/* The record for a ClassLoader object, made on first sight; the boot loader for null. Does not collect garbage. */
Loader *loader_of(Ref object);
/* The same, but NULL if the ClassLoader has no record yet. */
Loader *loader_if_known(Ref object);

/* A keeper cannot die until loader_enlist_keeper, which must follow even if its class could not be defined. */
Loader *loader_new_keeper(Loader *loader);
void loader_enlist_keeper(Loader *keeper, Ref mirror);
/* Whether there is anything in the list but the built-in loaders. */
static inline bool loader_any_can_die(void) { return loader_builtin(LOADER_APP)->next; }

/* Whether `loader` is sure to live as long as `other` does. */
bool loader_outlives(const Loader *loader, const Loader *other);
/* Whether a link to `cls` stays safe to follow for as long as `holder` lives, though the class may be unloaded. */
bool loader_may_link(const Loader *holder, const Class *cls);

/* Zeroed and 8-aligned class space that lasts as long as the loader. The second is for what a snapshot sees as state.
 */
void *loader_allocate(Loader *loader, size_t size) __attribute__((returns_nonnull));
void *loader_allocate_state(Loader *loader, size_t size) __attribute__((returns_nonnull));
/* Adds to a table that lasts as long as the loader, and may be read without a lock. The caller excludes other writers.
 */
void loader_hash_insert(Loader *loader, HashLink *table, uint32_t hash, const void *value);
/* Holds the symbols that a class uses, for as long as it lives. */
static inline SymbolHolder *class_symbols(const Class *cls) { return segment_symbols(&class_keeper(cls)->segments); }
/* Keeps `object` alive as long as the loader is, without keeping the loader alive. */
void loader_keep(Loader *loader, Ref object);
/* The same for a class that the loader did not get by name. */
void loader_keep_class(Loader *loader, const Class *cls);

/* These need the world stopped. The first takes the dead loaders off the list, and frees what they own. A training run
 * keeps their classes for the snapshot, until it has too many or calls the second. */
void loader_release_dead(void);
void loader_stop_keeping_dead(void);
/* Whether a loader that dies now would keep its classes. */
bool loader_keeps_dead(void);

/* The class recorded under `name`, which may be frozen, or NULL. Never thaws. Arrays and hidden classes have no entry.
 */
Class *loader_find(const Loader *loader, const Symbol *name);
static inline Class *loader_find_boot(const char *name) { return loader_find(loader_boot(), symbol_of(name)); }
/* The same, but not a frozen class, which is not loaded as far as Java knows. */
static inline Class *loader_find_live(const Loader *loader, const Symbol *name) {
    Class *cls = loader_find(loader, name);
    return cls && !class_is_frozen(cls) ? cls : NULL;
}
/* Records `cls` unless its name is taken. Returns the class that now has the name. */
Class *loader_record(Loader *loader, Class *cls);

/* The live classes in a loader's hash table. */
typedef struct {
    const HashTable *table;
    uint32_t index;
} ClassTableIter;
ClassTableIter class_table_iter(const Loader *loader);
Class *class_table_next(ClassTableIter *iter);

/* The live classes that a loader defined, arrays and hidden classes too. */
typedef struct {
    const Segment *segment;
    const ClassLink *upcoming, *end;
} ClassSegmentIter;
ClassSegmentIter class_segment_iter(const Loader *loader);
Class *class_segment_next(ClassSegmentIter *iter);
/* Also the versions that have been installed, which have roots and profiles but are no classes to Java. */
Class *class_segment_next_with_versions(ClassSegmentIter *iter);
