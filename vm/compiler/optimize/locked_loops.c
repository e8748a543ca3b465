/* Lock coarsening across the turns of a loop: one that locks the same object on each turn keeps it for a few.
 *
 *     header:  if (i >= limit) { if (held != 0) unlock; leave; }
 *              if (held == 0) lock;
 *              body; held = (held + 1) % TURNS;
 *              if (held == 0) { unlock; poll; }
 *
 * Between one turn's unlocking and the next one's locking the bytecode does not hold the lock, so the interpreter must
 * not take over there. Hence no node there may have a frame state, and the loop polls only once it has let go. */
#include "vm/compiler/optimize/locks.h"
#include "vm/compiler/optimize/loop.h"

enum { TURNS = 8, LARGEST_LOOP = 64 };

typedef struct {
    Node *locking, *unlocking;
    Block *exit; /* Of the header. */
} LockedLoop;

static bool add_lock_step(const Loop *loop, Node *node, LockedLoop *found) {
    Node **step = lock_step(node) > 0 ? &found->locking : &found->unlocking;
    if (*step || node->block == loop->header || !is_invariant(loop, node->inputs[0]) ||
        !loop_always_runs(loop, node->block))
        return false;
    *step = node;
    return found->locking && found->locking->inputs[0] == node->inputs[0];
}

/* The way out starts the header over if the interpreter takes it, so the header may only test. */
static bool may_run_locked(const Loop *loop, const Node *node, LockedLoop *found) {
    const Block *block = node->block;
    if (node == loop->header->first) return true;
    if (node->state || (block == loop->header && node != block->last && ir_op_flags[node->op] & IRF_EFFECT))
        return false;
    for (uint32_t i = 0; node == block->last && i < block->successor_count; i++) {
        if (loop_holds(loop, block->successors[i])) continue;
        if (block != loop->header || found->exit) return false;
        found->exit = block->successors[i];
    }
    return true;
}

/* Each turn passes both steps, so the order of the blocks tells which nodes lie between them. */
static bool find_lock(const Loop *loop, LockedLoop *found) {
    FOR_BLOCKS(block, loop) {
        FOR_NODES(node, block->first) {
            node_resolve_operands(node);
            const bool is_locked = found->locking && !found->unlocking;
            if (lock_step(node) ? !add_lock_step(loop, node, found) : !is_locked && !may_run_locked(loop, node, found))
                return false;
        }
    }
    return found->unlocking && found->exit;
}

static void make_conditional(Graph *graph, Node *step, Node *condition) {
    Node *object = step->inputs[0];
    step->inputs = GRAPH_NEW(graph, Node *, step->input_count = 2);
    step->inputs[0] = object;
    step->inputs[1] = condition;
    step->is_conditional = true;
}

static void unlock_on_exit(Loop *loop, const LockedLoop *found, Node *held) {
    Builder *b = &loop->b;
    Block *exit = found->exit;
    Node *zero = int_constant(b, 0);
    const Node choice = {
        .op = IR_SELECT, .type = TYPE_INT, .condition = IF_EQ, INPUTS(held, zero, int_constant(b, 1), zero)};
    Node *is_free = block_insert(b->graph, exit, &exit->first, &choice);
    Node *unlocking = block_insert(b->graph, exit, &is_free->next,
                                   &(Node){.op = IR_STUB, .stub = STUB_UNLOCK, INPUTS(found->locking->inputs[0])});
    unlocking->state = state_copy(b->graph, loop->header->first->state, 0);
    make_conditional(b->graph, unlocking, is_free);
    exit->changed_memory = UINT32_MAX;
}

void loop_keep_lock(Loop *loop) {
    Builder *b = &loop->b;
    Graph *graph = b->graph;
    LockedLoop found = {0};
    if (!may_remove_objects(graph) || loop->header->predecessor_count != 2 || loop_size(loop) > LARGEST_LOOP ||
        !find_lock(loop, &found))
        return;
    Node *held = phi_new(b, loop->header, TYPE_INT, 2);
    Block *body = found.locking->block, *latch = loop->header->predecessors[1];
    Node *more = block_insert(graph, body, &body->first,
                              &(Node){.op = IR_ADD, .type = TYPE_INT, INPUTS(held, int_constant(b, 1))});
    Node *next = block_insert(graph, body, &more->next,
                              &(Node){.op = IR_AND, .type = TYPE_INT, INPUTS(more, int_constant(b, TURNS - 1))});
    held->inputs[0] = int_constant(b, 0);
    held->inputs[1] = next;
    unlock_on_exit(loop, &found, held);
    make_conditional(graph, found.locking, held);
    make_conditional(graph, found.unlocking, next);

    Node *jump = block_take_last(latch);
    Node *poll = node_new(
        graph, &(Node){.op = IR_STUB, .stub = STUB_POLL, .is_inlined = true, .is_conditional = true, INPUTS(next)});
    poll->state = loop_state_on_edge(loop, 1);
    block_append(latch, poll);
    block_append(latch, jump);
    node_discard(loop->header->first);
}
