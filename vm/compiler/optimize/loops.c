/* Optimizing each hot loop, the inner ones first. */
#include "vm/compiler/optimize/loop.h"
#include "vm/compiler/passes.h"
#include "vm/compiler/target.h"

bool loop_always_runs(const Loop *loop, const Block *block) {
    loop->b.graph->budget.work += loop->header->predecessor_count;
    if (graph_is_too_large(loop->b.graph)) return false;
    for (uint32_t i = 1; i < loop->header->predecessor_count; i++)
        if (!block_dominates(block, loop->header->predecessors[i])) return false;
    return true;
}

FrameState *loop_state_on_edge(const Loop *loop, uint32_t edge) {
    ASSERT(loop->header->first->op == IR_POLL, "a loop has lost its state");
    FrameState *state = state_copy(loop->b.graph, loop->header->first->state, 0);
    for (StateValue *entry = state->values; entry < state->values + state->value_count; entry++)
        if (entry->value->op == IR_PHI && entry->value->block == loop->header)
            entry->value = entry->value->inputs[edge];
    return state;
}

bool loop_require(Loop *loop, Test test) {
    const Verdict verdict = decide(&loop->b, &test);
    if (verdict != MAYBE || !loop->entry_state) return verdict == ALWAYS;
    append_check(&loop->b, test, state_copy(loop->b.graph, loop->entry_state, 0));
    return true;
}

static void add_block(Loop *loop, Block *block) {
    if (loop_holds(loop, block)) return;
    block->loop = loop->header;
    VEC_PUSH(&loop->blocks, block);
}

static int compare_indexes(const void *a, const void *b) {
    return (int)(*(const Block *const *)a)->index - (int)(*(const Block *const *)b)->index;
}

/* Walks back from the back edges. False if the loop can be entered past its header. */
static bool find_blocks(Loop *loop) {
    Block *header = loop->header;
    loop->blocks.count = 0;
    header->loop = header;
    VEC_PUSH(&loop->blocks, header);
    for (size_t done = 0; done < loop->blocks.count; done++) {
        const Block *block = loop->blocks.items[done];
        if (!block_dominates(header, block)) return false;
        for (uint32_t i = block == header; i < block->predecessor_count; i++) add_block(loop, block->predecessors[i]);
        loop->b.graph->budget.work += sizeof *block;
    }
    qsort(loop->blocks.items, loop->blocks.count, sizeof(Block *), compare_indexes);
    return header->predecessor_count > 1 && header->dominator == header->predecessors[0];
}

static void find_effects(Loop *loop) {
    loop->changed_memory = 0;
    loop->has_calls_or_loops = loop->may_collect = false;
    FOR_BLOCKS(block, loop) {
        loop->changed_memory |= block->changed_memory;
        loop->has_calls_or_loops |= block->is_loop_header && block != loop->header;
        FOR_NODES(node, block->first) {
            if (node->op == IR_STORE) loop->changed_memory |= 1U << node->memory;
            loop->has_calls_or_loops |= node->op == IR_CALL;
            loop->may_collect |= node->op != IR_POLL && node_is_safepoint(node);
            loop->b.graph->budget.work += sizeof(Node *) * (node_operand_count(node) + 1);
        }
    }
}

/* The allocator makes a constant again on each turn, but keeps a value in its register or slot. */
static void hoist_large_constants(Loop *loop) {
    FOR_BLOCKS(block, loop) {
        FOR_NODES(node, block->first) {
            const bool computes =
                (node->op >= IR_ADD && node->op <= IR_XOR) || node->op == IR_CHECK || node->op == IR_BRANCH;
            for (uint32_t i = 0; computes && !block->is_cold && i < node->input_count; i++) {
                Node *value = node->inputs[i];
                if (!node_is_number(value) || !value->bits || target_fits_immediate(value)) continue;
                const Node copy = {.op = IR_REINTERPRET, .type = value->type, INPUTS(value)};
                node->inputs[i] = append_numbered(&loop->b, &copy, MEMORY_SAFEPOINTS);
            }
        }
    }
}

static void optimize(Loop *loop) {
    Builder *b = &loop->b;
    b->block = loop->header->predecessors[0];
    renew_all_memory(b);
    find_effects(loop);
    loop->jump = block_take_last(b->block);
    loop_hoist_invariants(loop);
    if (!loop->has_calls_or_loops) hoist_large_constants(loop);
    loop_optimize_counted(loop);
    block_append(b->block, loop->jump);
}

static const FrameState *take_entry_state(const Block *before) {
    const FrameState *state = NULL;
    FOR_NODES(node, before->first) {
        if (node->op != IR_NOTHING || !node->state) continue;
        state = node->state;
        node_discard(node);
    }
    return state;
}

bool pass_optimize_loops(Graph *graph) {
    bool has_hot_loop = false;
    FOR_BLOCKS(block, graph) has_hot_loop |= block->heads_hot_loop;
    if (!has_hot_loop) return true;
    find_guards(graph);
    Loop loop = {.b = builder_new(graph, 512)};
    for (size_t index = graph->blocks.count; index-- && !graph_is_too_large(graph);) {
        loop.header = graph->blocks.items[index];
        if (!loop.header->heads_hot_loop) continue;
        loop.entry_state = take_entry_state(loop.header->predecessors[0]);
        if (find_blocks(&loop)) optimize(&loop);
    }
    free(loop.blocks.items);
    return pass_prune(graph);
}
