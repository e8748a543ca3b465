/* Decoding the instructions of a method whose code the parser has checked. Only this file knows about `wide`, implied
 * local indexes and switch padding. Targets, locals and pool indexes are valid only once the class is linked. */
#pragma once
#include "base/memory.h"
#include "opcodes.h"
#include "ram_class.h"

typedef struct {
    const uint8_t *code;
    uint32_t bci, next_bci;
    Opcode op; /* Under `wide`, the opcode that it widens. */
    bool wide;
} Insn;

/* 0 for `wide` and the switches, whose ends the function gives. */
extern const uint8_t format_length[FMT_WIDE + 1];
uint32_t insn_variable_end(const uint8_t *code, uint32_t bci);

/* The instruction at `bci`. for (uint32_t bci = 0; bci < length; bci = insn.next_bci) visits them all. */
static inline Insn insn_at(const uint8_t *code, uint32_t bci) {
    const uint8_t length = format_length[op_info[code[bci]].format];
    const bool wide = code[bci] == OP_wide;
    return (Insn){code, bci, LIKELY(length) ? bci + length : insn_variable_end(code, bci), code[bci + wide], wide};
}
/* For unchecked code: where the instruction at `bci` ends, or 0 if it is none or runs past `length`. */
uint32_t insn_checked_end(const uint8_t *code, uint32_t length, uint32_t bci);

uint16_t insn_local(const Insn *insn);    /* Loads, stores, iinc and ret. */
int32_t insn_immediate(const Insn *insn); /* bipush, sipush, iinc and newarray. */
uint16_t insn_pool_index(const Insn *insn);
uint32_t insn_target(const Insn *insn); /* OPF_BRANCH */

/* A switch's cases, in rising order of key. */
uint32_t insn_case_count(const Insn *insn);
int32_t insn_case_key(const Insn *insn, uint32_t index);
uint32_t insn_case_target(const Insn *insn, uint32_t index);
uint32_t insn_default_target(const Insn *insn);
/* The way that a switch takes for `key`: 0 for the default, or one more than the case's index. */
uint32_t insn_switch_way(const Insn *insn, int32_t key);
static inline uint32_t insn_way_target(const Insn *insn, uint32_t way) {
    return way ? insn_case_target(insn, way - 1) : insn_default_target(insn);
}

/* The index in Class.call_sites of the invokedynamic at `pc`. */
static inline uint16_t call_site_index(const uint8_t *pc) { return read_be16(pc + 3); }

static inline bool op_is_switch(Opcode op) { return op_info[op].format == FMT_SWITCH; }
static inline bool op_is_invoke(Opcode op) { return op >= OP_invokevirtual && op <= OP_invokedynamic; }
static inline bool op_is_conditional(Opcode op) { return (op_info[op].flags & (OPF_BRANCH | OPF_STOPS)) == OPF_BRANCH; }

/* The element type for newarray's operand, which runs from 4 to 11. */
static inline JavaType newarray_element_type(int operand) {
#define AS_ELEMENT_TYPE(type, keyword, Name, Box, member, letter, size, code, ...) [code] = (type),
    static const JavaType types[] = {PRIMITIVE_TYPES(AS_ELEMENT_TYPE)};
    return types[operand];
}
