/* Finds which instruction pushed each operand, so that a message can name the expression that an operand came from.
 * Nothing here collects garbage or runs Java. */
#pragma once
#include "base/memory.h"
#include "ram_class.h"

enum { SOURCE_UNKNOWN = UINT16_MAX };

/* The state before one instruction. */
typedef struct {
    uint64_t written_locals; /* A bit for each of the first 64 locals that a store has reached. */
    uint32_t depth;
    uint16_t sources[]; /* A bytecode index for each slot, deepest first; unknown where paths disagree. */
} OperandState;

typedef struct {
    const MethodBody *body;
    OperandState **before; /* By bytecode index; NULL where the analysis did not get. */
    Arena arena;           /* Holds all of it: release this when done. */
} OperandSources;

/* Follows a linked method's code far enough to know the state before `bci`, and before all that led there. */
OperandSources operand_sources_find(const MethodBody *body, uint32_t bci);

/* The instruction that pushed the operand `slot` slots below the top, as the instruction at `bci` starts. */
uint16_t operand_source(const OperandSources *found, uint32_t bci, uint32_t slot);
/* The slots that the field access or invoke at `bci` pops, a receiver included. */
uint32_t operand_slots_of_member_use(const MethodBody *body, uint32_t bci);
/* The slots for some JavaType letters, such as those of OpInfo. */
uint32_t operand_slots_of_letters(const char *letters);
