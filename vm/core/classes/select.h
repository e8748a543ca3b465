/* What the tables of method_select cannot say about a call (JVMS 5.4.6, 6.5): the method of an invokespecial, the tests
 * of the receiver, and why selection fails. These may run Java and collect garbage when they throw. */
#pragma once
#include "base/memory.h"
#include "opcodes.h"
#include "ram_class.h"

/* The class through which a field or method constant names its member; NULL while that is not linked. */
static inline Class *pool_named_class(const Class *cls, uint16_t index) {
    return GET(pool_entry(cls, pool_entry(cls, index)->first)->cls);
}

/* The method that an invokespecial in `from` runs, for `resolved` found through `named`. It may be abstract. NULL with
 * an exception pending. `t` may be NULL. */
Method *select_special(Thread *t, const Class *from, const Class *named, Method *resolved);
/* The same, but an abstract one is an error. */
Method *select_special_with_body(Thread *t, const Class *from, const Class *named, Method *resolved);

/* For the call at `pc`, linked to `resolved`: the interface that the receiver must be tested against, or NULL where
 * selecting the method proves that, or the caller is trusted. Verification lets any object pass for an interface. */
static inline Class *resolve_interface_to_test(const Class *from, const uint8_t *pc, const Method *resolved) {
    if (*pc == OP_invokespecial && class_is_interface(from))
        return from->flags & CLASS_TRUSTED || GET(resolved->name) == SYMBOL("<init>")
                   ? NULL
                   : GET(pool_entry(from, from->this_index)->cls);
    if (*pc != OP_invokeinterface || from->flags & CLASS_TRUSTED) return NULL;
    Class *named = pool_named_class(from, read_be16(pc + 1));
    return named == GET(resolved->owner) && resolved->slot != METHOD_NO_SLOT ? NULL : named;
}

/* The rest serve the call that the thread's newest Java frame is making, whose instruction they consult. */

/* For a receiver that has failed that test. Returns false. */
bool throw_missing_interface(Thread *t, const Class *receiver, const Class *interface);
/* For when method_select has given NULL or an abstract method: the one to run after all, or NULL with the error
 * pending. An itable leaves out a method that is not public, which only invokeinterface may not call. */
Method *select_slowly(Thread *t, const Class *receiver, const Method *resolved);
/* Only the error. `method` is the resolved one, or an abstract one that was selected. Returns false. */
bool throw_selection_error(Thread *t, const Class *receiver, const Method *method);
