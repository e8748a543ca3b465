#include "guard.h"
#include "vm/core/classes/failures.h"
#include "vm/core/classes/load.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/hooks.h"

static MUTEX(RANK_CLASSES) lists_lock;

static bool is_same(const Guard *a, const Guard *b) {
    return a->kind == b->kind && a->index == b->index &&
           (a->kind != GUARD_VERIFICATION || a->expected.offset == b->expected.offset);
}

static GuardList *with_room(const Class *cls, GuardList *list) {
    if (list && list->count < list->capacity) return list;
    const uint32_t count = list ? list->count : 0, capacity = 2 * count + 2;
    GuardList *larger = segment_allocate(&class_keeper(cls)->segments, sizeof *larger + capacity * sizeof(Guard));
    if (list) memcpy(larger, list, sizeof *list + count * sizeof(Guard));
    larger->capacity = capacity;
    return larger;
}

uint32_t guard_add(Class *cls, Guard guard) {
    mutex_lock(&lists_lock);
    GuardList *list = GET(cls->guards);
    const uint32_t count = list ? list->count : 0;
    uint32_t key = 0;
    while (key < count && !is_same(&list->items[key], &guard)) key++;
    if (key < count) {
        list->items[key] = guard;
    } else {
        list = with_room(cls, list);
        list->items[key] = guard;
        __atomic_store_n(&list->count, count + 1, __ATOMIC_RELEASE);
        SET(cls->guards, list);
    }
    mutex_unlock(&lists_lock);
    return key;
}

static bool confirm_constant(Thread *t, Class *from, const Guard *guard) {
    const void *expected = GET(guard->expected);
    const PoolTag tag = pool_tag(from, guard->index);
    if (tag == POOL_CLASS) return resolve_class(t, from, guard->index) == expected;
    if (tag == POOL_FIELD) return resolve_field(t, from, guard->index) == expected;
    if (((const Method *)expected)->flags & METHOD_STAND_IN)
        return vm_hooks.confirm_call_site(t, from, &pool_entry(from, guard->index)->method, expected);
    return resolve_method(t, from, guard->index) == expected;
}

/* Other classes share the flag, and one whose constant has failed must go on asking, so as to fail again. */
static bool may_pass_for_all(const Class *from, const Guard *guard) {
    if (guard->kind != GUARD_CONSTANT) return true;
    const uint16_t named =
        pool_tag(from, guard->index) == POOL_CLASS ? guard->index : pool_entry(from, guard->index)->first;
    return !failure_is_on_name(GET(from->loader), pool_symbol(from, named));
}

bool guard_confirm(Thread *t, Class *from, uint32_t key, bool *holds) {
    const Guard *guard = &GET_ACQUIRE(from->guards)->items[key];
    *holds = guard->kind == GUARD_CONSTANT
                 ? confirm_constant(t, from, guard)
                 : vm_hooks.confirm_call_site(t, from, &GET(from->call_sites)[guard->index], GET(guard->expected));
    if (*holds && may_pass_for_all(from, guard)) __atomic_store_n(GET(guard->passed), true, __ATOMIC_RELEASE);
    return !t->exception;
}

bool guard_confirm_verification(Thread *t, const Class *cls, bool *holds) {
    const GuardList *list = GET_ACQUIRE(cls->guards);
    *holds = true;
    for (uint32_t i = 0; *holds && list && i < __atomic_load_n(&list->count, __ATOMIC_ACQUIRE); i++) {
        const Class *expected = list->items[i].kind == GUARD_VERIFICATION ? GET(list->items[i].expected) : NULL;
        if (expected) *holds = class_load(t, GET(cls->loader), GET(expected->name)) == expected;
    }
    return !t->exception;
}
