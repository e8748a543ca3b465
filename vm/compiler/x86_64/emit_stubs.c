/* Calls of the preserving stubs, and inline code for their common cases. That leaves any result in rax, as they do. */
#include "vm/compiler/x86_64/emitter.h"
#include "vm/compiler/x86_64/offsets.h"
#include "vm/core/threads/thread.h"

enum { X_TEST_BYTE_IMMEDIATE = 0xf6 };

static void emit_stub_itself(Emitter *e, const Node *node) {
    if (node->input_count > 1) emit_input(e, R11, node, 1);
    if (node->input_count) emit_input(e, RAX, node, 0);
    emit_preserving_call(e, node->stub, node->state);
}

static Operand allocation_cursor(void) { return memory(THREAD, offsetof(Thread, buffer.cursor)); }

/* The object is to go from rax up to r11. */
static void emit_claim(Emitter *e, const Class *cls, Label slow) {
    Assembler *a = &e->a;
    x86_alu(a, 0, ALU_CMP, R11, memory(THREAD, offsetof(Thread, buffer.limit)));
    x86_jump(a, CC_A, slow);
    x86_op(a, X_MOV_TO, R11, allocation_cursor());
    x86_store_immediate(a, class_word(RAX), (Immediate){0, cls}, sizeof(ClassLink));
}

static void emit_new(Emitter *e, const Class *cls, uint32_t granules, Label slow) {
    x86_op(&e->a, X_MOV, RAX, allocation_cursor());
    x86_op(&e->a, X_LEA, R11, memory(RAX, (int32_t)granules));
    emit_claim(e, cls, slow);
}

static Operand new_length(void) { return indexed(BASE, RAX, SPACE_REF_SHIFT, ARRAY_LENGTH_OFFSET); }

static void emit_fixed_array(Emitter *e, const Class *cls, int32_t length, Label slow) {
    if (length < 0 || length > LONGEST_INLINE_ARRAY) return x86_jump(&e->a, CC_ALWAYS, slow);
    emit_new(e, cls, array_granules(cls, length), slow);
    x86_store_immediate(&e->a, new_length(), immediate(length), sizeof length);
}

/* A negative length counts as too long. */
static void emit_new_array(Emitter *e, const Node *node, Label slow) {
    Assembler *a = &e->a;
    const Class *cls = node->inputs[0]->link;
    const int length = node->input_regs[1], shift = node->stub - STUB_NEW_ARRAY_1;
    if (input_is_immediate(node, 1)) return emit_fixed_array(e, cls, (int32_t)node->inputs[1]->bits, slow);
    x86_alu_immediate(a, 0, ALU_CMP, direct(length), immediate(LONGEST_INLINE_ARRAY));
    x86_jump(a, CC_A, slow);
    x86_op(a, X_MOV, RAX, allocation_cursor());
    x86_op(a, X_LEA, R11, memory(length, (ARRAY_DATA_OFFSET + GC_GRANULE - 1) >> shift));
    if (shift < SPACE_REF_SHIFT) x86_shift(a, 0, SHIFT_SHR, R11, SPACE_REF_SHIFT - shift);
    x86_alu(a, 0, ALU_ADD, R11, direct(RAX));
    emit_claim(e, cls, slow);
    x86_op(a, X_MOV_TO, length, new_length());
}

void emit_bucket_start(Emitter *e, const Class *interface) {
    Assembler *a = &e->a;
    _Static_assert(sizeof(InterfaceEntry) == 1 << 3, "an index is scaled");
    x86_op(a, X_MOVZX_BYTE, R11,
           indexed(BASE, RAX, 0, (int32_t)(offsetof(Class, itable_skips) + interface->itable_bucket)));
    x86_op(a, X_MOV, RAX, indexed(BASE, RAX, 0, offsetof(Class, itable)));
    x86_op(a, X_LEA, RAX, indexed(RAX, R11, 3, 0));
}

/* Compares `interface` with the first one in its bucket of the class in rax, which it leaves there; 0 if there is none.
 */
static void emit_first_in_bucket(Emitter *e, const Class *interface) {
    emit_bucket_start(e, interface);
    x86_op(&e->a, X_MOV, RAX, indexed(BASE, RAX, 0, offsetof(InterfaceEntry, interface)));
    x86_alu_immediate(&e->a, 0, ALU_CMP, direct(RAX), (Immediate){0, interface});
}

static void emit_skip_for_null(Emitter *e, int object, Label target) {
    x86_op(&e->a, X_TEST, object, direct(object));
    x86_jump(&e->a, CC_E, target);
}

/* For other targets than interfaces and those in displays, this passes only the target itself. */
static void emit_cast(Emitter *e, const Node *node, const SlowPath *path) {
    Assembler *a = &e->a;
    const int object = node->input_regs[0];
    const Class *target = node->inputs[1]->link;
    const bool is_displayed = class_is_in_displays(target) && !class_has_no_subtypes(target);
    const Operand displayed =
        indexed(BASE, RAX, 0, (int32_t)(offsetof(Class, display) + target->depth * sizeof(ClassLink)));
    emit_skip_for_null(e, object, path->resume);
    if (is_displayed || class_is_interface(target)) x86_op(a, X_MOV, RAX, class_word(object));
    if (class_is_interface(target))
        emit_first_in_bucket(e, target);
    else
        x86_alu_immediate(a, 0, ALU_CMP, is_displayed ? displayed : class_word(object), (Immediate){0, target});
    x86_jump(a, CC_NE, path->start);
}

/* The class is that of an object, and so is not the interface itself. */
static void emit_interface_test(Emitter *e, const Node *node, const SlowPath *path) {
    emit_input(e, RAX, node, 0);
    emit_first_in_bucket(e, node->inputs[1]->link);
    x86_jump(&e->a, CC_E, path->resume);
    x86_op(&e->a, X_TEST, RAX, direct(RAX));
    x86_jump(&e->a, CC_NE, path->start);
}

/* Passes what has the array's component class, and anything for the class `link`, which is Object[]. */
static void emit_store_check(Emitter *e, const Node *node, const SlowPath *path) {
    Assembler *a = &e->a;
    const int value = node->input_regs[0];
    x86_op(a, X_MOV, RAX, class_word(node->input_regs[1]));
    x86_alu_immediate(a, 0, ALU_CMP, direct(RAX), (Immediate){0, node->link});
    x86_jump(a, CC_E, path->resume);
    emit_skip_for_null(e, value, path->resume);
    x86_op(a, X_MOV, RAX, indexed(BASE, RAX, 0, offsetof(Class, component)));
    x86_alu(a, 0, ALU_CMP, RAX, class_word(value));
    x86_jump(a, CC_NE, path->start);
}

static void emit_common_case(Emitter *e, const Node *node) {
    Assembler *a = &e->a;
    const SlowPath path = add_slow_path(e, node);
    switch (node->stub) {
    case STUB_NEW: emit_new(e, node->inputs[0]->link, instance_granules(node->inputs[0]->link), path.start); break;
    case STUB_NEW_ARRAY_1 ... STUB_NEW_ARRAY_8: emit_new_array(e, node, path.start); break;
    case STUB_IS_SUBTYPE: emit_interface_test(e, node, &path); break;
    case STUB_CHECK_CAST: emit_cast(e, node, &path); break;
    case STUB_CHECK_STORE: emit_store_check(e, node, &path); break;
    case STUB_SAMPLE:
        if (node->type != TYPE_VOID) x86_load_number(a, RAX, false);
        x86_alu_immediate(a, 0, ALU_SUB, memory(THREAD, offsetof(Thread, calls_until_sample)), immediate(1));
        x86_jump(a, CC_S, path.start);
        break;
    case STUB_POLL:
        emit_poll_test(e);
        x86_jump(a, CC_B, path.start);
        break;
    case STUB_FINALIZABLE:
        x86_op(a, X_MOV, RAX, class_word(node->input_regs[0]));
        x86_op(a, X_TEST_BYTE_IMMEDIATE, 0, indexed(BASE, RAX, 0, offsetof(Class, flags)));
        x86_byte(a, CLASS_FINALIZABLE);
        x86_jump(a, CC_NE, path.start);
        break;
    case STUB_INITIALIZE:
        x86_op(a, 0x80, ALU_CMP, in_space(&class_state(node->inputs[0]->link)->status));
        x86_byte(a, CLASS_INITIALIZED);
        x86_jump(a, CC_NE, path.start);
        break;
    default: x86_op(a, X_MOV, RAX, in_space(node->link)); emit_skip_for_null(e, RAX, path.start);
    }
    x86_bind(a, path.resume);
}

static void emit_stub_or_common_case(Emitter *e, const Node *node) {
    node->is_inlined ? emit_common_case(e, node) : emit_stub_itself(e, node);
    emit_stress(e, node);
}

static void emit_conditional_stub(Emitter *e, const Node *node) {
    const Label skipped = x86_label(&e->a);
    emit_input(e, R11, node, node->input_count - 1);
    x86_op(&e->a, X_TEST, R11, direct(R11));
    x86_jump(&e->a, CC_NE, skipped);
    emit_stub_or_common_case(e, node);
    x86_bind(&e->a, skipped);
}

void emit_stub(Emitter *e, const Node *node) {
    node->is_conditional ? emit_conditional_stub(e, node) : emit_stub_or_common_case(e, node);
    if (node->type != TYPE_VOID) emit_result(e, node, RAX);
}

void emit_slow_path(Emitter *e, const SlowPath *path) {
    const Node *node = path->node;
    if (node->op == IR_CHECK ||
        (node->op == IR_STUB && node->stub == STUB_CHECK_CAST && class_is_told_by_one_word(node->inputs[1]->link))) {
        emit_preserving_call(e, STUB_TRAP, node->state);
    } else {
        node->op == IR_CALL ? emit_selection(e, node->link) : emit_stub_itself(e, node);
        x86_jump(&e->a, CC_ALWAYS, path->resume);
    }
}
