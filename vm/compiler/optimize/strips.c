/* Strip mining: taking the poll out of the turns of a counted loop.
 *
 * A poll on every turn would slow the tightest loops by a fifth, and with none the loop could hold up a safepoint for
 * seconds. So the loop runs in strips of bounded work. Its test compares the counter with the end of the strip, which
 * never lies past the limit, and only when that fails is the real test made:
 *
 *     poll; end = min(limit, the next boundary after i)
 *     header:  if (i < end) { body; i += step; goto header; }
 *              if (i < limit) { poll; end = min(limit, the next boundary after i); goto header; }
 *
 * The first poll is for the frames that a deep recursion returns through, each of which may run one strip and meet no
 * other. A loop that usually ends soon saves that poll by making its first strip very short. */
#include "vm/compiler/bounds.h"
#include "vm/compiler/optimize/loop.h"
#include "vm/compiler/target.h"
#include <sys/param.h>

/* Work is counted in nodes run. A strip takes a few milliseconds if each turn misses the cache or faults a page in, and
 * ends rarely enough that its mispredicted branch does not show. */
enum {
    STRIP_WORK = 1 << 15,
    MOST_STRIP_TURNS = 1 << 12,
    MOST_STRIP_VECTORS = 1 << 10,
    LARGEST_STRIDE = 8,
    FEWEST_MASKED_TURNS = 12,
    NEGLIGIBLE_WORK = 1 << 9,   /* No more than code without a loop may do between polls. */
    LARGEST_MINED_LOOP = 1 << 7 /* In a larger one a poll is lost in the rest. */
};

static int64_t most_turns(const Counter *counter) {
    const Bounds first = bounds_of(counter->initial), limit = bounds_of(counter->test.right);
    const __int128 distance =
        counter->step > 0 ? (__int128)limit.most - first.least : (__int128)first.most - limit.least;
    return (int64_t)MAX(MIN(distance, INT32_MAX), 0) / llabs(counter->step) + 1;
}

static bool is_repeatable(const Node *node) {
    return !(ir_op_flags[node->op] & IRF_EFFECT) || node->op == IR_POLL || node->op == IR_CHECK || node->op >= IR_GOTO;
}

/* Whether a turn that has come to its test can be started again. */
static bool tests_first(const Loop *loop, const Counter *counter) {
    FOR_BLOCKS(block, loop) {
        FOR_NODES(node, block->first) {
            if (node == counter->tester) return true;
            if (!is_repeatable(node)) return false;
        }
    }
    return false;
}

/* Whether a turn that has passed its test only takes the one back edge. */
static bool tests_last(const Loop *loop, const Counter *counter) {
    const Node *tester = counter->tester;
    const Node *next =
        tester->op == IR_CHECK ? tester->next : tester->block->successors[loop_staying_successor(loop, tester)]->first;
    return next->op == IR_GOTO && next->block->successors[0] == loop->header && loop->header->predecessor_count == 2;
}

/* Strips end at multiples of `span`, a power of two, so that finding the next end cannot overflow. */
static Node *strip_end(Builder *b, const Counter *counter, Node *value, int64_t span) {
    const bool rises = counter->step > 0;
    if (!counter_is_inclusive(counter)) value = binary_with(b, IR_ADD, value, rises ? 1 : -1);
    return rises ? binary(b, IR_MIN, counter->test.right, binary_with(b, IR_OR, value, span - 1))
                 : binary(b, IR_MAX, counter->test.right, binary_with(b, IR_AND, value, -span));
}

static void append_poll(Builder *b, FrameState *state) {
    append(b, &(Node){.op = IR_STUB, .stub = STUB_POLL, .is_inlined = true, .state = state});
}

static void insert_after(Loop *loop, const Block *before, Block *block) {
    Block **at = VEC_EXTEND(&loop->blocks, 1);
    for (; at[-1] != before; at--) at[0] = at[-1];
    *at = block;
}

/* Makes the turns test for the end of the strip, and moves the real test behind that one. Returns the block, still
 * without an end, in which the strip is over and the loop is not. */
static Block *test_strip_first(Loop *loop, const Counter *counter, Node *end) {
    Graph *graph = loop->b.graph;
    Node *tester = counter->tester;
    Block *block = tester->block, *over = block_split(graph, tester), *body, *renewal = over;
    if (tester->op == IR_CHECK) {
        body = block_split(graph, tester->next);
        insert_after(loop, block, body);
        block_add_predecessor(graph, body, block);
    } else {
        const uint32_t staying = loop_staying_successor(loop, tester);
        body = over->successors[staying];
        body->predecessors[0] = block;
        over->frequency = over->successors[!staying]->frequency;
        over->is_cold = over->successors[!staying]->is_cold;
        renewal = over->successors[staying] = block_new(graph, NULL);
        block_add_predecessor(graph, renewal, over);
        VEC_PUSH(&loop->blocks, over);
    }
    VEC_PUSH(&loop->blocks, renewal);
    renewal->frequency = block->frequency / MOST_STRIP_TURNS;
    renewal->is_cold = renewal->is_in_loop = true;
    const Condition strict = counter->step > 0 ? IF_LT : IF_GT;
    block_branch(graph, block, counter_is_inclusive(counter) ? counter->test.condition : strict, counter->test.left,
                 end, body, over);
    block_add_predecessor(graph, over, block);
    return renewal;
}

/* The range of the counter that a strip may cover with that much work: a power of two. Long steps touch more pages, so
 * they get fewer turns. */
static int64_t span_for(const Counter *counter, int64_t work, uint32_t size) {
    const int64_t span = MIN(work / size, MOST_STRIP_TURNS) * MIN(llabs(counter->step), LARGEST_STRIDE);
    return (int64_t)1 << (63 - __builtin_clzll((uint64_t)span));
}

/* How far the counter is from its limit, without a sign, if it has not passed it. */
static Node *distance_left(Builder *b, const Counter *counter, Node *value) {
    return counter->step > 0 ? binary(b, IR_SUB, counter->test.right, value)
                             : binary(b, IR_SUB, value, counter->test.right);
}

static Node *first_strip_end(Loop *loop, const Counter *counter, uint32_t size) {
    Builder *b = &loop->b;
    const bool ends_soon = 2 * loop->header->turns * (float)size <= NEGLIGIBLE_WORK;
    if (!ends_soon) append_poll(b, loop_state_on_edge(loop, 0));
    return strip_end(b, counter, counter->initial, span_for(counter, ends_soon ? NEGLIGIBLE_WORK : STRIP_WORK, size));
}

/* It is empty, unless the loop is too short for vectors. Then it is the only one. */
static Node *first_strip_end_before_vectors(Builder *b, const Counter *counter, const VectorPlan *vectors) {
    Node *first = counter->initial, *limit = counter->test.right;
    const int64_t fewest = target_masks_vectors() ? FEWEST_MASKED_TURNS : 2 * (int64_t)vector_lanes(vectors);
    Node *enough = constant(b, first->type, fewest * llabs(counter->step));
    return loop_select(b, (Test){IF_BELOW, distance_left(b, counter, first), enough, false}, limit,
                       binary(b, counter->step > 0 ? IR_MIN : IR_MAX, limit, first));
}

/* An int, no more than `most`. */
static Node *turns_for_vectors(Builder *b, const Counter *counter, const VectorPlan *vectors, int64_t most) {
    const bool leaves_last = vector_reads_ahead(vectors) && !counter_is_inclusive(counter);
    Node *distance = binary_with(b, IR_SUB, distance_left(b, counter, counter->test.left), leaves_last);
    Node *left = binary_with(b, IR_USHR, distance, __builtin_ctzll((uint64_t)counter->step));
    Node *enough = constant(b, left->type, most);
    Node *turns = convert(b, loop_select(b, (Test){IF_BELOW, left, enough, false}, left, enough), TYPE_INT);
    return target_masks_vectors() ? turns : binary_with(b, IR_AND, turns, -(int64_t)vector_lanes(vectors));
}

/* Gives the phis their inputs from between two strips. If vectors are left after these, the next strip is empty. */
static void renew_with_vectors(const Loop *loop, Builder *b, const Counter *counter, VectorPlan *vectors, Node *end,
                               uint32_t size) {
    const int64_t most = (int64_t)MIN(STRIP_WORK / size, MOST_STRIP_VECTORS) * vector_lanes(vectors);
    Node *value = counter->test.left, *turns = vector_run(vectors, b, turns_for_vectors(b, counter, vectors, most));
    Node *scalar_end =
        strip_end(b, counter, advanced(b, value, counter->step, turns), span_for(counter, STRIP_WORK, size));
    Node *next_end = loop_select(b, (Test){IF_EQ, turns, constant(b, TYPE_INT, most), false}, value, scalar_end);
    FOR_NODES(phi, loop->header->phis) {
        Node *next = phi == end ? next_end : vector_reduce(vectors, b, phi);
        if (!next) next = advanced(b, phi, loop_step_of(loop, phi), turns);
        phi_add_input(b->graph, phi, next);
        if (carried_store(phi)) append(b, carried_store(phi))->inputs[1] = next;
    }
}

/* After a strip, a loop that tests first starts the same turn again, and one that tests last starts the next. */
static void mine_strips(Loop *loop, const Counter *counter, uint32_t size, bool repeats_turn, VectorPlan *vectors) {
    Builder *b = &loop->b;
    Block *header = loop->header;
    Node *first_end =
        vectors ? first_strip_end_before_vectors(b, counter, vectors) : first_strip_end(loop, counter, size);
    Node *end = phi_new(b, header, first_end->type, header->predecessor_count);
    for (uint32_t i = 0; i < end->input_count; i++) end->inputs[i] = i ? end : first_end;

    Block *renewal = test_strip_first(loop, counter, end);
    graph_place_blocks(b->graph, header->index, loop->blocks.items, loop->blocks.count);
    graph_find_dominators(b->graph);
    Builder between = builder_new(b->graph); /* What `b` has numbered in the tester's block may have left that. */
    between.block = renewal;
    append_poll(&between, repeats_turn ? state_copy(b->graph, header->first->state, 0) : loop_state_on_edge(loop, 1));
    if (vectors) {
        renewal->frequency = b->block->frequency;
        renewal->is_cold = false;
        renew_with_vectors(loop, &between, counter, vectors, end, size);
    } else {
        Node *next_end = strip_end(&between, counter, counter->test.left, span_for(counter, STRIP_WORK, size));
        FOR_NODES(phi, header->phis)
        phi_add_input(b->graph, phi, phi == end ? next_end : repeats_turn ? phi : phi->inputs[1]);
    }
    loop_address_arrays_directly(loop, renewal);
    block_go_to(b->graph, renewal, header);
}

bool loop_vectorize(Loop *loop, const Counter *counter) {
    const uint32_t size = loop_size(loop);
    if (size > LARGEST_MINED_LOOP || !tests_first(loop, counter) || !loop_require_steady(loop, counter)) return false;
    VectorPlan *vectors = vector_plan(loop, counter, most_turns(counter));
    if (!vectors) return false;
    mine_strips(loop, counter, size, true, vectors);
    node_discard(loop->header->first);
    return true;
}

void loop_remove_poll(Loop *loop, const Counter *counter) {
    const uint32_t size = loop_size(loop);
    const int64_t turns = most_turns(counter);
    const bool is_one_strip = turns <= MIN(STRIP_WORK / size, MOST_STRIP_TURNS),
               repeats_turn = tests_first(loop, counter);
    const bool is_minable = size <= LARGEST_MINED_LOOP && (repeats_turn || tests_last(loop, counter));
    if (!(is_one_strip || is_minable) || !loop_require_steady(loop, counter)) return;
    if (is_one_strip) {
        if (turns * size > NEGLIGIBLE_WORK) append_poll(&loop->b, loop_state_on_edge(loop, 0));
        loop_address_arrays_directly(loop, NULL);
    } else {
        mine_strips(loop, counter, size, repeats_turn, NULL);
    }
    node_discard(loop->header->first);
}
