/* Capturing frame states. A state uses its values as any other node does, which keeps them alive and gives them a
 * place. It has only the locals that the bytecode may still read, so it seldom holds a value that the code itself has
 * no more use for. Under a debugger it has all that have a value, which may then let any frame go on. */
#include "vm/compiler/parse/builder.h"

/* The interpreter's slots start as zero, so that needs no record. */
static void capture_value(Builder *b, const Scope *scope, uint32_t slot, Node *value) {
    if (value && !node_is_zero(value))
        VEC_PUSH(&b->captured,
                 (StateValue){value, slot, (uint8_t)(b->scope->level - scope->level), NO_REGISTER, false});
}

static void capture_slots(Builder *b, const Scope *scope, const Bits *locals, uint32_t first, uint32_t end) {
    if (scope->lock) capture_value(b, scope, STATE_LOCK_SLOT, scope->lock);
    if (is_debugged())
        for (uint32_t local = 0; local < scope->body->max_locals; local++)
            capture_value(b, scope, local + 1, scope->slots[local]);
    else
        FOR_BITS(local, locals, scope->flow.words) capture_value(b, scope, local + 1, scope->slots[local]);
    for (uint32_t slot = first; slot < end; slot++) capture_value(b, scope, slot + 1, scope->slots[slot]);
}

static void capture_all(Builder *b, Scope *scope, uint32_t top) {
    if (!scope->live || scope->live_bci != scope->insn.bci)
        scope->live = flow_live_at(&b->graph->budget, &scope->flow, scope->block, scope->live_bci = scope->insn.bci);
    capture_slots(b, scope, scope->live, scope->body->max_locals, top);
}

/* An object that is not made has not been locked either, so its method has nothing to release. */
static void mark_what_must_exist(Builder *b, const Scope *scope, size_t first, bool all) {
    for (StateValue *entry = b->captured.items + first; entry < b->captured.items + b->captured.count; entry++)
        entry->must_exist =
            entry->slot != STATE_LOCK_SLOT &&
            (all || (entry->slot <= scope->body->max_locals && bits_has(scope->block->handler_live, entry->slot - 1)));
}

/* `top` is that of the innermost scope. After a failure, a scope needs all its values only if a handler further in can
 * return to it. Otherwise only the exception can reach it. */
static FrameState *capture(Builder *b, StateKind kind, uint32_t top, uint32_t operands) {
    Scope *const innermost = b->scope;
    b->captured.count = 0;
    bool catches = false, is_caught_within = false;
    for (Scope *scope = innermost; scope; scope = scope->caller) {
        const size_t first = b->captured.count;
        if (kind != STATE_FAILING || is_caught_within || (is_debugged() && scope != innermost))
            capture_all(b, scope, scope == innermost ? top : scope->top);
        else
            capture_slots(b, scope, scope->block->handler_live, scope == innermost ? top - operands : top, top);
        mark_what_must_exist(b, scope, first, kind == STATE_FAILING || is_caught_within);
        is_caught_within |= is_debugged() ? scope->block->is_covered : scope->block->may_recover;
        catches |= scope->block->is_covered || scope->lock;
    }
    return state_copy(b->graph,
                      &(FrameState){.kind = kind,
                                    .catches = catches,
                                    .scope = (uint16_t)innermost->index,
                                    .bci = (uint16_t)innermost->insn.bci,
                                    .depth = (uint16_t)(top - innermost->body->max_locals),
                                    .value_count = (uint32_t)b->captured.count,
                                    .values = b->captured.items},
                      0);
}

FrameState *capture_state(Builder *b, StateKind kind, uint32_t operands) {
    return capture(b, kind, b->scope->insn_top, operands);
}

FrameState *capture_state_after(Builder *b, JavaType result) {
    FrameState *state = capture(b, STATE_SAFEPOINT, b->scope->top, 0);
    state->result = result;
    return state;
}

void state_add_class(Builder *b, FrameState *state, const Node *stand_in, const Class *cls) {
    depend(b, dependency_on(ON_CLASS, cls));
    state_add_field(state, stand_in, VIRTUAL_CLASS, TYPE_INT, link_constant(b, cls));
}
