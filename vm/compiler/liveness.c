/* Where each value is live, where it is next used, and which register would suit it.
 *
 * Nodes get rising positions in the order of the blocks. Most values are used only in the block that makes them, and
 * the allocator sees their lives by itself. The others are the globals, and only they have bits in the live sets. Those
 * are the usual backward data flow: a value is live into a block that uses it, or that has it live out and does not
 * make it. Walking the blocks backwards settles all but the back edges at once, so another round is needed only when
 * the set of a loop's header has grown. A phi's inputs count as inputs of the jumps that lead to it.
 *
 * Being live is not wanting a register. A value's list of uses, by which the allocator chooses what to evict and what
 * to load ahead, leaves out frame states, and uses in cold blocks of a value from a warm one. */
#include "vm/compiler/passes.h"
#include "vm/compiler/target.h"

typedef VEC(Node *) NodeVec;

static void place(Node *node, uint32_t position) {
    node->position = position;
    node->last_use = node->live_until = node->global = 0;
}

/* A node reads its inputs at its position, and its state one later. */
static void number_positions(Graph *graph) {
    uint32_t position = 2;
    FOR_BLOCKS(block, graph) {
        block->start = position;
        FOR_NODES(phi, block->phis) place(phi, position);
        FOR_NODES(node, block->first) place(node, position += 2);
        block->end = position + 1;
        position += 2;
    }
}

static bool comes_from_outside(const Node *value, const Block *block) { return value->block && value->block != block; }

static uint32_t number_globals(Graph *graph) {
    uint32_t count = 1;
    graph->globals = GRAPH_NEW(graph, Node *, graph->node_count + 1);
    FOR_BLOCKS(block, graph) {
        FOR_NODES(node, block->first) {
            for (uint32_t i = 0; i < node_operand_count(node); i++) {
                Node *value = *node_operand(node, i);
                if (!value->global && comes_from_outside(value, block)) graph->globals[value->global = count++] = value;
            }
        }
    }
    return count;
}

static Bits *defined_in(const Graph *graph, const Block *block) { return block->live_out + graph->live_words; }

static void start_live_sets(Graph *graph, Block *block) {
    block->live_in = GRAPH_NEW(graph, Bits, 3 * (size_t)graph->live_words);
    block->live_out = block->live_in + graph->live_words;
    FOR_NODES(phi, block->phis) bits_add(defined_in(graph, block), phi->global);
    FOR_NODES(node, block->first) {
        bits_add(defined_in(graph, block), node->global);
        for (uint32_t i = 0; i < node_operand_count(node); i++)
            if (comes_from_outside(*node_operand(node, i), block))
                bits_add(block->live_in, (*node_operand(node, i))->global);
    }
}

static void spread_liveness(Graph *graph) {
    for (bool again = true; again && !graph_is_too_large(graph);) {
        again = false;
        for (size_t index = graph->blocks.count; index--;) {
            Block *block = graph->blocks.items[index];
            for (uint32_t i = 0; i < block->successor_count; i++)
                bits_merge(block->live_out, block->successors[i]->live_in, NULL, graph->live_words);
            again |= bits_merge(block->live_in, block->live_out, defined_in(graph, block), graph->live_words) &&
                     block->is_loop_header;
        }
        graph->budget.work += graph->blocks.count * graph->live_words;
    }
}

static void note_uses(Graph *graph, const Node *node) {
    const Node *phi = node->op == IR_GOTO ? node->block->successors[0]->phis : NULL;
    for (uint32_t i = 0; i < node->input_count; i++, phi = phi ? phi->next : NULL) {
        Node *value = node->inputs[i];
        if (phi) value->phi_user = phi;
        if (node_is_constant(value) || node->op == IR_KEEP_ALIVE || (node->block->is_cold && !value->block->is_cold))
            continue;
        Use *use = GRAPH_NEW(graph, Use, 1);
        *use = (Use){node->position, value->uses};
        value->uses = use;
        if (node->op == IR_CALL && i < TARGET_ARGUMENT_REGISTERS) value->hint = target_registers.arguments[i];
    }
}

/* Goes backwards, so that each list of uses rises, and the first call that takes a value gives its hint. */
static void find_uses(Graph *graph) {
    NodeVec nodes = {0};
    uint32_t next_call = UINT32_MAX;
    for (size_t index = graph->blocks.count; index--;) {
        Block *block = graph->blocks.items[index];
        FOR_NODES(node, block->first) VEC_PUSH(&nodes, node);
        while (nodes.count) {
            const Node *node = nodes.items[--nodes.count];
            note_uses(graph, node);
            if (node->op == IR_CALL && !block->is_cold) next_call = node->position;
        }
        block->next_call = next_call;
    }
    free(nodes.items);
}

bool pass_find_liveness(Graph *graph) {
    number_positions(graph);
    graph->live_words = bits_words(number_globals(graph));
    FOR_BLOCKS(block, graph) {
        if (graph_is_too_large(graph)) return false;
        start_live_sets(graph, block);
    }
    spread_liveness(graph);
    ASSERT(graph_is_too_large(graph) || bits_next(graph->blocks.items[0]->live_in, graph->live_words, 0) == UINT32_MAX,
           "a value is used on a path that does not make it");
    find_uses(graph);
    return !graph_is_too_large(graph);
}
