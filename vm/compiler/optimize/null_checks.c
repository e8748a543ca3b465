/* Leaving a test for null to the access that follows it, which then faults instead. */
#include "vm/compiler/passes.h"

/* The reference that `node` only tests, or NULL. */
static const Node *tested_by(const Node *node) {
    if (node->op == IR_LOAD) return node->state && !node->is_read && !node->order ? node->inputs[0] : NULL;
    if (node->op != IR_CHECK || node->condition != IF_NE || node->inputs[0]->type != TYPE_REF) return NULL;
    return node_is_zero(node->inputs[1]) ? node->inputs[0] : NULL;
}

static bool would_fault(const Node *node, const Node *object) {
    return (node->op == IR_LOAD || node->op == IR_STORE) && node->address == AT_OBJECT && node->inputs[0] == object &&
           !node->state && node->bits < SPACE_RUNTIME_TABLE;
}

bool pass_merge_null_checks(Graph *graph) {
    if (graph->has_vectors) return true; /* A fault would not save those of its state. */
    FOR_BLOCKS(block, graph) {
        for (Node **link = &block->first, *node; (node = *link);) {
            const Node *object = tested_by(node);
            Node *access = node->next;
            while (object && node_is_arithmetic(access)) access = access->next;
            if (object && would_fault(access, object)) {
                access->state = node->state;
                *link = node->next;
            } else {
                link = &node->next;
            }
        }
    }
    return true;
}
