/* Conditional branches, and what their profiles say. */
#include "vm/compiler/parse/builder.h"
#include <sys/param.h>

/* A loop is taken to turn only a few times, so its exits must be as likely for the code after it to count. */
static const float LEAST_EXIT_LIKELIHOOD = 0.1F, UNPROFILED_TURNS = 8;

static const ProfileCell *cell_at(const Scope *scope, uint32_t bci) { return &scope->profile->cells[bci / 3]; }

static bool has_counts(ProfileCell cell) { return cell.taken || cell.fallen; }

/* Zero unless the block ends in a conditional branch. */
static ProfileCell counts_after(const Scope *scope, const FlowBlock *block) {
    return scope->profile && op_is_conditional(scope->insn.code[block->last]) ? *cell_at(scope, block->last)
                                                                              : (ProfileCell){0};
}

static bool leaves_loop(const FlowBlock *block, const FlowBlock *header) {
    return block->order > header->loop_end || !block->successor_count;
}

float profiled_turns(Builder *b) {
    const Scope *scope = b->scope;
    const FlowBlock *header = scope->block;
    const ProfileCell first = counts_after(scope, header);
    if (!has_counts(first)) return UNPROFILED_TURNS;
    float exits = 0;
    for (uint32_t order = header->order; order <= header->loop_end; order++) {
        const FlowBlock *block = scope->flow.order[order];
        const ProfileCell cell = counts_after(scope, block);
        if (cell.taken && leaves_loop(block->successors[0], header)) exits += cell.taken;
        if (cell.fallen && leaves_loop(block->successors[1], header)) exits += cell.fallen;
        b->graph->budget.work += sizeof *block;
    }
    return MAX((float)(first.taken + first.fallen) / MAX(exits, LEAST_EXIT_LIKELIHOOD), 1);
}

bool loop_has_turned(const Builder *b) {
    const Scope *scope = b->scope;
    const FlowBlock *header = scope->block;
    bool *has_run = GRAPH_NEW(b->graph, bool, header->loop_end - header->order + 1);
    has_run[0] = true;
    for (uint32_t order = header->order; order <= header->loop_end; order++) {
        const FlowBlock *block = scope->flow.order[order];
        const ProfileCell cell = counts_after(scope, block);
        for (uint32_t i = 0; has_run[order - header->order] && i < block->successor_count; i++) {
            const FlowBlock *next = block->successors[i];
            if (has_counts(cell) && !(i ? cell.fallen : cell.taken)) continue;
            if (next == header) return true;
            if (next->order > order && next->order <= header->loop_end) has_run[next->order - header->order] = true;
        }
    }
    return false;
}

float counted_turns(float profiled) { return MIN(profiled, 1 / LEAST_EXIT_LIKELIHOOD); }

static Test pop_test(Builder *b, Opcode op) {
    Node *top = pop(b, TYPE_INT);
    if (op >= OP_ifnull) return (Test){op - OP_ifnull, top, constant(b, TYPE_REF, 0), false};
    if (op < OP_if_icmpeq) return (Test){op - OP_ifeq, top, int_constant(b, 0), false};
    return (Test){(op - OP_if_icmpeq) % (IF_LE + 1), pop(b, TYPE_INT), top, false};
}

static float likelihood_of_taking(const Scope *scope, const FlowBlock *taken, const FlowBlock *fallen) {
    const ProfileCell cell = counts_after(scope, scope->block);
    if (!has_counts(cell)) return taken->only_throws == fallen->only_throws ? 0.5F : fallen->only_throws;
    const float seen = (float)cell.taken / (float)(cell.taken + cell.fallen);
    const uint32_t loop_end = scope->block->loop_end;
    if (cell.taken && taken->order > loop_end && seen < LEAST_EXIT_LIKELIHOOD) return LEAST_EXIT_LIKELIHOOD;
    if (cell.fallen && fallen->order > loop_end && seen > 1 - LEAST_EXIT_LIKELIHOOD) return 1 - LEAST_EXIT_LIKELIHOOD;
    return seen;
}

float likelihood_of_true(const Builder *b) {
    const Scope *scope = b->scope;
    const Opcode next = scope->insn.code[scope->insn.next_bci];
    if (!scope->profile || scope->insn.op != OP_instanceof || (next != OP_ifeq && next != OP_ifne)) return 0.5F;
    const ProfileCell cell = *cell_at(scope, scope->insn.next_bci);
    return has_counts(cell) ? (float)(next == OP_ifne ? cell.taken : cell.fallen) / (float)(cell.taken + cell.fallen)
                            : 0.5F;
}

/* Leaves the way that was never taken to the interpreter, which executes the branch again and so counts it. Any
 * result of a comparison that goes that way will do for it, which spares computing the real one. */
static void speculate(Builder *b, Test expected, uint32_t bci) {
    static const int8_t failing_sign[] = {
        [IF_EQ] = 1, [IF_NE] = 0, [IF_LT] = 0, [IF_GE] = -1, [IF_GT] = 0, [IF_LE] = 1};
    Scope *scope = b->scope;
    if (scope->insn.op < OP_if_icmpeq) scope->slots[scope->top] = int_constant(b, failing_sign[expected.condition]);
    check(b, expected, STATE_OUTDATED, 0);
    jump(b, bci);
}

/* The interpreter takes over at the start of `doomed`, which needs no block of its own. False, with nothing done, if
 * that has happened before. */
static bool rule_out(Builder *b, Test expected, const FlowBlock *doomed, uint32_t bci) {
    const uint32_t current = b->scope->insn.bci;
    move_to(b, doomed->start);
    const bool is_ruled_out = !has_trapped_here(b);
    if (is_ruled_out) check(b, expected, STATE_THROWING, 0);
    move_to(b, current);
    if (is_ruled_out) jump(b, bci);
    return is_ruled_out;
}

void parse_branch(Builder *b) {
    const Scope *scope = b->scope;
    const FlowBlock *taken = flow_block_at(&scope->flow, insn_target(&scope->insn)), *fallen = scope->block + 1;
    const Test test = pop_test(b, scope->insn.op);
    const float likelihood = likelihood_of_taking(scope, taken, fallen);
    const bool is_taken = likelihood >= 1, is_one_way = is_taken || likelihood <= 0;
    const Verdict verdict = is_one_way ? decide(b, (Test[]){test}) : MAYBE;
    /* A predicate's result has led here, to a way that this caller has never taken. */
    if (verdict == !is_taken && b->graph->request.speculates && !(is_taken ? fallen : taken)->only_throws &&
        has_counts(counts_after(scope, scope->block)))
        return trap(b, STATE_OUTDATED);
    if (is_one_way && verdict == MAYBE) {
        const FlowBlock *usual = is_taken ? taken : fallen, *other = is_taken ? fallen : taken;
        const Test expected = is_taken ? test : test_negated(test);
        if (other->only_throws && rule_out(b, expected, other, usual->start)) return;
        if (!other->only_throws && b->graph->request.speculates) return speculate(b, expected, usual->start);
    }
    const Fork fork = fork_on(b, test, likelihood);
    if (enter_fork(b, &fork, fork.no)) jump(b, fallen->start);
    if (enter_fork(b, &fork, fork.yes)) jump(b, taken->start);
}
