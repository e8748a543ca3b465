/* What must come before code uses a link. One of stored code may count only once this run has confirmed it
 * (include/guard.h). One to a frozen class of the JDK may be taken away while the code runs (discard.h). */
#include "hierarchy.h"
#include "source.h"
#include "vm/classfile/descriptor.h"
#include "vm/compiler/parse/builder.h"

#define GUARD_KEY(b, guard) (&(Node){.op = IR_STUB, .stub = STUB_CONFIRM, INPUTS(link_constant(b, (guard)->passed))})

#define EXIT_KEY (&(Node){.op = IR_EXIT})

#define THAWED_KEY(b, cls) (&(Node){.op = IR_EXIT, INPUTS(link_constant(b, cls))})

void note_thawed(Builder *b, const Class *cls) {
    for (; cls && !(cls->flags & CLASS_CORE); cls = GET(cls->super))
        number(b, THAWED_KEY(b, cls), MEMORY_IMMUTABLE, int_constant(b, true), b->block);
}

static bool may_be_unlinked(Builder *b, const Class *cls) {
    if (!cls || cls->flags & CLASS_CORE || (!builds_stored_code(b) && !class_is_frozen(cls))) return false;
    if (class_is_array(cls)) return may_be_unlinked(b, GET(cls->component));
    if (find_numbered(b, THAWED_KEY(b, cls), MEMORY_IMMUTABLE)) return false;
    for (const Scope *scope = b->scope; scope; scope = scope->caller)
        if (!(scope->owner->flags & CLASS_VM_MADE) && class_is_subtype(scope->owner, cls)) return false;
    for (uint16_t i = 1; cls->flags & CLASS_VM_MADE && i < cls->pool_count; i++) {
        const Class *linked = pool_linked_class(cls, i);
        if (linked && !(linked->flags & CLASS_VM_MADE) && may_be_unlinked(b, linked)) return true;
    }
    return cls->source.offset && GET(cls->source)->kind == SOURCE_IMAGE;
}

/* For an instruction that names a member, the class that it looks in. */
static const Class *class_searched(const Scope *scope) {
    const Opcode op = scope->insn.op;
    if (op < OP_getstatic || op > OP_invokeinterface) return NULL;
    return pool_linked_class(scope->owner, pool_entry(scope->owner, insn_pool_index(&scope->insn))->first);
}

void note_code_is_current(Builder *b) { number(b, EXIT_KEY, MEMORY_SAFEPOINTS, int_constant(b, true), b->block); }

/* The object whose member the instruction uses, or NULL. */
static const Node *receiver_of(const Scope *scope) {
    const Opcode op = scope->insn.op;
    if (op != OP_getfield && op != OP_putfield && op != OP_invokevirtual && op != OP_invokespecial) return NULL;
    const char *descriptor = pool_member_descriptor(scope->owner, insn_pool_index(&scope->insn))->text;
    uint32_t above = op == OP_putfield ? 1U + type_is_wide((JavaType)*descriptor) : 0;
    for (const char *type = descriptor + 1; *descriptor == '(' && *type != ')'; type = descriptor_skip(type))
        above += 1U + type_is_wide((JavaType)*type);
    return scope->slots[scope->insn_top - 1 - above];
}

/* An object that is older than the code's frame, or has passed the code's own test, is of the class that it links to.
 */
static bool proves_link(const Builder *b, const Node *receiver, const Class *searched) {
    const Class *known = type_of(b, receiver).cls;
    return receiver->op == IR_PARAMETER || (known && class_is_subtype(known, searched));
}

/* A class that the VM made is never unlinked while it runs, and one that has an instance never is. */
static void exit_if_unlinked(Builder *b, const Class *target) {
    const Scope *scope = b->scope;
    const Class *searched = class_searched(scope);
    if (scope->owner->flags & CLASS_VM_MADE || !(may_be_unlinked(b, target) || may_be_unlinked(b, searched))) return;
    b->graph->scopes.items[scope->index].has_foreign_link = true;
    const Node *receiver = searched ? receiver_of(scope) : NULL;
    if (!find_numbered(b, EXIT_KEY, MEMORY_SAFEPOINTS) && !(receiver && proves_link(b, receiver, searched))) {
        append(b, &(Node){.op = IR_EXIT, .state = capture_state(b, STATE_RARE, 0)});
        note_code_is_current(b);
    }
    if (receiver) note_thawed(b, searched);
}

bool find_guard(Builder *b, const Class *target, StoredGuard *guard) {
    *guard = (StoredGuard){0};
    if (!may_refer_to(b, target)) return false;
    const Scope *scope = b->scope;
    if (target != scope->owner && !(target->flags & CLASS_CORE))
        b->graph->scopes.items[scope->index].has_foreign_link = true;
    if (builds_stored_code(b) &&
        !b->graph->request.stored->guard_for(scope->owner, scope->insn.code + scope->insn.bci, guard))
        return false;
    if (!guard->passed) exit_if_unlinked(b, target);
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
