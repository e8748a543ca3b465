/* Moving the arithmetic, loads and tests that are the same on every turn out of a loop.
 *
 * No edge leads from a load to the tests that make it safe. But a load with invariant inputs can only depend on tests
 * of invariant values, so loads move until the first such test has to stay. */
#include "vm/compiler/optimize/loop.h"

enum { DEEPEST_INPUT = 4 };

/* Of an object's class, or of something in a class. Its value must not be kept across a collection. */
static bool is_class_load(const Node *node) { return node->op == IR_LOAD && node->memory == MEMORY_SAFEPOINTS; }

/* Whether it might tell something about invariant values alone. */
static bool may_be_invariant(const Loop *loop, const Node *value, int depth) {
    if (is_invariant(loop, value) || !depth) return true;
    const bool is_subtype_test = value->op == IR_STUB && value->stub == STUB_IS_SUBTYPE;
    const bool is_length = value->op == IR_LOAD && value->memory == MEMORY_IMMUTABLE;
    if (!node_is_arithmetic(value) && !is_class_load(value) && !is_length && !is_subtype_test) return false;
    for (uint32_t i = 0; i < value->input_count; i++)
        if (!may_be_invariant(loop, value->inputs[i], depth - 1)) return false;
    return true;
}

static bool checks_null(const Node *node) {
    return ((node->op == IR_LOAD || node->op == IR_STORE) && node->state) || node->checks_null;
}

static bool tests_invariants(const Loop *loop, const Node *node) {
    if (node->op == IR_EXIT) return true;
    if (node->op == IR_CHECK || node->op == IR_BRANCH)
        return may_be_invariant(loop, node->inputs[0], DEEPEST_INPUT) &&
               may_be_invariant(loop, node->inputs[1], DEEPEST_INPUT);
    const bool tests =
        checks_null(node) || node->op == IR_SWITCH || (node->op == IR_STUB && node->stub == STUB_CHECK_CAST);
    return tests && may_be_invariant(loop, node->inputs[0], DEEPEST_INPUT);
}

/* What a test before the loop can use for `value`, or NULL. */
static Node *tested_before(Loop *loop, Node *value) {
    if (is_invariant(loop, value)) return value;
    Node *base =
        is_class_load(value) && value->input_count && !value->state ? tested_before(loop, value->inputs[0]) : NULL;
    if (!base) return NULL;
    Node copy = *value;
    copy.inputs = &base;
    return append_numbered(&loop->b, &copy, MEMORY_SAFEPOINTS);
}

static bool hoist_check(Loop *loop, const Node *check) {
    Test test = test_of(check);
    test.left = tested_before(loop, test.left);
    test.right = tested_before(loop, test.right);
    return test.left && test.right && loop_require(loop, test);
}

/* An intrinsic's access to an element has no check of its own, and so may rely on any test. */
static bool is_unchanging_load(const Loop *loop, const Node *node) {
    if (node->op != IR_LOAD || node->state || is_class_load(node) || node->memory == MEMORY_UNKNOWN) return false;
    if ((node->memory == MEMORY_OTHER_ELEMENTS || node->memory == MEMORY_REFERENCE_ELEMENTS) &&
        !node->is_bounds_checked)
        return false;
    return node->memory == MEMORY_IMMUTABLE || !(loop->changed_memory >> node->memory & 1);
}

static bool has_invariant_inputs(const Loop *loop, const Node *node) {
    for (uint32_t i = 0; i < node->input_count; i++)
        if (!is_invariant(loop, node->inputs[i])) return false;
    return true;
}

static void try_to_hoist(Loop *loop, Node *node, bool is_safe) {
    Builder *b = &loop->b;
    if (is_safe && node->op == IR_CHECK && hoist_check(loop, node)) return node_discard(node);
    if (is_safe && checks_null(node) && node->op != IR_CALL && is_invariant(loop, node->inputs[0]) &&
        loop_require(loop, test_non_null(b, node->inputs[0])))
        node->state = NULL;
    const bool is_movable = node_is_arithmetic(node) ? is_safe || (node->op != IR_DIV && node->op != IR_REM)
                                                     : is_safe && is_unchanging_load(loop, node);
    if (!is_movable || !has_invariant_inputs(loop, node)) return;
    node->replacement = append_numbered(b, node, node->op == IR_LOAD ? node->memory : MEMORY_IMMUTABLE);
    node_discard(node);
}

void loop_hoist_invariants(Loop *loop) {
    bool is_safe = true;
    FOR_BLOCKS(block, loop) {
        const bool runs_often = !block->is_cold && block->frequency >= 1.2F * loop->b.block->frequency;
        FOR_NODES(node, block->first) {
            node_resolve_operands(node);
            if (runs_often) try_to_hoist(loop, node, is_safe);
            is_safe = is_safe && !tests_invariants(loop, node);
        }
    }
}
