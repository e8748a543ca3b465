/* Loop-invariant code motion: arithmetic, loads and tests that are the same on every turn go to the preheader.
 *
 * Inputs alone do not say how far a node may move. A load is safe only after the tests that its base is not null and
 * has the right class and that its index is in range, and a division only after the test of its divisor. So each such
 * node has an edge to a guard for each of those inputs: the latest earlier test that has the same subject. A test's
 * own edge leads to the one before, so the tests of one subject form a chain, and none overtakes another. A node may
 * leave a loop once its guards are outside it. Tests of other values do not hold it back.
 *
 * The edges are found here and not while parsing, because pruning phis and removing objects show that values which the
 * parser told apart are one, and then a test of either guards the loads from both. Unswitching does the same, so they
 * are found again after it.
 *
 * An invariant load must also read memory that the loop does not change. Loads that are not plain never move, and
 * count as changing all memory.
 *
 * A field that each turn reads and then writes, such as the position of a buffer, is not invariant. But a phi can carry
 * it from the store to the next turn's load, and may then turn out to be the loop's counter. The store stays. */
#include "vm/compiler/optimize/loop.h"

/* How much more often than the preheader a block must run for its nodes to be worth moving. */
static const float LEAST_GAIN = 1.2F;

/* Of an object's class, or of something in a class. It is repeated where needed, which is cheaper than keeping it. */
static bool is_class_load(const Node *node) {
    return node->op == IR_LOAD && node->memory == MEMORY_SAFEPOINTS && node->input_count;
}

static bool is_stub(const Node *node, Stub stub) { return node->op == IR_STUB && node->stub == stub; }

static bool checks_null(const Node *node) {
    return ((node->op == IR_LOAD || node->op == IR_STORE) && node->state) || node->checks_null;
}

static bool is_comparison(const Node *node) { return node->op == IR_CHECK || node->op == IR_BRANCH; }

static bool is_test(const Node *node) {
    return is_comparison(node) || checks_null(node) || is_stub(node, STUB_CHECK_CAST) ||
           is_stub(node, STUB_CHECK_STORE);
}

/* Guards. */

/* What a test of `value` tells about. An object stands for its class and its length, and an array also for its
 * references, whose type follows from its own. A new array's length is not loaded from it, so that stands for the
 * array. */
static const Node *subject_of(const Node *value) {
    for (;;) {
        const bool is_part =
            value->op == IR_LOAD && (value->memory == MEMORY_IMMUTABLE || value->memory == MEMORY_REFERENCE_ELEMENTS);
        if (is_part || is_class_load(value) || is_stub(value, STUB_IS_SUBTYPE))
            value = value->inputs[0];
        else if (node_is_new_array(value) && !node_is_constant(value->inputs[1]))
            value = value->inputs[1];
        else
            return value;
    }
}

typedef struct {
    Node *barrier; /* The latest node that nothing may pass. */
    struct LastTest {
        Node *test;
        const Node *barrier; /* As it was then. */
    } * by_subject;          /* By id. */
} GuardFinder;

static Node *guard_for(const GuardFinder *finder, const Node *value) {
    const struct LastTest *last = &finder->by_subject[subject_of(value)->id];
    return last->test && last->barrier == finder->barrier ? last->test : finder->barrier;
}

/* Nothing is concluded from comparing two objects. */
static bool may_guard(const Node *node) {
    return is_test(node) &&
           !(is_comparison(node) && node->inputs[0]->type == TYPE_REF && !node_is_constant(node->inputs[1]));
}

/* A constant in a test may have been folded into any address. */
static bool is_barrier(const Node *node) {
    return is_comparison(node) && node_is_constant(subject_of(node->inputs[0]));
}

void find_guards(Graph *graph) {
    GuardFinder finder = {.by_subject = GRAPH_NEW(graph, struct LastTest, graph->node_count)};
    FOR_BLOCKS(block, graph) {
        FOR_NODES(node, block->first) {
            node_resolve_operands(node);
            for (uint32_t i = 0; node->op == IR_LOAD && i < node->input_count; i++)
                node->guards[i] = guard_for(&finder, node->inputs[i]);
            if (node->op == IR_DIV || node->op == IR_REM) node->guards[1] = guard_for(&finder, node->inputs[1]);
            if (is_barrier(node)) {
                finder.barrier = node->guards[0] = node;
            } else if (may_guard(node)) {
                node->guards[0] = guard_for(&finder, node->inputs[0]);
                finder.by_subject[subject_of(node->inputs[0])->id] = (struct LastTest){node, finder.barrier};
            }
        }
    }
}

/* The order of the blocks may put one that has left the loop among the loop's own. */
static bool lies_aside(const Loop *loop, const Node *guard) {
    return guard->block->index > loop->header->index && !loop_holds(loop, guard->block);
}

/* A node that has stopped being a test, or that lies aside, passes its dependents on to its own guard. A barrier has
 * none, and so keeps them. */
static bool is_held_by_guard(const Loop *loop, Node *node) {
    for (size_t i = 0; i < COUNT_OF(node->guards); i++) {
        Node *guard = node->guards[i];
        while (guard && guard->guards[0] != guard && (lies_aside(loop, guard) || (!is_test(guard) && guard->guards[0])))
            guard = guard->guards[0];
        node->guards[i] = guard;
        if (guard && guard->block->index >= loop->header->index) return true;
    }
    return false;
}

/* Hoisting. */

/* Whether `value` is invariant, or found anew on each turn from the class of an invariant. */
static bool is_same_on_each_turn(const Loop *loop, const Node *value) {
    if (is_invariant(loop, value)) return true;
    if (is_stub(value, STUB_IS_SUBTYPE))
        return is_same_on_each_turn(loop, value->inputs[0]) && is_same_on_each_turn(loop, value->inputs[1]);
    return is_class_load(value) && is_same_on_each_turn(loop, value->inputs[0]);
}

static bool is_invariant_test(const Loop *loop, const Node *node) {
    const bool has_two_operands = is_comparison(node) || node->op == IR_STUB;
    return is_test(node) && is_same_on_each_turn(loop, node->inputs[0]) &&
           (!has_two_operands || is_same_on_each_turn(loop, node->inputs[1]));
}

/* What a test in the preheader can use for `value`, or NULL. */
static Node *tested_before(Loop *loop, Node *value) {
    if (is_invariant(loop, value)) return value;
    const bool is_movable = is_class_load(value) && !value->state && !is_held_by_guard(loop, value);
    Node *base = is_movable ? tested_before(loop, value->inputs[0]) : NULL;
    if (!base) return NULL;
    Node copy = *value;
    copy.inputs = &base;
    return append_numbered(&loop->b, &copy, MEMORY_SAFEPOINTS);
}

/* The new check takes the place of `node` in its chain. If the preheader has already made sure of the test, its end
 * does. */
static bool hoist_test(Loop *loop, Node *node, Test test) {
    const Block *preheader = loop->b.block;
    test.left = tested_before(loop, test.left);
    test.right = tested_before(loop, test.right);
    const Node *before = preheader->last;
    if (!test.left || !test.right || !loop_require(loop, test)) return false;
    if (preheader->last != before) preheader->last->guards[0] = node->guards[0];
    node->guards[0] = preheader->last != before ? preheader->last : loop->jump;
    return true;
}

static void try_to_hoist_test(Loop *loop, Node *node) {
    if (!is_invariant_test(loop, node) || is_held_by_guard(loop, node)) return;
    if (node->op == IR_CHECK) {
        if (hoist_test(loop, node, test_of(node))) node_discard(node);
    } else if (checks_null(node) && node->op != IR_CALL) {
        if (hoist_test(loop, node, test_non_null(&loop->b, node->inputs[0]))) node->state = NULL;
    }
}

bool loop_may_hoist_branch(const Loop *loop, Node *branch) {
    return is_invariant(loop, branch->inputs[0]) && is_invariant(loop, branch->inputs[1]) &&
           !is_held_by_guard(loop, branch);
}

/* Several fields share a MemoryKind, but no two have the same place in an object, or among the statics. */
static bool may_overwrite(const Node *store, const Node *load) {
    if (store->op != IR_STORE || store->memory != load->memory) return false;
    if (load->memory >= MEMORY_REFERENCE_ELEMENTS) return true;
    if (store->address != load->address) return false;
    return store->bits == load->bits && (load->address != AT_SPACE || store->inputs[0]->link == load->inputs[0]->link);
}

/* Counts no further than 2, which also stands for a change by other means. `store` gets the one, if there is one. */
static int count_changes(const Loop *loop, const Node *load, const Node **store) {
    if (loop->changed_memory >> load->memory & 1) return 2;
    int count = 0;
    for (size_t i = 0; i < loop->stores.count && count < 2; i++) {
        if (!may_overwrite(loop->stores.items[i], load)) continue;
        *store = loop->stores.items[i];
        count++;
    }
    loop->b.graph->budget.work += loop->stores.count;
    return count;
}

/* Whether what the thread holds, such as its Java object, stays as it is. A mere poll does not move a virtual thread.
 */
static bool keeps_thread(const Loop *loop) {
    for (size_t i = 0; i < loop->stores.count; i++)
        if (loop->stores.items[i]->address == AT_THREAD) return false;
    return !loop->has_calls_or_loops && !loop->may_collect;
}

/* An intrinsic's access to an element has no check of its own, and so may rely on any test. */
static bool is_unchanging_load(const Loop *loop, const Node *node) {
    if (node->op != IR_LOAD || node->memory == MEMORY_UNKNOWN) return false;
    if (node->memory == MEMORY_SAFEPOINTS) return node->address == AT_THREAD && keeps_thread(loop);
    const bool is_element = node->memory >= MEMORY_REFERENCE_ELEMENTS && node->memory <= MEMORY_DOUBLE_ELEMENTS;
    if (is_element && !node->is_bounds_checked) return false;
    return node->memory == MEMORY_IMMUTABLE || !count_changes(loop, node, &(const Node *){0});
}

static bool is_invariant_value(const Loop *loop, const Node *node) {
    if (!node_is_arithmetic(node) && node->op != IR_VECTOR && !is_unchanging_load(loop, node)) return false;
    for (uint32_t i = 0; i < node->input_count; i++)
        if (!is_invariant(loop, node->inputs[i])) return false;
    return true;
}

/* A store asks this of an array that may have bytes or booleans. */
static bool is_element_type(const Node *node) {
    return is_class_load(node) && node->address == AT_SPACE && node->bits == offsetof(Class, element_type) &&
           node->inputs[0]->op == IR_LOAD && node->inputs[0]->address == AT_OBJECT;
}

/* Value numbering tells nodes apart by two inputs only. */
static void try_to_hoist_value(Loop *loop, Node *node) {
    if (is_element_type(node) && (node->replacement = tested_before(loop, node))) return node_discard(node);
    if (node->state || !is_invariant_value(loop, node) || is_held_by_guard(loop, node)) return;
    const MemoryKind memory = node->op == IR_LOAD ? node->memory : MEMORY_IMMUTABLE;
    node->replacement = node->input_count > 2 ? append(&loop->b, node) : append_numbered(&loop->b, node, memory);
    node_discard(node);
}

/* A test behind an invariant branch may be there for just the calls that go that way, so it is no good speculation. */
void loop_hoist_invariants(Loop *loop) {
    bool has_invariant_branch = false;
    FOR_BLOCKS(block, loop) {
        const bool runs_often =
            pass_is_on("hoisting") && !block->is_cold && block->frequency >= LEAST_GAIN * loop->b.block->frequency;
        const bool may_hoist_tests = runs_often && (!has_invariant_branch || loop_always_runs(loop, block));
        FOR_NODES(node, block->first) {
            node_resolve_operands(node);
            if (may_hoist_tests) try_to_hoist_test(loop, node);
            if (runs_often) try_to_hoist_value(loop, node);
        }
        const Node *end = block->last;
        has_invariant_branch |=
            end->op == IR_SWITCH ? is_invariant(loop, end->inputs[0]) : is_invariant_test(loop, end);
    }
}

/* Carrying fields. */

/* The store by which each turn replaces what `load` reads, if there is just that one. */
static const Node *only_store_to(const Loop *loop, const Node *load) {
    const Node *store = NULL;
    if (load->op != IR_LOAD || load->memory >= MEMORY_REFERENCE_ELEMENTS || load->input_count != 1 || load->state ||
        load->type != load->value_type || !is_invariant(loop, load->inputs[0]) ||
        count_changes(loop, load, &store) != 1)
        return NULL;
    const bool is_same = store->inputs[0] == load->inputs[0] && store->value_type == load->value_type;
    return is_same && loop_always_runs(loop, store->block) ? store : NULL;
}

static bool comes_before(const Node *node, const Node *other) {
    if (node->block != other->block) return node->block->index < other->block->index;
    while (node && node != other) node = node->next;
    return node;
}

static Node *phi_for(Loop *loop, const Node *load, const Node *store) {
    FOR_NODES(phi, loop->header->phis) {
        if (carried_store(phi) == store) return phi;
    }
    Node *initial = append(&loop->b, load);
    Node *phi = phi_new(&loop->b, loop->header, load->type, loop->header->predecessor_count);
    for (uint32_t i = 0; i < phi->input_count; i++) phi->inputs[i] = i ? store->inputs[1] : initial;
    phi->link = store;
    return phi;
}

void loop_carry_fields(Loop *loop) {
    FOR_BLOCKS(block, loop) {
        FOR_NODES(node, block->first) {
            node_resolve_operands(node);
            const Node *store = only_store_to(loop, node);
            if (!store || !comes_before(node, store) || is_held_by_guard(loop, node)) continue;
            node->replacement = phi_for(loop, node, store);
            node_discard(node);
        }
    }
}

/* After peeling. */

static bool is_repeated_test(const Loop *loop, const Node *node) {
    if (is_stub(node, STUB_IS_SUBTYPE)) return is_same_on_each_turn(loop, node);
    return node->op != IR_BRANCH && is_invariant_test(loop, node);
}

bool loop_repeats_test(const Loop *loop) {
    FOR_BLOCKS(block, loop) {
        if (!loop_always_runs(loop, block)) continue;
        FOR_NODES(node, block->first) {
            if (is_repeated_test(loop, node)) return true;
        }
    }
    return false;
}

/* A value must be the copy's own, and not loaded again: that is the one that the copy has tested. */
void loop_reuse_first_turn(const Loop *loop, Node *const *copies) {
    FOR_BLOCKS(block, loop) {
        const bool has_run = loop_always_runs(loop, block);
        FOR_NODES(node, block->first) {
            node_resolve_operands(node);
            const bool is_value = is_invariant_value(loop, node);
            if (!has_run || !(is_value || is_repeated_test(loop, node))) continue;
            node->guards[0] = copies[node->id];
            if (is_value || !checks_null(node)) {
                node->replacement = copies[node->id];
                node_discard(node);
            }
            node->state = NULL;
        }
    }
}
