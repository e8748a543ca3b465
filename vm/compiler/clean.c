/* Pruning: removing the phis that merge one value, and the nodes that nothing needs.
 *
 * Nodes have no lists of their users. A pass that finds a node redundant only sets its `replacement`, and pruning then
 * rewrites every operand in one sweep, as it marks what the nodes with effects need. */
#include "vm/compiler/passes.h"

static bool replace_if_redundant(Node *phi) {
    Node *only = NULL;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        Node *input = phi->inputs[i] = node_resolved(phi->inputs[i]);
        if (input == phi || input == only) continue;
        if (only) return false;
        only = input;
    }
    phi->replacement = only;
    return true;
}

static void replace_redundant_phis(Graph *graph) {
    for (bool changed = true; changed && !graph_is_too_large(graph);) {
        changed = false;
        FOR_BLOCKS(block, graph) {
            FOR_NODES(phi, block->phis) {
                if (!phi->replacement) changed |= replace_if_redundant(phi);
                graph->budget.work += phi->input_count;
            }
        }
    }
}

/* A load that acquires orders others, even if nothing uses its value. */
static bool has_effect(const Node *node) {
    return ir_op_flags[node->op] & IRF_EFFECT || node->state || (node->op == IR_LOAD && node->order >= ORDER_ACQUIRE);
}

static void mark_used(Graph *graph) {
    Node **const pending = GRAPH_NEW(graph, Node *, graph->node_count);
    size_t count = 0;
    FOR_BLOCKS(block, graph) {
        FOR_NODES(phi, block->phis) phi->is_used = false;
        FOR_NODES(node, block->first) {
            node->is_used = has_effect(node);
            node->is_read = false;
            if (node->is_used) pending[count++] = node;
        }
    }
    while (count) {
        const Node *node = pending[--count];
        for (uint32_t i = 0; i < node_operand_count(node); i++) {
            Node *value = *node_operand(node, i) = node_resolved(*node_operand(node, i));
            if (!value->is_used) pending[count++] = value;
            value->is_used = value->is_read = true;
            if (node_is_constant(value)) value->facts = NULL;
        }
    }
}

static void sweep(Node **link) {
    for (Node *node; (node = *link);) {
        node->facts = NULL;
        if (node->is_used)
            link = &node->next;
        else
            *link = node->next;
    }
}

bool pass_prune(Graph *graph) {
    replace_redundant_phis(graph);
    if (graph_is_too_large(graph)) return false;
    mark_used(graph);
    FOR_BLOCKS(block, graph) {
        sweep(&block->phis);
        sweep(&block->first);
    }
    return true;
}

static void give_inputs(Graph *graph, const Block *block) {
    uint32_t count = 0;
    FOR_NODES(phi, block->phis) count++;
    for (uint32_t i = 0; count && i < block->predecessor_count; i++) {
        Node *jump = block->predecessors[i]->last;
        ASSERT(jump->op == IR_GOTO, "a phi follows a branch");
        jump->inputs = GRAPH_NEW(graph, Node *, count);
        FOR_NODES(phi, block->phis) jump->inputs[jump->input_count++] = phi->inputs[i];
    }
}

bool pass_give_phi_inputs(Graph *graph) {
    FOR_BLOCKS(block, graph) give_inputs(graph, block);
    return true;
}
