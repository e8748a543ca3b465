/* Switches, as tables and trees of tests. */
#include "vm/compiler/parse/builder.h"

enum { LEAST_TABLE_RANGES = 6, MOST_TABLE_ENTRIES_PER_RANGE = 4, MOST_FAVOURITES = 2 };
/* A case that takes this share of the keys is tested for first. */
static const float FAVOURITE_SHARE = 0.4F;

/* The keys from `first` up to the next range's go to one place. */
typedef struct {
    int64_t first;
    uint32_t target;
    float weight;
} Range;

static uint32_t add_range(Range *ranges, uint32_t count, Range range) {
    if (count && ranges[count - 1].first == range.first) count--;
    if (count && ranges[count - 1].target == range.target)
        ranges[count - 1].weight += range.weight;
    else
        ranges[count++] = range;
    return count;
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
    const Fork fork = fork_on(b, test, share(weight_of(ranges + 1, inner), weight_of(ranges, count)));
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

/* How often each way was taken. Without a profile they are all alike. */
static float *weights_of_ways(Builder *b, uint32_t way_count) {
    const Scope *scope = b->scope;
    float *weights = GRAPH_NEW(b->graph, float, way_count), total = 0;
    const ProfileCell *cells = scope->profile ? &scope->profile->cells[scope->insn.bci / 3] : NULL;
    for (uint32_t way = 0; cells && way < way_count; way++) total += weights[way] = cells[way].taken;
    for (uint32_t way = 0; total <= 0 && way < way_count; way++) weights[way] = 1;
    return weights;
}

/* Takes the case out of `weights`. False if no key is left for the others. */
static bool test_favourite(Builder *b, const Insn *insn, Node *key, float *weights) {
    uint32_t best = 0;
    float total = weights[0];
    for (uint32_t way = 1; way <= insn_case_count(insn); way++) {
        total += weights[way];
        if (!best || weights[way] > weights[best]) best = way;
    }
    if (weights[best] < total * FAVOURITE_SHARE || weights[best] <= 1) return true;
    const Fork fork =
        fork_on(b, (Test){IF_EQ, key, int_constant(b, insn_case_key(insn, best - 1)), false}, weights[best] / total);
    weights[best] = 0;
    if (enter_fork(b, &fork, fork.yes)) jump(b, insn_way_target(insn, best));
    return enter_fork(b, &fork, fork.no);
}

/* The default's weight is shared among the gaps between the cases. */
static uint32_t find_ranges(const Insn *insn, const float *weights, Range *ranges) {
    const uint32_t case_count = insn_case_count(insn), otherwise = insn_default_target(insn);
    uint32_t count = add_range(ranges, 0, (Range){INT32_MIN, otherwise, 0}), gaps = 0;
    for (uint32_t i = 0; i < case_count; i++) {
        const int64_t key = insn_case_key(insn, i);
        count = add_range(ranges, count, (Range){key, insn_case_target(insn, i), weights[i + 1]});
        const bool is_last_in_row = i + 1 < case_count ? insn_case_key(insn, i + 1) > key + 1 : key < INT32_MAX;
        if (is_last_in_row) count = add_range(ranges, count, (Range){key + 1, otherwise, 0});
    }
    for (uint32_t i = 0; i < count; i++) gaps += ranges[i].target == otherwise;
    for (uint32_t i = 0; i < count; i++)
        if (ranges[i].target == otherwise) ranges[i].weight += weights[0] / (float)gaps;
    return count;
}

void parse_switch(Builder *b) {
    const Insn insn = b->scope->insn;
    Node *key = pop(b, TYPE_INT);
    if (node_is_number(key)) return jump(b, insn_way_target(&insn, insn_switch_way(&insn, (int32_t)key->bits)));
    const uint32_t case_count = insn_case_count(&insn);
    float *weights = weights_of_ways(b, case_count + 1);
    for (int i = 0; i < MOST_FAVOURITES && case_count > 2 && deserves_long_code(b); i++)
        if (!test_favourite(b, &insn, key, weights)) return;
    Range *ranges = GRAPH_NEW(b->graph, Range, 2 * (size_t)case_count + 1);
    dispatch(b, key, ranges, find_ranges(&insn, weights, ranges));
}
