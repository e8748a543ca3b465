/* Loop peeling: a copy of the first turn runs ahead of the loop. A test of invariants that it has passed holds on every
 * later turn, so the loop can do without it. Unlike hoisting, that is no speculation: the copy makes each test where
 * the bytecode does. It serves casts, which hoisting leaves alone, and loops whose speculation has failed before.
 *
 *     preheader -> first turn -> new preheader -> loop
 *                      |                           |
 *                      +--------> each exit <------+
 */
#include "vm/compiler/optimize/copies.h"
#include <sys/param.h>

/* Returns the new preheader, to which the copy's back edges lead. */
static Block *copy_first_turn(LoopCopy *copy, float share, float rest) {
    Block *header = copy->loop->header, *preheader = header->predecessors[0], *next = block_new(copy->graph, NULL);
    FOR_NODES(phi, header->phis) copy->copies[phi->id] = node_resolved(phi->inputs[0]);
    loop_copy_blocks(copy, share, rest);
    Block *start = preheader->successors[0] = copy->blocks[0];
    start->is_loop_header = start->heads_hot_loop = false;
    start->predecessor_count = 0;
    block_add_predecessor(copy->graph, start, preheader);
    node_discard(start->first);
    for (uint32_t i = 1; i < header->predecessor_count; i++) {
        Block *latch = copy->blocks[header->predecessors[i]->index - header->index];
        block_add_predecessor(copy->graph, latch->successors[0] = next, latch);
        next->frequency += latch->frequency;
    }
    next->is_in_loop = preheader->is_in_loop;
    return next;
}

static void enter_loop_from(const LoopCopy *copy, Block *next) {
    Block *header = copy->loop->header;
    FOR_NODES(phi, header->phis) {
        Node *initial = loop_copy_of(copy, phi->inputs[1]);
        if (next->predecessor_count > 1) {
            initial = phi_new(&copy->loop->b, next, phi->type, next->predecessor_count);
            for (uint32_t i = 1; i < phi->input_count; i++) initial->inputs[i - 1] = loop_copy_of(copy, phi->inputs[i]);
        }
        phi->inputs[0] = initial;
    }
    loop_enter_from(copy->graph, next, header);
}

LoopCopy loop_peel(Loop *loop, float share, float rest) {
    LoopCopy copy = loop_copy_start(loop);
    Block *next = copy_first_turn(&copy, share, rest);
    enter_loop_from(&copy, next);
    loop_copy_place(&copy, NULL, next);
    loop_copy_finish(&copy);
    return copy;
}

void loop_peel_tests(Loop *loop) {
    const float entries = loop->b.block->frequency, share = entries / MAX(loop->header->frequency, 2 * entries);
    loop_reuse_first_turn(loop, loop_peel(loop, share, 1 - share).copies);
}
