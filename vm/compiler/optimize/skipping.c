/* Skipping turns. A loop that does nothing but count is replaced by the values that it would end with. */
#include "vm/compiler/optimize/loop.h"

/* The next turn's store makes up for it, as nothing in the loop reads the field any more. */
static bool is_carried(const Loop *loop, const Node *store) {
    FOR_NODES(phi, loop->header->phis) {
        if (carried_store(phi) == store) return !store->state;
    }
    return false;
}

bool loop_may_skip(const Loop *loop, const Counter *counter, const Node *node) {
    if (node == counter->tester || node->op == IR_POLL || node->op == IR_GOTO) return true;
    if (node->op == IR_STORE) return is_carried(loop, node);
    if (node->op == IR_KEEP_ALIVE) return is_invariant(loop, node->inputs[0]);
    if (node->op == IR_BRANCH)
        return loop_holds(loop, node->block->successors[0]) && loop_holds(loop, node->block->successors[1]);
    return !(ir_op_flags[node->op] & IRF_EFFECT) && !node->state && !(node->op == IR_LOAD && node->order);
}

static bool only_counts(const Loop *loop, const Counter *counter) {
    FOR_NODES(phi, loop->header->phis) {
        if (!loop_step_of(loop, phi)) return false;
    }
    FOR_BLOCKS(block, loop) {
        FOR_NODES(node, block->first) {
            if (!loop_may_skip(loop, counter, node)) return false;
        }
    }
    return true;
}

/* A loop that stores fields, or has no exit in the code, stays for its last turn. */
bool loop_skip_turns(Loop *loop, const Counter *counter) {
    Builder *b = &loop->b;
    Node *last_turn = only_counts(loop, counter) ? counter_last_turn(b, counter) : NULL;
    if (!last_turn || !loop_require_steady(loop, counter)) return false;
    const bool skips_all = !loop->stores.count && counter->tester->op == IR_BRANCH && !b->graph->is_irreducible;
    Node *turns = loop_select(b, counter_first_test(counter), binary_with(b, IR_ADD, last_turn, skips_all),
                              constant(b, TYPE_LONG, 0));
    FOR_NODES(phi, loop->header->phis) {
        phi->inputs[0] = advanced(b, node_resolved(phi->inputs[0]), loop_step_of(loop, phi), turns);
    }
    loop_close_preheader(loop);
    skips_all ? loop_dissolve(loop, counter) : node_discard(loop->header->first);
    return true;
}
