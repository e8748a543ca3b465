/* Cheaper addresses for the elements that a loop accesses. */
#include "vm/compiler/optimize/loop.h"

enum { MOST_INDEXES = 8, FARTHEST_NEIGHBOUR = 1 << 12 };

static bool accesses_element(const Node *node) {
    return (node->op == IR_LOAD || node->op == IR_STORE) && node->address == AT_ELEMENT;
}

typedef struct {
    const Node *access;
    Linear index;
} Indexed;

static bool take_index(Node *access, const Linear *index, const Indexed *earlier) {
    const int64_t distance = index->constant - earlier->index.constant;
    if (index->factor != earlier->index.factor || index->invariant != earlier->index.invariant ||
        llabs(distance) > FARTHEST_NEIGHBOUR || !block_dominates(earlier->access->block, access->block))
        return false;
    access->inputs[1] = earlier->access->inputs[1];
    access->bits += distance * type_size(access->value_type);
    return true;
}

/* Both indexes are in range, so neither is negative, and their distance has not wrapped around. */
void loop_share_indexes(Loop *loop, const Counter *counter) {
    Indexed known[MOST_INDEXES];
    size_t count = 0;
    FOR_BLOCKS(block, loop) {
        FOR_NODES(node, block->first) {
            Linear index;
            if (!accesses_element(node) || !loop_find_linear(loop, counter, node->inputs[1], &index) || !index.factor)
                continue;
            size_t i = 0;
            while (i < count && !take_index(node, &index, &known[i])) i++;
            if (i == count && count < MOST_INDEXES) known[count++] = (Indexed){node, index};
        }
    }
}

/* The reference stays live in `renewal`, which pins the array. */
void loop_address_arrays_directly(Loop *loop, Block *renewal) {
    Builder *b = &loop->b;
    FOR_BLOCKS(block, loop) {
        FOR_NODES(node, block->first) {
            const bool marks_card = node->op == IR_STORE && node->value_type == TYPE_REF;
            if (!accesses_element(node) || marks_card || !is_invariant(loop, node->inputs[0])) continue;
            Node *array = node->inputs[0];
            const Node address = {
                .op = IR_ADDRESS, .type = TYPE_LONG, .is_non_null = true, INPUTS(array, constant(b, TYPE_LONG, 0))};
            if (renewal && !find_numbered(b, &address, MEMORY_SAFEPOINTS))
                block_append(renewal, node_new(b->graph, &(Node){.op = IR_KEEP_ALIVE, INPUTS(array)}));
            node->inputs[0] = append_numbered(b, &address, MEMORY_SAFEPOINTS);
            node->address = AT_RAW_ELEMENT;
        }
    }
}
