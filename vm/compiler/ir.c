#include "vm/compiler/ir.h"

#define AS_IR_FLAGS(name, flags) flags,
const uint8_t ir_op_flags[IR_OP_COUNT] = {IR_OPS(AS_IR_FLAGS)};

void graph_release(Graph *graph) {
    free(graph->blocks.items);
    free(graph->layout.items);
    free(graph->scopes.items);
    arena_release(&graph->budget.arena);
}

Node *node_new(Graph *graph, const Node *model) {
    Node *node = budget_allocate(&graph->budget, sizeof *node + model->input_count * sizeof(Node *));
    *node = *model;
    node->id = graph->node_count++;
    node->is_used = false;
    node->inputs = (Node **)(node + 1);
    for (uint32_t i = 0; model->inputs && i < model->input_count; i++) node->inputs[i] = model->inputs[i];
    if (!node->type) node->type = TYPE_VOID;
    node->reg = node->current_reg = node->hint = NO_REGISTER;
    return node;
}

FrameState *state_copy(Graph *graph, const FrameState *state, uint32_t extra) {
    FrameState *copy =
        budget_allocate(&graph->budget, sizeof *copy + (state->value_count + extra) * sizeof(StateValue));
    *copy = *state;
    copy->values = (StateValue *)(copy + 1);
    for (uint32_t i = 0; i < state->value_count; i++) copy->values[i] = state->values[i];
    return copy;
}

Block *block_new(Graph *graph, const Block *dominator) {
    Block *block = GRAPH_NEW(graph, Block, 1);
    block->far_dominator = block;
    if (!dominator) return block;
    /* Skew-binary jumps: two of equal length join into one. */
    const Block *far = dominator->far_dominator, *farther = far->far_dominator;
    const bool join =
        dominator->dominator_depth - far->dominator_depth == far->dominator_depth - farther->dominator_depth;
    block->dominator = dominator;
    block->far_dominator = join ? farther : dominator;
    block->dominator_depth = dominator->dominator_depth + 1;
    return block;
}

void block_append(Block *block, Node *node) {
    node->block = block;
    node->next = NULL;
    *(block->last ? &block->last->next : &block->first) = node;
    block->last = node;
}

Node *block_take_last(Block *block) {
    Node *last = block->last, **link = &block->first;
    for (block->last = NULL; *link != last; link = &(*link)->next) block->last = *link;
    *link = NULL;
    return last;
}

void block_add_predecessor(Graph *graph, Block *block, Block *predecessor) {
    const uint32_t count = block->predecessor_count++;
    if (!(count & (count - 1))) {
        Block **grown = GRAPH_NEW(graph, Block *, count ? 2 * count : 1);
        for (uint32_t i = 0; i < count; i++) grown[i] = block->predecessors[i];
        block->predecessors = grown;
    }
    block->predecessors[count] = predecessor;
}

static const Block *dominator_at(const Block *block, uint32_t depth) {
    while (block->dominator_depth > depth)
        block = block->far_dominator->dominator_depth >= depth ? block->far_dominator : block->dominator;
    return block;
}

bool block_dominates(const Block *dominator, const Block *block) {
    return dominator_at(block, dominator->dominator_depth) == dominator;
}

const Block *block_common_dominator(const Block *a, const Block *b) {
    a = dominator_at(a, b->dominator_depth);
    b = dominator_at(b, a->dominator_depth);
    while (a != b) {
        const bool leap = a->far_dominator != b->far_dominator;
        a = leap ? a->far_dominator : a->dominator;
        b = leap ? b->far_dominator : b->dominator;
    }
    return a;
}
