/* The shape of one method's bytecode: basic blocks, their order, loops and live locals. */
#pragma once
#include "base/bits.h"
#include "ram_class.h"

typedef struct FlowBlock {
    uint32_t start, last, end; /* Bytecode indexes; `last` is that of its last instruction. */
    uint32_t successor_count;
    struct FlowBlock **successors; /* Its handlers come last, if the flow reaches them. */
    Bits *live_in, *live_out, *stored;
    Bits *handler_live; /* What its handlers read. */
    Bits *loop_stored;  /* A loop header: what the loop may change. NULL when that could be anything. */
    Bits *maybe_unset;  /* With Flow.keeps_references: what may hold no reference at its start. */
    bool has_types;     /* That analysis has reached it. */
    bool is_covered;    /* By a handler. */
    bool is_loop_header;
    bool only_throws; /* Every path from here soon leaves the method by athrow. */
    bool may_return;  /* Some path from here returns, perhaps through a handler. Known only if there are handlers. */
    bool may_recover; /* One of its handlers may return. */
    bool is_reachable;
    uint8_t visit;
    uint32_t order;    /* In Flow.order. */
    uint32_t loop_end; /* The last order within the innermost loop around it; UINT32_MAX outside loops. */
    uint32_t unordered_predecessors;
    struct FlowBlock *dominator;
} FlowBlock;

typedef struct {
    const MethodBody *body;
    FlowBlock *blocks; /* By bytecode index. */
    FlowBlock **order; /* Those reachable, each after its predecessors but the back edges. */
    uint16_t *block_index;
    uint32_t block_count, order_count, words;
    bool is_irreducible, has_subroutines;
    bool reaches_handlers, keeps_references;
} Flow;

typedef struct {
    bool reaches_handlers; /* A block's handlers count among its successors. */
    bool keeps_references; /* A local is live wherever it holds a reference on every path, read or not. */
} FlowOptions;

/* Finds the blocks and their live locals. False if the method is too large. */
bool flow_find_liveness(Budget *budget, const MethodBody *body, FlowOptions options, Flow *flow);
/* Also orders the blocks, from the one at `entry_bci`. */
bool flow_analyze(Budget *budget, const MethodBody *body, uint32_t entry_bci, FlowOptions options, Flow *flow);

static inline FlowBlock *flow_block_at(const Flow *flow, uint32_t bci) { return &flow->blocks[flow->block_index[bci]]; }

/* The locals that may be read from the instruction at `bci` on. Only the first slot of a long or double counts. */
const Bits *flow_live_at(Budget *budget, const Flow *flow, const FlowBlock *block, uint32_t bci);
/* The type of a local that is live into `block`, in a method without subroutines. */
JavaType flow_local_type(Budget *budget, const Flow *flow, FlowBlock *block, uint32_t local);
