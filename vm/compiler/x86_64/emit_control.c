/* Tests, jumps and returns. */
#include "vm/compiler/x86_64/emitter.h"

bool block_is_skipped(const Block *block) {
    return block->index && block->first->op == IR_GOTO && !block->phis && !block->move_count &&
           block->successors[0]->index > block->index;
}

static const Block *destination(const Block *block) {
    while (block_is_skipped(block)) block = block->successors[0];
    return block;
}

static void jump_to(Emitter *e, const Block *block) {
    if (destination(block) != e->next_block) x86_jump(&e->a, CC_ALWAYS, destination(block)->index);
}

void emit_float_compare(Emitter *e, const Node *node, bool swapped) {
    x86_op(&e->a, (node->inputs[0]->type == TYPE_DOUBLE ? X_66 : 0) | X_0F | 0x2e, node->input_regs[swapped],
           direct(node->input_regs[!swapped]));
}

/* Unordered operands set the flags as for below, for equal and for parity all at once. */
static void jump_on_floats(Emitter *e, const Node *node, Condition condition, bool if_unordered, Label target) {
    Assembler *a = &e->a;
    if (condition > IF_NE) {
        const bool is_less = condition == IF_LT || condition == IF_LE,
                   is_strict = condition == IF_LT || condition == IF_GT;
        emit_float_compare(e, node, is_less != if_unordered);
        return x86_jump(a, if_unordered ? (is_strict ? CC_B : CC_BE) : (is_strict ? CC_A : CC_AE), target);
    }
    const Label past = x86_label(a);
    emit_float_compare(e, node, false);
    if (if_unordered != (condition == IF_EQ)) x86_jump(a, CC_P, if_unordered ? target : past);
    x86_jump(a, condition == IF_EQ ? CC_E : CC_NE, target);
    x86_bind(a, past);
}

/* A value that passes through the result register, and has no slot, has no other use. */
bool is_folded_into_test(const Node *node) {
    const Node *test = node->next;
    if (node->reg != RAX || node->is_spilled || (test->op != IR_CHECK && test->op != IR_BRANCH)) return false;
    const bool is_left = test->inputs[0] == node, is_right = test->inputs[1] == node;
    if (test->reloads || is_left == is_right || input_location(test, is_left).kind == IN_SLOT) return false;
    const bool tests_for_zero = test->condition <= IF_NE && node_is_zero(test->inputs[1]);
    if (node->op == IR_AND) return tests_for_zero && node->input_regs[0] != NO_REGISTER;
    return node->op == IR_LOAD &&
           (type_size(node->value_type) >= 4 || (type_size(node->value_type) == 1 && tests_for_zero));
}

static void emit_mask_test(Emitter *e, const Node *mask) {
    if (!input_is_immediate(mask, 1))
        return x86_op(&e->a, width_of(mask) | X_TEST, mask->input_regs[0], input_operand(mask, 1));
    const bool is_byte = (uint64_t)mask->inputs[1]->bits <= UINT8_MAX;
    x86_op(&e->a, is_byte ? X_BYTE | 0xf6 : width_of(mask) | X_UNARY, UNARY_TEST, input_operand(mask, 0));
    x86_immediate(&e->a, immediate_of(mask->inputs[1]), is_byte ? 1 : 4);
}

static void emit_memory_test(Emitter *e, const Node *test, const Node *load) {
    Assembler *a = &e->a;
    const bool is_left = test->inputs[0] == load;
    const Operand address = emit_address(e, load);
    if (type_size(load->value_type) == 1) {
        x86_op(a, 0x80, ALU_CMP, address);
        x86_byte(a, 0);
    } else if (input_is_immediate(test, 1)) {
        x86_alu_immediate(a, width_of(load), ALU_CMP, address, immediate_of(test->inputs[1]));
    } else {
        x86_op(a, width_of(load) | (is_left ? X_CMP_TO : X_CMP), test->input_regs[is_left], address);
    }
}

/* Compares the first two inputs, and gives the code for the node's condition. */
static ConditionCode emit_test(Emitter *e, const Node *node) {
    static const ConditionCode codes[] = {CC_E, CC_NE, CC_L, CC_GE, CC_G, CC_LE, CC_B, CC_AE, CC_A, CC_BE};
    const Node *passed = node->inputs[node->input_regs[0] != RAX];
    if (passed->next == node && is_folded_into_test(passed))
        passed->op == IR_AND ? emit_mask_test(e, passed) : emit_memory_test(e, node, passed);
    else if (node_is_zero(node->inputs[1]))
        x86_op(&e->a, width_of(node->inputs[0]) | X_TEST, node->input_regs[0], direct(node->input_regs[0]));
    else
        emit_alu(e, ALU_CMP, node->input_regs[0], node, 1);
    return codes[node->condition];
}

/* Jumps to `target` if the node's test comes out as `wanted`. Flipping the lowest bit negates a code too. */
static void jump_on(Emitter *e, const Node *node, bool wanted, Label target) {
    if (type_is_float(node->inputs[0]->type))
        return jump_on_floats(e, node, node->condition ^ !wanted, node->bits == wanted, target);
    x86_jump(&e->a, emit_test(e, node) ^ !wanted, target);
}

/* Making a constant may change the flags, so that comes first. */
static void emit_select(Emitter *e, const Node *node) {
    const Node *yes = node->inputs[2], *no = node->inputs[3];
    if (node_is_number(yes) && node_is_number(no) && (uint64_t)yes->bits <= 1 && no->bits == !yes->bits) {
        x86_load_number(&e->a, RAX, 0);
        x86_op(&e->a, X_SET | (emit_test(e, node) ^ (uint32_t)no->bits), 0, direct(RAX));
        return emit_result(e, node, RAX);
    }
    const uint32_t kept = node->input_regs[2] == node->reg ? 2 : 3, moved = kept ^ 1;
    const int8_t *in = node->input_regs;
    const bool is_still_read = in[0] == node->reg || in[1] == node->reg || in[moved] == node->reg;
    const int reg = in[kept] == node->reg || !is_still_read ? node->reg : RAX;
    emit_input(e, reg, node, kept);
    if (input_is_immediate(node, moved)) emit_input(e, R11, node, moved);
    x86_op(&e->a, width_of(node) | X_CMOV | (emit_test(e, node) ^ (moved == 3)), reg,
           input_is_immediate(node, moved) ? direct(R11) : input_operand(node, moved));
    emit_result(e, node, reg);
}

static void emit_branch(Emitter *e, const Node *node) {
    Block *const *successors = node->block->successors;
    const Block *yes = destination(successors[0]), *no = destination(successors[1]);
    const bool falls_to_yes =
        yes == e->next_block || (no != e->next_block && successors[0]->frequency < successors[1]->frequency);
    jump_on(e, node, !falls_to_yes, (falls_to_yes ? no : yes)->index);
    jump_to(e, falls_to_yes ? yes : no);
}

static bool only_tests(const Block *block) {
    FOR_NODES(phi, block->phis) {
        if (node_is_spilled_at_once(phi)) return false;
    }
    return block->first->op == IR_BRANCH && !block->first->reloads;
}

/* From slot to slot a value is quicker through rax than through xmm15, but a move may still have to read rax. */
static void emit_edge_moves(Emitter *e, const Block *block) {
    const Move *const end = block->moves + block->move_count, *first_free = block->moves;
    for (const Move *move = block->moves; move != end; move++)
        if (move->from.kind == IN_REGISTER && move->from.index == RAX) first_free = move + 1;
    for (const Move *move = block->moves; move != end; move++) {
        const bool uses_rax = move >= first_free && move->from.kind == IN_SLOT && move->to.kind == IN_SLOT &&
                              !type_is_vector(move->value->type);
        if (uses_rax) emit_move(e, in_register(RAX), move->from, move->value);
        emit_move(e, move->to, uses_rax ? in_register(RAX) : move->from, move->value);
    }
}

/* A back edge polls once its moves are made, when everything is where the header's IR_POLL says. If it need
 * not, a copy of the header's test saves a jump. */
static void emit_goto(Emitter *e, const Block *block) {
    const Block *target = block->successors[0];
    emit_edge_moves(e, block);
    if (target->index > block->index) return jump_to(e, target);
    if (target->first->op != IR_POLL) return only_tests(target) ? emit_branch(e, target->first) : jump_to(e, target);
    emit_stress(e, target->first);
    emit_poll_test(e);
    x86_jump(&e->a, CC_AE, target->index);
    emit_preserving_call(e, STUB_POLL, target->first->state);
    x86_jump(&e->a, CC_ALWAYS, target->index);
}

static void emit_switch(Emitter *e, const Node *node) {
    Assembler *a = &e->a;
    x86_load_label(a, RAX, add_slow_path(e, node).start);
    x86_op(a, X_MOVSXD, R11, indexed(RAX, node->input_regs[0], 2, 0));
    x86_alu(a, X_WIDE, ALU_ADD, RAX, direct(R11));
    x86_op(a, X_INDIRECT, INDIRECT_JUMP, direct(RAX));
}

void emit_switch_table(Emitter *e, const SlowPath *path) {
    const Node *node = path->node;
    for (int64_t i = 0; i < node->bits; i++)
        x86_distance(&e->a, destination(node->block->successors[node->cases[i]])->index, path->start);
}

static void emit_return(Emitter *e, const Node *node) {
    if (node->input_count) emit_input(e, RAX, node, 0);
    emit_vector_exit(e);
    if (e->has_frame) x86_byte(&e->a, e->frame_size ? 0xc9 : 0x58 | RBP);
    x86_byte(&e->a, 0xc3);
}

void emit_control(Emitter *e, const Node *node) {
    switch (node->op) {
    case IR_CHECK: return jump_on(e, node, false, add_slow_path(e, node).start);
    case IR_BRANCH: return emit_branch(e, node);
    case IR_SELECT: return emit_select(e, node);
    case IR_GOTO: return emit_goto(e, node->block);
    case IR_SWITCH: return emit_switch(e, node);
    default: return emit_return(e, node);
    }
}
