/* The compiler's graph: SSA nodes, in order, in basic blocks. It has no critical edges, and only branches lead to
 * handlers. A loop's header has the way in as its first predecessor, and the back edges as the others.
 *
 * Passes may change it until pass_give_phi_inputs: replace or discard nodes, and split, copy and rewire blocks.
 * Everything lives in the graph's arena and belongs to one thread. */
#pragma once
#include "base/bits.h"
#include "base/memory.h"
#include "hierarchy.h"
#include "ram_class.h"
#include "vm/code/stub_list.h"
#include "vm/compiler/frame_state.h"
#include "vm/compiler/request.h"
#include <stdio.h>

typedef struct Block Block;

enum { IRF_EFFECT = 1 /* Stays though nothing uses it. */, IRF_COMMUTES = 2 };

#define IR_OPS(X)                                                                                                    \
    X(CONSTANT, 0) /* `bits`, or the space offset `link`. In no block. */                                            \
    X(PARAMETER, 0)                                                                                                  \
    X(NOTHING, 0) /* What is left of a node until it is pruned. */                                                   \
    X(PHI, 0)                                                                                                        \
    X(ADD, IRF_COMMUTES)                                                                                             \
    X(SUB, 0)                                                                                                        \
    X(MUL, IRF_COMMUTES)                                                                                             \
    X(MUL_HIGH, IRF_COMMUTES)                                                                                        \
    X(DIV, 0) /* An integer divisor is not zero. */                                                                  \
    X(REM, 0)                                                                                                        \
    X(AND, IRF_COMMUTES)                                                                                             \
    X(OR, IRF_COMMUTES)                                                                                              \
    X(XOR, IRF_COMMUTES)                                                                                             \
    X(SHL, 0)                                                                                                        \
    X(SHR, 0)                                                                                                        \
    X(USHR, 0)                                                                                                       \
    X(ROTATE_RIGHT, 0)   /* By a constant. */                                                                        \
    X(MIN, IRF_COMMUTES) /* This and the next are as in Math, for floats too. */                                     \
    X(MAX, IRF_COMMUTES)                                                                                             \
    X(COMPRESS_BITS, 0) /* Of the first input, by the mask that is the second. So is the next. */                    \
    X(EXPAND_BITS, 0)                                                                                                \
    X(FMA, 0)     /* The first input times the second, plus the third, rounded once. */                              \
    X(COMPARE, 0) /* -1, 0 or 1; `bits` when unordered. */                                                           \
    X(SELECT, 0)  /* The third input if its `condition` holds of the first two, else the fourth. No floats. */       \
    X(NEG, 0)                                                                                                        \
    X(ABS, 0)                                                                                                        \
    X(SQRT, 0)                                                                                                       \
    X(ROUND, 0) /* A double to a whole one, by the Rounding in `bits`. */                                            \
    X(LEADING_ZEROS, 0)                                                                                              \
    X(TRAILING_ZEROS, 0)                                                                                             \
    X(BIT_COUNT, 0)                                                                                                  \
    X(REVERSE_BYTES, 0)                                                                                              \
    X(CONVERT, 0)     /* As Java does, to `value_type`. */                                                           \
    X(REINTERPRET, 0) /* The same bits as another type; with zeros above them if it is wider. */                     \
    X(VECTOR, 0)      /* An operation of the Vector API. See vector.h. */                                            \
    X(BOX, 0)         /* The object of the class `link` for a vector or mask. Only until pass_remove_boxes. */       \
    X(UNBOX, 0)       /* The reverse, likewise. */                                                                   \
    X(ADDRESS, 0)     /* Of an Unsafe access: object or null, offset. */                                             \
    X(LOAD, 0)        /* This and the next five start with their `address`. A state makes a null check. */           \
    X(STORE, IRF_EFFECT)                                                                                             \
    X(MARK_CARD, IRF_EFFECT)                                                                                         \
    X(EXCHANGE, IRF_EFFECT)                                                                                          \
    X(FETCH_ADD, IRF_EFFECT)                                                                                         \
    X(COMPARE_EXCHANGE, IRF_EFFECT)                                                                                  \
    X(COPY, IRF_EFFECT)     /* To an address, from another, up to MOST_COPIED bytes. They may overlap. */            \
    X(PREFETCH, IRF_EFFECT) /* The object that is `bits` elements after a valid index of an array, if any. */        \
    X(FENCE, IRF_EFFECT)                                                                                             \
    X(VECTOR_LOOP, IRF_EFFECT) /* See vector.h. */                                                                   \
    X(SPILL, IRF_EFFECT)       /* Stores its input to its slot. Only from pass_place_spills on. */                   \
    X(KEEP_ALIVE, IRF_EFFECT)                                                                                        \
    X(CHECK, IRF_EFFECT)  /* Traps unless its `condition` holds. */                                                  \
    X(POLL, IRF_EFFECT)   /* First in the header of a loop that polls on each back edge. Elsewhere see STUB_POLL. */ \
    X(STUB, IRF_EFFECT)   /* One of PRESERVING_STUBS. */                                                             \
    X(CALL, IRF_EFFECT)   /* Leaves nothing in registers. */                                                         \
    X(GOTO, IRF_EFFECT)   /* From pass_give_phi_inputs on, its inputs are those that it gives its target's phis. */  \
    X(BRANCH, IRF_EFFECT) /* To the first successor if its `condition` holds. */                                     \
    X(SWITCH, IRF_EFFECT) /* To successors[cases[input]]; the input is in range. */                                  \
    X(RETURN, IRF_EFFECT)

#define AS_IR_ENUM(name, flags) IR_##name,
typedef enum __attribute__((packed)) { IR_OPS(AS_IR_ENUM) IR_OP_COUNT } IrOp;
extern const uint8_t ir_op_flags[IR_OP_COUNT];

/* The first six are in the order of the bytecodes. Flipping the lowest bit negates one. */
typedef enum __attribute__((packed)) {
    IF_EQ,
    IF_NE,
    IF_LT,
    IF_GE,
    IF_GT,
    IF_LE,
    IF_BELOW,
    IF_NOT_BELOW,
    IF_ABOVE,
    IF_NOT_ABOVE,
} Condition;

enum { MOST_COPIED = 32 };

typedef enum { ROUND_TO_EVEN, ROUND_DOWN, ROUND_UP } Rounding;

/* Each adds the displacement in `bits`. */
typedef enum __attribute__((packed)) {
    AT_OBJECT,      /* reference */
    AT_ELEMENT,     /* reference, index */
    AT_SPACE,       /* space offset */
    AT_RAW,         /* address */
    AT_RAW_ELEMENT, /* address, index */
    AT_THREAD,
} AddressMode;

/* How an access or a fence is ordered against the accesses around it, in the terms of VarHandle. The passes move no
 * store, and neither reuse nor move a load past anything that is not plain. What the processor needs beyond that is
 * the back end's business. */
typedef enum __attribute__((packed)) {
    ORDER_PLAIN,
    ORDER_OPAQUE,  /* Happens every time, but orders nothing else. */
    ORDER_ACQUIRE, /* This load, or for a fence each earlier one, comes before all later accesses. */
    ORDER_RELEASE, /* All earlier accesses come before this store, or for a fence before each later one. */
    ORDER_VOLATILE,
} MemoryOrder;

typedef enum __attribute__((packed)) {
    CALL_DIRECT,             /* To the method `link`. */
    CALL_VIRTUAL,            /* Through the vtable entry `bits` bytes into the receiver's class. */
    CALL_INTERFACE,          /* Selects for the method `link`. */
    CALL_INDIRECT_INTERFACE, /* Selects for the method that is the last input. */
    CALL_FOREIGN,            /* To the C function that is the last input, for the linker `link`. */
    CALL_INDIRECT,           /* To the method that is the last input. */
    CALL_STUB,               /* To the callee stub `bits`. */
    CALL_INTRINSIC,          /* To the C function at `bits` in the runtime table, which neither throws nor collects. */
} CallKind;

/* A value's class is `cls` or, unless exact, a subtype; or it is null. It holds in the blocks that `block` dominates.
 */
typedef struct TypeFact {
    Class *cls;
    bool exact;
    const Block *block; /* NULL: everywhere. */
    const struct TypeFact *older;
} TypeFact;

typedef struct Use {
    uint32_t position;
    const struct Use *later;
} Use;

struct Node {
    IrOp op;
    JavaType type;       /* Int, long, float, double, reference, a vector_type or void. */
    JavaType value_type; /* Of what is accessed or converted to; a narrow one also bounds the result. */
    union {
        uint8_t variant;
        Condition condition; /* For floats, `bits` says whether it holds when they are unordered. */
        AddressMode address;
        CallKind call;
        Stub stub;
    };
    uint8_t memory;    /* IR_LOAD, IR_STORE: the MemoryKind. */
    MemoryOrder order; /* IR_LOAD, IR_STORE, the atomic updates and IR_FENCE. */
    bool is_non_null : 1;
    bool is_never_negative : 1;
    uint8_t stable_dimensions : 2; /* Of a constant array from a @Stable field. */
    bool is_inlined : 1;     /* IR_STUB, or a call that selects by interface: its common case is worth inline code. */
    bool is_conditional : 1; /* IR_STUB: it does nothing unless its last input is zero. */
    bool checks_null : 1;    /* CALL_VIRTUAL */
    bool is_bounds_checked : 1;    /* IR_LOAD of an element: tests of its own array and index make it safe. */
    bool is_used : 1, is_read : 1; /* From pruning: it stays; and that not only for its effect. */
    uint32_t id, input_count;
    Node **inputs;
    int64_t bits; /* An int or float constant is sign-extended. */
    union {
        const void *link;      /* Something in class space or class state. */
        const uint32_t *cases; /* IR_SWITCH: `bits` of them. */
        const struct VectorKernel *kernel;
    };
    FrameState *state;
    Block *block;
    Node *next;
    union {
        struct { /* Until liveness analysis. */
            const TypeFact *facts;
            Node *replacement;
        };
        struct { /* From then on. */
            const Use *uses;
            const Node *phi_user;
        };
    };
    union {
        /* While loops are optimized: the tests of its first two inputs that it must stay behind. See invariants.c. */
        Node *guards[2];
        struct { /* This and all below: from liveness analysis and the allocator. */
            uint32_t position, last_use, live_until;
            uint32_t global; /* Its index in the blocks' live sets; 0 if it stays in its block. */
        };
    };
    uint16_t slot; /* Lies `slot` 4-byte words below the frame pointer. */
    bool is_spilled : 1;
    bool is_spilled_late : 1; /* By IR_SPILL nodes, and not where it is made. */
    int8_t reg;               /* Where it is made. */
    int8_t current_reg;       /* Where it is at the allocator's position. */
    int8_t hint;
    uint8_t reloads;    /* Bit i: input i must first be brought into its register. */
    int8_t *input_regs; /* NO_REGISTER: the constant itself, or the value's slot. */
};

struct Block {
    Node *phis, *first, *last;
    Block **predecessors, **successors;
    uint32_t predecessor_count, successor_count;
    const Block *dominator, *far_dominator; /* The second lets a walk up the tree take logarithmic time. */
    const Block *loop; /* While loops are optimized: the header of the last loop that was found to hold it. */
    uint32_t dominator_depth;
    uint32_t index;          /* In Graph.blocks, once listed. */
    uint32_t changed_memory; /* A bit for each MemoryKind that something other than an IR_STORE may change. */
    float frequency;         /* Estimated runs for each call. */
    float turns;             /* Of the loop that it heads, for each entry, as profiled. */
    bool is_listed, is_loop_header, is_in_loop;
    bool heads_hot_loop; /* Which pass_optimize_loops should work on. */
    bool may_speculate;  /* That it may move that loop's tests ahead of it. */
    bool is_cold;        /* The profile never saw it run. */
    bool is_placed;
    /* From liveness analysis and the allocator. */
    uint32_t start, end, next_call; /* Positions. */
    Bits *live_in, *live_out;
    Node **entry_registers, **exit_registers;
    Node **last_link; /* Where an IR_SPILL for its edge would go. */
    uint32_t
        unstored; /* A bit for each of `exit_registers` whose value no Eviction has put in its slot on some path. */
    const struct Move *moves; /* What its IR_GOTO does, in order. */
    uint32_t move_count;
};

/* A live value loses its register `reg`. An IR_SPILL at `link` would be in time. */
typedef struct {
    Node *value;
    Block *block;
    Node **link;
    int8_t reg;
} Eviction;

typedef struct {
    CompileRequest request;
    Budget budget;
    VEC(Block *) blocks; /* Each after all its predecessors but the back edges. */
    VEC(Block *) layout;
    VEC(InlinedScope) scopes;
    VEC(Dependency) dependencies; /* May repeat. */
    uint32_t node_count;
    bool is_irreducible;           /* Then a block may have more dominators than Block.dominator leads to. */
    bool has_vectors;              /* Values of the Vector API. */
    uint32_t virtual_object_count; /* The numbers up to this stand for removed objects. */
    bool has_head;                 /* From the emitter. See vm/code/machine.h. */
    /* From liveness analysis and the allocator. */
    Node **globals;
    VEC(Eviction) evictions;
    uint32_t live_words, slot_count;
} Graph;

#define GRAPH_NEW(graph, Type, count) BUDGET_NEW(&(graph)->budget, Type, count)
/* Passes give up once this holds. */
static inline bool graph_is_too_large(const Graph *graph) { return budget_is_spent(&graph->budget); }
void graph_release(Graph *graph);

/* A copy of `model` and its inputs, in no block yet. */
Node *node_new(Graph *graph, const Node *model);
#define INPUTS(...) .inputs = (Node *[]){__VA_ARGS__}, .input_count = sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *)

/* Takes away its effect, so that it will be pruned. */
static inline void node_discard(Node *node) {
    node->op = IR_NOTHING;
    node->input_count = 0;
    node->state = NULL;
}
static inline Node *node_resolved(Node *node) {
    while (node->replacement) node = node->replacement;
    return node;
}

static inline bool node_is_arithmetic(const Node *node) { return node->op >= IR_ADD && node->op <= IR_REINTERPRET; }
/* Whether garbage may be collected while the code stands there, so that it needs a reference map. */
static inline bool node_is_safepoint(const Node *node) { return node->state && node->state->kind == STATE_SAFEPOINT; }
static inline bool node_is_constant(const Node *node) { return node->op == IR_CONSTANT; }
/* A constant whose bits are known now, as those of a link in stored code are not. */
static inline bool node_is_number(const Node *node) { return node_is_constant(node) && !node->link; }
static inline bool node_is_zero(const Node *node) { return node_is_number(node) && !node->bits; } /* Or null. */
static inline bool node_is_spilled_at_once(const Node *node) {
    return node->is_spilled && !node->is_spilled_late && node->reg != NO_REGISTER;
}
static inline bool is_live_into(const Node *value, const Block *block) {
    return value && value->global && bits_has(block->live_in, value->global);
}

/* Vectors of 8, 16, 32 and 64 bytes have the letters from w to z for their types. */
static inline JavaType vector_type(uint32_t size) { return (JavaType)('w' + __builtin_ctz(size / 8)); }
static inline uint32_t vector_size(JavaType type) { return 8U << (type - 'w'); }
static inline bool type_is_vector(JavaType type) { return type >= 'w'; }
/* A vector counts as one, as it takes the same registers and is no more fit for arithmetic on integers. */
static inline bool type_is_float(JavaType type) {
    return type == TYPE_FLOAT || type == TYPE_DOUBLE || type_is_vector(type);
}
/* The 4-byte words of a slot. */
static inline uint32_t type_words(JavaType type) {
    return type_is_vector(type) ? vector_size(type) / 4 : 1U + type_is_wide(type);
}

Block *block_new(Graph *graph, const Block *dominator);
void block_append(Block *block, Node *node);
/* Makes a node and puts it at `link`, which must lead to another node of the block. */
Node *block_insert(Graph *graph, Block *block, Node **link, const Node *model);
Node *block_take_last(Block *block);
void block_add_predecessor(Graph *graph, Block *block, Block *predecessor);
/* Ends `from` with a jump. The phis of `target` still lack its inputs. */
void block_go_to(Graph *graph, Block *from, Block *target);
/* Ends `from` with a branch on integers. Its successors still lack it as a predecessor. */
void block_branch(Graph *graph, Block *from, Condition condition, Node *left, Node *right, Block *yes, Block *no);
void block_replace_predecessor(Block *block, const Block *old, Block *replacement);
/* Its phis lose that input, and one that has only one left is replaced by it. The last predecessor takes the place. */
void block_remove_predecessor(Block *block, const Block *predecessor);
/* Moves `node`, all that follows it and the successors to a new block, and leaves the old one without an end. */
Block *block_split(Graph *graph, Node *node);
/* Gives a phi the input for its block's newest predecessor. */
void phi_add_input(Graph *graph, Node *phi, Node *value);
bool block_dominates(const Block *dominator, const Block *block);
const Block *block_common_dominator(const Block *a, const Block *b);

/* A pass that has added blocks or edges calls these two. The first lists `blocks`, old or new, one after the other in
 * the place of the block at `index`, which must be the earliest of them. The blocks that lay among them come next. */
void graph_place_blocks(Graph *graph, uint32_t index, Block *const *blocks, size_t count);
void graph_find_dominators(Graph *graph);
/* Takes those out of Graph.blocks that have lost `is_listed`. */
void graph_drop_unlisted_blocks(Graph *graph);
/* Makes a jump of a branch, and drops the blocks that only its other arm leads to. */
void branch_keep_arm(Graph *graph, Node *branch, uint32_t kept);
/* Returns unlisted copies of `count` blocks from `index` on, with the edges among them. Other edges are copied only at
 * this end. `copies` gives by id what stands for a node in them, and gains each node that is copied. A phi that it has
 * beforehand is left out, as those of a loop's header must be. */
Block **graph_copy_blocks(Graph *graph, uint32_t index, uint32_t count, Node **copies);

#define FOR_BLOCKS(block, graph)                                                            \
    for (Block **at_ = (graph)->blocks.items, **end_ = at_ + (graph)->blocks.count, *block; \
         at_ < end_ && (block = *at_); at_++)
#define FOR_NODES(node, first) for (Node *node = (first); node; node = node->next)

/* A node's operands are its inputs, then the values of its state. */
static inline uint32_t node_operand_count(const Node *node) {
    return node->input_count + (node->state ? node->state->value_count : 0);
}
static inline Node **node_operand(const Node *node, uint32_t index) {
    return index < node->input_count ? &node->inputs[index] : &node->state->values[index - node->input_count].value;
}

static inline void node_resolve_operands(const Node *node) {
    for (uint32_t i = 0; i < node_operand_count(node); i++)
        *node_operand(node, i) = node_resolved(*node_operand(node, i));
}
/* A copy with room for `extra` more values. */
FrameState *state_copy(Graph *graph, const FrameState *state, uint32_t extra);
/* For a removed object, whose number is the constant `stand_in`. The second needs room for one more value. */
void state_replace(FrameState *state, const Node *object, Node *stand_in);
void state_add_field(FrameState *state, const Node *stand_in, uint32_t offset, JavaType type, Node *value);

void graph_print(const Graph *graph, FILE *out);
/* Stops the VM unless the graph, before pass_give_phi_inputs, is well formed. */
void graph_check(const Graph *graph);
