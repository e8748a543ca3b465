/* What the files that emit x86-64 code share. rax, r11 and xmm15 are theirs to use within a node. A node's register may
 * be that of an input which dies there, so it is written last. */
#pragma once
#include "vm/compiler/encode.h"
#include "vm/compiler/moves.h"
#include "vm/compiler/target.h"
#include "vm/compiler/x86_64/assembler.h"
#include "vm/core/objects/object.h"

/* Code for a node's rare case, which comes after the blocks. */
typedef struct {
    const Node *node;
    Label start, resume;
} SlowPath;

typedef struct {
    Assembler a;
    Graph *graph;
    VEC(SlowPath) slow_paths;
    VEC(EmittedSite) sites;
    VEC(Mark) site_marks;
    const Block *next_block;
    Label save_vectors, restore_vectors;
    bool has_frame;
    uint32_t frame_size;
} Emitter;

static inline uint32_t width_of(const Node *value) { return type_is_wide(value->type) ? X_WIDE : 0; }
static inline uint32_t scalar_of(JavaType type) { return type == TYPE_DOUBLE ? X_F2 : X_F3; }
static inline Immediate immediate_of(const Node *constant) {
    return (Immediate){(int32_t)constant->bits, constant->link};
}

static inline Operand class_word(int object) {
    return indexed(BASE, object, SPACE_REF_SHIFT, offsetof(ObjectHeader, cls));
}

static inline Location input_location(const Node *node, uint32_t index) {
    return location_of(node->inputs[index], node->input_regs[index]);
}
static inline bool input_is_immediate(const Node *node, uint32_t index) {
    return input_location(node, index).kind == IN_CONSTANT;
}

/* emit.c */

Operand operand_at(Location location);
static inline Operand input_operand(const Node *node, uint32_t index) {
    return operand_at(input_location(node, index));
}
/* May use r11 for a float constant, and xmm15 between two places in memory. */
void emit_move(Emitter *e, Location to, Location from, const Node *value);
static inline void emit_input(Emitter *e, int reg, const Node *node, uint32_t index) {
    emit_move(e, in_register(reg), input_location(node, index), node->inputs[index]);
}
static inline void emit_result(Emitter *e, const Node *node, int reg) {
    emit_move(e, in_register(node->reg), in_register(reg), node);
}
/* Records a site for the call that was just emitted, or for the instruction that comes next and may fault. */
void record_call(Emitter *e, const FrameState *state, const Method *callee);
void record_fault(Emitter *e, const FrameState *state);
/* Calls one of PRESERVING_STUBS. `state` may be NULL. */
void emit_preserving_call(Emitter *e, Stub stub, const FrameState *state);
/* Follows each safepoint, on all of its paths, while any result is still in rax. See vm/code/stress.h. */
void emit_stress(Emitter *e, const Node *node);
SlowPath add_slow_path(Emitter *e, const Node *node);

/* emit_arithmetic.c, emit_memory.c, emit_vectors.c, emit_calls.c, emit_stubs.c, emit_control.c */

void emit_arithmetic(Emitter *e, const Node *node);
/* Applies `alu` to a register and an input that may be an immediate. */
void emit_alu(Emitter *e, Alu alu, int reg, const Node *node, uint32_t index);
void emit_float_compare(Emitter *e, const Node *node, bool swapped);
/* The address of a load or store. The next instruction must be the one that accesses it. May use r11. */
Operand emit_address(Emitter *e, const Node *node);
/* Emits a load and the nodes after it as one instruction, and returns the last of them. NULL if there is none such. */
const Node *emit_fused_load(Emitter *e, const Node *load);
void emit_prefetch(Emitter *e, const SlowPath *path);
void emit_memory(Emitter *e, const Node *node);
void emit_vector_loop(Emitter *e, const Node *node);
void emit_vector_operation(Emitter *e, const Node *node);
void emit_call(Emitter *e, const Node *node);
/* Leaves in rax the method that the first argument has for an interface's, and in rbx what to call. */
void emit_selection(Emitter *e, const Method *resolved);
void emit_stub_call(Emitter *e, Stub stub);
/* Turns the class in rax into the offset of the first InterfaceEntry in the bucket of `interface`. Uses r11. */
void emit_bucket_start(Emitter *e, const Class *interface);
void emit_stub(Emitter *e, const Node *node);
void emit_slow_path(Emitter *e, const SlowPath *path);
/* Compares the stack pointer with its limit, which sets the carry flag if the thread must poll. */
void emit_poll_test(Emitter *e);
/* Whether the test that follows `node` does its work too. */
bool is_folded_into_test(const Node *node);
void emit_control(Emitter *e, const Node *node);
void emit_switch_table(Emitter *e, const SlowPath *path);
/* Whether a block has no code, so that jumps can go past it. */
bool block_is_skipped(const Block *block);

/* emit_vector_values.c */

/* The words of the frame that follow the graph's own slots. */
uint32_t vector_save_slots(const Graph *graph);
void emit_vector_access(Emitter *e, JavaType type, bool stores, int reg, Operand place);
void emit_vector_move(Emitter *e, Location to, Location from, JavaType type);
/* These two emit nothing unless the code has vectors. The first comes before a call or return, and the second calls
 * Emitter.save_vectors or restore_vectors. */
void emit_vector_exit(Emitter *e);
void emit_vector_transfer(Emitter *e, Label subroutine);
void emit_vector_subroutines(Emitter *e);
/* What to record for a site at which the registers have been saved. */
const FrameState *state_without_vectors(Emitter *e, const FrameState *state);
