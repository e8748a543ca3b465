/* Turning a branch that only chooses between values into conditional moves, unless it is easy to predict. */
#include "vm/compiler/passes.h"

/* A wrong prediction costs about as much as twenty instructions, and both arms now always run. */
static const float LEAST_SHARE = 0.12F;
enum { MOST_ARM_NODES = 3, MOST_SELECTS = 2, DEEPEST_TERM = 5 };

static bool is_cheap(const Node *node) {
    if (type_is_float(node->type) || node->state) return false;
    switch (node->op) {
    case IR_ADD ... IR_SUB:
    case IR_AND ... IR_MAX:
    case IR_SELECT ... IR_ABS:
    case IR_CONVERT ... IR_REINTERPRET: return true;
    default: return false;
    }
}

/* Where the arm leads, or NULL if it does too much on the way. */
static Block *merge_after(const Block *arm, const Block *fork) {
    if (arm->phis || arm->frequency < fork->frequency * LEAST_SHARE) return NULL;
    const Node *node = arm->first;
    for (int left = MOST_ARM_NODES; left && is_cheap(node); left--) node = node->next;
    return node->op == IR_GOTO && !arm->successors[0]->is_loop_header ? arm->successors[0] : NULL;
}

static uint32_t edge_from(const Block *arm) {
    uint32_t index = 0;
    while (arm->successors[0]->predecessors[index] != arm) index++;
    return index;
}

static bool has_few_choices(const Block *merge, uint32_t yes, uint32_t no) {
    int count = 0;
    FOR_NODES(phi, merge->phis) {
        if (phi->inputs[yes] != phi->inputs[no] && (type_is_float(phi->type) || ++count > MOST_SELECTS)) return false;
    }
    return true;
}

static bool comes_from(const Node *value, const Node *source, bool needs_load, int depth) {
    if (value->op == IR_PHI)
        return !needs_load && value->block->is_loop_header && value->inputs[value->input_count - 1] == source;
    if (!depth || (value->op != IR_LOAD && !node_is_arithmetic(value))) return false;
    for (uint32_t i = 0; i < value->input_count; i++)
        if (comes_from(value->inputs[i], source, needs_load && value->op != IR_LOAD, depth - 1)) return true;
    return false;
}

/* Whether it chooses both ends of a range, from which the next turn finds the element that it tests. Each turn would
 * wait for the load of the one before, where a prediction runs ahead. That takes three times as long if the keys have a
 * pattern, and gains less if they have none. */
static bool halves_range(const Node *branch, const Block *merge) {
    int ends = 0;
    FOR_NODES(phi, merge->phis) {
        ends += comes_from(branch->inputs[0], phi, true, DEEPEST_TERM) ||
                comes_from(branch->inputs[1], phi, true, DEEPEST_TERM);
    }
    return ends > 1;
}

static void take_nodes(Block *block, const Block *arm) {
    for (Node *node = arm->first, *next; node != arm->last; node = next) {
        next = node->next;
        block_append(block, node);
    }
}

/* The fork takes the place of its first arm among the merge's predecessors. */
static void flatten(Graph *graph, Block *fork, Block *merge, uint32_t yes, uint32_t no) {
    const Node *branch = block_take_last(fork);
    Block *const arms[] = {fork->successors[0], fork->successors[1]};
    take_nodes(fork, arms[0]);
    take_nodes(fork, arms[1]);
    merge->predecessor_count--;
    FOR_NODES(phi, merge->phis) {
        if (phi->inputs[yes] != phi->inputs[no]) {
            const Node model = {.op = IR_SELECT,
                                .type = phi->type,
                                .condition = branch->condition,
                                INPUTS(branch->inputs[0], branch->inputs[1], phi->inputs[yes], phi->inputs[no])};
            block_append(fork, phi->inputs[yes] = node_new(graph, &model));
        }
        phi->inputs[no] = phi->inputs[--phi->input_count];
    }
    merge->predecessors[yes] = fork;
    merge->predecessors[no] = merge->predecessors[merge->predecessor_count];
    block_append(fork, arms[0]->last);
    fork->successors[0] = merge;
    fork->successor_count = 1;
    arms[0]->is_listed = arms[1]->is_listed = false;
}

static bool try_fork(Graph *graph, Block *fork) {
    if (fork->last->op != IR_BRANCH || fork->is_cold || type_is_float(fork->last->inputs[0]->type)) return false;
    Block *merge = merge_after(fork->successors[0], fork);
    if (!merge || merge != merge_after(fork->successors[1], fork)) return false;
    graph->budget.work += merge->predecessor_count;
    const uint32_t yes = edge_from(fork->successors[0]), no = edge_from(fork->successors[1]);
    if (!has_few_choices(merge, yes, no) || halves_range(fork->last, merge)) return false;
    flatten(graph, fork, merge, yes, no);
    return true;
}

/* Goes backwards, so that a choice within an arm is made first. */
bool pass_make_selects(Graph *graph) {
    bool changed = false;
    for (size_t index = graph->blocks.count; index-- && !graph_is_too_large(graph);)
        changed |= try_fork(graph, graph->blocks.items[index]);
    if (!changed) return true;
    graph_drop_unlisted_blocks(graph);
    return pass_prune(graph);
}
