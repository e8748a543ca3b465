/* Counted loops. The counter is an int that changes by a constant on each turn and is compared with an invariant limit.
 * An index that is a linear function of it is tested before the loop, at both ends of the counter's range. Those tests
 * compute with longs: an int expression equals its long twin wherever the twin fits an int. */
#include "vm/compiler/bounds.h"
#include "vm/compiler/optimize/loop.h"

enum { DEEPEST_TERM = 5, LARGEST_FACTOR = 1 << 12, FEW_TURNS = 1 << 16 };

typedef struct {
    const Node *phi;
    int64_t step, offset; /* What is compared is the phi plus `offset`. That is "the counter" from here on. */
    Test test;            /* For staying in the loop. */
    const Node *tester;
    Node *first, *last; /* Longs. */
} Counter;

/* factor * counter + invariant + constant, modulo 2^32. */
typedef struct {
    int64_t factor, constant;
    Node *invariant; /* An int, or NULL. */
} Linear;

/* Takes the constants out of a sum, and adds them to `sum`. */
static const Node *without_constants(const Node *value, int64_t *sum) {
    for (; value->op == IR_ADD && node_is_number(value->inputs[1]); value = value->inputs[0])
        *sum += value->inputs[1]->bits;
    return value;
}

/* 0 unless `value` is one of the loop's phis, and changes by the same small amount on each back edge. */
static int64_t step_of(const Loop *loop, const Node *value) {
    if (value->op != IR_PHI || value->block != loop->header || value->type != TYPE_INT) return 0;
    int64_t step = 0;
    for (uint32_t i = 1; i < value->input_count; i++) {
        int64_t sum = 0;
        if (without_constants(node_resolved(value->inputs[i]), &sum) != value || (i > 1 && sum != step)) return 0;
        step = sum;
    }
    return llabs(step) <= LARGEST_FACTOR ? step : 0;
}

static bool runs_on_every_turn(const Loop *loop, const Block *block) {
    loop->b.graph->budget.work += loop->header->predecessor_count;
    if (graph_is_too_large(loop->b.graph)) return false;
    for (uint32_t i = 1; i < loop->header->predecessor_count; i++)
        if (!block_dominates(block, loop->header->predecessors[i])) return false;
    return true;
}

/* Puts the invariant operand on the right. */
static Test oriented(const Loop *loop, Test test) { return is_invariant(loop, test.left) ? test_swapped(test) : test; }

/* An exit that has never been taken is a check. */
static bool is_exit_test(const Loop *loop, const Node *node) {
    if (node->op != IR_BRANCH) return node->op == IR_CHECK && node->state->kind == STATE_OUTDATED;
    return loop_holds(loop, node->block->successors[0]) != loop_holds(loop, node->block->successors[1]);
}

static bool read_counter(const Loop *loop, const Node *node, Counter *counter) {
    if (!is_exit_test(loop, node)) return false;
    const bool stays_if_true = node->op == IR_CHECK || loop_holds(loop, node->block->successors[0]);
    counter->test = oriented(loop, stays_if_true ? test_of(node) : test_negated(test_of(node)));
    counter->tester = node;
    counter->offset = 0;
    counter->phi = without_constants(counter->test.left, &counter->offset);
    counter->step = step_of(loop, counter->phi);
    if (!counter->step || !is_invariant(loop, counter->test.right) || llabs(counter->offset) > LARGEST_FACTOR)
        return false;
    const Condition condition = counter->test.condition;
    if (condition == IF_NE) return llabs(counter->step) == 1;
    return counter->step > 0 ? condition == IF_LT || condition == IF_LE : condition == IF_GT || condition == IF_GE;
}

static bool find_counter(const Loop *loop, Counter *counter) {
    FOR_BLOCKS(block, loop) {
        if (!runs_on_every_turn(loop, block)) continue;
        FOR_NODES(node, block->first) {
            if (read_counter(loop, node, counter)) return true;
        }
    }
    return false;
}

static Node *initial_value(const Node *phi) { return node_resolved(phi->inputs[0]); }

/* Only for a step that is a power of two is the last value exact; otherwise it is a bound. */
static void find_ends(Builder *b, Counter *counter) {
    const int64_t step = llabs(counter->step), direction = counter->step / step;
    const bool is_inclusive = counter->test.condition == IF_LE || counter->test.condition == IF_GE;
    counter->first = convert(b, binary_with(b, IR_ADD, initial_value(counter->phi), counter->offset), TYPE_LONG);
    counter->last = binary_with(b, IR_SUB, convert(b, counter->test.right, TYPE_LONG), is_inclusive ? 0 : direction);
    if (step == 1 || step & (step - 1)) return;
    Node *distance = direction > 0 ? binary(b, IR_SUB, counter->last, counter->first)
                                   : binary(b, IR_SUB, counter->first, counter->last);
    counter->last = binary(b, direction > 0 ? IR_ADD : IR_SUB, counter->first, binary_with(b, IR_AND, distance, -step));
}

/* For longs that are far from overflowing. */
static bool require_ordered(Loop *loop, Node *low, Node *high) {
    int64_t low_constant = 0, high_constant = 0;
    if (without_constants(low, &low_constant) == without_constants(high, &high_constant))
        return low_constant <= high_constant;
    return loop_require(loop, (Test){IF_LE, low, high, false});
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
    const int64_t step = step_of(loop, phi);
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
    if (!as_linear(loop, counter, test.left, DEEPEST_TERM, &index) || !index.factor) return false;
    const bool rises = (index.factor > 0) == (counter->step > 0);
    Node *bound = binary_with(b, IR_ADD, convert(b, test.right, TYPE_LONG),
                              condition == IF_GT ? 1 : -(condition == IF_LT || condition == IF_BELOW));
    Node *least = is_floor ? bound : constant(b, TYPE_LONG, is_unsigned ? 0 : INT32_MIN);
    Node *most = is_floor ? constant(b, TYPE_LONG, INT32_MAX) : bound;
    return require_steady(loop, counter) &&
           require_ordered(loop, least, value_at(b, &index, rises ? counter->first : counter->last)) &&
           require_ordered(loop, value_at(b, &index, rises ? counter->last : counter->first), most);
}

static bool has_few_turns(Loop *loop, const Counter *counter) {
    const Bounds first = bounds_of(counter->first), limit = bounds_of(counter->test.right);
    const int64_t distance = counter->step > 0 ? limit.most - first.least : first.most - limit.least;
    return distance <= FEW_TURNS && require_steady(loop, counter);
}

/* A check that some turns go around may be there for just those turns, as in `if (i > 0) a[i - 1]`. */
bool loop_remove_range_checks(Loop *loop) {
    Counter counter = {0};
    if (!find_counter(loop, &counter)) return false;
    find_ends(&loop->b, &counter);
    bool is_tested = false, follows_array = false;
    FOR_BLOCKS(block, loop) {
        if (!runs_on_every_turn(loop, block)) continue;
        FOR_NODES(node, block->first) {
            if (is_tested && node->op == IR_CHECK &&
                require_for_all_turns(loop, &counter, oriented(loop, test_of(node)))) {
                follows_array |= node->state->kind != STATE_OUTDATED;
                node_discard(node);
            }
            is_tested |= node == counter.tester;
        }
    }
    return follows_array || has_few_turns(loop, &counter);
}
