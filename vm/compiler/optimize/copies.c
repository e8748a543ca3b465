/* Once a loop has been copied, each of its values has two definitions, and the code after it needs phis to choose
 * between them. */
#include "vm/compiler/optimize/copies.h"

/* Each exit becomes a merge, and so must not follow a branch directly. */
static void split_exit_edges(LoopCopy *copy) {
    FOR_BLOCKS(block, copy->loop) {
        for (uint32_t i = 0; i < block->successor_count; i++) {
            Block *exit = block->successors[i];
            if (loop_holds(copy->loop, exit)) continue;
            Block *edge = block->successors[i] = block_new(copy->graph, block);
            edge->frequency = exit->frequency;
            edge->is_cold = exit->is_cold;
            block_add_predecessor(copy->graph, edge, block);
            exit->predecessor_count = 0;
            block_go_to(copy->graph, edge, exit);
            VEC_PUSH(&copy->region, edge);
        }
    }
    graph_place_blocks(copy->graph, copy->loop->header->index, copy->region.items, copy->region.count);
}

LoopCopy loop_copy_start(Loop *loop) {
    Graph *graph = loop->b.graph;
    ASSERT(!graph->is_irreducible && !loop->has_calls_or_loops, "a loop is too complex to copy");
    LoopCopy copy = {.loop = loop, .graph = graph};
    FOR_BLOCKS(block, loop) VEC_PUSH(&copy.region, block);
    split_exit_edges(&copy);
    copy.id_count = graph->node_count;
    copy.copies = GRAPH_NEW(graph, Node *, copy.id_count);
    return copy;
}

void loop_copy_blocks(LoopCopy *copy, float share, float rest) {
    copy->blocks =
        graph_copy_blocks(copy->graph, copy->loop->header->index, (uint32_t)copy->region.count, copy->copies);
    for (size_t i = 0; i < copy->region.count; i++) {
        Block *block = copy->region.items[i], *twin = copy->blocks[i];
        twin->frequency *= share;
        block->frequency *= rest;
        if (!loop_holds(copy->loop, block)) block_add_predecessor(copy->graph, twin->successors[0], twin);
    }
}

void loop_copy_place(const LoopCopy *copy, Block *copy_preheader, Block *preheader) {
    const size_t count = copy->region.count;
    ASSERT(copy->region.items, "a loop has no blocks");
    Block **blocks = GRAPH_NEW(copy->graph, Block *, 2 * count + 2), **end = blocks;
    if (copy_preheader) *end++ = copy_preheader;
    end = mempcpy(end, copy->blocks, count * sizeof *blocks);
    *end++ = preheader;
    end = mempcpy(end, copy->region.items, count * sizeof *blocks);
    graph_place_blocks(copy->graph, copy->loop->header->index, blocks, (size_t)(end - blocks));
    graph_find_dominators(copy->graph);
}

/* NULL unless the value reaches `block` on every path. Nothing within a later loop defines it again. */
static Node *merged(LoopCopy *copy, Block *block, Node *const *reaching) {
    Node *first = reaching[block->predecessors[0]->index];
    bool differs = false;
    for (uint32_t i = 1; !block->is_loop_header && i < block->predecessor_count; i++) {
        if (!reaching[block->predecessors[i]->index]) return NULL;
        differs |= reaching[block->predecessors[i]->index] != first;
    }
    if (!first || !differs) return first;
    Node *phi = phi_new(&copy->loop->b, block, first->type, block->predecessor_count);
    for (uint32_t i = 0; i < phi->input_count; i++) phi->inputs[i] = reaching[block->predecessors[i]->index];
    return phi;
}

static uint32_t index_after_loop(const LoopCopy *copy) {
    return copy->loop->header->index + (uint32_t)copy->region.count;
}

static Node **find_reaching(LoopCopy *copy, Node *value) {
    Node **reaching = GRAPH_NEW(copy->graph, Node *, copy->graph->blocks.count);
    for (size_t i = copy->loop->blocks.count; i < copy->region.count; i++) {
        if (!block_dominates(value->block, copy->region.items[i])) continue;
        reaching[copy->region.items[i]->index] = value;
        reaching[copy->blocks[i]->index] = copy->copies[value->id];
    }
    for (size_t index = index_after_loop(copy); index < copy->graph->blocks.count; index++)
        reaching[index] = merged(copy, copy->graph->blocks.items[index], reaching);
    return reaching;
}

static void repair_use(LoopCopy *copy, Node **use, const Block *block) {
    if (block->index < index_after_loop(copy)) return;
    Node *value = *use = node_resolved(*use);
    if (is_invariant(copy->loop, value)) return;
    if (!copy->reaching[value->id]) copy->reaching[value->id] = find_reaching(copy, value);
    *use = copy->reaching[value->id][block->index];
    ASSERT(*use, "a value of a loop is used where it does not dominate");
}

/* A phi uses each input at the end of a predecessor. */
void loop_copy_finish(LoopCopy *copy) {
    copy->reaching = GRAPH_NEW(copy->graph, Node **, copy->id_count);
    FOR_BLOCKS(block, copy->graph) {
        FOR_NODES(phi, block->phis) {
            for (uint32_t i = 0; i < phi->input_count; i++) repair_use(copy, &phi->inputs[i], block->predecessors[i]);
        }
        FOR_NODES(node, block->first) {
            for (uint32_t i = 0; i < node_operand_count(node); i++) repair_use(copy, node_operand(node, i), block);
        }
    }
    free(copy->region.items);
}

void loop_enter_from(Graph *graph, Block *preheader, Block *header) {
    block_go_to(graph, preheader, header);
    header->predecessors[0] = header->predecessors[--header->predecessor_count];
}

static bool stays_in_loop(const Loop *loop, const Block *arm) {
    FOR_BLOCKS(block, loop) {
        for (uint32_t i = 0; i < block->successor_count; i++)
            if (!loop_holds(loop, block->successors[i]) && block_dominates(arm, block)) return false;
    }
    return loop_holds(loop, arm);
}

bool loop_may_drop_either_arm(const Loop *loop, const Node *end) {
    return end->op == IR_BRANCH && stays_in_loop(loop, end->block->successors[0]) &&
           stays_in_loop(loop, end->block->successors[1]);
}
