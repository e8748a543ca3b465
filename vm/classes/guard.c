#include "vm/classes/guard.h"
#include "vm/classes/adopt.h"
#include "vm/classes/load.h"
#include "vm/classes/resolve.h"
#include "vm/runtime/thread.h"

static pthread_mutex_t lists_lock = PTHREAD_MUTEX_INITIALIZER;

static Guard *find_same(GuardList *list, const Guard *guard) {
    for (uint32_t i = 0; list && i < list->count; i++) {
        Guard *other = &list->items[i];
        const bool is_other_fact =
            guard->kind == GUARD_VERIFICATION && other->expected.offset != guard->expected.offset;
        if (other->kind == guard->kind && other->index == guard->index && !is_other_fact) return other;
    }
    return NULL;
}

static GuardList *with_room(const Class *cls, GuardList *list) {
    if (list && list->count < list->capacity) return list;
    const uint32_t count = list ? list->count : 0, capacity = 2 * count + 2;
    GuardList *larger = segment_allocate(&class_keeper(cls)->segments, sizeof *larger + capacity * sizeof(Guard));
    if (list) memcpy(larger, list, sizeof *list + count * sizeof(Guard));
    larger->capacity = capacity;
    return larger;
}

void guard_add(Class *cls, Guard guard) {
    pthread_mutex_lock(&lists_lock);
    Guard *same = find_same(GET(cls->guards), &guard);
    if (same) {
        *same = guard;
    } else {
        GuardList *list = with_room(cls, GET(cls->guards));
        list->items[list->count] = guard;
        __atomic_store_n(&list->count, list->count + 1, __ATOMIC_RELEASE);
        SET(cls->guards, list);
    }
    pthread_mutex_unlock(&lists_lock);
}

/* A VM-made class keeps all its links, so it may run only if its host's loader gives each of those classes. */
static bool confirm_vm_made(Thread *t, const Class *host, Class *made) {
    for (uint16_t i = 1; i < made->pool_count; i++) {
        const Class *linked = pool_tag(made, i) == POOL_CLASS ? GET(pool_entry(made, i)->cls) : NULL;
        if (!linked || linked == made || linked == host) continue;
        if (linked->flags & CLASS_HIDDEN) return false;
        Loader *loader = class_is_helper_name(GET(linked->name)) ? loader_boot() : GET(host->loader);
        if (class_load(t, loader, GET(linked->name)) != linked) return false;
    }
    adopt_companion(made, host);
    return true;
}

static bool confirm_stand_in(Thread *t, const Class *host, MethodLink *link, const Method *expected) {
    if (!confirm_vm_made(t, host, GET(expected->owner))) return false;
    return resolve_keep(&link->offset, expected) == expected;
}

static bool confirm_constant(Thread *t, Class *from, const Guard *guard) {
    const void *expected = GET(guard->expected);
    const PoolTag tag = pool_tag(from, guard->index);
    if (tag == POOL_CLASS) return resolve_class(t, from, guard->index) == expected;
    if (tag == POOL_FIELD) return resolve_field(t, from, guard->index) == expected;
    if (((const Method *)expected)->flags & METHOD_STAND_IN)
        return confirm_stand_in(t, from, &pool_entry(from, guard->index)->method, expected);
    return resolve_method(t, from, guard->index) == expected;
}

bool guard_confirm(Thread *t, Class *from, uint32_t key, bool *holds) {
    const Guard *guard = GET(from->guards)->items;
    while (guard_key(guard->kind, guard->index) != key) guard++;
    *holds = guard->kind == GUARD_CONSTANT
                 ? confirm_constant(t, from, guard)
                 : confirm_stand_in(t, from, &GET(from->call_sites)[guard->index], GET(guard->expected));
    if (*holds) __atomic_store_n(GET(guard->passed), true, __ATOMIC_RELEASE);
    return !t->exception;
}

bool guard_confirm_verification(Thread *t, const Class *cls, bool *holds) {
    const GuardList *list = GET(cls->guards);
    *holds = true;
    for (uint32_t i = 0; *holds && list && i < list->count; i++) {
        const Class *expected = list->items[i].kind == GUARD_VERIFICATION ? GET(list->items[i].expected) : NULL;
        if (expected) *holds = class_load(t, GET(cls->loader), GET(expected->name)) == expected;
    }
    return !t->exception;
}
