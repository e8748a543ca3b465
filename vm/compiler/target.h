/* What the compiler needs from a processor, beside vm/code/machine.h. x86_64/ implements both. */
#pragma once
#include "vm/code/code.h"
#include "vm/compiler/vector.h"

/* Registers are numbered below MAX_REGISTERS. Lists end in NO_REGISTER, and have the cheapest first. */
typedef struct {
    int8_t integers[16], floats[16], vectors[16];
    int8_t arguments[TARGET_ARGUMENT_REGISTERS];
    int8_t result;    /* Also the method register. Never allocated, but a value may pass through it to the next node. */
    int8_t temporary; /* For breaking a cycle of moves. */
} TargetRegisters;
extern const TargetRegisters target_registers;

typedef enum {
    INPUT_REGISTER,
    INPUT_IMMEDIATE, /* A register, or a constant that fits an instruction. */
    INPUT_OPERAND,   /* Those, or a slot. */
    INPUT_ANYWHERE,  /* Those, or any constant. */
} InputPolicy;
InputPolicy target_input_policy(const Node *node, uint32_t index);
bool target_fits_immediate(const Node *constant);
/* Whether `node` can take an input from the result register. */
bool target_reads_result_register(const Node *node);
bool target_supports(IrOp op);
/* Whether the processor would break that order without an IR_FENCE. Accesses bring their own fences, and an allocation
 * orders its header before the stores that follow. */
bool target_needs_fence(MemoryOrder order);

/* In bytes. 0 if loops are to stay scalar. */
uint32_t target_vector_size(void);
/* Whether a kernel can run turns that fill no whole vector. */
bool target_masks_vectors(void);
/* The same for the Vector API, whose masks need instructions on bits too. */
uint32_t target_api_vector_size(void);
/* The registers for floats that the node destroys, before it reads its inputs. */
const int8_t *target_destroyed_floats(const Node *node);
/* How many a kernel may use. */
int target_vector_registers(void);
bool target_supports_step(const VectorStep *step);

/* Needs every pass to have run. */
void target_emit(Graph *graph, CompiledMethod *compiled);
