/* The kernel of an IR_VECTOR_LOOP: the body of a loop, as steps that each work on `lanes` of its turns at once.
 *
 * The node's inputs are the number of turns to run, which may be 0 and is a multiple of `lanes` unless the target has
 * masks, then the address that each stream has in the first of those turns, and then the scalars that the steps need.
 * Its result, if it has one, is that of a reduction over those turns, or for a kernel that may stop, the number of
 * turns that it has run. No vector outlives the node, and it holds no safepoint, so neither frame states nor the
 * allocator know vectors. It only takes all the floating-point registers. */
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
