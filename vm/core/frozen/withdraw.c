#include "frozen.h"
#include "vm/core/classes/boot_path.h"
#include "vm/core/classes/load.h"
#include "vm/core/frozen/thaw.h"
#include "vm/core/objects/roots.h"

bool withdraw_class(Class *cls) {
    ClassStatus frozen = CLASS_FROZEN;
    return __atomic_compare_exchange_n(&class_state(cls)->status, &frozen, CLASS_WITHDRAWN, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE) ||
           frozen == CLASS_WITHDRAWN;
}

bool class_is_built_on_withdrawn(const Class *cls) {
    for (const Class *super = GET(cls->super); super; super = GET(super->super))
        if (class_is_withdrawn(super)) return true;
    for (int i = 0; i < cls->itable_count; i++)
        if (class_is_withdrawn(GET(GET(cls->itable)[i].interface))) return true;
    for (uint16_t i = 1; cls->flags & CLASS_VM_MADE && i < cls->pool_count; i++)
        if (class_is_withdrawn(pool_linked_class(cls, i))) return true;
    return class_is_withdrawn(GET(cls->component));
}

static bool withdraw_next_dependents(const Loader *loader, ClassVec *added) {
    bool found = false;
    ClassSegmentIter iter = class_segment_iter(loader);
    for (Class *cls; (cls = class_segment_next_any(&iter));) {
        if (class_status(cls) != CLASS_FROZEN || !class_is_built_on_withdrawn(cls) || !withdraw_class(cls)) continue;
        if (added) VEC_PUSH(added, cls);
        found = true;
    }
    return found;
}

void withdraw_dependents(ClassVec *added) {
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++)
        while (withdraw_next_dependents(loader_builtin(which), added)) continue;
}

static bool needs_examining(const Class *cls) {
    return class_may_be_withdrawn(cls) && source_is_entry(GET(cls->source));
}

static bool examine(Thread *t, Class *cls) {
    if (!needs_examining(cls)) return true;
    if (GET(cls->source)->kind == SOURCE_CLASS_PATH && boot_path_shadows(GET(cls->name))) {
        withdraw_class(cls);
        return true;
    }
    const RootScope scope = scope_open(t);
    source_follower->examine(t, cls);
    scope_close(t, scope);
    return !t->exception;
}

/* Supertypes thaw with their subclass, and nothing looks for them by name. The itable has each interface once, however
 * many paths lead to it. */
static bool examine_with_supertypes(Thread *t, Class *cls) {
    if (!needs_examining(cls)) return true;
    for (Class *level = cls; level && !class_is_withdrawn(cls); level = GET(level->super))
        if (!examine(t, level)) return false;
    for (int i = 0; i < cls->itable_count && !class_is_withdrawn(cls); i++)
        if (!examine(t, GET(GET(cls->itable)[i].interface))) return false;
    return true;
}

Class *loader_find_current(Thread *t, const Loader *loader, const Symbol *name) {
    Class *cls = loader_find(loader, name);
    if (!cls || class_needs_search(cls)) return NULL;
    return examine_with_supertypes(t, cls) && !class_is_withdrawn(cls) ? cls : NULL;
}
