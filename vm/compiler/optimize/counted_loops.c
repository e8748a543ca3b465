/* Counted loops, and range-check elimination.
 *
 * A loop is counted if every turn compares an int or a long, which changes by a constant step, with an invariant limit.
 * That number is the counter. Once the preheader has made sure that it meets the limit before it could wrap around, all
 * its values lie between two ends that are known beforehand.
 *
 * An index that is a linear function of the counter is then least at one end and greatest at the other, so two tests in
 * the preheader replace the range check of every turn. They compute with longs that cannot overflow: each term is an
 * int, or is first shown to be moderate. An int expression equals its long twin wherever the twin fits an int, and the
 * tests show that it does. */
#include "vm/compiler/bounds.h"
#include "vm/compiler/optimize/loop.h"
#include <sys/param.h>

enum { DEEPEST_TERM = 8, LARGEST_FACTOR = 1 << 12 };
/* More than any address, and far from overflowing even when multiplied by a factor. */
enum { MODERATE_BITS = 48 };
static const int64_t MODERATE = (int64_t)1 << MODERATE_BITS;

/* The counter. */

static bool is_small(int64_t number) { return number >= -LARGEST_FACTOR && number <= LARGEST_FACTOR; }

static bool is_moderate(int64_t number) { return number >= -MODERATE && number < MODERATE; }

Node *without_constants(Node *value, int64_t *sum) {
    for (; value->op == IR_ADD && node_is_number(value->inputs[1]) && is_moderate(value->inputs[1]->bits);
         value = value->inputs[0])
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

static bool stays_if_true(const Loop *loop, const Node *node) {
    return node->op == IR_CHECK || !loop_staying_successor(loop, node);
}

static Test test_for_staying(const Loop *loop, const Node *node) {
    return oriented(loop, stays_if_true(loop, node) ? test_of(node) : test_negated(test_of(node)));
}

static bool read_counter(Loop *loop, Node *node, Counter *counter) {
    counter->test = test_for_staying(loop, node);
    counter->tester = node;
    counter->offset = 0;
    counter->phi = without_constants(counter->test.left, &counter->offset);
    counter->step = loop_step_of(loop, counter->phi);
    if (!counter->step || !is_invariant(loop, counter->test.right) || !is_small(counter->offset)) return false;
    const Condition condition = counter->test.condition;
    if (condition == IF_NE) return llabs(counter->step) == 1;
    return counter->step > 0 ? condition == IF_LT || condition == IF_LE : condition == IF_GT || condition == IF_GE;
}

static Node *initial_value(const Node *phi) { return node_resolved(phi->inputs[0]); }

/* An int that is compared with a long, if that fits an int too. */
static bool narrow_test(Loop *loop, Test *test) {
    Builder *b = &loop->b;
    if (test->left->op != IR_CONVERT || test->left->type != TYPE_LONG || !loop_step_of(loop, test->left->inputs[0]) ||
        test->condition > IF_LE || !is_invariant(loop, test->right))
        return false;
    Node *limit = convert(b, test->right, TYPE_INT);
    if (!loop_require(loop, (Test){IF_EQ, convert(b, limit, TYPE_LONG), test->right, false})) return false;
    *test = (Test){test->condition, test->left->inputs[0], limit, false};
    return true;
}

/* Two ints that walk towards each other meet in the middle. */
static bool test_middle(Loop *loop, Test *test) {
    Builder *b = &loop->b;
    if (test->condition == IF_GT) *test = test_swapped(*test);
    if (test->condition != IF_LT || test->left->type != TYPE_INT || loop_step_of(loop, test->left) != 1 ||
        loop_step_of(loop, test->right) != -1)
        return false;
    Node *sum = binary(b, IR_ADD, convert(b, initial_value(test->left), TYPE_LONG),
                       convert(b, initial_value(test->right), TYPE_LONG));
    test->right = convert(b, binary_with(b, IR_SHR, binary_with(b, IR_ADD, sum, 1), 1), TYPE_INT);
    return true;
}

/* Gives the node an equivalent test that a counter may have. */
static bool restate_as_counter(Loop *loop, Node *node, Counter *counter) {
    Test test = test_for_staying(loop, node);
    if (!narrow_test(loop, &test) && !test_middle(loop, &test)) return false;
    node->condition = stays_if_true(loop, node) ? test.condition : test_negated(test).condition;
    node->inputs[0] = test.left;
    node->inputs[1] = test.right;
    return read_counter(loop, node, counter);
}

static bool find_exit_test(Loop *loop, Counter *counter, bool (*read)(Loop *, Node *, Counter *)) {
    FOR_BLOCKS(block, loop) {
        if (!loop_always_runs(loop, block)) continue;
        FOR_NODES(node, block->first) {
            if (is_exit_test(loop, node) && read(loop, node, counter)) return true;
        }
    }
    return false;
}

static Node *distance_between_ends(Builder *b, const Counter *counter) {
    return counter->step > 0 ? binary(b, IR_SUB, counter->last, counter->first)
                             : binary(b, IR_SUB, counter->first, counter->last);
}

/* Only for a step that is a power of two is the last value exact; otherwise it is a bound. */
static void find_ends(Builder *b, Counter *counter) {
    const int64_t step = llabs(counter->step), direction = counter->step / step;
    counter->initial = binary_with(b, IR_ADD, initial_value(counter->phi), counter->offset);
    counter->first = convert(b, counter->initial, TYPE_LONG);
    counter->last = binary_with(b, IR_SUB, convert(b, counter->test.right, TYPE_LONG),
                                counter_is_inclusive(counter) ? 0 : direction);
    if (step == 1 || step & (step - 1)) return;
    Node *distance = distance_between_ends(b, counter);
    counter->last = binary(b, direction > 0 ? IR_ADD : IR_SUB, counter->first, binary_with(b, IR_AND, distance, -step));
}

bool loop_find_counter(Loop *loop, Counter *counter) {
    if (!find_exit_test(loop, counter, read_counter) && !find_exit_test(loop, counter, restate_as_counter))
        return false;
    find_ends(&loop->b, counter);
    return true;
}

bool loop_require_steady(Loop *loop, const Counter *counter) {
    Node *limit = counter->test.right;
    const bool rises = counter->step > 0;
    if (counter->test.condition == IF_NE)
        return loop_require(loop, (Test){rises ? IF_LE : IF_GE, counter->initial, limit, false});
    const int64_t overshoot = llabs(counter->step) - !counter_is_inclusive(counter);
    const Bounds all = bounds_of_type(limit->type);
    Node *farthest = constant(&loop->b, limit->type, rises ? all.most - overshoot : all.least + overshoot);
    return loop_require(loop, (Test){rises ? IF_LE : IF_GE, limit, farthest, false});
}

Node *counter_last_turn(Builder *b, const Counter *counter) {
    const int64_t step = llabs(counter->step);
    Node *distance = distance_between_ends(b, counter);
    if (powerof2(step)) return binary_with(b, IR_USHR, distance, __builtin_ctzll((uint64_t)step));
    return counter->initial->type == TYPE_INT ? binary_with(b, IR_DIV, distance, step) : NULL;
}

/* Tests at the two ends. */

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

static bool require_moderate(Loop *loop, Node *value) {
    if (!value || bounds_contain((Bounds){-MODERATE, MODERATE}, bounds_of(value))) return true;
    Node *raised = binary_with(&loop->b, IR_SHR, binary_with(&loop->b, IR_ADD, value, MODERATE), MODERATE_BITS + 1);
    return loop_require(loop, (Test){IF_EQ, raised, constant(&loop->b, TYPE_LONG, 0), false});
}

static Node *value_at(Builder *b, const Linear *term, Node *counter) {
    Node *value = binary_with(b, IR_MUL, counter, term->factor);
    if (term->invariant) value = binary(b, IR_ADD, convert(b, term->invariant, TYPE_LONG), value);
    return binary_with(b, IR_ADD, value, term->constant);
}

/* Of a term's long twin, over the turns that pass the counter's test. */
typedef struct {
    Node *least, *most;
} Range;

static bool find_range(Loop *loop, const Counter *counter, const Linear *term, Range *range) {
    if (!is_moderate(term->constant) || !loop_require_steady(loop, counter) ||
        !require_moderate(loop, counter->initial) || !require_moderate(loop, counter->test.right) ||
        !require_moderate(loop, term->invariant))
        return false;
    const bool rises = (term->factor > 0) == (counter->step > 0);
    range->least = value_at(&loop->b, term, rises ? counter->first : counter->last);
    range->most = value_at(&loop->b, term, rises ? counter->last : counter->first);
    return true;
}

/* For an int. The bounds are longs that fit one, or nearly. */
static bool require_between(Loop *loop, const Counter *counter, const Linear *term, Node *least, Node *most) {
    Range range;
    return find_range(loop, counter, term, &range) && require_ordered(loop, least, range.least) &&
           require_ordered(loop, range.most, most);
}

/* Linear terms. */

static Linear fixed(Node *value) {
    return node_is_number(value) ? (Linear){.type = value->type, .constant = value->bits}
                                 : (Linear){.type = value->type, .invariant = value};
}

static int64_t wrapped(JavaType type, int64_t number) { return type == TYPE_INT ? (int32_t)number : number; }

static Linear scaled(Builder *b, Linear term, int64_t factor) {
    return (Linear){term.type, term.factor * factor, wrapped(term.type, term.constant * factor),
                    term.invariant ? binary_with(b, IR_MUL, term.invariant, factor) : NULL};
}

static Linear added(Builder *b, Linear left, Linear right) {
    Node *invariant = !left.invariant    ? right.invariant
                      : !right.invariant ? left.invariant
                                         : binary(b, IR_ADD, left.invariant, right.invariant);
    return (Linear){left.type, left.factor + right.factor, wrapped(left.type, left.constant + right.constant),
                    invariant};
}

/* Another phi with a constant step keeps pace with the counter. */
static bool phi_as_linear(Loop *loop, const Counter *counter, const Node *phi, Linear *result) {
    Builder *b = &loop->b;
    const int64_t step = loop_step_of(loop, phi);
    if (!step || step % counter->step) return false;
    *result = (Linear){phi->type, 1, phi == counter->phi ? -counter->offset : 0, NULL};
    if (phi == counter->phi) return true;
    const Linear progress = added(b, *result, scaled(b, fixed(convert(b, counter->initial, phi->type)), -1));
    *result = added(b, scaled(b, progress, step / counter->step), fixed(initial_value(phi)));
    return true;
}

/* An int that is made a long must not have wrapped around. The counter itself never does. */
static bool convert_linear(Loop *loop, const Counter *counter, const Node *conversion, Linear *term) {
    Builder *b = &loop->b;
    if (conversion->type == TYPE_LONG) {
        const bool has_sign = conversion->op == IR_CONVERT || is_never_negative(conversion->inputs[0]);
        const bool is_counter =
            counter->phi->type == TYPE_INT && term->factor == 1 && !term->constant && !term->invariant;
        if (is_counter && has_sign
                ? !loop_require_steady(loop, counter)
                : !require_between(loop, counter, term, constant(b, TYPE_LONG, has_sign ? INT32_MIN : 0),
                                   constant(b, TYPE_LONG, INT32_MAX)))
            return false;
    }
    term->type = conversion->type;
    term->constant = wrapped(term->type, term->constant);
    if (term->invariant) term->invariant = convert(b, term->invariant, term->type);
    return true;
}

static bool is_integer(const Node *value) { return value->type == TYPE_INT || value->type == TYPE_LONG; }

static bool changes_width(const Node *value) {
    const bool converts = value->op == IR_REINTERPRET || (value->op == IR_CONVERT && value->value_type == value->type);
    return converts && is_integer(value->inputs[0]) && value->inputs[0]->type != value->type;
}

static bool as_linear(Loop *loop, const Counter *counter, Node *value, int depth, Linear *result) {
    Builder *b = &loop->b;
    if (!is_integer(value)) return false;
    if (is_invariant(loop, value)) {
        *result = fixed(value);
        return true;
    }
    if (value->op == IR_PHI) return phi_as_linear(loop, counter, value, result);
    if (!depth--) return false;
    if (changes_width(value))
        return as_linear(loop, counter, value->inputs[0], depth, result) &&
               convert_linear(loop, counter, value, result);
    const bool scales = value->op == IR_MUL || value->op == IR_SHL;
    if (scales ? !node_is_number(value->inputs[1]) : value->op != IR_ADD && value->op != IR_SUB) return false;
    Linear left, right;
    if (!as_linear(loop, counter, value->inputs[0], depth, &left) ||
        !as_linear(loop, counter, value->inputs[1], depth, &right))
        return false;
    *result = scales
                  ? scaled(b, left, value->op == IR_MUL ? right.constant : (int64_t)((uint64_t)1 << shift_count(value)))
                  : added(b, left, value->op == IR_SUB ? scaled(b, right, -1) : right);
    return is_small(result->factor);
}

bool loop_find_linear(Loop *loop, const Counter *counter, Node *value, Linear *result) {
    return as_linear(loop, counter, value, DEEPEST_TERM, result);
}

Node *linear_value(Builder *b, const Linear *term, Node *counter) {
    Node *value = binary_with(b, IR_MUL, convert(b, counter, term->type), term->factor);
    return binary_with(b, IR_ADD, term->invariant ? binary(b, IR_ADD, value, term->invariant) : value, term->constant);
}

/* Checks. */

static bool require_int_in_range(Loop *loop, const Counter *counter, const Linear *index, Test test) {
    Builder *b = &loop->b;
    const Condition condition = test.condition;
    Node *bound = binary_with(b, IR_ADD, convert(b, test.right, TYPE_LONG),
                              condition == IF_GT ? 1 : -(condition == IF_LT || condition == IF_BELOW));
    if (condition == IF_GE || condition == IF_GT)
        return require_between(loop, counter, index, bound, constant(b, TYPE_LONG, INT32_MAX));
    return require_between(loop, counter, index, constant(b, TYPE_LONG, condition >= IF_BELOW ? 0 : INT32_MIN), bound);
}

/* The bound may be any long, so nothing is added to it. */
static bool require_long_in_range(Loop *loop, const Counter *counter, const Linear *index, Test test) {
    Range range;
    if (!find_range(loop, counter, index, &range)) return false;
    if (test.condition >= IF_BELOW) {
        if (!require_ordered(loop, constant(&loop->b, TYPE_LONG, 0), range.least)) return false;
        test.condition = test.condition == IF_BELOW ? IF_LT : IF_LE;
    }
    test.left = test.condition == IF_GE || test.condition == IF_GT ? range.least : range.most;
    return loop_require(loop, test);
}

/* An invariant that has the same bits as `value` under the low `mask` on every turn, or NULL. */
static Node *low_bits_of(Loop *loop, const Counter *counter, Node *value, int64_t mask) {
    Linear term;
    if (value->op == IR_OR && is_invariant(loop, value->inputs[1])) {
        Node *left = low_bits_of(loop, counter, value->inputs[0], mask);
        return left ? binary(&loop->b, IR_OR, left, value->inputs[1]) : NULL;
    }
    if (!loop_find_linear(loop, counter, value, &term) || term.factor * counter->step & mask) return NULL;
    return linear_value(&loop->b, &term, counter->initial);
}

/* An address that moves by a multiple of its alignment keeps it. */
static bool require_aligned(Loop *loop, const Counter *counter, Test test) {
    if (test.left->op != IR_AND || !node_is_number(test.left->inputs[1])) return false;
    const int64_t mask = test.left->inputs[1]->bits;
    Node *low = mask & (mask + 1) ? NULL : low_bits_of(loop, counter, test.left->inputs[0], mask);
    return low && loop_require(loop, (Test){IF_EQ, binary_with(&loop->b, IR_AND, low, mask), test.right, false});
}

static bool require_for_all_turns(Loop *loop, const Counter *counter, Test test) {
    const Condition condition = test.condition;
    Linear index;
    if (!is_invariant(loop, test.right)) return false;
    if (condition == IF_EQ) return require_aligned(loop, counter, test);
    if (condition == IF_NE || condition == IF_NOT_BELOW || condition == IF_ABOVE ||
        !loop_find_linear(loop, counter, test.left, &index) || !index.factor)
        return false;
    return (index.type == TYPE_INT ? require_int_in_range : require_long_in_range)(loop, counter, &index, test);
}

/* A check that some turns go around may be there for just those turns, as in `if (i > 0) a[i - 1]`. */
void loop_remove_range_checks(Loop *loop, const Counter *counter) {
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
