#include "vm/compiler/ir.h"

#define AS_IR_FLAGS(name, flags) flags,
const uint8_t ir_op_flags[IR_OP_COUNT] = {IR_OPS(AS_IR_FLAGS)};

void graph_release(Graph *graph) {
    free(graph->blocks.items);
    free(graph->layout.items);
    free(graph->scopes.items);
    free(graph->dependencies.items);
    free(graph->evictions.items);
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

void state_replace(FrameState *state, const Node *object, Node *stand_in) {
    for (uint32_t i = 0; i < state->value_count; i++)
        if (state->values[i].value == object) state->values[i].value = stand_in;
}

void state_add_field(FrameState *state, const Node *stand_in, uint32_t offset, JavaType type, Node *value) {
    VirtualField field = {.slot = 0};
    field.size_log2 = (uint32_t)__builtin_ctz(type_size(type));
    field.offset = offset;
    field.object = (uint32_t)stand_in->bits;
    state->values[state->value_count++] =
        (StateValue){value, field.slot, STATE_OBJECT_LEVEL, NO_REGISTER, offset == VIRTUAL_EXISTING};
}

/* Skew-binary jumps up the tree: two of equal length join into one. */
static void set_dominator(Block *block, const Block *dominator) {
    const Block *far = dominator->far_dominator, *farther = far->far_dominator;
    const bool join =
        dominator->dominator_depth - far->dominator_depth == far->dominator_depth - farther->dominator_depth;
    block->dominator = dominator;
    block->far_dominator = join ? farther : dominator;
    block->dominator_depth = dominator->dominator_depth + 1;
}

Block *block_new(Graph *graph, const Block *dominator) {
    Block *block = GRAPH_NEW(graph, Block, 1);
    block->far_dominator = block;
    if (dominator) set_dominator(block, dominator);
    return block;
}

void block_append(Block *block, Node *node) {
    node->block = block;
    node->next = NULL;
    *(block->last ? &block->last->next : &block->first) = node;
    block->last = node;
}

Node *block_insert(Graph *graph, Block *block, Node **link, const Node *model) {
    Node *node = node_new(graph, model);
    node->block = block;
    node->next = *link;
    return *link = node;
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

void block_go_to(Graph *graph, Block *from, Block *target) {
    ASSERT(!from->successor_count, "a block has two ends");
    block_append(from, node_new(graph, &(Node){.op = IR_GOTO}));
    from->successors = GRAPH_NEW(graph, Block *, 1);
    from->successors[from->successor_count++] = target;
    block_add_predecessor(graph, target, from);
}

void block_branch(Graph *graph, Block *from, Condition condition, Node *left, Node *right, Block *yes, Block *no) {
    block_append(from, node_new(graph, &(Node){.op = IR_BRANCH, .condition = condition, INPUTS(left, right)}));
    from->successors = memcpy(GRAPH_NEW(graph, Block *, 2), (Block *[]){yes, no}, 2 * sizeof(Block *));
    from->successor_count = 2;
}

void block_replace_predecessor(Block *block, const Block *old, Block *replacement) {
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        if (block->predecessors[i] == old) block->predecessors[i] = replacement;
}

void block_remove_predecessor(Block *block, const Block *predecessor) {
    uint32_t edge = 0;
    while (block->predecessors[edge] != predecessor) edge++;
    block->predecessors[edge] = block->predecessors[--block->predecessor_count];
    FOR_NODES(phi, block->phis) {
        phi->inputs[edge] = phi->inputs[--phi->input_count];
        if (phi->input_count == 1 && !phi->replacement) phi->replacement = phi->inputs[0];
    }
}

Block *block_split(Graph *graph, Node *node) {
    Block *block = node->block, *rest = GRAPH_NEW(graph, Block, 1);
    *rest = (Block){.first = node,
                    .last = block->last,
                    .successors = block->successors,
                    .successor_count = block->successor_count,
                    .loop = block->loop,
                    .changed_memory = block->changed_memory,
                    .frequency = block->frequency,
                    .is_in_loop = block->is_in_loop,
                    .is_cold = block->is_cold};
    FOR_NODES(moved, node) moved->block = rest;
    for (uint32_t i = 0; i < rest->successor_count; i++) block_replace_predecessor(rest->successors[i], block, rest);
    block->successor_count = 0;
    block->last = node;
    block_take_last(block);
    return rest;
}

void phi_add_input(Graph *graph, Node *phi, Node *value) {
    Node **inputs = GRAPH_NEW(graph, Node *, phi->input_count + 1);
    phi->inputs = memcpy(inputs, phi->inputs, phi->input_count * sizeof *inputs);
    phi->inputs[phi->input_count++] = value;
}

void graph_place_blocks(Graph *graph, uint32_t index, Block *const *blocks, size_t count) {
    Block **later = GRAPH_NEW(graph, Block *, graph->blocks.count - index);
    size_t later_count = 0;
    for (size_t i = 0; i < count; i++) {
        ASSERT(!blocks[i]->is_listed || blocks[i]->index >= index, "a block is moved past an earlier one");
        blocks[i]->is_listed = false;
    }
    for (size_t i = index; i < graph->blocks.count; i++)
        if (graph->blocks.items[i]->is_listed) later[later_count++] = graph->blocks.items[i];
    graph->blocks.count = index;
    for (size_t i = 0; i < count + later_count; i++) {
        Block *block = i < count ? blocks[i] : later[i - count];
        block->is_listed = true;
        block->index = (uint32_t)graph->blocks.count;
        VEC_PUSH(&graph->blocks, block);
    }
}

void graph_drop_unlisted_blocks(Graph *graph) {
    uint32_t count = 0;
    FOR_BLOCKS(block, graph) {
        if (block->is_listed) graph->blocks.items[block->index = count++] = block;
    }
    graph->blocks.count = count;
}

void branch_keep_arm(Graph *graph, Node *branch, uint32_t kept) {
    Block *fork = branch->block, *arm = fork->successors[kept];
    const Block *dropped = fork->successors[!kept];
    FOR_BLOCKS(block, graph) {
        if (block->index < dropped->index || !block_dominates(dropped, block)) continue;
        block->is_listed = false;
        for (uint32_t i = 0; i < block->successor_count; i++) block_remove_predecessor(block->successors[i], block);
    }
    node_discard(block_take_last(fork));
    fork->successor_count = arm->predecessor_count = 0;
    block_go_to(graph, fork, arm);
    graph_drop_unlisted_blocks(graph);
    graph_find_dominators(graph);
}

static Node *copy_of(Node *const *copies, Node *node) { return node && copies[node->id] ? copies[node->id] : node; }

static Node *copy_node(Graph *graph, const Node *node, Node **copies) {
    Node *copy = copies[node->id] = node_new(graph, node);
    if (node->state) copy->state = state_copy(graph, node->state, 0);
    for (uint32_t i = 0; i < node_operand_count(copy); i++)
        *node_operand(copy, i) = copy_of(copies, node_resolved(*node_operand(copy, i)));
    for (size_t i = 0; i < COUNT_OF(copy->guards); i++) copy->guards[i] = copy_of(copies, copy->guards[i]);
    return copy;
}

static void copy_nodes(Graph *graph, const Block *block, Block *copy, Node **copies) {
    copy->phis = copy->first = copy->last = NULL;
    Node **link = &copy->phis;
    FOR_NODES(phi, block->phis) {
        if (copies[phi->id]) continue;
        ASSERT(!block->is_loop_header, "a phi is copied before its inputs");
        Node *added = *link = copy_node(graph, phi, copies);
        added->block = copy;
        added->next = NULL;
        link = &added->next;
    }
    FOR_NODES(node, block->first) {
        if (node->op != IR_NOTHING) block_append(copy, copy_node(graph, node, copies));
    }
}

Block **graph_copy_blocks(Graph *graph, uint32_t index, uint32_t count, Node **copies) {
    Block **result = GRAPH_NEW(graph, Block *, count);
    for (uint32_t i = 0; i < count; i++) result[i] = GRAPH_NEW(graph, Block, 1);
    for (uint32_t i = 0; i < count; i++) {
        const Block *block = graph->blocks.items[index + i];
        Block *copy = memcpy(result[i], block, sizeof *block);
        copy->is_listed = false;
        copy->loop = NULL;
        copy->predecessor_count = 0;
        copy->successors = GRAPH_NEW(graph, Block *, block->successor_count);
        for (uint32_t edge = 0; edge < block->predecessor_count; edge++) {
            Block *from = block->predecessors[edge];
            block_add_predecessor(graph, copy, from->index - index < count ? result[from->index - index] : from);
        }
        for (uint32_t edge = 0; edge < block->successor_count; edge++) {
            Block *to = block->successors[edge];
            copy->successors[edge] = to->index - index < count ? result[to->index - index] : to;
        }
        copy_nodes(graph, block, copy, copies);
    }
    return result;
}

/* In a tree whose depths are not known yet. A dominator is listed before the blocks that it dominates. */
static const Block *common_ancestor(const Block *a, const Block *b) {
    while (a != b) {
        ASSERT(a && b, "two blocks have no common dominator");
        if (a->index > b->index)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

/* Cooper, Harvey and Kennedy's iteration: a block's immediate dominator is the nearest common one of those of its
 * predecessors that have been reached. Only irreducible loops change anything after the first round. */
void graph_find_dominators(Graph *graph) {
    FOR_BLOCKS(block, graph) block->dominator = NULL;
    for (bool again = true; again;) {
        again = false;
        FOR_BLOCKS(block, graph) {
            const Block *common = NULL;
            for (uint32_t i = 0; i < block->predecessor_count; i++) {
                const Block *from = block->predecessors[i];
                if (from->dominator || !from->index) common = common ? common_ancestor(from, common) : from;
            }
            again |= graph->is_irreducible && common != block->dominator;
            block->dominator = common;
        }
        graph->budget.work += graph->blocks.count * sizeof(Block *);
    }
    FOR_BLOCKS(block, graph) {
        if (block->dominator) set_dominator(block, block->dominator);
    }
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
