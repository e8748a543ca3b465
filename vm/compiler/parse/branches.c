/* Conditional branches and switches. */
#include "vm/compiler/parse/builder.h"

/* A loop is taken to turn only a few times, so its exits must be as likely for the code after it to count. */
static const float LEAST_EXIT_LIKELIHOOD = 0.1F, UNPROFILED_TURNS = 8;
enum { LEAST_TABLE_RANGES = 6, MOST_TABLE_ENTRIES_PER_RANGE = 4 };

static const ProfileCell *cell_at(const Scope *scope, uint32_t bci) { return &scope->profile->cells[bci / 3]; }

static bool is_conditional(Opcode op) { return (op_info[op].flags & (OPF_BRANCH | OPF_STOPS)) == OPF_BRANCH; }

/* Zero unless the block ends in a conditional branch. */
static ProfileCell counts_after(const Scope *scope, const FlowBlock *block) {
    return is_conditional(scope->insn.code[block->last]) ? *cell_at(scope, block->last) : (ProfileCell){0};
}

static bool leaves_loop(const FlowBlock *block, const FlowBlock *header) {
    return block->order > header->loop_end || !block->successor_count;
}

float expected_turns(Builder *b) {
    const Scope *scope = b->scope;
    const FlowBlock *header = scope->block;
    const ProfileCell first = scope->profile ? counts_after(scope, header) : (ProfileCell){0};
    if (!first.taken && !first.fallen) return UNPROFILED_TURNS;
    float exits = 0;
    for (uint32_t order = header->order; order <= header->loop_end; order++) {
        const FlowBlock *block = scope->flow.order[order];
        const ProfileCell cell = counts_after(scope, block);
        if (cell.taken && leaves_loop(block->successors[0], header)) exits += cell.taken;
        if (cell.fallen && leaves_loop(block->successors[1], header)) exits += cell.fallen;
        b->graph->work += sizeof *block;
    }
    const float exit_likelihood = exits / (float)(first.taken + first.fallen);
    return 1 / (exit_likelihood > 1                       ? 1
                : exit_likelihood < LEAST_EXIT_LIKELIHOOD ? LEAST_EXIT_LIKELIHOOD
                                                          : exit_likelihood);
}

static Test pop_test(Builder *b, Opcode op) {
    Node *top = pop(b, TYPE_INT);
    if (op >= OP_ifnull) return (Test){op - OP_ifnull, top, constant(b, TYPE_REF, 0), false};
    if (op < OP_if_icmpeq) return (Test){op - OP_ifeq, top, int_constant(b, 0), false};
    return (Test){(op - OP_if_icmpeq) % (IF_LE + 1), pop(b, TYPE_INT), top, false};
}

static float likelihood_of_taking(const Scope *scope, const FlowBlock *taken, const FlowBlock *fallen) {
    const ProfileCell cell = scope->profile ? *cell_at(scope, scope->insn.bci) : (ProfileCell){0};
    if (!cell.taken && !cell.fallen) return taken->only_throws == fallen->only_throws ? 0.5F : fallen->only_throws;
    const float seen = (float)cell.taken / (float)(cell.taken + cell.fallen);
    const uint32_t loop_end = scope->block->loop_end;
    if (cell.taken && taken->order > loop_end && seen < LEAST_EXIT_LIKELIHOOD) return LEAST_EXIT_LIKELIHOOD;
    if (cell.fallen && fallen->order > loop_end && seen > 1 - LEAST_EXIT_LIKELIHOOD) return 1 - LEAST_EXIT_LIKELIHOOD;
    return seen;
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

/* The interpreter takes over at the start of `doomed`, which needs no block of its own. */
static void rule_out(Builder *b, Test expected, const FlowBlock *doomed, uint32_t bci) {
    const uint32_t current = b->scope->insn.bci;
    move_to(b, doomed->start);
    check(b, expected, STATE_DOOMED, 0);
    move_to(b, current);
    jump(b, bci);
}

void parse_branch(Builder *b) {
    const Scope *scope = b->scope;
    const FlowBlock *taken = flow_block_at(&scope->flow, insn_target(&scope->insn)), *fallen = scope->block + 1;
    const Test test = pop_test(b, scope->insn.op);
    const float likelihood = likelihood_of_taking(scope, taken, fallen);
    if ((likelihood <= 0 || likelihood >= 1) && decide(b, (Test[]){test}) == MAYBE) {
        const bool is_taken = likelihood >= 1;
        const FlowBlock *usual = is_taken ? taken : fallen, *other = is_taken ? fallen : taken;
        const Test expected = is_taken ? test : test_negated(test);
        if (other->only_throws) return rule_out(b, expected, other, usual->start);
        if (b->graph->request.speculates) return speculate(b, expected, usual->start);
    }
    const Fork fork = fork_on(b, test, likelihood);
    if (enter_fork(b, &fork, fork.no)) jump(b, fallen->start);
    if (enter_fork(b, &fork, fork.yes)) jump(b, taken->start);
}

/* The keys from `first` up to the next range's go to one place. */
typedef struct {
    int64_t first;
    uint32_t target;
    float weight;
} Range;

/* Switches have no profile of their own, but the first call or branch of a case shows whether it ran. */
static bool never_ran(const Scope *scope, uint32_t bci) {
    const FlowBlock *block = flow_block_at(&scope->flow, bci);
    for (int budget = 16; scope->profile && bci < block->end && budget--;) {
        const Insn insn = insn_at(scope->insn.code, bci);
        const bool is_invoke = insn.op >= OP_invokevirtual && insn.op <= OP_invokedynamic;
        if (is_invoke || is_conditional(insn.op)) return !cell_at(scope, bci)->receiver.offset;
        bci = insn.next_bci;
    }
    return false;
}

static uint32_t add_range(const Scope *scope, Range *ranges, uint32_t count, int64_t first, uint32_t target) {
    if (count && ranges[count - 1].first == first) count--;
    if (count && ranges[count - 1].target == target) return count;
    ranges[count] = (Range){first, target, never_ran(scope, target) ? 0 : 1};
    return count + 1;
}

static float weight_of(const Range *ranges, uint32_t count) {
    float sum = 0;
    for (uint32_t i = 0; i < count; i++) sum += ranges[i].weight;
    return sum;
}

static float share(float part, float whole) { return whole > 0 ? part / whole : 0.5F; }

/* The key is known to lie within the ranges, and `ranges[count].first` is where they end. */
static void dispatch_by_table(Builder *b, Node *index, const Range *ranges, uint32_t count) {
    const int64_t low = ranges[0].first, size = ranges[count].first - low;
    const float total = weight_of(ranges, count);
    uint32_t *cases = GRAPH_NEW(b->graph, uint32_t, (size_t)size);
    append(b, &(Node){.op = IR_SWITCH, .bits = size, .cases = cases, INPUTS(index)});
    Block *from = b->block;
    const Fork fork = {.memory = b->memory};
    from->successors = GRAPH_NEW(b->graph, Block *, count);
    for (uint32_t i = 0; i < count; i++) {
        for (int64_t key = ranges[i].first; key < ranges[i + 1].first; key++) cases[key - low] = i;
        enter_fork(b, &fork, successor_new(b, from, share(ranges[i].weight, total)));
        jump(b, ranges[i].target);
    }
}

/* When the outer ranges share a target, one test tells them from those between. */
static bool dispatch_inner(Builder *b, Node *key, const Range *ranges, uint32_t count) {
    const uint32_t inner = count - 2;
    const int64_t size = ranges[count - 1].first - ranges[1].first;
    const bool is_table = inner >= LEAST_TABLE_RANGES && size <= (int64_t)inner * MOST_TABLE_ENTRIES_PER_RANGE;
    if (ranges[0].target != ranges[count - 1].target || !(is_table || inner == 1)) return false;
    Node *index = size == 1 ? NULL : binary_with(b, IR_SUB, key, ranges[1].first);
    const Test test = index ? (Test){IF_BELOW, index, constant(b, TYPE_INT, size), false}
                            : (Test){IF_EQ, key, constant(b, TYPE_INT, ranges[1].first), false};
    const Fork fork = fork_on(b, test, share(weight_of(ranges + 1, inner), weight_of(ranges, count - 1)));
    if (enter_fork(b, &fork, fork.yes))
        is_table ? dispatch_by_table(b, index, ranges + 1, inner) : jump(b, ranges[1].target);
    if (enter_fork(b, &fork, fork.no)) jump(b, ranges[0].target);
    return true;
}

static void dispatch(Builder *b, Node *key, const Range *ranges, uint32_t count) {
    if (count == 1) return jump(b, ranges[0].target);
    if (count > 2 && dispatch_inner(b, key, ranges, count)) return;
    /* Between sparse keys lies the default. Both halves keep it, so that each can end in a test for one key. */
    const uint32_t half = count > 3 ? count / 2 | 1 : count / 2;
    const uint32_t upper =
        count > 4 && ranges[half - 1].target == ranges[count - 1].target && half > 1 ? half - 1 : half;
    const Test test = {IF_LT, key, constant(b, TYPE_INT, ranges[half].first), false};
    const Fork fork = fork_on(b, test, share(weight_of(ranges, half), weight_of(ranges, count)));
    if (enter_fork(b, &fork, fork.yes)) dispatch(b, key, ranges, half);
    if (enter_fork(b, &fork, fork.no)) dispatch(b, key, ranges + upper, count - upper);
}

void parse_switch(Builder *b) {
    const Insn insn = b->scope->insn;
    Node *key = pop(b, TYPE_INT);
    if (node_is_number(key)) return jump(b, insn_switch_target(&insn, (int32_t)key->bits));
    const uint32_t case_count = insn_case_count(&insn), otherwise = insn_default_target(&insn);
    Range *ranges = GRAPH_NEW(b->graph, Range, 2 * (size_t)case_count + 1);
    uint32_t count = add_range(b->scope, ranges, 0, INT32_MIN, otherwise);
    for (uint32_t i = 0; i < case_count; i++) {
        const int64_t value = insn_case_key(&insn, i);
        count = add_range(b->scope, ranges, count, value, insn_case_target(&insn, i));
        if (value < INT32_MAX) count = add_range(b->scope, ranges, count, value + 1, otherwise);
    }
    dispatch(b, key, ranges, count);
}
