/* Counted loops: range-check elimination and strip mining.
 *
 * A loop is counted if every turn compares an int, which changes by a constant step, with an invariant limit. That int
 * is the counter. Once the preheader has made sure that it meets the limit before it could wrap around, all its values
 * lie between two ends that are known beforehand.
 *
 * An index that is a linear function of the counter is then least at one end and greatest at the other, so two tests in
 * the preheader replace the range check of every turn. They compute with longs, which cannot overflow: an int
 * expression equals its long twin wherever the twin fits an int, and the tests show that it does.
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
#include <sys/param.h>

enum { DEEPEST_TERM = 5, LARGEST_FACTOR = 1 << 12 };

/* Work is counted in nodes run. A strip takes a few milliseconds if each turn misses the cache or faults a page in, and
 * ends rarely enough that its mispredicted branch does not show. */
enum {
    STRIP_WORK = 1 << 15,
    MOST_STRIP_TURNS = 1 << 12,
    MOST_STRIP_VECTORS = 1 << 10,
    LARGEST_STRIDE = 8,
    NEGLIGIBLE_WORK = 1 << 9,   /* No more than code without a loop may do between polls. */
    LARGEST_MINED_LOOP = 1 << 7 /* In a larger one a poll is lost in the rest. */
};

static bool is_small(int64_t number) { return number >= -LARGEST_FACTOR && number <= LARGEST_FACTOR; }

/* Takes the constants out of a sum, and adds them to `sum`. */
static Node *without_constants(Node *value, int64_t *sum) {
    for (; value->op == IR_ADD && node_is_number(value->inputs[1]); value = value->inputs[0])
        *sum += value->inputs[1]->bits;
    return value;
}

int64_t loop_step_of(const Loop *loop, const Node *value) {
    if (value->op != IR_PHI || value->block != loop->header || type_is_float(value->type)) return 0;
    int64_t step = 0;
    for (uint32_t i = 1; i < value->input_count; i++) {
        int64_t sum = 0;
        if (without_constants(node_resolved(value->inputs[i]), &sum) != value || (i > 1 && sum != step)) return 0;
        step = sum;
    }
    return is_small(step) ? step : 0;
}

/* Puts the invariant operand on the right. */
static Test oriented(const Loop *loop, Test test) { return is_invariant(loop, test.left) ? test_swapped(test) : test; }

/* An exit that has never been taken is a check. */
static bool is_exit_test(const Loop *loop, const Node *node) {
    if (node->op != IR_BRANCH) return node->op == IR_CHECK && node->state->kind == STATE_OUTDATED;
    return loop_holds(loop, node->block->successors[0]) != loop_holds(loop, node->block->successors[1]);
}

static bool read_counter(const Loop *loop, Node *node, Counter *counter) {
    if (!is_exit_test(loop, node)) return false;
    const bool stays_if_true = node->op == IR_CHECK || loop_holds(loop, node->block->successors[0]);
    counter->test = oriented(loop, stays_if_true ? test_of(node) : test_negated(test_of(node)));
    counter->tester = node;
    counter->offset = 0;
    counter->phi = without_constants(counter->test.left, &counter->offset);
    counter->step = loop_step_of(loop, counter->phi);
    if (!counter->step || counter->phi->type != TYPE_INT || !is_invariant(loop, counter->test.right) ||
        llabs(counter->offset) > LARGEST_FACTOR)
        return false;
    const Condition condition = counter->test.condition;
    if (condition == IF_NE) return llabs(counter->step) == 1;
    return counter->step > 0 ? condition == IF_LT || condition == IF_LE : condition == IF_GT || condition == IF_GE;
}

static bool find_counter(const Loop *loop, Counter *counter) {
    FOR_BLOCKS(block, loop) {
        if (!loop_always_runs(loop, block)) continue;
        FOR_NODES(node, block->first) {
            if (read_counter(loop, node, counter)) return true;
        }
    }
    return false;
}

static Node *initial_value(const Node *phi) { return node_resolved(phi->inputs[0]); }

static bool is_inclusive(const Counter *counter) {
    return counter->test.condition == IF_LE || counter->test.condition == IF_GE;
}

/* Only for a step that is a power of two is the last value exact; otherwise it is a bound. */
static void find_ends(Builder *b, Counter *counter) {
    const int64_t step = llabs(counter->step), direction = counter->step / step;
    counter->first = convert(b, binary_with(b, IR_ADD, initial_value(counter->phi), counter->offset), TYPE_LONG);
    counter->last =
        binary_with(b, IR_SUB, convert(b, counter->test.right, TYPE_LONG), is_inclusive(counter) ? 0 : direction);
    if (step == 1 || step & (step - 1)) return;
    Node *distance = direction > 0 ? binary(b, IR_SUB, counter->last, counter->first)
                                   : binary(b, IR_SUB, counter->first, counter->last);
    counter->last = binary(b, direction > 0 ? IR_ADD : IR_SUB, counter->first, binary_with(b, IR_AND, distance, -step));
}

/* The int that a long is just the widening of, or NULL. */
static Node *as_int(Builder *b, Node *value) {
    const bool is_free = node_is_number(value) || value->op == IR_CONVERT || value->op == IR_REINTERPRET;
    return is_free && bounds_contain(bounds_of_type(TYPE_INT), bounds_of(value)) ? convert(b, value, TYPE_INT) : NULL;
}

/* For longs that are far from overflowing. Mostly their constants cancel, and the ints that they came from will do,
 * which matters to a short loop. */
static bool require_ordered(Loop *loop, Node *low, Node *high) {
    Builder *b = &loop->b;
    int64_t low_constant = 0, high_constant = 0;
    low = without_constants(low, &low_constant);
    high = without_constants(high, &high_constant);
    const int64_t gap = low_constant - high_constant;
    if (low == high) return gap <= 0;
    Test test = {IF_LE, low, high, false};
    if (node_is_number(high))
        test.right = binary_with(b, IR_SUB, high, gap);
    else if (gap == 1)
        test.condition = IF_LT;
    else
        test.left = binary_with(b, IR_ADD, low, gap);
    Node *left = as_int(b, test.left), *right = as_int(b, test.right);
    return loop_require(loop, left && right ? (Test){test.condition, left, right, false} : test);
}

/* That the counter meets its limit before it could wrap around. */
static bool require_steady(Loop *loop, const Counter *counter) {
    Builder *b = &loop->b;
    Node *beyond = binary_with(b, IR_ADD, counter->last, counter->step);
    if (counter->test.condition == IF_NE)
        return counter->step > 0 ? require_ordered(loop, counter->first, beyond)
                                 : require_ordered(loop, beyond, counter->first);
    return counter->step > 0 ? require_ordered(loop, beyond, constant(b, TYPE_LONG, INT32_MAX))
                             : require_ordered(loop, constant(b, TYPE_LONG, INT32_MIN), beyond);
}

/* Range checks. */

static Linear scaled(Builder *b, Linear term, int64_t factor) {
    return (Linear){term.factor * factor, (int32_t)(term.constant * factor),
                    term.invariant ? binary_with(b, IR_MUL, term.invariant, factor) : NULL};
}

static Linear added(Builder *b, Linear left, Linear right) {
    Node *invariant = !left.invariant    ? right.invariant
                      : !right.invariant ? left.invariant
                                         : binary(b, IR_ADD, left.invariant, right.invariant);
    return (Linear){left.factor + right.factor, (int32_t)(left.constant + right.constant), invariant};
}

/* Another phi with a constant step keeps pace with the counter. */
static bool phi_as_linear(Loop *loop, const Counter *counter, const Node *phi, Linear *result) {
    const int64_t step = loop_step_of(loop, phi);
    if (!step || step % counter->step) return false;
    *result = (Linear){1, -counter->offset, NULL};
    if (phi == counter->phi) return true;
    const Linear progress =
        added(&loop->b, *result, scaled(&loop->b, (Linear){.invariant = initial_value(counter->phi)}, -1));
    *result =
        added(&loop->b, scaled(&loop->b, progress, step / counter->step), (Linear){.invariant = initial_value(phi)});
    return true;
}

static bool as_linear(Loop *loop, const Counter *counter, Node *value, int depth, Linear *result) {
    Builder *b = &loop->b;
    if (is_invariant(loop, value)) {
        *result = node_is_number(value) ? (Linear){.constant = value->bits} : (Linear){.invariant = value};
        return true;
    }
    if (value->op == IR_PHI) return phi_as_linear(loop, counter, value, result);
    if (!depth || (value->op != IR_ADD && value->op != IR_SUB && value->op != IR_MUL && value->op != IR_SHL))
        return false;
    Linear left, right;
    if (!as_linear(loop, counter, value->inputs[0], depth - 1, &left) ||
        !as_linear(loop, counter, value->inputs[1], depth - 1, &right))
        return false;
    if (value->op == IR_ADD || value->op == IR_SUB)
        *result = added(b, left, value->op == IR_SUB ? scaled(b, right, -1) : right);
    else if (node_is_number(value->inputs[1]))
        *result = scaled(b, left, value->op == IR_MUL ? right.constant : (int64_t)1 << (right.constant & 31));
    else
        return false;
    return llabs(result->factor) <= LARGEST_FACTOR;
}

bool loop_find_linear(Loop *loop, const Counter *counter, Node *value, Linear *result) {
    return as_linear(loop, counter, value, DEEPEST_TERM, result);
}

static Node *value_at(Builder *b, const Linear *index, Node *counter) {
    Node *value = binary_with(b, IR_MUL, counter, index->factor);
    if (index->invariant) value = binary(b, IR_ADD, convert(b, index->invariant, TYPE_LONG), value);
    return binary_with(b, IR_ADD, value, index->constant);
}

static bool require_for_all_turns(Loop *loop, const Counter *counter, Test test) {
    Builder *b = &loop->b;
    const Condition condition = test.condition;
    const bool is_floor = condition == IF_GE || condition == IF_GT,
               is_unsigned = condition == IF_BELOW || condition == IF_NOT_ABOVE;
    Linear index;
    if (test.left->type != TYPE_INT || !is_invariant(loop, test.right)) return false;
    if (!is_floor && !is_unsigned && condition != IF_LT && condition != IF_LE) return false;
    if (!loop_find_linear(loop, counter, test.left, &index) || !index.factor) return false;
    const bool rises = (index.factor > 0) == (counter->step > 0);
    Node *bound = binary_with(b, IR_ADD, convert(b, test.right, TYPE_LONG),
                              condition == IF_GT ? 1 : -(condition == IF_LT || condition == IF_BELOW));
    Node *least = is_floor ? bound : constant(b, TYPE_LONG, is_unsigned ? 0 : INT32_MIN);
    Node *most = is_floor ? constant(b, TYPE_LONG, INT32_MAX) : bound;
    return require_steady(loop, counter) &&
           require_ordered(loop, least, value_at(b, &index, rises ? counter->first : counter->last)) &&
           require_ordered(loop, value_at(b, &index, rises ? counter->last : counter->first), most);
}

/* A check that some turns go around may be there for just those turns, as in `if (i > 0) a[i - 1]`. */
static void remove_range_checks(Loop *loop, const Counter *counter) {
    bool is_tested = false;
    FOR_BLOCKS(block, loop) {
        if (!loop_always_runs(loop, block)) continue;
        FOR_NODES(node, block->first) {
            if (is_tested && node->op == IR_CHECK &&
                require_for_all_turns(loop, counter, oriented(loop, test_of(node))))
                node_discard(node);
            is_tested |= node == counter->tester;
        }
    }
}

/* Strips. */

static int64_t most_turns(const Counter *counter) {
    const Bounds first = bounds_of(counter->first), limit = bounds_of(counter->test.right);
    const int64_t distance = counter->step > 0 ? limit.most - first.least : first.most - limit.least;
    return distance / llabs(counter->step) + 1;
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

static uint32_t staying_successor(const Loop *loop, const Node *branch) {
    return !loop_holds(loop, branch->block->successors[0]);
}

/* Whether a turn that has passed its test only takes the one back edge. */
static bool tests_last(const Loop *loop, const Counter *counter) {
    const Node *tester = counter->tester;
    const Node *next =
        tester->op == IR_CHECK ? tester->next : tester->block->successors[staying_successor(loop, tester)]->first;
    return next->op == IR_GOTO && next->block->successors[0] == loop->header && loop->header->predecessor_count == 2;
}

/* Strips end at multiples of `span`, a power of two, so that finding the next end cannot overflow. */
static Node *strip_end(Builder *b, const Counter *counter, Node *value, int64_t span) {
    const bool rises = counter->step > 0;
    if (!is_inclusive(counter)) value = binary_with(b, IR_ADD, value, rises ? 1 : -1);
    return rises ? binary(b, IR_MIN, counter->test.right, binary_with(b, IR_OR, value, span - 1))
                 : binary(b, IR_MAX, counter->test.right, binary_with(b, IR_AND, value, -span));
}

static void append_poll(Builder *b, FrameState *state) {
    append(b, &(Node){.op = IR_STUB, .stub = STUB_POLL, .is_inlined = true, .state = state});
}

/* In a loop that polls only from `renewal`, if at all, an array's address stands in for its reference, and saves an
 * instruction. The reference stays live there, which pins the array. */
static void address_arrays_directly(Loop *loop, Block *renewal) {
    Builder *b = &loop->b;
    FOR_BLOCKS(block, loop) {
        FOR_NODES(node, block->first) {
            const bool is_access = node->op == IR_LOAD || (node->op == IR_STORE && node->value_type != TYPE_REF);
            if (!is_access || node->address != AT_ELEMENT || !is_invariant(loop, node->inputs[0])) continue;
            Node *array = node->inputs[0];
            const Node address = {
                .op = IR_ADDRESS, .type = TYPE_LONG, .is_non_null = true, INPUTS(array, constant(b, TYPE_LONG, 0))};
            if (renewal && !find_numbered(b, &address, MEMORY_SAFEPOINTS))
                block_append(renewal, node_new(b->graph, &(Node){.op = IR_KEEP_ALIVE, INPUTS(array)}));
            node->inputs[0] = append_numbered(b, &address, MEMORY_SAFEPOINTS);
            node->address = AT_RAW_ELEMENT;
        }
    }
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
        const uint32_t staying = staying_successor(loop, tester);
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
    const Node branch = {.op = IR_BRANCH,
                         .condition = is_inclusive(counter) ? counter->test.condition : strict,
                         INPUTS(counter->test.left, end)};
    block_append(block, node_new(graph, &branch));
    block->successors = GRAPH_NEW(graph, Block *, 2);
    block->successors[block->successor_count++] = body;
    block->successors[block->successor_count++] = over;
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
    const bool ends_soon = 2 * loop->header->frequency * (float)size <= NEGLIGIBLE_WORK * b->block->frequency;
    if (!ends_soon) append_poll(b, loop_state_on_edge(loop, 0));
    return strip_end(b, counter, convert(b, counter->first, TYPE_INT),
                     span_for(counter, ends_soon ? NEGLIGIBLE_WORK : STRIP_WORK, size));
}

/* It is empty, unless the loop is too short for vectors. Then it is the only one. */
static Node *first_strip_end_before_vectors(Builder *b, const Counter *counter, const VectorPlan *vectors) {
    Node *first = convert(b, counter->first, TYPE_INT), *limit = counter->test.right;
    Node *enough = constant(b, first->type, 2 * llabs(counter->step) * vector_lanes(vectors));
    return loop_select(b, (Test){IF_BELOW, distance_left(b, counter, first), enough, false}, limit,
                       binary(b, counter->step > 0 ? IR_MIN : IR_MAX, limit, first));
}

static Node *advanced(Builder *b, Node *value, int64_t step, Node *turns) {
    return binary(b, IR_ADD, value, binary_with(b, IR_MUL, convert(b, turns, value->type), step));
}

/* Gives the phis their inputs from between two strips. If vectors are left after these, the next strip is empty. */
static void renew_with_vectors(const Loop *loop, Builder *b, const Counter *counter, VectorPlan *vectors, Node *end,
                               uint32_t size) {
    const int64_t lanes = vector_lanes(vectors), most = MIN(STRIP_WORK / size, MOST_STRIP_VECTORS);
    Node *value = counter->test.left;
    Node *whole =
        binary_with(b, IR_USHR, distance_left(b, counter, value), __builtin_ctzll((uint64_t)(lanes * counter->step)));
    Node *turns = vector_run(vectors, b, binary_with(b, IR_MUL, binary_with(b, IR_MIN, whole, most), lanes));
    Node *scalar_end =
        strip_end(b, counter, advanced(b, value, counter->step, turns), span_for(counter, STRIP_WORK, size));
    Node *next_end =
        loop_select(b, (Test){IF_EQ, turns, constant(b, TYPE_INT, most * lanes), false}, value, scalar_end);
    FOR_NODES(phi, loop->header->phis) {
        Node *next = phi == end ? next_end : vector_reduce(vectors, b, phi);
        phi_add_input(b->graph, phi, next ?: advanced(b, phi, loop_step_of(loop, phi), turns));
    }
}

/* After a strip, a loop that tests first starts the same turn again, and one that tests last starts the next. */
static void mine_strips(Loop *loop, const Counter *counter, uint32_t size, bool repeats_turn, VectorPlan *vectors) {
    Builder *b = &loop->b;
    Block *header = loop->header;
    Node *first_end =
        vectors ? first_strip_end_before_vectors(b, counter, vectors) : first_strip_end(loop, counter, size);
    Node *end = phi_new(b, header, TYPE_INT, header->predecessor_count);
    for (uint32_t i = 0; i < end->input_count; i++) end->inputs[i] = i ? end : first_end;

    Block *renewal = test_strip_first(loop, counter, end);
    graph_place_blocks(b->graph, header->index, loop->blocks.items, loop->blocks.count);
    graph_find_dominators(b->graph);
    Builder between = *b;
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
    address_arrays_directly(loop, renewal);
    block_go_to(b->graph, renewal, header);
}

static void remove_poll(Loop *loop, const Counter *counter) {
    const uint32_t size = loop_size(loop);
    const int64_t turns = most_turns(counter);
    const bool is_one_strip = turns <= MIN(STRIP_WORK / size, MOST_STRIP_TURNS),
               repeats_turn = tests_first(loop, counter);
    const bool is_minable = size <= LARGEST_MINED_LOOP && (repeats_turn || tests_last(loop, counter));
    if (!(is_one_strip || is_minable) || !require_steady(loop, counter)) return;
    VectorPlan *vectors = is_minable && repeats_turn ? vector_plan(loop, counter, turns) : NULL;
    if (is_one_strip && !vectors) {
        if (turns * size > NEGLIGIBLE_WORK) append_poll(&loop->b, loop_state_on_edge(loop, 0));
        address_arrays_directly(loop, NULL);
    } else {
        mine_strips(loop, counter, size, repeats_turn, vectors);
    }
    node_discard(loop->header->first);
}

/* The time that a call, an allocation or an inner loop takes has no bound, so a loop with one keeps its poll. */
void loop_optimize_counted(Loop *loop) {
    Counter counter = {0};
    if (!find_counter(loop, &counter)) return;
    find_ends(&loop->b, &counter);
    remove_range_checks(loop, &counter);
    if (!loop->has_calls_or_loops && !loop->may_collect) remove_poll(loop, &counter);
}
