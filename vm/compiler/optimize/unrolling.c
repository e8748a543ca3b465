/* Unrolling: copies of turns that are known to pass the counter's test, and so do without it.
 *
 * A loop with a few turns, whose number is constant, is peeled that often and then dissolved. The loop around it has
 * no inner one from then on, and may be vectorized.
 *
 * A small loop with many turns gets a main loop ahead of it, each turn of which makes several. The loop itself stays
 * for those that are left over:
 *
 *     main:  if (i < limit - 3) { body(i); body(i + 1); body(i + 2); body(i + 3); i += 4; goto main; }
 *     rest:  if (i < limit) { body(i); i++; goto rest; }
 *
 * Each copy keeps the other tests and exits of the body, with their states. A main loop of just one copy serves a loop
 * that tests last: its checks then come after a counter's test, as range-check elimination and the vectorizer need. */
#include "vm/compiler/bounds.h"
#include "vm/compiler/optimize/copies.h"

enum { MOST_CONSTANT_TURNS = 16, LARGEST_DISSOLVED_LOOP = 192 };
enum { MOST_COPIES_OF_BODY = 8, FEWEST_COPIES_OF_BODY = 4, LARGEST_MAIN_LOOP = 112, FEWEST_MAIN_TURNS = 3 };
enum { FEWEST_ROTATED_TURNS = 8 };

/* Folding. */

/* What the parser would have made of the node with these inputs, or NULL. A division stays behind its guard. */
static Node *folded_value(Builder *b, const Node *node) {
    if (node->op == IR_CONVERT) return convert(b, node->inputs[0], node->value_type);
    if (node->op == IR_REINTERPRET) return unary(b, node->op, node->type, node->inputs[0]);
    if (node->op < IR_ADD || node->op > IR_MAX || node->op == IR_DIV || node->op == IR_REM) return NULL;
    if (node->op != IR_ADD || type_is_float(node->type) || !node_is_number(node->inputs[1]))
        return binary(b, node->op, node->inputs[0], node->inputs[1]);
    int64_t sum = node->inputs[1]->bits;
    Node *rest = without_constants(node->inputs[0], &sum);
    return binary_with(b, IR_ADD, rest, sum);
}

static void fold_check(Builder *b, Node *check) {
    Test test = test_of(check);
    if (decide(b, &test) != ALWAYS) append_check(b, test, check->state);
}

static void fold_block(Builder b, Block *block) {
    Node *node = block->first;
    block->first = block->last = NULL;
    b.block = block;
    for (Node *next; node; node = next) {
        next = node->next;
        node_resolve_operands(node);
        if (node->op == IR_CHECK)
            fold_check(&b, node);
        else if (node->op != IR_NOTHING && !(node->replacement = folded_value(&b, node)))
            block_append(block, node);
    }
}

static void fold_branch(Builder b, Node *branch) {
    b.block = branch->block;
    const Verdict verdict = decide(&b, (Test[]){test_of(branch)});
    if (verdict != MAYBE) branch_keep_arm(b.graph, branch, verdict == NEVER);
}

/* The copy runs `share` times as often as the loop. */
static void peel_passing_turn(Loop *loop, const Counter *counter, float share) {
    const LoopCopy copy = loop_peel(loop, share, 1);
    Node *tester = copy.copies[counter->tester->id];
    if (tester->op == IR_CHECK)
        node_discard(tester);
    else
        branch_keep_arm(copy.graph, tester, loop_staying_successor(loop, counter->tester));
    for (size_t i = 0; i < loop->blocks.count; i++) {
        if (!copy.blocks[i]->is_listed) continue;
        Node *end = copy.blocks[i]->last;
        fold_block(loop->b, copy.blocks[i]);
        if (loop_may_drop_either_arm(loop, loop->blocks.items[i]->last)) fold_branch(loop->b, end);
    }
}

/* Each copy also takes a pass over the whole graph. */
static bool take_room(Loop *loop, uint32_t copies) {
    const uint32_t cost = copies * (loop_size(loop) + loop->b.graph->node_count / 128);
    if (cost > loop->room_to_unroll) return false;
    loop->room_to_unroll -= cost;
    return true;
}

/* Constant turns. */

void loop_dissolve(Loop *loop, const Counter *counter) {
    Block *header = loop->header;
    const float frequency = header->predecessors[0]->frequency;
    branch_keep_arm(loop->b.graph, counter->tester, !loop_staying_successor(loop, counter->tester));
    node_discard(header->first);
    header->is_loop_header = header->heads_hot_loop = false;
    loop_scale_frequencies(loop, frequency / header->frequency);
    find_guards(loop->b.graph);
}

bool loop_unroll_fully(Loop *loop, const Counter *counter) {
    if (counter->tester->op != IR_BRANCH || !node_is_number(counter->initial) || !node_is_number(counter->test.right))
        return false;
    const Node *last_turn = counter_last_turn(&loop->b, counter);
    if (!last_turn || (uint64_t)last_turn->bits >= MOST_CONSTANT_TURNS ||
        decide(&loop->b, (Test[]){counter_first_test(counter)}) != ALWAYS)
        return false;
    const uint32_t turns = (uint32_t)last_turn->bits + 1;
    if (turns * loop_size(loop) > LARGEST_DISSOLVED_LOOP || !loop_require_steady(loop, counter) ||
        !take_room(loop, turns))
        return false;
    loop_close_preheader(loop);
    for (uint32_t i = 0; i < turns; i++)
        peel_passing_turn(loop, counter, loop->b.block->frequency / loop->header->frequency);
    loop_dissolve(loop, counter);
    return true;
}

/* Main loops. */

uint32_t loop_choose_unrolling(Loop *loop, const Counter *counter) {
    for (uint32_t copies = MOST_COPIES_OF_BODY; copies >= FEWEST_COPIES_OF_BODY; copies /= 2)
        if (copies * loop_size(loop) <= LARGEST_MAIN_LOOP && loop->header->turns >= (float)(FEWEST_MAIN_TURNS * copies))
            return loop_require_steady(loop, counter) && take_room(loop, copies) ? copies : 0;
    return 0;
}

static bool works_before_test(const Loop *loop, const Counter *counter) {
    FOR_BLOCKS(block, loop) {
        FOR_NODES(node, block->first) {
            if (node == counter->tester) return false;
            if (node->op == IR_CHECK || node->op == IR_STORE) return true;
        }
    }
    return false;
}

bool loop_should_rotate(Loop *loop, const Counter *counter) {
    return loop->header->turns >= FEWEST_ROTATED_TURNS && works_before_test(loop, counter) &&
           loop_require_steady(loop, counter) && take_room(loop, 1);
}

/* A counter that is short of this passes its test `copies` times. It stops at the end of its type. */
static Node *main_limit(Builder *b, const Counter *counter, uint32_t copies) {
    Node *limit = counter->test.right;
    const int64_t reach = (copies - 1) * counter->step;
    const Bounds all = bounds_of_type(limit->type);
    const Bounds safe = reach > 0 ? (Bounds){all.least + reach, all.most} : (Bounds){all.least, all.most + reach};
    if (!bounds_contain(safe, bounds_of(limit)))
        limit = reach > 0 ? binary_with(b, IR_MAX, limit, safe.least) : binary_with(b, IR_MIN, limit, safe.most);
    return binary_with(b, IR_SUB, limit, reach);
}

/* Puts a block with a phi for each of the loop's, and then a new preheader, in front of the loop. */
static Block *start_main_loop(Loop *loop) {
    Graph *graph = loop->b.graph;
    Block *header = loop->header;
    loop_close_preheader(loop);
    Block *main = block_split(graph, loop->jump), *body = block_split(graph, loop->jump);
    block_go_to(graph, loop->b.block, main);
    Node **link = &main->phis;
    FOR_NODES(phi, header->phis) {
        Node *twin = *link = node_new(graph, &(Node){.op = IR_PHI, .type = phi->type, INPUTS(phi->inputs[0])});
        twin->block = main;
        phi->inputs[0] = twin;
        link = &twin->next;
    }
    block_append(main, node_new(graph, &(Node){.op = IR_POLL, .state = loop_state_on_edge(loop, 0)}));
    block_go_to(graph, main, body);
    main->frequency = body->frequency = header->frequency;
    main->is_in_loop = body->is_in_loop = true;
    graph_place_blocks(graph, header->index, (Block *[]){main, body, header}, 3);
    graph_find_dominators(graph);
    return main;
}

/* The last copy leads back to `main`, and the loop starts where that ends. */
static void close_main_loop(Loop *loop, Block *main, Test test) {
    Graph *graph = loop->b.graph;
    Block *header = loop->header, *latch = header->predecessors[0], *body = main->successors[0];
    Node *twin = main->phis;
    FOR_NODES(phi, header->phis) {
        phi_add_input(graph, twin, phi->inputs[0]);
        phi->inputs[0] = twin;
        twin = twin->next;
    }
    block_add_predecessor(graph, latch->successors[0] = main, latch);
    latch->is_in_loop = main->is_loop_header = true;
    main->may_speculate = header->may_speculate;

    Block *rest = block_new(graph, main);
    rest->frequency = main->predecessors[0]->frequency;
    rest->is_in_loop = main->predecessors[0]->is_in_loop;
    block_take_last(main);
    block_branch(graph, main, test.condition, test.left, test.right, body, rest);
    block_add_predecessor(graph, rest, main);
    loop_enter_from(graph, rest, header);
    graph_place_blocks(graph, header->index, (Block *[]){rest, header}, 2);
    graph_find_dominators(graph);
}

Block *loop_unroll(Loop *loop, const Counter *counter, uint32_t copies) {
    Node *limit = main_limit(&loop->b, counter, copies);
    Block *main = start_main_loop(loop);
    Builder in_main = loop->b;
    in_main.block = main;
    Node *jump = block_take_last(main);
    Node *value = binary_with(&in_main, IR_ADD, counter->phi->inputs[0], counter->offset);
    block_append(main, jump);
    for (uint32_t i = 0; i < copies; i++) peel_passing_turn(loop, counter, 1);
    close_main_loop(loop, main, (Test){counter->step > 0 ? IF_LT : IF_GT, value, limit, false});
    main->turns = loop->header->turns / (float)copies;
    loop_scale_frequencies(loop, 1 / (float)FEWEST_MAIN_TURNS);
    find_guards(loop->b.graph);
    return main;
}
