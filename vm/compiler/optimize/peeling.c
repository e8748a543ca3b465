/* Loop peeling: a copy of the first turn runs ahead of the loop. A test of invariants that it has passed holds on every
 * later turn, so the loop can do without it. Unlike hoisting, that is no speculation: the copy makes each test where
 * the bytecode does. It serves casts, which hoisting leaves alone, and loops whose speculation has failed before.
 *
 *     preheader -> first turn -> new preheader -> loop
 *                      |                           |
 *                      +--------> each exit <------+
 *
 * A value of the loop then has two definitions, and the code after it needs phis to choose between them. */
#include "vm/compiler/optimize/loop.h"

typedef struct {
    Loop *loop;
    Graph *graph;
    VEC(Block *) region; /* The loop's blocks, and then one on each exit edge. */
    Block **first_turn;  /* The copy of each of those. */
    Node **copies;       /* By id. */
    Node ***reaching;    /* By id and then block index: what stands for a value of the loop after it. Made on demand. */
    uint32_t id_count;
} Peeling;

/* Each exit becomes a merge, and so must not follow a branch directly. */
static void split_exit_edges(Peeling *p) {
    FOR_BLOCKS(block, p->loop) {
        for (uint32_t i = 0; i < block->successor_count; i++) {
            Block *exit = block->successors[i];
            if (loop_holds(p->loop, exit)) continue;
            Block *edge = block->successors[i] = block_new(p->graph, block);
            edge->frequency = exit->frequency;
            edge->is_cold = exit->is_cold;
            block_add_predecessor(p->graph, edge, block);
            exit->predecessor_count = 0;
            block_go_to(p->graph, edge, exit);
            VEC_PUSH(&p->region, edge);
        }
    }
    graph_place_blocks(p->graph, p->loop->header->index, p->region.items, p->region.count);
}

static Node *in_first_turn(const Peeling *p, Node *value) {
    value = node_resolved(value);
    return p->copies[value->id] ?: value;
}

/* Returns the new preheader, to which the copy's back edges lead. */
static Block *copy_first_turn(Peeling *p) {
    Block *header = p->loop->header, *preheader = header->predecessors[0], *next = block_new(p->graph, NULL);
    FOR_NODES(phi, header->phis) p->copies[phi->id] = node_resolved(phi->inputs[0]);
    p->first_turn = graph_copy_blocks(p->graph, header->index, (uint32_t)p->region.count, p->copies);
    Block *start = preheader->successors[0] = p->first_turn[0];
    start->is_loop_header = start->heads_hot_loop = false;
    start->predecessor_count = 0;
    block_add_predecessor(p->graph, start, preheader);
    node_discard(start->first);

    const float share = preheader->frequency / header->frequency;
    for (size_t i = 0; i < p->region.count; i++) {
        Block *block = p->region.items[i], *copy = p->first_turn[i];
        copy->frequency *= share;
        block->frequency -= copy->frequency;
        if (!loop_holds(p->loop, block)) block_add_predecessor(p->graph, copy->successors[0], copy);
    }
    for (uint32_t i = 1; i < header->predecessor_count; i++) {
        Block *latch = p->first_turn[header->predecessors[i]->index - header->index];
        block_add_predecessor(p->graph, latch->successors[0] = next, latch);
        next->frequency += latch->frequency;
    }
    next->is_in_loop = preheader->is_in_loop;
    return next;
}

static void enter_loop_from(Peeling *p, Block *next) {
    Block *header = p->loop->header;
    FOR_NODES(phi, header->phis) {
        Node *initial = in_first_turn(p, phi->inputs[1]);
        if (next->predecessor_count > 1) {
            initial = phi_new(&p->loop->b, next, phi->type, next->predecessor_count);
            for (uint32_t i = 1; i < phi->input_count; i++) initial->inputs[i - 1] = in_first_turn(p, phi->inputs[i]);
        }
        phi->inputs[0] = initial;
    }
    block_go_to(p->graph, next, header);
    header->predecessors[0] = header->predecessors[--header->predecessor_count];
}

static void place_first_turn(Peeling *p, Block *next) {
    const size_t count = p->region.count;
    ASSERT(p->region.items, "a loop has no blocks");
    Block **blocks = GRAPH_NEW(p->graph, Block *, 2 * count + 1);
    memcpy(blocks, p->first_turn, count * sizeof *blocks);
    blocks[count] = next;
    memcpy(blocks + count + 1, p->region.items, count * sizeof *blocks);
    graph_place_blocks(p->graph, p->loop->header->index, blocks, 2 * count + 1);
    graph_find_dominators(p->graph);
}

/* NULL unless the value reaches `block` on every path. Nothing within a later loop defines it again. */
static Node *merged(Peeling *p, Block *block, Node *const *reaching) {
    Node *first = reaching[block->predecessors[0]->index];
    bool differs = false;
    for (uint32_t i = 1; !block->is_loop_header && i < block->predecessor_count; i++) {
        if (!reaching[block->predecessors[i]->index]) return NULL;
        differs |= reaching[block->predecessors[i]->index] != first;
    }
    if (!first || !differs) return first;
    Node *phi = phi_new(&p->loop->b, block, first->type, block->predecessor_count);
    for (uint32_t i = 0; i < phi->input_count; i++) phi->inputs[i] = reaching[block->predecessors[i]->index];
    return phi;
}

static uint32_t index_after_loop(const Peeling *p) { return p->loop->header->index + (uint32_t)p->region.count; }

static Node **find_reaching(Peeling *p, Node *value) {
    Node **reaching = GRAPH_NEW(p->graph, Node *, p->graph->blocks.count);
    for (size_t i = p->loop->blocks.count; i < p->region.count; i++) {
        if (!block_dominates(value->block, p->region.items[i])) continue;
        reaching[p->region.items[i]->index] = value;
        reaching[p->first_turn[i]->index] = p->copies[value->id];
    }
    for (size_t index = index_after_loop(p); index < p->graph->blocks.count; index++)
        reaching[index] = merged(p, p->graph->blocks.items[index], reaching);
    return reaching;
}

static void repair_use(Peeling *p, Node **use, const Block *block) {
    if (block->index < index_after_loop(p)) return;
    Node *value = *use = node_resolved(*use);
    if (is_invariant(p->loop, value)) return;
    if (!p->reaching[value->id]) p->reaching[value->id] = find_reaching(p, value);
    *use = p->reaching[value->id][block->index];
    ASSERT(*use, "a value of a loop is used where it does not dominate");
}

/* A phi uses each input at the end of a predecessor. */
static void repair_later_uses(Peeling *p) {
    p->reaching = GRAPH_NEW(p->graph, Node **, p->id_count);
    FOR_BLOCKS(block, p->graph) {
        FOR_NODES(phi, block->phis) {
            for (uint32_t i = 0; i < phi->input_count; i++) repair_use(p, &phi->inputs[i], block->predecessors[i]);
        }
        FOR_NODES(node, block->first) {
            for (uint32_t i = 0; i < node_operand_count(node); i++) repair_use(p, node_operand(node, i), block);
        }
    }
}

void loop_peel(Loop *loop) {
    Graph *graph = loop->b.graph;
    ASSERT(!graph->is_irreducible && !loop->has_calls_or_loops, "a loop is too complex to peel");
    Peeling p = {.loop = loop, .graph = graph};
    FOR_BLOCKS(block, loop) VEC_PUSH(&p.region, block);
    split_exit_edges(&p);
    p.id_count = graph->node_count;
    p.copies = GRAPH_NEW(graph, Node *, p.id_count);
    Block *next = copy_first_turn(&p);
    enter_loop_from(&p, next);
    place_first_turn(&p, next);
    loop_reuse_first_turn(loop, p.copies);
    repair_later_uses(&p);
    free(p.region.items);
}
