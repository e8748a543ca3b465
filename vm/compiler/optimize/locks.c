#include "vm/compiler/optimize/locks.h"

/* A constant is in no block. */
static bool is_known_on_entry(const Node *object, const Block *block) {
    return object->block ? object->block != block && block_dominates(object->block, block) : block->predecessor_count;
}

bool locks_are_balanced(Graph *graph, const Node *object) {
    int *const at_entry = GRAPH_NEW(graph, int, graph->blocks.count);
    int *const at_exit = GRAPH_NEW(graph, int, graph->blocks.count);
    FOR_BLOCKS(block, graph) {
        int depth = at_entry[block->index] =
            is_known_on_entry(object, block) ? at_exit[block->predecessors[0]->index] : 0;
        FOR_NODES(node, block->first) {
            if (lock_step(node) && node_resolved(node->inputs[0]) == object && (depth += lock_step(node)) < 0)
                return false;
        }
        at_exit[block->index] = depth;
    }
    graph->budget.work += graph->node_count;
    FOR_BLOCKS(block, graph) {
        for (uint32_t i = 0; i < block->predecessor_count && is_known_on_entry(object, block); i++)
            if (at_exit[block->predecessors[i]->index] != at_entry[block->index]) return false;
    }
    return true;
}

/* With no frame state in between, nothing can see that the lock is held, and nothing there takes long. */
static Node *find_relocking(const Node *unlocking) {
    Node *node = unlocking->next;
    while (node && !node->state && node->op != IR_CALL) node = node->next;
    return node && lock_step(node) > 0 && node->inputs[0] == unlocking->inputs[0] ? node : NULL;
}

bool locks_coarsen(Graph *graph) {
    const Node *balanced = NULL;
    FOR_BLOCKS(block, graph) {
        FOR_NODES(node, block->first) {
            Node *relocking = lock_step(node) < 0 ? find_relocking(node) : NULL;
            if (!relocking || (node->inputs[0] != balanced && !locks_are_balanced(graph, node->inputs[0]))) continue;
            balanced = node->inputs[0];
            node_discard(node);
            node_discard(relocking);
        }
    }
    return balanced;
}
