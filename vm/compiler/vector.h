/* The kernel of an IR_VECTOR_LOOP: the body of a loop, as steps that each work on `lanes` of its turns at once.
 *
 * The node's inputs are the number of turns to run, which may be 0 and is a multiple of `lanes` unless the target has
 * masks, then the address that each stream has in the first of those turns, and then the scalars that the steps need.
 * Its result, if it has one, is that of a reduction over those turns, or for a kernel that may stop, the number of
 * turns that it has run. None of its vectors outlives the node, and it holds no safepoint, so neither frame states nor
 * the allocator know them. It only takes all the floating-point registers.
 *
 * An IR_VECTOR is one such step, on values of the graph. */
#pragma once
#include "vm/compiler/ir.h"

enum { MOST_VECTOR_STEPS = 96, MOST_STREAMS = 6, MOST_VECTOR_INPUTS = 10 };
/* The back end repeats the body this often, each time with another register for the accumulator. */
enum { VECTOR_UNROLLING = 4 };

/* Each lane does what the node with the same `op` does, but for these:
 *
 *     IR_CONSTANT     lane i has `bits + i * slope`
 *     IR_PARAMETER    each lane has the node's input `operand`
 *     IR_PHI          the first input in the first round, and then what the second one was in the round before
 *     IR_LOAD, STORE  at `bits` bytes from the stream `operand`; lanes are in the order of their addresses
 *     IR_COMPARE      all ones where `condition` holds, which for integers is IF_EQ or IF_GT, and else zero
 *     IR_SELECT       the second input where the first is all ones, and else the third
 *     IR_CHECK        ends the kernel before this round if a lane of its input is all ones; comes before any store.
 *                     With masks it may compare two inputs itself, and for integers also by IF_NE or IF_LE
 *     IR_REVERSE_BYTES  byte i is the first input's byte whose number is byte i of the second
 *     a shift         by `bits`, or by a second input of its own type that is in range */
typedef struct {
    IrOp op;
    JavaType type;   /* Of a lane: byte, short, int, long, float or double. */
    JavaType source; /* What a load or a conversion reads. A char is extended with zeros. */
    Condition condition;
    uint8_t input_count, inputs[3]; /* Indexes of steps. */
    uint8_t operand;
    int8_t reg;        /* From 0. NO_REGISTER for a store or a check. */
    bool is_used;      /* Otherwise it is left out. */
    bool is_invariant; /* It runs once, ahead of the loop. */
    bool accumulates;  /* It is the reduction's phi, or on the way from there to its next value. */
    bool reads_memory; /* By itself or through its inputs. */
    int64_t bits, slope;
} VectorStep;

typedef struct VectorKernel {
    uint32_t lanes, stream_count, step_count;
    bool descends; /* Each turn accesses lower addresses than the one before. */
    bool may_stop;
    IrOp reduction; /* Combines the accumulator's lanes. IR_NOTHING if there is none. */
    VectorStep steps[MOST_VECTOR_STEPS];
} VectorKernel;

/* Its register is followed by those of its copies. */
static inline bool step_is_accumulator(const VectorStep *step) { return step->op == IR_PHI && step->accumulates; }

static inline JavaType integer_of_size(uint32_t size) {
    return size == 1 ? TYPE_BYTE : size == 2 ? TYPE_SHORT : size == 4 ? TYPE_INT : TYPE_LONG;
}

/* The `variant` of an IR_VECTOR is the `op` of its step, whose IR_CONSTANT counts from 0, or else one of these. Its
 * `value_type` is that of a lane. What a register holds past the lanes is unknown. */
enum {
    VECTOR_LOW_BYTES = IR_OP_COUNT, /* The input's lanes, and zeros past them. */
    VECTOR_SLIDE,                   /* Drops `amount` bytes. Zeros come in past the lanes, or past 16 bytes. */
    VECTOR_FIRST_LONG,              /* This and the next give a long. */
    VECTOR_BYTE_SIGNS,              /* A bit for each byte. */
};

/* The `bits` of an IR_VECTOR. */
typedef union {
    struct {
        uint8_t count, amount; /* Of lanes; and the step's `bits`. */
        JavaType source;
        Condition condition;
    };
    int64_t bits;
} LaneDetail;

/* Its inputs are the steps from 0 on. */
static inline VectorStep vector_step_of(const Node *node) {
    const LaneDetail detail = {.bits = node->bits};
    return (VectorStep){.op = (IrOp)node->variant,
                        .type = node->value_type,
                        .source = detail.source,
                        .condition = detail.condition,
                        .input_count = (uint8_t)node->input_count,
                        .inputs = {0, 1, 2},
                        .reg = node->reg,
                        .bits = detail.amount,
                        .slope = 1};
}

/* Whether it makes, takes or stores a vector of the Vector API. */
static inline bool node_has_vector(const Node *node) {
    return type_is_vector(node->type) ||
           (node->input_count && type_is_vector(node->inputs[node->input_count - 1]->type));
}
