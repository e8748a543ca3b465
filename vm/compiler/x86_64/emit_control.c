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

/* Jumps to `target` if the node's test comes out as `wanted`. */
static void jump_on(Emitter *e, const Node *node, bool wanted, Label target) {
    static const ConditionCode codes[] = {CC_E, CC_NE, CC_L, CC_GE, CC_G, CC_LE, CC_B, CC_AE, CC_A, CC_BE};
    const Condition condition = node->condition ^ !wanted;
    const Node *left = node->inputs[0], *right = node->inputs[1];
    if (type_is_float(left->type)) return jump_on_floats(e, node, condition, node->bits == wanted, target);
    if (node_is_number(right) && !right->bits)
        x86_op(&e->a, width_of(left) | X_TEST, node->input_regs[0], direct(node->input_regs[0]));
    else
        emit_alu(e, ALU_CMP, node->input_regs[0], node, 1);
    x86_jump(&e->a, codes[condition], target);
}

static void emit_branch(Emitter *e, const Node *node) {
    Block *const *successors = node->block->successors;
    const Block *yes = destination(successors[0]), *no = destination(successors[1]);
    const bool falls_to_yes =
        yes == e->next_block || (no != e->next_block && successors[0]->frequency < successors[1]->frequency);
    jump_on(e, node, !falls_to_yes, (falls_to_yes ? no : yes)->index);
    jump_to(e, falls_to_yes ? yes : no);
}

/* A back edge polls once its moves are made, when everything is where the header's IR_POLL says. */
static void emit_goto(Emitter *e, const Block *block) {
    const Block *target = block->successors[0];
    for (const Move *move = block->moves; move != block->moves + block->move_count; move++)
        emit_move(e, move->to, move->from, move->value);
    if (target->index > block->index) return jump_to(e, target);
    emit_poll_test(e);
    x86_jump(&e->a, CC_AE, target->index);
    emit_stub_call(e, STUB_POLL);
    record_call(e, target->first->state, NULL);
    x86_jump(&e->a, CC_ALWAYS, target->index);
}

static void emit_switch(Emitter *e, const Node *node) {
    Assembler *a = &e->a;
    const SlowPath table = add_slow_path(e, node);
    x86_byte(a, 0x48); /* lea rax, [rip + table] */
    x86_byte(a, X_LEA);
    x86_byte(a, 0x05);
    x86_distance(a, table.start, table.resume);
    x86_bind(a, table.resume);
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
    if (e->has_frame) x86_byte(&e->a, e->frame_size ? 0xc9 : 0x58 | RBP);
    x86_byte(&e->a, 0xc3);
}

void emit_control(Emitter *e, const Node *node) {
    switch (node->op) {
    case IR_CHECK: return jump_on(e, node, false, add_slow_path(e, node).start);
    case IR_BRANCH: return emit_branch(e, node);
    case IR_GOTO: return emit_goto(e, node->block);
    case IR_SWITCH: return emit_switch(e, node);
    default: return emit_return(e, node);
    }
}
