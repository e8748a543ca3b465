/* MethodType, MethodHandle and Dynamic constants. An object goes in the constant's slot, so that whoever finds the slot
 * filled may use it as it is. A null or a primitive leaves the slot empty and is kept in a table here, and a failure
 * is remembered under the slot's address. */
#include "loader.h"
#include "vm/core/classes/failures.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/objects/box.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/exception.h"
#include "vm/jdk/invoke/invoke.h"
#include "vm/jdk/invoke/upcall.h"

/* It lies in its loader's memory. */
typedef struct {
    const Loader *loader;
    Value value;
} Outcome;

static HashLink outcomes; /* By the offset of the slot. Read without the lock. */
static MUTEX(RANK_LINKING) publish_lock;

static const Outcome *find_outcome(const Ref *slot) {
    return space_at(hash_first(GET_ACQUIRE(outcomes), space_offset(slot)));
}

static bool is_settled(const Ref *slot) {
    return __atomic_load_n(slot, __ATOMIC_ACQUIRE) || find_outcome(slot) || failure_repeat(NULL, slot);
}

static void add_outcome(Loader *loader, const Ref *slot, Ref box) {
    Outcome *outcome = loader_allocate(loader, sizeof *outcome);
    outcome->loader = loader;
    if (box) unbox_value(box, &outcome->value);
    hash_insert_shared(&outcomes, space_offset(slot), space_offset(outcome));
}

static Ref compute(Thread *t, Class *from, uint16_t index) {
    Ref constant = 0;
    switch (pool_tag(from, index)) {
    case POOL_METHOD_TYPE: return upcall_method_type(t, from, pool_symbol(from, index));
    case POOL_METHOD_HANDLE: return upcall_method_handle(t, from, index);
    default: return upcall_dynamic_constant(t, from, index, &constant) ? constant : 0;
    }
}

/* Only a LinkageError is final (JVMS 5.4.3). In a race the first wins. False leaves this thread's exception pending. */
static bool settle(Thread *t, Class *from, uint16_t index, Ref *slot) {
    const Ref constant = compute(t, from, index);
    if (t->exception && !exception_is(t, EXC_LINKAGE)) return false;
    mutex_lock(&publish_lock);
    if (is_settled(slot))
        t->exception = 0;
    else if (t->exception)
        failure_remember_constant(t, from, index, slot);
    else if (constant && resolve_constant_type(from, index) == TYPE_REF)
        ref_store(slot, constant);
    else
        add_outcome(class_keeper(from), slot, constant);
    mutex_unlock(&publish_lock);
    return !t->exception;
}

bool invoke_resolve_constant(Thread *t, Class *from, uint16_t pool_index, Value *result) {
    Ref *slot = GET(pool_entry(from, pool_index)->constant);
    if (!is_settled(slot)) {
        const RootScope scope = scope_open(t);
        const bool settled = settle(t, from, pool_index, slot);
        scope_close(t, scope);
        if (!settled) return false;
    }
    *result = (Value){.j = *slot};
    if (result->ref) return true;
    const Outcome *outcome = find_outcome(slot);
    if (!outcome) return !failure_repeat(t, slot);
    *result = outcome->value;
    return true;
}

static uint32_t keep_if_live(uint32_t link) { return ((const Outcome *)space_at(link))->loader->is_dead ? 0 : link; }

void invoke_forget_dead(void) { hash_sweep(GET(outcomes), keep_if_live); }
