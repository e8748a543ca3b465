/* Calls of methods and of stubs, and the inline code for the stubs' common cases. */
#include "vm/compiler/x86_64/emitter.h"
#include "vm/interpreter/profile.h"
#include "vm/objects/object.h"
#include "vm/runtime/thread.h"

static void emit_relative_call(Emitter *e, RelocationKind kind, uint32_t target, uint8_t flags) {
    x86_byte(&e->a, 0xe8);
    x86_relocated(&e->a, kind, target, flags);
}

void emit_stub_call(Emitter *e, Stub stub) { emit_relative_call(e, RELOCATE_FIXED, target_stub_offset(stub), 0); }

static void emit_arguments(Emitter *e, const Node *node) {
    uint32_t count = node->input_count;
    Move *moves = GRAPH_NEW(e->graph, Move, count);
    for (uint32_t i = 0; i < count; i++) {
        const Location to = node->call == CALL_INDIRECT && i == count - 1 ? in_register(RAX)
                            : i < TARGET_ARGUMENT_REGISTERS
                                ? in_register(target_registers.arguments[i])
                                : (Location){IN_OUTGOING_ARGUMENT, (uint16_t)(i - TARGET_ARGUMENT_REGISTERS)};
        moves[i] = (Move){to, input_location(node, i), node->inputs[i]};
    }
    moves = moves_order(e->graph, moves, &count);
    for (uint32_t i = 0; i < count; i++) emit_move(e, moves[i].to, moves[i].from, moves[i].value);
}

/* A jump of its own predicts better, and the stub's is smaller. */
static void emit_entry_call(Emitter *e, const Node *node) {
    if (node->block->is_cold) return emit_stub_call(e, STUB_DISPATCH);
    x86_op(&e->a, X_MOV, RBX, indexed(BASE, RAX, 0, offsetof(Method, entry)));
    x86_alu(&e->a, X_WIDE, ALU_ADD, RBX, direct(BASE));
    x86_op(&e->a, X_INDIRECT, INDIRECT_CALL, direct(RBX));
}

static void emit_interface_call(Emitter *e, const Node *node) {
    const Method *resolved = node->link;
    if (node->block->is_cold) {
        x86_load_link(&e->a, RAX, resolved);
        return emit_stub_call(e, STUB_INTERFACE);
    }
    x86_load_link(&e->a, RAX, GET(resolved->owner));
    x86_load_number(&e->a, R11, (uint32_t)resolved->slot << 8 | GET(resolved->owner)->itable_bucket);
    emit_stub_call(e, STUB_SELECT);
    x86_op(&e->a, X_INDIRECT, INDIRECT_CALL, direct(RBX));
}

/* A method that has run is all but sure to get stored code. Returns the callee if its site must name it. */
static const Method *emit_stored_call(Emitter *e, const Method *callee) {
    const bool expects_code = callee->kind == METHOD_BYTECODE && profile_find(callee);
    if (!expects_code) x86_load_link(&e->a, RAX, callee);
    emit_relative_call(e, RELOCATE_CALL, space_offset(callee), expects_code ? 0 : RELOCATION_PASSES_METHOD);
    return expects_code ? callee : NULL;
}

static void emit_jit_call(Emitter *e, const Node *node) {
    const Method *callee = node->link;
    const uint32_t entry = __atomic_load_n(&callee->entry, __ATOMIC_ACQUIRE);
    if (entry != ENTRY_RUNTIME) return emit_relative_call(e, RELOCATE_FIXED, entry, 0);
    x86_load_link(&e->a, RAX, callee);
    callee->kind == METHOD_BYTECODE ? emit_entry_call(e, node) : emit_stub_call(e, STUB_RUNTIME);
}

static void emit_leaf_call(Emitter *e, const Node *node) {
    const size_t entry = SPACE_RUNTIME_TABLE + offsetof(RuntimeTable, leaves) + (size_t)node->bits * sizeof(void *);
    x86_op(&e->a, X_INDIRECT, INDIRECT_CALL, memory(BASE, (int32_t)entry));
    if (!width_of(node) && node->reg == RAX) x86_op(&e->a, X_MOV, RAX, direct(RAX));
}

void emit_call(Emitter *e, const Node *node) {
    Assembler *a = &e->a;
    const Method *named = NULL;
    emit_arguments(e, node);
    switch (node->call) {
    case CALL_DIRECT:
        if (e->graph->request.stored)
            named = emit_stored_call(e, node->link);
        else
            emit_jit_call(e, node);
        break;
    case CALL_VIRTUAL:
        if (node->checks_null) record_fault(e, node->state);
        x86_op(a, X_MOV, RAX,
               indexed(BASE, target_registers.arguments[0], SPACE_REF_SHIFT, offsetof(ObjectHeader, cls)));
        x86_op(a, X_MOV, RAX, indexed(BASE, RAX, 0, (int32_t)node->bits));
        emit_entry_call(e, node);
        break;
    case CALL_INTERFACE: emit_interface_call(e, node); break;
    case CALL_INDIRECT: emit_entry_call(e, node); break;
    case CALL_STUB: emit_stub_call(e, (Stub)node->bits); break;
    case CALL_LEAF: emit_leaf_call(e, node); break;
    }
    if (node->state) record_call(e, node->state, named);
    if (node->type != TYPE_VOID) emit_result(e, node, RAX);
}

static void emit_stub_itself(Emitter *e, const Node *node) {
    if (node->input_count > 1) emit_input(e, R11, node, 1);
    if (node->input_count) emit_input(e, RAX, node, 0);
    emit_stub_call(e, node->stub);
    if (node->state) record_call(e, node->state, NULL);
}

static void emit_allocation(Emitter *e, const Class *cls, Label slow) {
    Assembler *a = &e->a;
    x86_op(a, X_MOV, RAX, memory(THREAD, offsetof(Thread, buffer.cursor)));
    x86_op(a, X_LEA, R11, memory(RAX, (int32_t)(ALIGN_UP(cls->instance_size, GC_GRANULE) / GC_GRANULE)));
    x86_alu(a, 0, ALU_CMP, R11, memory(THREAD, offsetof(Thread, buffer.limit)));
    x86_jump(a, CC_A, slow);
    x86_op(a, X_MOV_TO, R11, memory(THREAD, offsetof(Thread, buffer.cursor)));
    x86_store_immediate(a, indexed(BASE, RAX, SPACE_REF_SHIFT, offsetof(ObjectHeader, cls)), (Immediate){0, cls},
                        sizeof(ClassLink));
}

/* Compares `interface` with the first one in its bucket of the class in rax, which it leaves there; 0 if there is none.
 */
static void emit_first_in_bucket(Emitter *e, const Class *interface) {
    Assembler *a = &e->a;
    _Static_assert(sizeof(InterfaceEntry) == 1 << 3, "an index is scaled");
    x86_op(a, X_MOVZX_BYTE, R11,
           indexed(BASE, RAX, 0, (int32_t)(offsetof(Class, itable_skips) + interface->itable_bucket)));
    x86_op(a, X_MOV, RAX, indexed(BASE, RAX, 0, offsetof(Class, itable)));
    x86_op(a, X_LEA, RAX, indexed(RAX, R11, 3, 0));
    x86_op(a, X_MOV, RAX, indexed(BASE, RAX, 0, offsetof(InterfaceEntry, interface)));
    x86_alu_immediate(a, 0, ALU_CMP, direct(RAX), (Immediate){0, interface});
}

/* The class is that of an object, and so is not the interface itself. */
static void emit_interface_test(Emitter *e, const Node *node, const SlowPath *path) {
    emit_input(e, RAX, node, 0);
    emit_first_in_bucket(e, node->inputs[1]->link);
    x86_jump(&e->a, CC_E, path->resume);
    x86_op(&e->a, X_TEST, RAX, direct(RAX));
    x86_jump(&e->a, CC_NE, path->start);
}

static void emit_cast(Emitter *e, const Node *node, const SlowPath *path) {
    Assembler *a = &e->a;
    const int object = node->input_regs[0];
    const Class *target = node->inputs[1]->link;
    const Operand displayed =
        indexed(BASE, RAX, 0, (int32_t)(offsetof(Class, display) + target->depth * sizeof(ClassLink)));
    x86_op(a, X_TEST, object, direct(object));
    x86_jump(a, CC_E, path->resume);
    x86_op(a, X_MOV, RAX, indexed(BASE, object, SPACE_REF_SHIFT, offsetof(ObjectHeader, cls)));
    if (class_is_interface(target))
        emit_first_in_bucket(e, target);
    else
        x86_alu_immediate(a, 0, ALU_CMP, class_has_no_subtypes(target) ? direct(RAX) : displayed,
                          (Immediate){0, target});
    x86_jump(a, CC_NE, path->start);
}

/* Leaves any result in rax, as the stub would. */
static void emit_common_case(Emitter *e, const Node *node) {
    Assembler *a = &e->a;
    const SlowPath path = add_slow_path(e, node);
    if (node->stub == STUB_NEW) {
        emit_allocation(e, node->inputs[0]->link, path.start);
    } else if (node->stub == STUB_CHECK_CAST) {
        emit_cast(e, node, &path);
    } else if (node->stub == STUB_IS_SUBTYPE) {
        emit_interface_test(e, node, &path);
    } else if (node->stub == STUB_INITIALIZE) {
        x86_op(a, 0x80, ALU_CMP, in_space(&class_state(node->inputs[0]->link)->status));
        x86_byte(a, CLASS_INITIALIZED);
        x86_jump(a, CC_NE, path.start);
    } else {
        x86_op(a, X_MOV, RAX, in_space(node->link));
        x86_op(a, X_TEST, RAX, direct(RAX));
        x86_jump(a, CC_E, path.start);
    }
    x86_bind(a, path.resume);
}

void emit_stub(Emitter *e, const Node *node) {
    node->is_inlined ? emit_common_case(e, node) : emit_stub_itself(e, node);
    if (node->type != TYPE_VOID) emit_result(e, node, RAX);
}

void emit_slow_path(Emitter *e, const SlowPath *path) {
    const Node *node = path->node;
    const bool tests_interface = node->op == IR_STUB &&
                                 (node->stub == STUB_IS_SUBTYPE || node->stub == STUB_CHECK_CAST) &&
                                 class_is_interface(node->inputs[1]->link);
    if (tests_interface || node->state->kind == STATE_CALLING) {
        emit_stub_itself(e, node);
        x86_jump(&e->a, CC_ALWAYS, path->resume);
    } else {
        emit_stub_call(e, STUB_TRAP);
        record_call(e, node->state, NULL);
    }
}
