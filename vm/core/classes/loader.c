#include "loader.h"
#include "frozen.h"
#include "options.h"
#include "profile.h"
#include "vm/core/classes/transformation.h"
#include "vm/core/objects/object.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/thread.h"

enum { PREFETCH_DISTANCE = 8 };
/* A program that unloads more than this replaces its classes as it goes, and its next run gains nothing from the old.
 */
enum { MOST_KEPT_DEAD = 64 * SPACE_MB };

typedef LINK(Loader) LoaderLink;

_Static_assert(SPACE_LOADERS + (LOADER_NONE + 1) * sizeof(Loader) <= SPACE_STATE, "the built-in loaders must fit");

static MUTEX(RANK_LOADERS) registry_lock;
static Loader *last_loader;
/* The dead loaders whose classes a training run keeps. They may link to each other, so they all go together. */
static struct {
    Loader *first;
    size_t size;
    bool has_stopped;
} unloaded;

/* Zeroed memory is an unlocked mutex and an empty table, so a loader needs only its place in the list. */
static Loader *enlist(Loader *loader) {
    if (last_loader) __atomic_store_n(&last_loader->next, loader, __ATOMIC_RELEASE);
    return last_loader = loader;
}

void loader_initialize_builtins(void) {
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++) enlist(loader_builtin(which));
}

static Loader *new_record(void) { return space_borrow(sizeof(Loader)); }

static Loader *record_for(Ref object) {
    const Class *cls = object_class(object);
    if (GET(cls->loader) == loader_boot()) {
        Loader *platform = loader_builtin(LOADER_PLATFORM), *app = loader_builtin(LOADER_APP);
        if (!platform->object && GET(cls->name) == SYMBOL("jdk/internal/loader/ClassLoaders$PlatformClassLoader"))
            return platform;
        if (!app->object && GET(cls->name) == SYMBOL("jdk/internal/loader/ClassLoaders$AppClassLoader")) return app;
    }
    return enlist(new_record());
}

static LoaderLink *link_in(Ref object) {
    return object_field(object, FIELD_OFFSET("java/lang/ClassLoader", "vmLoader"));
}

Loader *loader_if_known(Ref object) { return object ? GET_ACQUIRE(*link_in(object)) : loader_boot(); }

/* Its ancestors get records too. */
static void make_records(Ref object) {
    ASSERT_LOCKED_LAST(&registry_lock);
    for (Loader *child = NULL;; object = FIELD(Ref, object, "java/lang/ClassLoader", "parent")) {
        Loader *known = loader_if_known(object), *loader = known ? known : record_for(object);
        if (child) SET(child->parent, loader);
        if (known) return;
        root_note(loader->object = object);
        SET(*link_in(object), loader);
        if (loader_is_builtin(loader)) return;
        child = loader;
    }
}

Loader *loader_of(Ref object) {
    Loader *known = loader_if_known(object);
    if (LIKELY(known)) return known;
    mutex_lock(&registry_lock);
    make_records(object);
    mutex_unlock(&registry_lock);
    return loader_if_known(object);
}

Loader *loader_new_stand_in(void) { return enlist(new_record()); }

Loader *loader_new_keeper(Loader *loader) {
    Loader *keeper = new_record();
    keeper->is_keeper = true;
    SET(keeper->parent, loader);
    return keeper;
}

void loader_enlist_keeper(Loader *keeper, Ref mirror) {
    root_note(keeper->object = mirror);
    mutex_lock(&registry_lock);
    enlist(keeper);
    mutex_unlock(&registry_lock);
}

bool loader_outlives(const Loader *loader, const Loader *other) {
    if (loader_is_builtin(loader)) return true;
    while (other && other != loader) other = GET(other->parent);
    return other;
}

bool loader_may_link(const Loader *holder, const Class *cls) {
    return loader_outlives(class_keeper(cls), holder) || loader_keeps_dead() || class_is_stored(cls);
}

void *loader_allocate(Loader *loader, size_t size) {
    return loader_is_builtin(loader) ? space_allocate_meta(size) : segment_allocate_aligned(&loader->segments, size);
}

void *loader_allocate_state(Loader *loader, size_t size) {
    return loader_is_builtin(loader) ? space_allocate_state(size) : loader_allocate(loader, size);
}

static void *allocate_table(void *loader, size_t size) { return loader_allocate(loader, size); }

void loader_hash_insert(Loader *loader, HashLink *table, uint32_t hash, const void *value) {
    hash_grow_shared(table, 1, allocate_table, loader);
    hash_add(GET(*table), hash, space_offset(value));
}

void loader_keep(Loader *loader, Ref object) {
    root_note(object);
    mutex_lock(&loader->lock);
    VEC_PUSH(&loader->kept, object);
    mutex_unlock(&loader->lock);
}

void loader_keep_class(Loader *loader, const Class *cls) {
    if (!loader_outlives(class_keeper(cls), loader)) loader_keep(loader, class_keeper(cls)->object);
}

bool loader_keeps_dead(void) { return vm_options.is_training && !unloaded.has_stopped; }

/* Stored classes stay mapped, so the record of a loader that adopted some stays to say that they are dead. */
static void free_loader(Loader *loader) {
    segment_free(&loader->segments);
    if (loader->family.offset)
        *loader = (Loader){.is_dead = true, .is_freed = true};
    else
        space_give_back(memset(loader, 0, sizeof *loader), sizeof *loader);
}

static bool is_safe_receiver(const Class *from, const Class *receiver) {
    return loader_may_link(class_keeper(from), receiver);
}

void loader_stop_keeping_dead(void) {
    if (!loader_keeps_dead()) return;
    ASSERT_WORLD_STOPPED();
    unloaded.has_stopped = true;
    for (const Loader *loader = loader_boot(); loader; loader = loader->next) {
        ClassSegmentIter classes = class_segment_iter(loader);
        for (const Class *cls; (cls = class_segment_next_with_versions(&classes));)
            profile_keep_receivers(cls, is_safe_receiver);
    }
    for (Loader *loader; (loader = unloaded.first);) {
        unloaded.first = loader->next;
        free_loader(loader);
    }
}

static void release(Loader *loader) {
    free(loader->kept.items);
    memset(&loader->kept, 0, sizeof loader->kept);
    transformation_forget(loader);
    loader->object = 0;
    const size_t size = segment_retire(&loader->segments);
    if (loader_keeps_dead()) {
        loader->next = unloaded.first;
        unloaded.first = loader;
        unloaded.size += sizeof *loader + size + symbol_holder_size(&loader->segments.symbols);
    } else {
        free_loader(loader);
    }
}

void loader_release_dead(void) {
    ASSERT_WORLD_STOPPED();
    last_loader = loader_boot();
    for (Loader *loader; (loader = last_loader->next);) {
        if (loader->is_dead) {
            last_loader->next = loader->next;
            release(loader);
        } else {
            last_loader = loader;
        }
    }
    if (unloaded.size > MOST_KEPT_DEAD) loader_stop_keeping_dead();
}

Loader *loader_next_any(const Loader *loader) { return loader == last_loader ? unloaded.first : loader->next; }

static ALWAYS_INLINE Class *find_recorded(const Loader *loader, const Symbol *name) {
    FOR_HASHED(link, GET_ACQUIRE(loader->table), name->hash) {
        Class *cls = space_at(link);
        if (cls->name.offset == space_offset(name)) return cls;
    }
    return NULL;
}

Class *loader_find(const Loader *loader, const Symbol *name) {
    Class *cls = find_recorded(loader, name);
    return cls && class_status(cls) != CLASS_WITHDRAWN ? cls : NULL;
}

Class *loader_record(Loader *loader, Class *cls) {
    const Symbol *name = GET(cls->name);
    mutex_lock(&loader->lock);
    Class *known = find_recorded(loader, name);
    if (!known)
        loader_hash_insert(loader, &loader->table, name->hash, cls);
    else if (class_status(known) == CLASS_WITHDRAWN)
        hash_replace(GET(loader->table), name->hash, space_offset(known), space_offset(cls));
    else
        cls = known;
    mutex_unlock(&loader->lock);
    return cls;
}

ClassTableIter class_table_iter(const Loader *loader) { return (ClassTableIter){GET_ACQUIRE(loader->table), 0}; }

Class *class_table_next_any(ClassTableIter *iter) { return space_at(hash_next(iter->table, &iter->index)); }

Class *class_table_next(ClassTableIter *iter) {
    Class *cls = class_table_next_any(iter);
#ifndef FAULT_NO_TABLE_SKIP
    while (cls && class_is_frozen(cls)) cls = class_table_next_any(iter);
#endif
    return cls;
}

ClassSegmentIter class_segment_iter(const Loader *loader) {
    return (ClassSegmentIter){.segment = GET_ACQUIRE(loader->segments.newest)};
}

Class *class_segment_next_any(ClassSegmentIter *iter) {
    for (; iter->upcoming == iter->end; iter->segment = GET(iter->segment->next)) {
        if (!iter->segment) return NULL;
        iter->upcoming = segment_classes(iter->segment, __atomic_load_n(&iter->segment->class_count, __ATOMIC_ACQUIRE));
        iter->end = segment_classes(iter->segment, 0);
    }
    const ClassLink *link = iter->upcoming++;
    if (iter->end - link > 2 * PREFETCH_DISTANCE) {
        const Class *later = GET(link[2 * PREFETCH_DISTANCE]);
        __builtin_prefetch(&later->state);
        __builtin_prefetch(&later->root_count);
        __builtin_prefetch(class_state(GET(link[PREFETCH_DISTANCE])));
    }
    return GET(*link);
}

Class *class_segment_next_with_versions(ClassSegmentIter *iter) {
    Class *cls = class_segment_next_any(iter);
#ifndef FAULT_NO_SEGMENT_SKIP
    while (cls && class_is_frozen(cls)) cls = class_segment_next_any(iter);
#endif
    return cls;
}

Class *class_segment_next(ClassSegmentIter *iter) {
    Class *cls = class_segment_next_with_versions(iter);
    while (cls && class_is_version(cls)) cls = class_segment_next_with_versions(iter);
    return cls;
}
