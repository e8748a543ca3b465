/* What the passes know about locking. */
#pragma once
#include "vm/compiler/ir.h"

/* By how much `node` changes the number of times that its input is locked. */
static inline int lock_step(const Node *node) {
    return node->op == IR_STUB ? (node->stub == STUB_LOCK) - (node->stub == STUB_UNLOCK) : 0;
}
/* Whether all paths to a place have locked `object` equally often, and none unlocks what it has not locked. */
bool locks_are_balanced(Graph *graph, const Node *object);
/* Keeps a lock that would be released and straight away taken again. True if it has, and the graph needs pruning. */
bool locks_coarsen(Graph *graph);
