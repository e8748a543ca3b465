/* What the files that optimize loops share. Code that leaves a loop goes to the end of the block before its header. A
 * test there traps to the start of the loop; once that has happened, the method's next version leaves its tests in. */
#pragma once
#include "vm/compiler/parse/builder.h"

typedef struct {
    Builder b; /* Stands in the block before the header. */
    Block *header;
    const FrameState *entry_state; /* NULL if no test may be added. */
    VEC(Block *) blocks;           /* In the graph's order. */
    const Block **headers;         /* By block index: that of the last loop found to hold the block. */
    uint32_t changed_memory;
    bool has_calls_or_loops, may_collect;
} Loop;

static inline bool loop_holds(const Loop *loop, const Block *block) {
    return loop->headers[block->index] == loop->header;
}
static inline bool is_invariant(const Loop *loop, const Node *value) {
    return !value->block || !loop_holds(loop, value->block);
}

/* Makes sure before the loop that `test` holds. False, with nothing done, if that would take a test and none may be
 * added. */
bool loop_require(Loop *loop, Test test);

/* Moves out what is the same on every turn. */
void loop_hoist_invariants(Loop *loop);
/* Replaces the tests of a counter with tests of its first and last values. True if the loop turns no more often than
 * some array is long. */
bool loop_remove_range_checks(Loop *loop);
