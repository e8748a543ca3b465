/* Class loaders as the VM sees them: a hash table of the classes that each has defined or initiated, and the segments
 * of those that it defined. Frozen classes sit in both, and both iterators skip them. No loader is unloaded. */
#pragma once
#include "vm/classfile/class.h"
#include "vm/classfile/segment.h"

typedef struct {
    uint32_t capacity, count; /* The capacity is a power of two. */
    ClassLink slots[];        /* Open addressing on the name's hash. */
} ClassTable;

typedef enum {
    LOADER_BOOT,
    LOADER_PLATFORM,
    LOADER_APP,
    BUILTIN_LOADER_COUNT,
    /* Stands in for the owner of a stored class that has none yet. It is in no list, and its table goes by content. */
    LOADER_NONE = BUILTIN_LOADER_COUNT,
} BuiltinLoader;

struct Loader {
    LINK(ClassTable) table; /* Read without the lock. */
    Ref object;             /* Null for the boot loader, and for the other built-in ones until Java makes them. */
    LINK(const struct ClassSource) family; /* The stored classes that it may adopt, once it has adopted one. */
    SegmentList segments;
    pthread_mutex_t lock;
    struct PackageTable *packages; /* Belongs to module.c. */
    Loader *next;                  /* All loaders, from the boot loader on. */
};

static inline Loader *loader_builtin(BuiltinLoader which) {
    return (Loader *)(space_base + (size_t)SPACE_LOADERS) + which;
}
static inline Loader *loader_boot(void) { return loader_builtin(LOADER_BOOT); }
static inline bool loader_is_builtin(const Loader *loader) { return space_offset(loader) < SPACE_STATE; }

void loader_initialize_builtins(void);
/* The record for a ClassLoader object, made on first sight; the boot loader for null. Does not collect garbage. */
Loader *loader_of(Ref object);

/* The class recorded under `name`, which may be frozen, or NULL. Never thaws. Arrays and hidden classes have no entry.
 */
Class *loader_find(const Loader *loader, const Symbol *name);
/* Records `cls` unless its name is taken. Returns the class that now has the name. */
Class *loader_record(Loader *loader, Class *cls);

/* The live classes in a loader's hash table. */
typedef struct {
    const ClassTable *table;
    uint32_t index;
} ClassTableIter;
ClassTableIter class_table_iter(const Loader *loader);
Class *class_table_next(ClassTableIter *iter);

/* The live classes that a loader defined, arrays and hidden classes too. */
typedef struct {
    const Segment *segment;
    Class *upcoming;
} ClassSegmentIter;
ClassSegmentIter class_segment_iter(const Loader *loader);
Class *class_segment_next(ClassSegmentIter *iter);
