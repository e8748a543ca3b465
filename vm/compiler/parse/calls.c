/* Invokes: linking them, and the kinds of call. */
#include "vm/classfile/descriptor.h"
#include "vm/compiler/parse/builder.h"
#include "vm/core/classes/resolve.h"

Node *append_call(Builder *b, Node model) {
    model.op = IR_CALL;
    if (model.call == CALL_INTRINSIC) {
        for (MemoryKind kind = MEMORY_BYTE_ELEMENTS; kind <= MEMORY_DOUBLE_ELEMENTS; kind++) forget_memory(b, kind);
        forget_memory(b, MEMORY_SAFEPOINTS);
    } else {
        model.state = capture_state_after(b, model.type ? model.type : TYPE_VOID);
        forget_all_memory(b);
    }
    return append(b, &model);
}

void complete_with_call(Builder *b, Node model, const Method *method, Node **args) {
    model.type = type_widened(method->return_type);
    model.value_type = method->return_type;
    model.inputs = args;
    model.input_count += method->arg_count;
    Node *result = append_call(b, model);
    if (model.checks_null) assume(b, test_non_null(b, args[0]), b->block);
    catch_after(b, result);
    complete_with(b, model.type == TYPE_REF ? declared_as(b, result, descriptor_return_type(GET(method->descriptor)))
                                            : result);
}

void call_plainly(Builder *b, const Method *method, Node **args) {
    complete_with_call(b, (Node){.call = CALL_DIRECT, .link = method}, method, args);
}

void call_exactly(Builder *b, Method *method, Node **args) {
    if (method_is_linker(method) ? try_linker(b, method, args) : try_intrinsic(b, method, args)) {
        if (method->kind == METHOD_BYTECODE) depend(b, dependency_on(ON_BODY, method_body(method)));
    } else if (should_inline(b, method, args)) {
        parse_inlined(b, method, args);
    } else {
        call_plainly(b, method, args);
    }
}

void call_indirectly(Builder *b, CallKind kind, Node *target, const Method *signature, Node **args, uint32_t count) {
    Node **inputs = GRAPH_NEW(b->graph, Node *, count + 1);
    for (uint32_t i = 0; i < count; i++) inputs[i] = args[i];
    inputs[count] = target;
    complete_with_call(b, (Node){.call = kind, .input_count = count + 1 - signature->arg_count}, signature, inputs);
}

static Method *linked_method(Builder *b) {
    const Scope *scope = b->scope;
    const uint8_t *pc = scope->insn.code + scope->insn.bci;
    /* Linking a call site spins a class, which only a snapshot gains from doing early. */
    if (*pc == OP_invokedynamic && !builds_stored_code(b) && !GET(scope->owner->call_sites)[call_site_index(pc)].offset)
        return NULL;
    Method *method = resolve_invoke_insn(NULL, scope->body, pc);
    return method && use_link(b, GET(method->owner)) ? method : NULL;
}

static bool is_array_clone(const Scope *scope, const Method *method) {
    if (GET(method->name) != SYMBOL("clone") || scope->insn.op != OP_invokevirtual) return false;
    return pool_symbol(scope->owner, pool_entry(scope->owner, insn_pool_index(&scope->insn))->first)->text[0] == '[';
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
    if (op != OP_invokestatic && op != OP_invokedynamic && !throw_if_often_null(b, args[0])) return;
    if (is_array_clone(b->scope, method)) return clone_array(b, args[0]);
    if (interface) check_cast(b, args[0], interface, STATE_RARE);
    if (op == OP_invokevirtual || op == OP_invokeinterface) return call_selected(b, method, args);
    if (op == OP_invokespecial)
        null_check(b, args[0]);
    else if (!method_is_linker(method) && !is_intrinsic_without_state(method))
        ensure_initialized(b, GET(method->owner));
    call_exactly(b, method, args);
}
