/* What the files that optimize loops share. They work on one natural loop at a time, which is entered only from its
 * preheader, the block before its header. Code that leaves the loop goes to the end of that block.
 *
 * A test that is moved there is a speculation: it may fail where the loop would have ended, or branched, before it came
 * to that test. So it deoptimizes to the start of the loop, and the method's next version leaves the tests in. */
#pragma once
#include "vm/compiler/parse/builder.h"
#include "vm/compiler/passes.h"

typedef struct {
    Builder b; /* Stands in the preheader, whose jump has been taken off. */
    Block *header;
    Node *jump;          /* That of the preheader. */
    VEC(Block *) blocks; /* In the graph's order. */
    VEC(const Node *) stores;
    uint32_t changed_memory; /* By anything else: a bit for each MemoryKind. */
    int copies_left;         /* This and the next, in nodes, are for all loops of the graph. */
    uint32_t room_to_unroll;
    bool has_calls_or_loops;
    bool may_collect; /* Elsewhere than at its poll. */
} Loop;

static inline bool loop_holds(const Loop *loop, const Block *block) { return block->loop == loop->header; }
static inline bool is_invariant(const Loop *loop, const Node *value) {
    return !value->block || !loop_holds(loop, value->block);
}

/* For a branch that may leave the loop. */
static inline uint32_t loop_staying_successor(const Loop *loop, const Node *branch) {
    return !loop_holds(loop, branch->block->successors[0]);
}

/* loops.c */

/* Gives it its jump again. */
void loop_close_preheader(Loop *loop);
void loop_scale_frequencies(const Loop *loop, float factor);
/* In nodes that take time. */
uint32_t loop_size(const Loop *loop);
/* Whether `block` dominates each back edge. */
bool loop_always_runs(const Loop *loop, const Block *block);
/* Makes sure in the preheader that `test` holds. False, with nothing done, if that would be a forbidden speculation. */
bool loop_require(Loop *loop, Test test);
/* The state at the header, in terms of the values that come along its predecessor number `edge`. */
FrameState *loop_state_on_edge(const Loop *loop, uint32_t edge);
/* For integers. */
Node *loop_select(Builder *b, Test test, Node *yes, Node *no);

/* invariants.c */

/* Sets Node.guards throughout. */
void find_guards(Graph *graph);
/* Moves out what is the same on every turn. */
void loop_hoist_invariants(Loop *loop);
bool loop_may_hoist_branch(const Loop *loop, Node *branch);
/* Replaces the loads of what the previous turn has stored. The loop has no inner ones. */
void loop_carry_fields(Loop *loop);
/* For a phi of a header: the store of the field that it carries, or NULL. */
static inline const Node *carried_store(const Node *phi) { return phi->link; }
/* Whether each turn still makes the same test. */
bool loop_repeats_test(const Loop *loop);
/* Drops what each turn repeats of a peeled one, which has `copies` of the loop's nodes by id. */
void loop_reuse_first_turn(const Loop *loop, Node *const *copies);

/* peeling.c */

/* The preheader must have its jump. Gives the loop a new preheader. */
void loop_peel_tests(Loop *loop);

/* unswitching.c */

/* A branch that is worth two versions of the loop, or NULL. */
Node *loop_find_switch(const Loop *loop);
/* The preheader must have its jump. Returns the header of the other version, or NULL if the way is known. `loop` and
 * the guards are then out of date. */
Block *loop_unswitch(Loop *loop, Node *branch);

/* counted_loops.c */

typedef struct {
    const Node *phi;
    int64_t step, offset; /* What is compared is the phi plus `offset`. That is "the counter" from here on. */
    Test test;            /* For staying in the loop. */
    Node *tester;
    Node *initial;      /* Of its own type. */
    Node *first, *last; /* Longs. */
} Counter;

static inline bool counter_is_inclusive(const Counter *counter) {
    return counter->test.condition == IF_LE || counter->test.condition == IF_GE;
}

static inline Test counter_first_test(const Counter *counter) {
    return (Test){counter->test.condition, counter->initial, counter->test.right, false};
}
/* After that many turns. */
static inline Node *advanced(Builder *b, Node *value, int64_t step, Node *turns) {
    return binary(b, IR_ADD, value, binary_with(b, IR_MUL, convert(b, turns, value->type), step));
}

/* factor * counter + invariant + constant, wrapping around as its type does. */
typedef struct {
    JavaType type;
    int64_t factor, constant;
    Node *invariant; /* May be NULL. */
} Linear;

/* Takes the constants out of a sum, and adds them to `sum`. */
Node *without_constants(Node *value, int64_t *sum);
/* 0 unless `value` is one of the loop's phis, and changes by the same small amount on each back edge. */
int64_t loop_step_of(const Loop *loop, const Node *value);
bool loop_find_counter(Loop *loop, Counter *counter);
/* That the counter meets its limit before it could wrap around. */
bool loop_require_steady(Loop *loop, const Counter *counter);
/* The number, from 0, of the last turn that passes, if the first one does and the counter is steady. A long without a
 * sign. NULL if it cannot be computed. */
Node *counter_last_turn(Builder *b, const Counter *counter);
/* For the turns that pass the counter's test. May add to the preheader, even if it fails. */
bool loop_find_linear(Loop *loop, const Counter *counter, Node *value, Linear *result);
/* Where the counter has that value. */
Node *linear_value(Builder *b, const Linear *term, Node *counter);
void loop_remove_range_checks(Loop *loop, const Counter *counter);

/* addresses.c */

/* Lets an access to a neighbour of an earlier element use that one's index. */
void loop_share_indexes(Loop *loop, const Counter *counter);
/* After that: makes one store of those that write an int or a long byte by byte. */
void loop_merge_stores(const Loop *loop);
/* For a loop that polls only from `renewal`, which may be NULL. An array's address then stands in for its reference,
 * and saves an instruction. */
void loop_address_arrays_directly(Loop *loop, Block *renewal);

/* prefetching.c */

void loop_prefetch_objects(const Loop *loop);

/* The rest is for loops whose turns take a bounded time. */

/* skipping.c */

/* Whether a turn that passes the counter's test can do without `node`, but for its value. */
bool loop_may_skip(const Loop *loop, const Counter *counter, const Node *node);
/* True, with the preheader closed, if the loop only counts. */
bool loop_skip_turns(Loop *loop, const Counter *counter);

/* unrolling.c */

/* For a loop whose first turn fails the counter's test, which is a branch. The preheader must have its jump. */
void loop_dissolve(Loop *loop, const Counter *counter);
/* True, with the preheader closed, if copies of all turns have replaced the loop. */
bool loop_unroll_fully(Loop *loop, const Counter *counter);
/* How many copies of the body a main loop should have. 0 for none. */
uint32_t loop_choose_unrolling(Loop *loop, const Counter *counter);
/* Whether it should get a main loop of one copy, just because that tests first. */
bool loop_should_rotate(Loop *loop, const Counter *counter);
/* Returns the header of the main loop. Both loops have closed preheaders, and `counter` is out of date. */
Block *loop_unroll(Loop *loop, const Counter *counter, uint32_t copies);

/* strips.c */

/* False if the loop must stay scalar. Otherwise it has lost its poll too. */
bool loop_vectorize(Loop *loop, const Counter *counter);
void loop_remove_poll(Loop *loop, const Counter *counter);

/* locked_loops.c */

/* For a counted loop without calls or inner loops, that still has its poll. */
void loop_keep_lock(Loop *loop);

/* vectorize.c */

typedef struct VectorPlan VectorPlan;

/* NULL if the loop must stay scalar. It has lost its range checks, and is still to be given strips. */
VectorPlan *vector_plan(Loop *loop, const Counter *counter, int64_t most_turns);
uint32_t vector_lanes(const VectorPlan *plan);
/* Whether the last turn must be left to the scalar loop. */
bool vector_reads_ahead(const VectorPlan *plan);
/* Runs turns from the current one on, which has passed its test. See vector.h for `turns`. Returns how many
 * have run: those, or fewer. */
Node *vector_run(VectorPlan *plan, Builder *b, Node *turns);
/* What a phi of the header is after that, or NULL if it has a step. */
Node *vector_reduce(const VectorPlan *plan, Builder *b, Node *phi);
