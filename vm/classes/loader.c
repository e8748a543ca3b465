#include "vm/classes/loader.h"
#include "frozen.h"
#include "vm/objects/object.h"

enum { FIRST_TABLE_CAPACITY = 16 };

_Static_assert(SPACE_LOADERS + (LOADER_NONE + 1) * sizeof(Loader) <= SPACE_STATE, "the built-in loaders must fit");

static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static Loader *last_loader;

/* Zeroed memory is an unlocked mutex and an empty table, so a loader needs only its place in the list. */
static Loader *enlist(Loader *loader) {
    if (last_loader) __atomic_store_n(&last_loader->next, loader, __ATOMIC_RELEASE);
    return last_loader = loader;
}

void loader_initialize_builtins(void) {
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++) enlist(loader_builtin(which));
}

static Loader *record_for(Ref object) {
    const Class *cls = object_class(object);
    if (GET(cls->loader) == loader_boot()) {
        Loader *platform = loader_builtin(LOADER_PLATFORM), *app = loader_builtin(LOADER_APP);
        if (!platform->object && GET(cls->name) == SYMBOL("jdk/internal/loader/ClassLoaders$PlatformClassLoader"))
            return platform;
        if (!app->object && GET(cls->name) == SYMBOL("jdk/internal/loader/ClassLoaders$AppClassLoader")) return app;
    }
    return enlist(space_allocate_state(sizeof(Loader)));
}

Loader *loader_of(Ref object) {
    if (!object) return loader_boot();
    LINK(Loader) *link = object_field(object, FIELD_OFFSET("java/lang/ClassLoader", "vmLoader"));
    if (LIKELY(link->offset)) return GET(*link);
    pthread_mutex_lock(&registry_lock);
    if (!link->offset) {
        Loader *loader = record_for(object);
        loader->object = object;
        SET(*link, loader);
    }
    pthread_mutex_unlock(&registry_lock);
    return GET(*link);
}

ClassLink *class_table_slot(ClassTable *table, const Symbol *name) {
    const uint32_t mask = table->capacity - 1;
    for (uint32_t index = name->hash & mask;; index = (index + 1) & mask) {
        const Class *cls = GET(table->slots[index]);
        if (!cls || GET(cls->name) == name) return &table->slots[index];
    }
}

Class *loader_find(const Loader *loader, const Symbol *name) {
    ClassTable *table = GET(loader->table);
    Class *cls = table ? GET(*class_table_slot(table, name)) : NULL;
    /* Another thread may have filled the empty slot since the search. */
    return cls && GET(cls->name) == name && class_status(cls) != CLASS_WITHDRAWN ? cls : NULL;
}

/* The old table stays as it is, for threads that are reading it. */
static ClassTable *grow(const ClassTable *old) {
    const uint32_t capacity = old ? old->capacity * 2 : FIRST_TABLE_CAPACITY;
    ClassTable *table = space_allocate_meta(sizeof *table + capacity * sizeof(ClassLink));
    table->capacity = capacity;
    table->count = old ? old->count : 0;
    for (uint32_t i = 0; old && i < old->capacity; i++) {
        Class *cls = GET(old->slots[i]);
        if (cls) SET(*class_table_slot(table, GET(cls->name)), cls);
    }
    return table;
}

Class *loader_record(Loader *loader, Class *cls) {
    pthread_mutex_lock(&loader->lock);
    ClassTable *table = GET(loader->table);
    if (!table || table->count * 4 >= table->capacity * 3) SET(loader->table, table = grow(table));
    ClassLink *slot = class_table_slot(table, GET(cls->name));
    table->count += !slot->offset;
    if (!slot->offset || class_status(GET(*slot)) == CLASS_WITHDRAWN) SET(*slot, cls);
    pthread_mutex_unlock(&loader->lock);
    return GET(*slot);
}

ClassTableIter class_table_iter(const Loader *loader) { return (ClassTableIter){GET(loader->table), 0}; }

Class *class_table_next_any(ClassTableIter *iter) {
    while (iter->table && iter->index < iter->table->capacity) {
        Class *cls = GET(iter->table->slots[iter->index]);
        iter->index++;
        if (cls) return cls;
    }
    return NULL;
}

Class *class_table_next(ClassTableIter *iter) {
    Class *cls = class_table_next_any(iter);
    while (cls && class_is_frozen(cls)) cls = class_table_next_any(iter);
    return cls;
}

ClassSegmentIter class_segment_iter(const Loader *loader) {
    return (ClassSegmentIter){GET(loader->segments.newest), NULL};
}

Class *class_segment_next_any(ClassSegmentIter *iter) {
    for (; !iter->upcoming && iter->segment; iter->segment = GET(iter->segment->next))
        iter->upcoming = GET(iter->segment->first_class);
    Class *cls = iter->upcoming;
    if (cls) iter->upcoming = GET(cls->next_in_segment);
    return cls;
}

Class *class_segment_next(ClassSegmentIter *iter) {
    Class *cls = class_segment_next_any(iter);
    while (cls && class_is_frozen(cls)) cls = class_segment_next_any(iter);
    return cls;
}
