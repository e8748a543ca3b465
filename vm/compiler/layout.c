/* Ordering blocks for emission, so that control mostly falls through.
 *
 * The layout is greedy. A chain starts at the first block that has no place yet, and goes on to the most frequent
 * successor for as long as that is free. It stops before a merge while predecessors that bring much of the merge's
 * traffic are still to be placed, since one of them will fall into it. So both arms of an even branch come before their
 * merge, and a rare arm is moved out of the way. Cold blocks form chains of their own, after all the others, where they
 * take no room in the caches.
 *
 * This is not the order of Graph.blocks, in which registers are allocated. */
#include "vm/compiler/passes.h"

/* A chain runs on into a merge ahead of the merge's other predecessors if it brings at least this much of its traffic.
 */
static const float DOMINANT_SHARE = 0.7F;

static bool may_follow(const Block *block, const Block *next) {
    if (next->is_placed || next->is_cold != block->is_cold) return false;
    float waiting = 0;
    for (uint32_t i = 0; i < next->predecessor_count; i++) {
        const Block *other = next->predecessors[i];
        if (!other->is_placed && other->index < next->index && other->is_cold == block->is_cold)
            waiting += other->frequency;
    }
    return waiting * DOMINANT_SHARE <= block->frequency * (1 - DOMINANT_SHARE);
}

static Block *follower_of(Graph *graph, const Block *block) {
    Block *best = NULL;
    for (uint32_t i = 0; i < block->successor_count; i++) {
        Block *next = block->successors[i];
        const bool is_better = !best || next->frequency > best->frequency ||
                               (next->frequency >= best->frequency && next->index < best->index);
        if (is_better && may_follow(block, next)) best = next;
        graph->budget.work += next->predecessor_count;
    }
    return best;
}

static void place_chains(Graph *graph, bool cold) {
    FOR_BLOCKS(start, graph) {
        if (start->is_placed || start->is_cold != cold || graph_is_too_large(graph)) continue;
        for (Block *block = start; block; block = follower_of(graph, block)) {
            block->is_placed = true;
            VEC_PUSH(&graph->layout, block);
        }
    }
}

bool pass_lay_out(Graph *graph) {
    place_chains(graph, false);
    place_chains(graph, true);
    if (graph_is_too_large(graph)) return false;
    ASSERT(graph->layout.count == graph->blocks.count && !graph->layout.items[0]->index,
           "the layout is incomplete, or does not start at the entry");
    return true;
}
