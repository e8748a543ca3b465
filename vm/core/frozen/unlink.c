#include "vm/core/frozen/unlink.h"
#include "frozen.h"
#include "vm/core/hooks.h"
#include "vm/core/threads/thread.h"

static bool any_in_segments(const Loader *loader, ClassTest *test) {
    ClassSegmentIter iter = class_segment_iter(loader);
    for (Class *cls; (cls = class_segment_next_any(&iter));)
        if (test(cls)) return true;
    return false;
}

/* The list of loaders is empty before boot. */
static bool any_class(ClassTest *test) {
    for (BuiltinLoader which = 0; which < LOADER_APP; which++)
        if (any_in_segments(loader_builtin(which), test)) return true;
    for (const Loader *loader = loader_builtin(LOADER_APP); loader; loader = loader->next)
        if (any_in_segments(loader, test)) return true;
    ClassTableIter iter = class_table_iter(loader_builtin(LOADER_NONE));
    for (Class *cls; (cls = class_table_next_any(&iter));)
        if (class_has_no_loader(cls) && test(cls)) return true;
    return false;
}

static bool constant_is_stale(const Class *cls, uint16_t index) {
    const Class *linked = pool_linked_class(cls, index);
    if (!linked || pool_tag(cls, index) == POOL_CLASS) return class_is_withdrawn(linked);
    return class_is_withdrawn(linked) || class_is_withdrawn(pool_linked_class(cls, pool_entry(cls, index)->first));
}

static bool call_site_is_stale(const Class *cls, uint16_t site) {
    const Method *target = GET(GET(cls->call_sites)[site]);
    return target && class_is_withdrawn(GET(target->owner));
}

static bool is_withdrawn_from_core(Class *cls) { return cls->flags & CLASS_CORE && class_is_withdrawn(cls); }
static bool is_on_withdrawn_class(Dependency dependency) { return class_is_withdrawn(dependency_subject(dependency)); }

/* A class that is built on a withdrawn one keeps its links, by which adoption will refuse it. One that the VM made and
 * that is in use resolves them again by name. */
static bool drop_stale_links(Class *cls) {
    const bool is_made_and_in_use = cls->flags & CLASS_VM_MADE && !class_has_no_loader(cls);
    if (class_is_withdrawn(cls) || (!is_made_and_in_use && class_is_built_on_withdrawn(cls))) return false;
    for (uint16_t i = 1; i < cls->pool_count; i++)
        if (pool_tag(cls, i) != POOL_CLASS && constant_is_stale(cls, i)) pool_entry(cls, i)->cls.offset = 0;
    for (uint16_t i = 1; i < cls->pool_count; i++)
        if (constant_is_stale(cls, i)) pool_entry(cls, i)->cls.offset = 0;
    for (uint16_t i = 0; i < cls->call_site_count; i++)
        if (call_site_is_stale(cls, i)) SET(GET(cls->call_sites)[i], NULL);
    if (class_is_withdrawn(GET(cls->array_class))) SET(cls->array_class, NULL);
    if (!(cls->flags & CLASS_HIDDEN) && class_is_withdrawn(GET(cls->nest_host))) SET(cls->nest_host, NULL);
    return false;
}

void unlink_withdrawn(void) {
    /* Code records no links to core classes, and the compiler knows some of those without following a link. */
    if (any_class(is_withdrawn_from_core))
        vm_hooks.invalidate_code((Dependency){ON_BODY}, dependency_any);
    else
        vm_hooks.invalidate_code((Dependency){ON_CLASS}, is_on_withdrawn_class);
    any_class(drop_stale_links);
}

static bool is_live_on_withdrawn(Class *cls) { return !class_is_frozen(cls) && class_is_built_on_withdrawn(cls); }

static bool is_unlinked_on_withdrawal(const Class *cls) {
    return class_may_be_withdrawn(cls) && GET(cls->source)->kind == SOURCE_IMAGE;
}

static bool withdraw_unless_core(Class *cls) {
    if (is_unlinked_on_withdrawal(cls) && !(cls->flags & CLASS_CORE)) withdraw_class(cls);
    return false;
}

static bool try_to_unlink(Class *cls, bool is_replaced) {
    /* An agent that changes more is likely to change all, and loading them costs less than unlinking each. */
    enum { MOST_REPLACED_SINGLY = 48 };
    static uint32_t replaced_count;
    if (!class_may_be_withdrawn(cls) || cls->flags & CLASS_CORE) return class_is_withdrawn(cls);
    if (is_replaced && ++replaced_count > MOST_REPLACED_SINGLY) any_class(withdraw_unless_core);
    ClassVec withdrawn = {0};
    VEC_PUSH(&withdrawn, cls);
    withdraw_class(cls);
    withdraw_dependents(&withdrawn);
    const bool is_needed = !is_replaced && any_class(is_live_on_withdrawn);
    for (size_t i = 0; is_needed && i < withdrawn.count; i++) class_state(withdrawn.items[i])->status = CLASS_FROZEN;
    free(withdrawn.items);
    if (!is_needed) unlink_withdrawn();
    return !is_needed;
}

bool withdraw_while_running(Thread *t, Class *cls, bool is_replaced) {
    if (!is_unlinked_on_withdrawal(cls)) return withdraw_class(cls);
    world_stop(t);
    const bool unlinked = try_to_unlink(cls, is_replaced);
    world_resume(t);
    return unlinked;
}

void withdraw_made_classes(Thread *t, ClassTest *is_outdated) {
    world_stop(t);
    for (const Loader *loader = loader_boot(); loader; loader = loader->next) {
        ClassSegmentIter iter = class_segment_iter(loader);
        for (Class *cls; (cls = class_segment_next_any(&iter));)
            if (cls->flags & CLASS_VM_MADE && class_status(cls) == CLASS_FROZEN && is_outdated(cls))
                withdraw_class(cls);
    }
    unlink_withdrawn();
    world_resume(t);
}

void unlink_mark_core(void) {
    ClassSegmentIter iter = class_segment_iter(loader_boot());
    for (Class *cls; (cls = class_segment_next(&iter));) __atomic_fetch_or(&cls->flags, CLASS_CORE, __ATOMIC_RELAXED);
}
