/* Calls of methods. */
#include "profile.h"
#include "vm/compiler/x86_64/emitter.h"

static void emit_relative_call(Emitter *e, RelocationKind kind, uint32_t target, uint8_t flags) {
    x86_byte(&e->a, 0xe8);
    x86_relocated(&e->a, kind, target, flags);
}

void emit_stub_call(Emitter *e, Stub stub) { emit_relative_call(e, RELOCATE_FIXED, target_stub_offset(stub), 0); }

static Location argument_location(const Node *node, uint32_t index) {
    const bool is_last = index == node->input_count - 1;
    if (is_last && (node->call == CALL_INDIRECT || node->call == CALL_INDIRECT_INTERFACE)) return in_register(RAX);
    if (index < TARGET_ARGUMENT_REGISTERS) return in_register(target_registers.arguments[index]);
    return (Location){IN_OUTGOING_ARGUMENT, (uint16_t)(index - TARGET_ARGUMENT_REGISTERS)};
}

static Location foreign_argument_location(const Node *node, uint32_t index) {
    if (index == node->input_count - 1) return in_register(RBX);
    const bool is_float = type_is_float(node->inputs[index]->type);
    int earlier = 0;
    for (uint32_t i = 0; i < index; i++) earlier += type_is_float(node->inputs[i]->type) == is_float;
    return in_register(is_float ? XMM0 + earlier : target_registers.arguments[earlier]);
}

static void emit_arguments(Emitter *e, const Node *node) {
    uint32_t count = node->input_count;
    Move *moves = GRAPH_NEW(e->graph, Move, count);
    for (uint32_t i = 0; i < count; i++) {
        const Location to = (node->call == CALL_FOREIGN ? foreign_argument_location : argument_location)(node, i);
        moves[i] = (Move){to, input_location(node, i), node->inputs[i]};
    }
    moves = moves_order(e->graph, moves, &count);
    for (uint32_t i = 0; i < count; i++) emit_move(e, moves[i].to, moves[i].from, moves[i].value);
}

/* Puts in rbx the address of the code of the method in rax. */
static void emit_entry_address(Emitter *e) {
    x86_op(&e->a, X_MOV, RBX, indexed(BASE, RAX, 0, offsetof(Method, entry)));
    x86_alu(&e->a, X_WIDE, ALU_ADD, RBX, direct(BASE));
}

/* A jump of its own predicts better, and the stub's is smaller. */
static void emit_entry_call(Emitter *e, const Node *node) {
    if (node->block->is_cold) return emit_stub_call(e, STUB_DISPATCH);
    emit_entry_address(e);
    x86_op(&e->a, X_INDIRECT, INDIRECT_CALL, direct(RBX));
}

void emit_selection(Emitter *e, const Method *resolved) {
    x86_load_link(&e->a, RAX, GET(resolved->owner));
    x86_load_number(&e->a, R11, (uint32_t)resolved->slot << 8 | GET(resolved->owner)->itable_bucket);
    emit_stub_call(e, STUB_SELECT);
}

/* The same, for an interface that is the first in its bucket. */
static void emit_inline_selection(Emitter *e, const Node *node) {
    Assembler *a = &e->a;
    const Method *resolved = node->link;
    const SlowPath path = add_slow_path(e, node);
    x86_op(a, X_MOV, RAX, class_word(target_registers.arguments[0]));
    emit_bucket_start(e, GET(resolved->owner));
    x86_alu_immediate(a, 0, ALU_CMP, indexed(BASE, RAX, 0, offsetof(InterfaceEntry, interface)),
                      (Immediate){0, GET(resolved->owner)});
    x86_jump(a, CC_NE, path.start);
    x86_op(a, X_MOV, RAX, indexed(BASE, RAX, 0, offsetof(InterfaceEntry, methods)));
    x86_op(a, X_MOV, RAX, indexed(BASE, RAX, 0, (int32_t)(resolved->slot * sizeof(MethodLink))));
    x86_op(a, X_TEST, RAX, direct(RAX));
    x86_jump(a, CC_E, path.start);
    emit_entry_address(e);
    x86_bind(a, path.resume);
}

static void emit_interface_call(Emitter *e, const Node *node) {
    if (node->block->is_cold) {
        x86_load_link(&e->a, RAX, node->link);
        return emit_stub_call(e, STUB_INTERFACE);
    }
    node->is_inlined ? emit_inline_selection(e, node) : emit_selection(e, node->link);
    x86_op(&e->a, X_INDIRECT, INDIRECT_CALL, direct(RBX));
}

/* A method that has run is all but sure to get stored code. Returns the callee if its site must name it. */
static const Method *emit_stored_call(Emitter *e, const Method *callee) {
    const bool expects_code = callee->kind == METHOD_BYTECODE && profile_find(method_body(callee));
    if (!expects_code) x86_load_link(&e->a, RAX, callee);
    emit_relative_call(e, RELOCATE_CALL, space_offset(callee), expects_code ? 0 : RELOCATION_PASSES_METHOD);
    return expects_code ? callee : NULL;
}

static void emit_jit_call(Emitter *e, const Node *node) {
    const Method *callee = node->link;
    const uint32_t entry = __atomic_load_n(&callee->entry, __ATOMIC_ACQUIRE);
    if (entry >= SPACE_STORED_CODE) return emit_relative_call(e, RELOCATE_FIXED, entry, 0);
    if (entry != ENTRY_RUNTIME) return emit_relative_call(e, RELOCATE_CALL, space_offset(callee), 0);
    x86_load_link(&e->a, RAX, callee);
    callee->kind == METHOD_BYTECODE ? emit_entry_call(e, node) : emit_stub_call(e, STUB_RUNTIME);
}

static void emit_intrinsic_call(Emitter *e, const Node *node) {
    const size_t entry = SPACE_RUNTIME_TABLE + offsetof(RuntimeTable, intrinsics) + (size_t)node->bits * sizeof(void *);
    x86_op(&e->a, X_INDIRECT, INDIRECT_CALL, memory(BASE, (int32_t)entry));
    if (!width_of(node) && node->reg == RAX) x86_op(&e->a, X_MOV, RAX, direct(RAX));
}

void emit_call(Emitter *e, const Node *node) {
    Assembler *a = &e->a;
    const Method *named = NULL;
    emit_arguments(e, node);
    emit_vector_exit(e);
    switch (node->call) {
    case CALL_DIRECT:
        if (e->graph->request.stored)
            named = emit_stored_call(e, node->link);
        else
            emit_jit_call(e, node);
        break;
    case CALL_VIRTUAL:
        if (node->checks_null) record_fault(e, node->state);
        x86_op(a, X_MOV, RAX, class_word(target_registers.arguments[0]));
        x86_op(a, X_MOV, RAX, indexed(BASE, RAX, 0, (int32_t)node->bits));
        emit_entry_call(e, node);
        break;
    case CALL_INTERFACE: emit_interface_call(e, node); break;
    case CALL_INDIRECT_INTERFACE: emit_stub_call(e, STUB_INTERFACE); break;
    case CALL_INDIRECT: emit_entry_call(e, node); break;
    case CALL_FOREIGN:
        x86_load_link(a, RAX, node->link);
        emit_stub_call(e, STUB_FOREIGN);
        break;
    case CALL_STUB: emit_stub_call(e, (Stub)node->bits); break;
    case CALL_INTRINSIC: emit_intrinsic_call(e, node); break;
    }
    if (node->state) record_call(e, node->state, named);
    emit_stress(e, node);
    if (node->type != TYPE_VOID) emit_result(e, node, RAX);
}
