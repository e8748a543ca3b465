/* Fetching the objects of an array some turns before a loop comes to them. They lie scattered, so the processor cannot
 * foresee them, and it does not run far enough ahead to reach the next one unless a turn is short. */
#include "vm/compiler/optimize/loop.h"

static const float FEWEST_TURNS = 12, LEAST_SHARE_OF_TURNS = 0.25F;
enum { SHORTEST_TURN = 120, CALL_NODES = 20, TURNS_AHEAD = 6, LARGEST_STEP = 4 };

static int64_t step_to(Node *next, const Node *cursor) {
    int64_t step = 0;
    return without_constants(node_resolved(next), &step) == cursor ? step : 0;
}

/* An inner loop counts if it goes on where it left off, as the search for a hash table's next entry does. */
static int64_t step_of_phi(const Loop *loop, const Node *phi) {
    const Node *initial = node_resolved(phi->inputs[0]);
    if (!phi->block->is_loop_header ||
        (phi->block != loop->header && (initial->op != IR_PHI || is_invariant(loop, initial))))
        return 0;
    return step_to(phi->inputs[phi->input_count - 1], phi);
}

/* An iterator keeps its cursor in a field. */
static int64_t step_of_field(const Loop *loop, const Node *load) {
    loop->b.graph->budget.work += loop->stores.count;
    for (size_t i = 0; load->address == AT_OBJECT && i < loop->stores.count; i++) {
        const Node *store = loop->stores.items[i];
        if (store->op != IR_STORE || store->address != AT_OBJECT || store->bits != load->bits) continue;
        const int64_t step = step_to(store->inputs[1], load);
        if (step) return step;
    }
    return 0;
}

static int64_t step_of_index(const Loop *loop, Node *index) {
    const Node *cursor = without_constants(node_resolved(index), &(int64_t){0});
    if (is_invariant(loop, cursor)) return 0;
    return cursor->op == IR_PHI ? step_of_phi(loop, cursor) : cursor->op == IR_LOAD ? step_of_field(loop, cursor) : 0;
}

/* How many nodes a turn runs, on average. */
static float turn_length(const Loop *loop) {
    float runs = 0;
    FOR_BLOCKS(block, loop) {
        FOR_NODES(node, block->first) {
            if (node->op != IR_NOTHING && node->op != IR_GOTO)
                runs += block->frequency * (node->op == IR_CALL ? CALL_NODES : 1);
        }
    }
    return runs / loop->header->frequency;
}

void loop_prefetch_objects(const Loop *loop) {
    if (loop->header->turns < FEWEST_TURNS || turn_length(loop) < SHORTEST_TURN) return;
    FOR_BLOCKS(block, loop) {
        if (block->frequency < loop->header->frequency * LEAST_SHARE_OF_TURNS) continue;
        FOR_NODES(node, block->first) {
            if (node->op != IR_LOAD || node->address != AT_ELEMENT || node->type != TYPE_REF ||
                node->next->op == IR_PREFETCH)
                continue;
            const int64_t step = step_of_index(loop, node->inputs[1]);
            if (!step || llabs(step) > LARGEST_STEP) continue;
            block_insert(
                loop->b.graph, block, &node->next,
                &(Node){.op = IR_PREFETCH, .bits = step * TURNS_AHEAD, INPUTS(node->inputs[0], node->inputs[1])});
        }
    }
}
