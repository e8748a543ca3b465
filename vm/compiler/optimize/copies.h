/* Copying a loop that has no calls or inner loops, for peeling, unswitching and unrolling. The functions that take a
 * LoopCopy are called in this order. The copy shares the loop's exits. */
#pragma once
#include "vm/compiler/optimize/loop.h"

typedef struct {
    Loop *loop;
    Graph *graph;
    VEC(Block *) region; /* The loop's blocks, and then one on each exit edge. */
    Block **blocks;      /* The copy of each of those. */
    Node **copies;       /* By id. */
    Node ***reaching;    /* By id and then block index: what stands for a value of the loop after it. Made on demand. */
    uint32_t id_count;
} LoopCopy;

/* The preheader must have its jump. */
LoopCopy loop_copy_start(Loop *loop);
/* `copies` must have what stands for the header's phis. The copy gets that `share` of the runs, and the loop keeps the
 * `rest`. */
void loop_copy_blocks(LoopCopy *copy, float share, float rest);
static inline Node *loop_copy_of(const LoopCopy *copy, Node *value) {
    value = node_resolved(value);
    return copy->copies[value->id] ?: value;
}
/* Lists the copy and then the loop, each after its new preheader. The copy may have none. */
void loop_copy_place(const LoopCopy *copy, Block *copy_preheader, Block *preheader);
/* Lets the code after the loop use the values of both. */
void loop_copy_finish(LoopCopy *copy);

/* Ends `preheader` with a jump that takes the place of the way in. */
void loop_enter_from(Graph *graph, Block *preheader, Block *header);
/* Whether `end` is a branch whose arms have no exits, so that the code after the loop does not change with them. */
bool loop_may_drop_either_arm(const Loop *loop, const Node *end);

/* peeling.c: copies the next turn ahead of the loop, which gets a new preheader. The result's `region` is gone. */
LoopCopy loop_peel(Loop *loop, float share, float rest);
