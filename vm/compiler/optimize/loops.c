/* Optimizing each hot loop. The inner ones come first, so that what leaves one may leave the next as well. */
#include "vm/compiler/optimize/loop.h"
#include "vm/compiler/target.h"

enum { LARGEST_COPIED_LOOP = 100, MOST_COPIES = 8, ROOM_TO_UNROLL = 1500 };

uint32_t loop_size(const Loop *loop) {
    uint32_t size = 0;
    FOR_BLOCKS(block, loop) { FOR_NODES(node, block->first) size += node->op != IR_NOTHING && node->op != IR_GOTO; }
    return size;
}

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
    if (verdict != MAYBE || !loop->header->may_speculate) return verdict == ALWAYS;
    FrameState *state = loop_state_on_edge(loop, 0);
    state->kind = STATE_OUTDATED;
    append_check(&loop->b, test, state);
    return true;
}

Node *loop_select(Builder *b, Test test, Node *yes, Node *no) {
    const Verdict verdict = decide(b, &test);
    if (verdict != MAYBE) return verdict == ALWAYS ? yes : no;
    return append(b, &(Node){.op = IR_SELECT,
                             .type = yes->type,
                             .condition = test.condition,
                             INPUTS(test.left, test.right, yes, no)});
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
    loop->stores.count = loop->changed_memory = 0;
    loop->has_calls_or_loops = loop->may_collect = false;
    FOR_NODES(phi, loop->header->phis) phi->link = NULL; /* See carried_store. */
    FOR_BLOCKS(block, loop) {
        loop->changed_memory |= block->changed_memory;
        loop->has_calls_or_loops |= block->is_loop_header && block != loop->header;
        FOR_NODES(node, block->first) {
            if (node->op == IR_STORE) VEC_PUSH(&loop->stores, node);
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

static void open_preheader(Loop *loop) {
    loop->b.block = loop->header->predecessors[0];
    renew_all_memory(&loop->b);
    loop->jump = block_take_last(loop->b.block);
}

void loop_close_preheader(Loop *loop) { block_append(loop->b.block, loop->jump); }

void loop_scale_frequencies(const Loop *loop, float factor) { FOR_BLOCKS(block, loop) block->frequency *= factor; }

/* False if the loop cannot be optimized. */
static bool open_loop_at(Loop *loop, Block *header) {
    loop->header = header;
    if (header->is_cold || graph_is_too_large(loop->b.graph) || !find_blocks(loop)) return false;
    find_effects(loop);
    open_preheader(loop);
    loop_hoist_invariants(loop);
    return true;
}

/* Only hot code is worth the space. */
static bool may_copy(const Loop *loop, const char *step) {
    const Graph *graph = loop->b.graph;
    return pass_is_on(step) && graph->request.is_hot && !graph->is_irreducible && !loop->has_calls_or_loops &&
           loop_size(loop) <= LARGEST_COPIED_LOOP;
}

static void peel(Loop *loop) {
    if (!loop->copies_left || !may_copy(loop, "peeling") || !loop_repeats_test(loop)) return;
    loop->copies_left--;
    loop_close_preheader(loop);
    loop_peel_tests(loop);
    open_preheader(loop);
    loop_hoist_invariants(loop);
}

static void optimize(Loop *loop, Block *header);

/* The steps that give true have finished the loop, and closed its preheader. */
static bool unswitch(Loop *loop) {
    Node *branch = loop->copies_left && may_copy(loop, "unswitching") ? loop_find_switch(loop) : NULL;
    if (!branch) return false;
    loop->copies_left--;
    loop_close_preheader(loop);
    Block *other = loop_unswitch(loop, branch);
    FOR_BLOCKS(block, loop) block->loop = NULL;
    find_guards(loop->b.graph);
    optimize(loop, loop->header);
    if (other) optimize(loop, other);
    return true;
}

/* The loop itself is left with too few turns to need a poll. True if the main loop is open in its place. */
static bool open_main_loop(Loop *loop, const Counter *counter, uint32_t copies) {
    Block *main = loop_unroll(loop, counter, copies);
    open_preheader(loop);
    loop_address_arrays_directly(loop, NULL);
    node_discard(loop->header->first);
    loop_close_preheader(loop);
    return open_loop_at(loop, main);
}

static bool unroll(Loop *loop, const Counter *counter) {
    const uint32_t copies = may_copy(loop, "unrolling") ? loop_choose_unrolling(loop, counter) : 0;
    if (!copies) return false;
    if (!open_main_loop(loop, counter, copies)) return true;
    Counter in_main = {0};
    if (loop_find_counter(loop, &in_main)) {
        if (pass_is_on("indexes")) loop_share_indexes(loop, &in_main);
        if (pass_is_on("strips")) loop_remove_poll(loop, &in_main);
    }
    loop_close_preheader(loop);
    return true;
}

/* The time that a call, an allocation or an inner loop takes has no bound, so a loop with one keeps its poll. */
static bool optimize_counted(Loop *loop) {
    Counter counter = {0};
    if (!loop_find_counter(loop, &counter)) return false;
    const bool is_bounded = !loop->has_calls_or_loops && !loop->may_collect;
    if (is_bounded && may_copy(loop, "dissolving") && loop_unroll_fully(loop, &counter)) return true;
    if (is_bounded && may_copy(loop, "rotating") && loop_should_rotate(loop, &counter))
        return !open_main_loop(loop, &counter, 1) || optimize_counted(loop);
    if (pass_is_on("ranges")) loop_remove_range_checks(loop, &counter);
    if (pass_is_on("indexes")) loop_share_indexes(loop, &counter);
    if (pass_is_on("locks") && !loop->has_calls_or_loops && loop->may_collect) loop_keep_lock(loop);
    if (pass_is_on("stores")) loop_merge_stores(loop);
    if (!is_bounded) return false;
    if (pass_is_on("skipping") && loop_skip_turns(loop, &counter)) return true;
    if (pass_is_on("vectors") && request_is_for_optimized_tier(&loop->b.graph->request) &&
        loop_vectorize(loop, &counter))
        return false;
    if (unroll(loop, &counter)) return true;
    if (pass_is_on("strips")) loop_remove_poll(loop, &counter);
    return false;
}

static void optimize(Loop *loop, Block *header) {
    if (!header->heads_hot_loop || !open_loop_at(loop, header)) return;
    peel(loop);
    if (unswitch(loop)) return;
    if (pass_is_on("fields") && !loop->has_calls_or_loops) loop_carry_fields(loop);
    if (!loop->has_calls_or_loops) hoist_large_constants(loop);
    if (pass_is_on("prefetching") && loop->b.graph->request.is_hot) loop_prefetch_objects(loop);
    if (!optimize_counted(loop)) loop_close_preheader(loop);
}

bool pass_optimize_loops(Graph *graph) {
    bool has_hot_loop = false;
    FOR_BLOCKS(block, graph) has_hot_loop |= block->heads_hot_loop;
    if (!has_hot_loop) return true;
    find_guards(graph);
    Loop loop = {.b = builder_new(graph), .copies_left = MOST_COPIES, .room_to_unroll = ROOM_TO_UNROLL};
    for (size_t index = graph->blocks.count; index--;) optimize(&loop, graph->blocks.items[index]);
    free(loop.blocks.items);
    free(loop.stores.items);
    return pass_prune(graph);
}
