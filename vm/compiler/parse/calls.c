/* Invokes: finding the target, and choosing between inlining and the kinds of call. */
#include "vm/classes/hierarchy.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolve.h"
#include "vm/classfile/descriptor.h"
#include "vm/compiler/parse/builder.h"

enum {
    ACCESSOR_SIZE = 6, /* Bytes of bytecode that make less code than a call does. */
    SMALL_SIZE = 12,
    DEEPEST_LEVEL = 10,
    DEEPEST_FORCED_LEVEL = 40,
    MOST_STORED_NODES = 700,
    MOST_JIT_NODES = 2000,
    MOST_FORCED_NODES = 8000,
    MOST_SCOPES = 2000,
};

/* The most bytecode that is worth inlining at a site that runs at least `runs` times. */
static const struct {
    float runs;
    uint32_t size;
} inline_limits[] = {{4096, 200}, {512, 100}, {64, 40}, {8, 24}, {0, SMALL_SIZE}};

static uint32_t profiled_receiver(const Scope *scope) {
    return scope->profile ? scope->profile->cells[scope->insn.bci / 3].receiver.offset : PROFILE_ANY_RECEIVER;
}

static bool is_verified(const Class *cls) {
    return cls->flags & (CLASS_TRUSTED | CLASS_VM_MADE | CLASS_MAGIC | CLASS_VERIFIED) ||
           class_status(cls) >= CLASS_LINKED;
}

static bool is_being_parsed(const Builder *b, const Method *method) {
    for (const Scope *scope = b->scope; scope; scope = scope->caller)
        if (scope->method == method) return true;
    return false;
}

static bool should_inline(const Builder *b, const Method *method) {
    const Graph *graph = b->graph;
    if (method->kind != METHOD_BYTECODE || method->flags & METHOD_DONT_INLINE || !is_verified(GET(method->owner)))
        return false;
    if (b->scope->level >= DEEPEST_FORCED_LEVEL || graph->scopes.count >= MOST_SCOPES) return false;
    if (!(method->flags & METHOD_LAMBDA_FORM) && is_being_parsed(b, method)) return false;
    if (method->code_length <= ACCESSOR_SIZE && !(method->access & ACC_SYNCHRONIZED)) return true;
    if (!profiled_receiver(b->scope) || b->block->is_cold) return false;
    if (method->flags & METHOD_FORCE_INLINE && (is_hot(b) || !(method->flags & METHOD_LAMBDA_FORM)))
        return graph->node_count < MOST_FORCED_NODES;
    if (b->scope->level >= DEEPEST_LEVEL && method->code_length > SMALL_SIZE) return false;
    const uint32_t most_nodes = builds_stored_code(b) ? MOST_STORED_NODES : MOST_JIT_NODES;
    if (graph->node_count >= most_nodes)
        return method->code_length <= SMALL_SIZE && graph->node_count < MOST_FORCED_NODES;
    size_t row = 0;
    while (b->block->frequency * b->calls < inline_limits[row].runs) row++;
    return method->code_length <= inline_limits[row].size;
}

Node *append_call(Builder *b, Node model) {
    model.op = IR_CALL;
    if (model.call == CALL_LEAF) {
        forget_memory(b, MEMORY_OTHER_ELEMENTS);
        forget_memory(b, MEMORY_SAFEPOINTS);
    } else {
        model.state = capture_state(b, STATE_CALLING, 0);
        forget_all_memory(b);
    }
    return append(b, &model);
}

/* `model` says how to reach the method, and `method` gives its signature. */
static void complete_with_call(Builder *b, Node model, const Method *method, Node **args) {
    model.type = type_widened(method->return_type);
    model.value_type = method->return_type;
    model.inputs = args;
    model.input_count += method->arg_count;
    Node *result = append_call(b, model);
    if (model.checks_null) assume(b, test_non_null(b, args[0]), b->block);
    complete_with(b, model.type == TYPE_REF ? declared_as(b, result, descriptor_return_type(GET(method->descriptor)))
                                            : result);
}

void call_plainly(Builder *b, const Method *method, Node **args) {
    complete_with_call(b, (Node){.call = CALL_DIRECT, .link = method}, method, args);
}

void call_exactly(Builder *b, Method *method, Node **args) {
    if (method_is_linker(method) ? try_linker(b, method, args) : try_intrinsic(b, method, args)) return;
    if (should_inline(b, method))
        parse_inlined(b, method, args);
    else
        call_plainly(b, method, args);
}

static size_t vtable_offset(const Method *method) {
    return offsetof(Class, vtable) + method->slot * sizeof(MethodLink);
}

static void call_through_tables(Builder *b, const Method *resolved, Node **args) {
    if (class_is_interface(GET(resolved->owner))) {
        null_check(b, args[0]);
        return complete_with_call(b, (Node){.call = CALL_INTERFACE, .link = resolved}, resolved, args);
    }
    const bool checks_null = !is_non_null_in(b, args[0], b->block);
    complete_with_call(
        b, (Node){.call = CALL_VIRTUAL, .bits = (int64_t)vtable_offset(resolved), .checks_null = checks_null}, resolved,
        args);
}

/* What an instance of exactly `cls` runs, if the code may call that directly. */
static Method *select_for(const Builder *b, const Class *cls, Method *resolved) {
    if (!cls || class_is_interface(cls) || !class_is_subtype(cls, GET(resolved->owner))) return NULL;
    /* A class that has no instances of its own has no itable methods. */
    if (cls->access & ACC_ABSTRACT && class_is_interface(GET(resolved->owner))) return NULL;
    Method *selected = method_select(cls, resolved);
    return selected && selected->kind != METHOD_ABSTRACT && may_refer_to(b, GET(selected->owner)) ? selected : NULL;
}

static bool cannot_be_overridden(const Method *method) {
    return method->slot == METHOD_NO_SLOT || (method->access | GET(method->owner)->access) & ACC_FINAL;
}

static bool call_guarded_by_class(Builder *b, Method *resolved, Node **args, const TypeFact *known) {
    const uint32_t seen = profiled_receiver(b->scope);
    Class *cls = seen > PROFILE_ANY_RECEIVER && !b->block->is_cold ? space_at(seen) : NULL;
    /* What JIT code inlines and folds must outlive it. Stored code folds nothing, and its classes stay mapped. */
    if (cls && !builds_stored_code(b) && !loader_outlives(class_keeper(cls), keeper_of_code(b))) return false;
    Method *target = may_refer_to(b, cls) ? select_for(b, cls, resolved) : NULL;
    if (!target || (known->cls && !class_is_subtype(cls, known->cls))) return false;
    const Fork fork = fork_on(b, (Test){IF_EQ, class_of(b, args[0]), link_constant(b, cls), false}, 1);
    if (enter_fork(b, &fork, fork.yes)) {
        learn_type(b, args[0], cls, true, b->block);
        call_exactly(b, target, args);
    }
    if (enter_fork(b, &fork, fork.no)) call_through_tables(b, resolved, args);
    return true;
}

/* Receivers of many classes often inherit one small method. */
static bool call_guarded_by_method(Builder *b, Method *resolved, Node **args) {
    if (class_is_interface(GET(resolved->owner)) || resolved->kind != METHOD_BYTECODE || !is_hot(b)) return false;
    if (resolved->code_length > 2 * SMALL_SIZE || !usable_profile(resolved) || !should_inline(b, resolved))
        return false;
    Node *selected = load_from_space(b, class_of(b, args[0]), vtable_offset(resolved), TYPE_INT);
    const Fork fork = fork_on(b, (Test){IF_EQ, selected, link_constant(b, resolved), false}, 0.7F);
    if (enter_fork(b, &fork, fork.yes)) call_exactly(b, resolved, args);
    if (enter_fork(b, &fork, fork.no)) call_indirectly(b, selected, resolved, args, resolved->arg_count);
    return true;
}

void call_indirectly(Builder *b, Node *target, const Method *signature, Node **args, uint32_t count) {
    Node **inputs = GRAPH_NEW(b->graph, Node *, count + 1);
    for (uint32_t i = 0; i < count; i++) inputs[i] = args[i];
    inputs[count] = target;
    complete_with_call(b, (Node){.call = CALL_INDIRECT, .input_count = count + 1 - signature->arg_count}, signature,
                       inputs);
}

void call_selected(Builder *b, Method *resolved, Node **args) {
    const TypeFact known = type_of(b, args[0]);
    Method *target = cannot_be_overridden(resolved) ? resolved : select_for(b, known.cls, resolved);
    if (target && (known.exact || cannot_be_overridden(target))) {
        /* The library's Unsafe is never null, and without the check nothing needs to load it. */
        if (!is_trusted_code(b) || !is_unsafe(GET(target->owner))) null_check(b, args[0]);
        return call_exactly(b, target, args);
    }
    if (!call_guarded_by_class(b, resolved, args, &known) && !call_guarded_by_method(b, resolved, args))
        call_through_tables(b, resolved, args);
}

static Method *linked_method(Builder *b) {
    const Scope *scope = b->scope;
    const uint8_t *pc = scope->insn.code + scope->insn.bci;
    /* Linking a call site spins a class, which only a snapshot gains from doing early. */
    if (*pc == OP_invokedynamic && !builds_stored_code(b) && !GET(scope->owner->call_sites)[read_be16(pc + 3)].offset)
        return NULL;
    Method *method = resolve_invoke_insn(NULL, scope->method, pc);
    return method && use_link(b, GET(method->owner)) ? method : NULL;
}

static bool is_array_clone(const Scope *scope, const Method *method) {
    if (GET(method->name) != SYMBOL("clone") || scope->insn.op != OP_invokevirtual) return false;
    return pool_symbol(scope->owner, pool_entry(scope->owner, insn_pool_index(&scope->insn))->first)->text[0] == '[';
}

static void clone_array(Builder *b, Node *array) {
    null_check(b, array);
    const TypeFact known = type_of(b, array);
    Node *copy = append_call(
        b, (Node){.type = TYPE_REF, .call = CALL_STUB, .bits = STUB_ARRAY_CLONE, .is_non_null = true, INPUTS(array)});
    learn_type(b, copy, known.cls, known.exact, NULL);
    complete_with(b, copy);
}

void parse_invoke(Builder *b) {
    const Opcode op = b->scope->insn.op;
    Method *method = linked_method(b);
    if (!method) return trap(b, STATE_OUTDATED);
    Class *interface = resolve_interface_to_test(b->scope->owner, b->scope->insn.code + b->scope->insn.bci, method);
    if (interface && !may_refer_to(b, interface)) return trap(b, STATE_OUTDATED);
    Node **args = GRAPH_NEW(b->graph, Node *, method->arg_count);
    for (uint32_t i = method->arg_count; i--;) args[i] = pop(b, (JavaType)GET(method->shape)->text[i]);
    if (method->flags & METHOD_STAND_IN) ensure_initialized(b, GET(method->owner));
    if (is_array_clone(b->scope, method)) return clone_array(b, args[0]);
    if (interface) check_cast(b, args[0], interface, STATE_RARE);
    if (op == OP_invokevirtual || op == OP_invokeinterface) return call_selected(b, method, args);
    if (op == OP_invokespecial)
        null_check(b, args[0]);
    else if (!method_is_linker(method) && !is_intrinsic_without_state(method))
        ensure_initialized(b, GET(method->owner));
    call_exactly(b, method, args);
}
