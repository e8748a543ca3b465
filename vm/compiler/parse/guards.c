/* What must come before code uses a link. One of stored code may count only once this run has confirmed it
 * (include/guard.h). One to a frozen class of the JDK is a dependency (vm/core/frozen/unlink.h). */
#include "hierarchy.h"
#include "source.h"
#include "vm/compiler/parse/builder.h"

#define GUARD_KEY(b, guard) (&(Node){.op = IR_STUB, .stub = STUB_CONFIRM, INPUTS(link_constant(b, (guard)->passed))})

/* Any other class that can be withdrawn is reached only through guards. */
static bool may_be_unlinked(const Builder *b, const Class *cls) {
    if (!may_refer_to(b, cls) || cls->flags & CLASS_CORE || (!builds_stored_code(b) && !class_is_frozen(cls)))
        return false;
    if (class_is_array(cls)) return may_be_unlinked(b, GET(cls->component));
    return cls->flags & CLASS_VM_MADE || (cls->source.offset && GET(cls->source)->kind == SOURCE_IMAGE);
}

/* The class of a running method is never withdrawn, nor are its supertypes. */
static void depend_on_class(Builder *b, const Class *cls) {
    if (may_be_unlinked(b, cls) && !class_is_subtype(GET(b->graph->request.method->owner), cls))
        depend(b, dependency_on(ON_CLASS, cls));
}

/* For an instruction that names a member, the class that it looks in. */
static const Class *class_searched(const Scope *scope) {
    const Opcode op = scope->insn.op;
    if (op < OP_getstatic || op > OP_invokeinterface) return NULL;
    return pool_linked_class(scope->owner, pool_entry(scope->owner, insn_pool_index(&scope->insn))->first);
}

bool find_guard(Builder *b, const Class *target, StoredGuard *guard) {
    *guard = (StoredGuard){0};
    if (!may_refer_to(b, target)) return false;
    const Scope *scope = b->scope;
    /* The test needs no state of its class, but an agent must see that loaded. The interpreter does it. */
    if (!builds_stored_code(b) && scope->insn.op == OP_instanceof && may_be_unlinked(b, target)) return false;
    if (builds_stored_code(b) &&
        !b->graph->request.stored->guard_for(scope->owner, scope->insn.code + scope->insn.bci, guard))
        return false;
    depend_on_class(b, target);
    depend_on_class(b, class_searched(scope));
    if (guard->passed && find_numbered(b, GUARD_KEY(b, guard), MEMORY_IMMUTABLE)) guard->passed = NULL;
    return true;
}

void pass_guard(Builder *b, const StoredGuard *guard) {
    if (!guard->passed) return;
    Node *holds = append_stub(b, STUB_CONFIRM, TYPE_INT, link_constant(b, b->scope->owner),
                              int_constant(b, (int32_t)guard->key), capture_state(b, STATE_SAFEPOINT, 0));
    holds->link = guard->passed;
    holds->is_inlined = true;
    check(b, (Test){IF_NE, holds, int_constant(b, false), false}, STATE_OUTDATED, 0);
    number(b, GUARD_KEY(b, guard), MEMORY_IMMUTABLE, holds, b->block);
}

bool use_link(Builder *b, const Class *target) {
    StoredGuard guard;
    if (!find_guard(b, target, &guard)) return false;
    pass_guard(b, &guard);
    return true;
}
