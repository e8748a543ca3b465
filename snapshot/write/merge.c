#include "snapshot/write/merge.h"
#include "frozen.h"
#include "guard.h"
#include "profile.h"
#include "questions.h"
#include <sys/param.h>

static bool has_all_texts(const Class *cls) {
    for (uint16_t i = 1; i < cls->pool_count; i++)
        if (pool_tag(cls, i) == POOL_UTF8 && !pool_entry(cls, i)->symbol.offset) return false;
    return true;
}

/* Otherwise every version of a class would stay for ever. */
static bool is_superseded(const Class *cls) {
    for (const Loader *loader = loader_boot(); loader; loader = loader_next_any(loader)) {
        const Class *other = loader_find(loader, GET(cls->name));
        if (other && !class_is_stored(other) && !loader_is_builtin(GET(other->loader))) return true;
    }
    return false;
}

static Loader *loader_for(const ClassSource *family) {
    if (family->path_index != LOADER_NONE) return loader_builtin(family->path_index);
    Loader *loader = loader_boot();
    while (loader && (GET(loader->family) != family || loader->is_keeper)) loader = loader_next_any(loader);
    if (!loader) loader = loader_new_stand_in();
    SET(loader->family, family);
    return loader;
}

static void keep_unadopted(Class *cls) {
    if (!class_has_no_loader(cls) || cls->flags & CLASS_HIDDEN || class_is_version(cls) || !has_all_texts(cls) ||
        is_superseded(cls))
        return;
    Loader *loader = loader_for(GET(cls->source));
    if (loader_record(loader, cls) == cls) adopt_companion(cls, &(Class){.loader.offset = space_offset(loader)});
}

static bool may_link_to(const Class *cls) {
    return !class_has_no_loader(cls) && !class_is_withdrawn(cls) && !class_keeper(cls)->is_freed;
}

/* The class that a guarded method is in can be one that the VM made for `host`. */
static bool recall_method(const Class *host, MethodLink *link, Method *expected) {
    Class *owner = GET(expected->owner);
    if (link->offset || class_keeper(owner)->is_freed ||
        (owner->flags & CLASS_VM_MADE && class_is_built_on_withdrawn(owner)))
        return false;
    if (owner->flags & CLASS_VM_MADE) adopt_companion(owner, host);
    if (may_link_to(owner)) SET(*link, expected);
    return link->offset;
}

/* A member's guard stands for the class that names it too, which is nearly always its owner. */
static void recall_constant(const Class *cls, const Guard *guard) {
    PoolEntry *entry = pool_entry(cls, guard->index);
    const PoolTag tag = pool_tag(cls, guard->index);
    if (entry->cls.offset) return;
    if (tag == POOL_METHOD || tag == POOL_INTERFACE_METHOD) {
        if (!recall_method(cls, &entry->method, space_at(guard->expected.offset))) return;
    } else {
        entry->cls.offset = guard->expected.offset;
        if (!may_link_to(pool_linked_class(cls, guard->index))) entry->cls.offset = 0;
    }
    Class *owner = pool_linked_class(cls, guard->index);
    if (tag == POOL_CLASS || !owner) return;
    PoolEntry *named = pool_entry(cls, entry->first);
    if (!named->cls.offset && named->symbol.offset == owner->name.offset) SET(named->cls, owner);
}

/* What this run's loaders say comes first. */
static void recall_links(Class *cls) {
    const GuardList *guards = GET(cls->guards);
    if (!guards || !class_is_stored(cls) || class_is_withdrawn(cls)) return;
    resolve_all_quietly(cls);
    for (const Guard *guard = guards->items; guard < guards->items + guards->count; guard++) {
        if (guard->expected.offset && guard->kind == GUARD_CONSTANT) recall_constant(cls, guard);
        if (guard->expected.offset && guard->kind == GUARD_CALL_SITE)
            recall_method(cls, &GET(cls->call_sites)[guard->index], space_at(guard->expected.offset));
    }
}

static void recall_feedback(Profile *own, const Feedback *trained) {
    Feedback *same = GET(own->feedback);
    while (same && same->path != trained->path) same = GET(same->next);
    if (!same) {
        same = space_allocate_meta(sizeof *same);
        same->path = trained->path;
        SET(same->next, GET(own->feedback));
        SET(own->feedback, same);
    }
    if (trained->weight > same->weight) {
        same->weight = trained->weight;
        memcpy(same->receivers, trained->receivers, sizeof same->receivers);
    }
    same->exceptions = MAX(same->exceptions, trained->exceptions);
    same->has_trapped |= trained->has_trapped;
}

/* Stored code samples no receivers and counts no exceptions, so a run that used it knows less than the one before. */
static void recall_profiles(const Class *cls) {
    for (int i = 0; i < cls->method_count; i++) {
        const MethodBody *body = GET(class_own_methods(cls)[i].body);
        const Profile *trained = body ? GET(body->trained) : NULL;
        if (!trained || (!trained->feedback.offset && !trained->samples && !trained->has_busy_handlers)) continue;
        const bool is_fresh = profile_find(body) == trained;
        Profile *own = profile_of(body);
        if (is_fresh) own->calls = trained->calls, own->loops = trained->loops;
        own->samples = MAX(own->samples, trained->samples);
        own->has_busy_handlers |= trained->has_busy_handlers;
        for (const Feedback *each = GET(trained->feedback); each; each = GET(each->next)) recall_feedback(own, each);
    }
}

void merge_unused(void) {
    ClassTableIter waiting = class_table_iter(loader_builtin(LOADER_NONE));
    for (Class *cls; (cls = class_table_next_any(&waiting));) keep_unadopted(cls);
    for (const Loader *loader = loader_boot(); loader; loader = loader_next_any(loader)) {
        ClassSegmentIter iter = class_segment_iter(loader);
        for (Class *cls; (cls = class_segment_next_any(&iter));) {
            recall_links(cls);
            recall_profiles(cls);
        }
    }
}
