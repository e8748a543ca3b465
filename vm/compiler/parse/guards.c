/* The links of stored code that count only once this run has confirmed them. See vm/classes/guard.h. */
#include "vm/compiler/parse/builder.h"

#define GUARD_KEY(b, guard) (&(Node){.op = IR_STUB, .stub = STUB_CONFIRM, INPUTS(link_constant(b, (guard)->passed))})

bool find_guard(Builder *b, const Class *target, StoredGuard *guard) {
    *guard = (StoredGuard){0};
    if (!may_refer_to(b, target)) return false;
    const Scope *scope = b->scope;
    if (target != scope->owner && !(target->flags & CLASS_CORE))
        b->graph->scopes.items[scope->index].has_foreign_link = true;
    if (builds_stored_code(b) &&
        !b->graph->request.stored->guard_for(scope->owner, scope->insn.code + scope->insn.bci, guard))
        return false;
    if (guard->passed && find_numbered(b, GUARD_KEY(b, guard), MEMORY_IMMUTABLE)) guard->passed = NULL;
    return true;
}

void pass_guard(Builder *b, const StoredGuard *guard) {
    if (!guard->passed) return;
    Node *holds = append_stub(b, STUB_CONFIRM, TYPE_INT, link_constant(b, b->scope->owner),
                              int_constant(b, (int32_t)guard->key), capture_state(b, STATE_CALLING, 0));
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
