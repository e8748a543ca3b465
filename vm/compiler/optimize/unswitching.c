/* Loop unswitching: a branch that goes the same way on every turn is taken once, ahead of two versions of the loop that
 * each have only one of its arms. The accesses and tests in that arm then run on every turn, which range-check
 * elimination and the vectorizer need. A string's coder is the commonest case.
 *
 *                 +-> copy, with the first arm --+
 *     preheader --+                              +-> each exit
 *                 +-> loop, with the second -----+
 */
#include "vm/compiler/optimize/copies.h"

/* An arm without exits can be dropped with no change to the code after the loop. */
static bool stays_in_loop(const Loop *loop, const Block *arm) {
    FOR_BLOCKS(block, loop) {
        for (uint32_t i = 0; i < block->successor_count; i++)
            if (!loop_holds(loop, block->successors[i]) && block_dominates(arm, block)) return false;
    }
    return loop_holds(loop, arm);
}

Node *loop_find_switch(const Loop *loop) {
    FOR_BLOCKS(block, loop) {
        Node *branch = block->last;
        if (branch->op == IR_BRANCH && 2 * block->frequency >= loop->header->frequency &&
            loop_may_hoist_branch(loop, branch) && stays_in_loop(loop, block->successors[0]) &&
            stays_in_loop(loop, block->successors[1]))
            return branch;
    }
    return NULL;
}

static void copy_whole_loop(LoopCopy *copy, float share) {
    const Block *header = copy->loop->header;
    FOR_NODES(phi, header->phis) copy->copies[phi->id] = node_new(copy->graph, phi);
    loop_copy_blocks(copy, share);
    Node **link = &copy->blocks[0]->phis;
    FOR_NODES(phi, header->phis) {
        Node *twin = *link = copy->copies[phi->id];
        twin->block = copy->blocks[0];
        for (uint32_t i = 0; i < phi->input_count; i++) twin->inputs[i] = loop_copy_of(copy, phi->inputs[i]);
        link = &twin->next;
    }
}

static void enter_from(Graph *graph, Block *preheader, Block *header) {
    block_go_to(graph, preheader, header);
    header->predecessors[0] = header->predecessors[--header->predecessor_count];
}

/* The phis that merged the arms give way to the kept one's values, so the guards are out of date. */
static void keep_arm(Graph *graph, Node *branch, uint32_t kept) {
    Block *fork = branch->block, *arm = fork->successors[kept];
    const Block *dropped = fork->successors[!kept];
    const float gain = arm->is_cold ? 1 : fork->frequency / arm->frequency;
    FOR_BLOCKS(block, graph) {
        if (block_dominates(arm, block)) block->frequency *= gain;
        if (!block_dominates(dropped, block)) continue;
        block->is_listed = false;
        for (uint32_t i = 0; i < block->successor_count; i++) block_remove_predecessor(block->successors[i], block);
    }
    node_discard(branch);
    fork->successor_count = arm->predecessor_count = 0;
    block_go_to(graph, fork, arm);
    graph_drop_unlisted_blocks(graph);
    graph_find_dominators(graph);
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
    enter_from(b->graph, fork.yes, copy.blocks[0]);
    enter_from(b->graph, fork.no, loop->header);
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
