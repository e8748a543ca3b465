/* Catching in hot code, at the calls and throws where earlier versions have often had to hand an exception to the
 * interpreter. Such a call returns as usual with the exception pending, and the code tests for that. A
 * check that often fails becomes a branch to its handler, if that never looks at the exception. */
#include "hierarchy.h"
#include "loader.h"
#include "vm/compiler/parse/builder.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/threads/thread.h"

static const float THROWING_SHARE = 0.1F;

static bool covers_instruction(const Scope *scope, const ExceptionHandler *handler) {
    return scope->insn.bci >= handler->start && scope->insn.bci < handler->end;
}

/* The handler gets the locals as they are, and the exception as its one operand. */
static void enter_handler(Builder *b, Scope *scope, const ExceptionHandler *handler, Node *exception) {
    Scope *const innermost = b->scope;
    const Scope before = *scope;
    Node **const bottom = &scope->slots[scope->body->max_locals], *const covered = *bottom;
    b->scope = scope;
    scope->top = scope->body->max_locals;
    push(b, exception);
    jump(b, handler->handler);
    *bottom = covered;
    scope->top = before.top;
    scope->insn_top = before.insn_top;
    b->scope = innermost;
}

/* False if the search cannot go on to the scope's caller, because it is over or the interpreter must do it. */
static bool try_handlers(Builder *b, Scope *scope, Node *exception) {
    if (scope->block->is_covered && !scope->flow.reaches_handlers) return false;
    for (uint32_t i = 0; scope->block->is_covered && i < scope->body->handler_count; i++) {
        const ExceptionHandler *handler = &GET(scope->body->handlers)[i];
        if (!covers_instruction(scope, handler)) continue;
        if (!handler->catch_type) {
            enter_handler(b, scope, handler, exception);
            return false;
        }
        Class *cls = resolve_class(NULL, scope->owner, handler->catch_type);
        if (!cls || class_is_frozen(cls)) return false; /* A frozen class may yet be withdrawn. */
        const Fork fork = fork_on(b, subtype_test(b, class_of(b, exception), cls), 0.7F);
        if (enter_fork(b, &fork, fork.yes)) enter_handler(b, scope, handler, exception);
        if (!enter_fork(b, &fork, fork.no)) return false;
    }
    return !scope->lock;
}

void throw_exception(Builder *b, Node *exception) {
    Scope *scope = catches_often(b) ? b->scope : NULL;
    while (scope && try_handlers(b, scope, exception)) scope = scope->caller;
    if (!b->block) return;
    append_stub(b, STUB_THROW, TYPE_VOID, exception, NULL, capture_state(b, STATE_FAILING, 0));
    b->block = NULL;
}

void catch_after(Builder *b, const Node *call) {
    if (!call->state->catches || !catches_often(b)) return;
    const Place pending = {
        .mode = AT_THREAD, .displacement = offsetof(Thread, exception), .type = TYPE_REF, .memory = MEMORY_UNKNOWN};
    call->state->takes_exceptions = true;
    Node *exception = load(b, pending);
    const Fork fork = fork_on(b, test_non_null(b, exception), THROWING_SHARE);
    enter_fork(b, &fork, fork.yes);
    store(b, pending, constant(b, TYPE_REF, 0));
    throw_exception(b, exception);
    enter_fork(b, &fork, fork.no);
}

/* The scope's own handler for an exception of exactly `thrown`. NULL if there is none, or the interpreter must look. */
static const ExceptionHandler *find_own_handler(const Scope *scope, const Class *thrown) {
    for (uint32_t i = 0; thrown && scope->flow.reaches_handlers && i < scope->body->handler_count; i++) {
        const ExceptionHandler *handler = &GET(scope->body->handlers)[i];
        if (!covers_instruction(scope, handler)) continue;
        if (!handler->catch_type) return handler;
        const Class *cls = resolve_class(NULL, scope->owner, handler->catch_type);
        if (!cls || class_is_subtype(thrown, cls)) return cls ? handler : NULL;
    }
    return NULL;
}

static bool ignores_exception(Builder *b, const ExceptionHandler *handler) {
    const Flow *flow = &b->scope->flow;
    const Insn first = insn_at(flow->body->code, handler->handler);
    if (!(op_info[first.op].flags & OPF_STORE)) return first.op == OP_pop;
    const Bits *live = flow_live_at(&b->graph->budget, flow, flow_block_at(flow, first.next_bci), first.next_bci);
    return !bits_has(live, insn_local(&first));
}

bool check_or_catch(Builder *b, Test test, const char *thrown, uint32_t operands) {
    const ExceptionHandler *handler = b->scope->block->is_covered && catches_often(b)
                                          ? find_own_handler(b->scope, loader_find(loader_boot(), symbol_of(thrown)))
                                          : NULL;
    if (!handler || !ignores_exception(b, handler)) {
        check(b, test, STATE_FAILING, operands);
        return true;
    }
    const Fork fork = fork_on(b, test, 1 - THROWING_SHARE);
    if (enter_fork(b, &fork, fork.no)) enter_handler(b, b->scope, handler, constant(b, TYPE_REF, 0));
    return enter_fork(b, &fork, fork.yes);
}
