/* Choosing where each spilled value is stored to its slot.
 *
 * One store where the value is made serves all paths. But often only a rare path, such as one with a call, takes the
 * value out of its register. It can then be stored late instead: at each place where it loses its register, unless it
 * has been stored on every way there. Either way a live value that is in no register is in its slot, which is all that
 * the allocator counts on. Each value gets whichever way runs less often. */
#include "vm/compiler/moves.h"
#include "vm/compiler/passes.h"

/* A late store also takes room, which counts as this share of the early one's runs. */
static const float SIZE_COST = 0.125F;

static void survey_edge(Graph *graph, Block *block) {
    const Block *target = block->successors[0];
    for (int reg = 0; reg < MAX_REGISTERS; reg++) {
        Node *wanted = target->entry_registers[reg], *held = block->exit_registers[reg];
        if (wanted && wanted != held && wanted->block != target &&
            register_holding(block->exit_registers, wanted) == NO_REGISTER)
            wanted->is_spilled = true;
        if (block->unstored >> reg & 1 && held != wanted && is_live_into(held, target) &&
            register_holding(target->entry_registers, held) == NO_REGISTER)
            VEC_PUSH(&graph->evictions, (Eviction){held, block, block->last_link, (int8_t)reg});
    }
}

static void store_late(Graph *graph, const Eviction *eviction) {
    Node *store =
        block_insert(graph, eviction->block, eviction->link, &(Node){.op = IR_SPILL, INPUTS(eviction->value)});
    store->input_regs = GRAPH_NEW(graph, int8_t, 1);
    store->input_regs[0] = eviction->reg;
    eviction->value->is_spilled_late = true;
}

bool pass_place_spills(Graph *graph) {
    FOR_BLOCKS(block, graph) {
        if (block->last->op == IR_GOTO) survey_edge(graph, block);
    }
    /* The allocator takes a loop's first predecessor for its only way in. */
    if (graph->is_irreducible) return true;
    const Eviction *const evictions = graph->evictions.items;
    float *late_runs = GRAPH_NEW(graph, float, graph->node_count);
    for (size_t i = 0; i < graph->evictions.count; i++)
        late_runs[evictions[i].value->id] +=
            evictions[i].block->frequency + evictions[i].value->block->frequency * SIZE_COST;
    for (size_t i = 0; i < graph->evictions.count; i++) {
        const Node *value = evictions[i].value;
        if (value->is_spilled && late_runs[value->id] < value->block->frequency) store_late(graph, &evictions[i]);
    }
    return !graph_is_too_large(graph);
}
