/* Throwing and catching in hot code, at the instructions where earlier versions have often had to hand an exception to
 * the interpreter. Such a call returns as usual with the exception pending, and the code tests for that. A check that
 * often fails becomes a branch. That goes straight to the handler, if the code has it and it never looks at the
 * exception. Otherwise a stub makes the exception, with its message and its trace. */
#include "hierarchy.h"
#include "loader.h"
#include "vm/compiler/parse/builder.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/threads/thread.h"

static const float THROWING_SHARE = 0.1F;

static bool covers_instruction(const Scope *scope, const ExceptionHandler *handler) {
    return scope->insn.bci >= handler->start && scope->insn.bci < handler->end;
}

static void leave_to_interpreter(Builder *b, Node *exception) {
    append_stub(b, STUB_THROW, TYPE_VOID, exception, NULL, capture_state(b, STATE_FAILING, 0));
    b->block = NULL;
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

/* Stored code knows what a handler caught in training. That counts only once the interpreter has linked the same class
 * in this run, and thawed it. Until then the exception is left to the interpreter, which does both. */
static bool confirm_catch_type(Builder *b, const PoolEntry *entry, const Class *cls, Node *exception) {
    Node *linked = load_from_space(b, link_constant(b, &entry->cls), 0, TYPE_INT);
    Node *mirror = load_from_space(b, link_constant(b, &class_state(cls)->mirror), 0, TYPE_REF);
    const Test tests[] = {{IF_EQ, linked, link_constant(b, cls), false}, test_non_null(b, mirror)};
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        const Fork fork = fork_on(b, tests[i], 1);
        if (enter_fork(b, &fork, fork.no)) leave_to_interpreter(b, exception);
        if (!enter_fork(b, &fork, fork.yes)) return false;
    }
    return true;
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
        if (!may_refer_to(b, cls)) return false;
        /* A frozen class may yet be withdrawn. */
        if (builds_stored_code(b)
                ? !confirm_catch_type(b, pool_entry(scope->owner, handler->catch_type), cls, exception)
                : class_is_frozen(cls))
            return false;
        const Fork fork = fork_on(b, subtype_test(b, class_of(b, exception), cls), 0.7F);
        if (enter_fork(b, &fork, fork.yes)) enter_handler(b, scope, handler, exception);
        if (!enter_fork(b, &fork, fork.no)) return false;
    }
    return !scope->lock;
}

void throw_exception(Builder *b, Node *exception) {
    Scope *scope = catches_often(b) ? b->scope : NULL;
    while (scope && try_handlers(b, scope, exception)) scope = scope->caller;
    if (b->block) leave_to_interpreter(b, exception);
}

static Place pending_exception(void) {
    return (Place){
        .mode = AT_THREAD, .displacement = offsetof(Thread, exception), .type = TYPE_REF, .memory = MEMORY_UNKNOWN};
}

static void throw_pending(Builder *b, Node *exception) {
    store(b, pending_exception(), constant(b, TYPE_REF, 0));
    throw_exception(b, exception);
}

void catch_after(Builder *b, const Node *call) {
    if (!call->state->catches || !catches_often(b)) return;
    call->state->takes_exceptions = true;
    Node *exception = load(b, pending_exception());
    const Fork fork = fork_on(b, test_non_null(b, exception), THROWING_SHARE);
    enter_fork(b, &fork, fork.yes);
    throw_pending(b, exception);
    enter_fork(b, &fork, fork.no);
}

typedef struct {
    Scope *scope;
    const ExceptionHandler *handler; /* NULL if the exception leaves the code, or the interpreter must look. */
} Catcher;

/* For an exception of exactly `thrown`, from the current instruction. */
static Catcher find_catcher(const Builder *b, const Class *thrown) {
    for (Scope *scope = b->scope; thrown && scope; scope = scope->lock ? NULL : scope->caller) {
        if (scope->block->is_covered && !scope->flow.reaches_handlers) break;
        for (uint32_t i = 0; i < scope->body->handler_count; i++) {
            const ExceptionHandler *handler = &GET(scope->body->handlers)[i];
            if (!covers_instruction(scope, handler)) continue;
            const Class *cls = handler->catch_type ? resolve_class(NULL, scope->owner, handler->catch_type) : thrown;
            if (!cls || class_is_frozen(cls)) return (Catcher){0};
            if (class_is_subtype(thrown, cls)) return (Catcher){scope, handler};
        }
    }
    return (Catcher){0};
}

static bool ignores_exception(Builder *b, Catcher catcher) {
    const Flow *flow = &catcher.scope->flow;
    const Insn first = insn_at(flow->body->code, catcher.handler->handler);
    if (!(op_info[first.op].flags & OPF_STORE)) return first.op == OP_pop;
    const Bits *live = flow_live_at(&b->graph->budget, flow, flow_block_at(flow, first.next_bci), first.next_bci);
    return !bits_has(live, insn_local(&first));
}

static Catcher catcher_of(const Builder *b, FailedCheck failure) {
    return builds_stored_code(b) ? (Catcher){0} : find_catcher(b, loader_find_boot(failed_check_class(failure)));
}

static void fail(Builder *b, FailedCheck failure, Node *first, Node *second) {
    const Catcher catcher = catcher_of(b, failure);
    if (catcher.handler && ignores_exception(b, catcher))
        return enter_handler(b, catcher.scope, catcher.handler, constant(b, TYPE_REF, 0));
    Node *none = int_constant(b, 0);
    append_call(b, (Node){.call = CALL_STUB,
                          .bits = STUB_FAIL_CHECK,
                          INPUTS(int_constant(b, failure), first ?: none, second ?: none)})
        ->state->takes_exceptions = true;
    Node *exception = load(b, pending_exception());
    exception->is_non_null = true;
    throw_pending(b, exception);
}

bool throw_unless(Builder *b, Test test, FailedCheck failure, Node *first, Node *second) {
    const Fork fork = fork_on(b, test, 1 - THROWING_SHARE);
    if (enter_fork(b, &fork, fork.no)) fail(b, failure, first, second);
    return enter_fork(b, &fork, fork.yes);
}

bool check_or_throw(Builder *b, Test test, FailedCheck failure, uint32_t operands) {
    if (catches_often(b)) return throw_unless(b, test, failure, test.left, test.right);
    check(b, test, STATE_FAILING, operands);
    return true;
}

bool throw_if_often_null(Builder *b, Node *object) {
    return object->is_non_null || !catches_often(b) ||
           throw_unless(b, test_non_null(b, object), FAILED_NULL, NULL, NULL);
}

/* Feedback does not say which of an access's checks fails, but its handlers do. */
bool throw_if_array_often_null(Builder *b, Node *array) {
    const bool expects_bad_index =
        catches_often(b) && catcher_of(b, FAILED_INDEX).handler && !catcher_of(b, FAILED_NULL).handler;
    return expects_bad_index || throw_if_often_null(b, array);
}
