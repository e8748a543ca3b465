#include "vm/core/threads/scoped_values.h"
#include "hierarchy.h"
#include "vm/core/threads/native.h"
#include "vm/core/threads/thread_private.h"

enum { BINDINGS_LOCAL = 1 };

/* Such a method reads its bindings again at its end, which keeps them in the states of compiled frames. */
static bool binds_scoped_values(const Method *method) {
    const Class *owner = GET(method->owner);
    return GET(method->name) == SYMBOL("runWith") &&
           (class_is_boot_class(owner, SYMBOL("java/lang/Thread")) ||
            class_is_boot_class(owner, SYMBOL("java/lang/ScopedValue$Carrier")));
}

void scoped_values_forget(Thread *t) {
    if (!t->object) return;
    THREAD_FIELD(Ref, t->current, "scopedValueBindings") = 0;
    t->scoped_value_cache = 0;
}

NATIVE(find_bindings, "java/lang/Thread.findScopedValueBindings") {
    for (StackIter iter = stack_iter(t); !result->ref && stack_next(&iter);)
        if (binds_scoped_values(iter.method)) result->ref = stack_local(&iter, BINDINGS_LOCAL);
    return true;
}
NATIVE_ALIAS(native_nothing, "java/lang/Thread.ensureMaterializedForStackWalk");

NATIVE(get_cache, "java/lang/Thread.scopedValueCache") {
    result->ref = t->scoped_value_cache;
    return true;
}

NATIVE(set_cache, "java/lang/Thread.setScopedValueCache") {
    t->scoped_value_cache = args[0].ref;
    return true;
}
