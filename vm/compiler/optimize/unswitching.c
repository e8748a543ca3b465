/* Loop unswitching: a branch that goes the same way on every turn is taken once, ahead of two versions of the loop that
 * each have only one of its arms. The accesses and tests in that arm then run on every turn, which range-check
 * elimination and the vectorizer need. A string's coder is the commonest case.
 *
 *                 +-> copy, with the first arm --+
 *     preheader --+                              +-> each exit
 *                 +-> loop, with the second -----+
 */
#include "vm/compiler/optimize/copies.h"

Node *loop_find_switch(const Loop *loop) {
    FOR_BLOCKS(block, loop) {
        Node *branch = block->last;
        if (2 * block->frequency >= loop->header->frequency && loop_may_drop_either_arm(loop, branch) &&
            loop_may_hoist_branch(loop, branch))
            return branch;
    }
    return NULL;
}

static void copy_whole_loop(LoopCopy *copy, float share) {
    const Block *header = copy->loop->header;
    FOR_NODES(phi, header->phis) copy->copies[phi->id] = node_new(copy->graph, phi);
    loop_copy_blocks(copy, share, 1 - share);
    Node **link = &copy->blocks[0]->phis;
    FOR_NODES(phi, header->phis) {
        Node *twin = *link = copy->copies[phi->id];
        twin->block = copy->blocks[0];
        for (uint32_t i = 0; i < phi->input_count; i++) twin->inputs[i] = loop_copy_of(copy, phi->inputs[i]);
        link = &twin->next;
    }
}

/* The phis that merged the arms give way to the kept one's values, so the guards are out of date. */
static void keep_arm(Graph *graph, Node *branch, uint32_t kept) {
    const Block *fork = branch->block, *arm = fork->successors[kept];
    const float gain = arm->is_cold ? 1 : fork->frequency / arm->frequency;
    FOR_BLOCKS(block, graph) {
        if (block_dominates(arm, block)) block->frequency *= gain;
    }
    branch_keep_arm(graph, branch, kept);
}

Block *loop_unswitch(Loop *loop, Node *branch) {
    Builder *b = &loop->b;
    const Verdict verdict = decide(b, (Test[]){test_of(branch)});
    if (verdict != MAYBE) {
        keep_arm(b->graph, branch, verdict == NEVER);
        return NULL;
    }
    const Block *yes = branch->block->successors[0], *no = branch->block->successors[1];
    const float share = yes->is_cold ? 0 : no->is_cold ? 1 : yes->frequency / (yes->frequency + no->frequency);
    LoopCopy copy = loop_copy_start(loop);
    copy_whole_loop(&copy, share);

    Block *preheader = b->block;
    block_take_last(preheader);
    preheader->successor_count = 0;
    const Fork fork = fork_on(b, test_of(branch), share);
    loop_enter_from(b->graph, fork.yes, copy.blocks[0]);
    loop_enter_from(b->graph, fork.no, loop->header);
    for (size_t i = 0; i < copy.region.count; i++) {
        copy.blocks[i]->is_cold |= fork.yes->is_cold;
        copy.region.items[i]->is_cold |= fork.no->is_cold;
    }
    loop_copy_place(&copy, fork.yes, fork.no);
    loop_copy_finish(&copy);
    keep_arm(b->graph, copy.copies[branch->id], 0);
    keep_arm(b->graph, branch, 1);
    return copy.blocks[0];
}
