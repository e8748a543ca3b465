/* Encoding x86-64 instructions. Jumps stay out of the byte stream until x86_finish has chosen their sizes. */
#pragma once
#include "vm/code/code.h"
#include "vm/compiler/frame_state.h"

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15, XMM0, XMM15 = XMM0 + 15 };
enum { BASE = R15, THREAD = R14 };
enum { HEAD_SIZE = 5 }; /* That of a jump or a call. See vm/code/machine.h. */

/* An opcode is its last byte and these. */
enum {
    X_0F = 1 << 8,
    X_WIDE = 1 << 9,
    X_BYTE = 1 << 10, /* Its registers are bytes. */
    X_0F38 = 2 << 11, /* These, up to the prefixes, are only for x86_vex. */
    X_0F3A = 3 << 11,
    X_YMM = 1 << 13,
    X_ZMM = 1 << 14,
    X_EVEX = 1 << 15, /* X_ZMM implies it, and the next three need it. */
    X_MASK_1 = 1 << 24,
    X_MASK_2 = 2 << 24,
    X_ZEROING = 1 << 27,
    X_66 = 0x66 << 16,
    X_F2 = 0xf2 << 16,
    X_F3 = 0xf3 << 16,
    X_LOCK = 0xf0 << 16,
};

/* Those that end in _TO write their operand; the others write their register. */
enum {
    X_MOV = 0x8b,
    X_MOV_TO = 0x89,
    X_MOV_BYTE_TO = X_BYTE | 0x88,
    X_LEA = 0x8d,
    X_TEST = 0x85,
    X_CMP = 0x3b,
    X_CMP_TO = 0x39, /* Has the operand on the left. */
    X_MOVSXD = X_WIDE | 0x63,
    X_MOVSX_BYTE = X_0F | X_BYTE | 0xbe,
    X_MOVSX_WORD = X_0F | 0xbf,
    X_MOVZX_BYTE = X_0F | X_BYTE | 0xb6,
    X_MOVZX_WORD = X_0F | 0xb7,
    X_IMUL = X_0F | 0xaf,
    X_CMOV = X_0F | 0x40, /* Plus a ConditionCode, as is the next. */
    X_SET = X_0F | X_BYTE | 0x90,
    X_UNARY = 0xf7, /* The register is one of Unary. */
    X_INDIRECT = 0xff,
    X_MOVAPS = X_0F | 0x28,
    X_XORPS = X_0F | 0x57,
    X_ANDPS = X_0F | 0x54,
    X_MOVD = X_66 | X_0F | 0x6e,
    X_MOVD_TO = X_66 | X_0F | 0x7e,
    /* These need X_F3 for a float, or X_F2 for a double. */
    X_MOVS = X_0F | 0x10,
    X_MOVS_TO = X_0F | 0x11,
};

typedef enum { ALU_ADD, ALU_OR, ALU_SBB = 3, ALU_AND, ALU_SUB, ALU_XOR, ALU_CMP } Alu;
typedef enum { UNARY_TEST, UNARY_NEG = 3, UNARY_IMUL = 5, UNARY_IDIV = 7 } Unary;
typedef enum { SHIFT_ROR = 1, SHIFT_SHL = 4, SHIFT_SHR = 5, SHIFT_SAR = 7 } Shift;
enum { ROUND_QUIETLY = 8 }; /* Added to a Rounding. */
enum { INDIRECT_CALL = 2, INDIRECT_JUMP = 4 };
typedef enum {
    CC_O,
    CC_NO,
    CC_B,
    CC_AE,
    CC_E,
    CC_NE,
    CC_BE,
    CC_A,
    CC_S,
    CC_NS,
    CC_P,
    CC_NP,
    CC_L,
    CC_GE,
    CC_LE,
    CC_G,
    CC_ALWAYS
} ConditionCode;

/* A number, or the space offset of `link`. */
typedef struct {
    int32_t value;
    const void *link;
} Immediate;
static inline Immediate immediate(int32_t value) { return (Immediate){value, NULL}; }

typedef struct {
    bool is_memory;
    int8_t base, index; /* A register operand is `base`. */
    uint8_t shift;
    Immediate displacement;
} Operand;

static inline Operand direct(int reg) { return (Operand){.base = (int8_t)reg, .index = NO_REGISTER}; }
static inline Operand indexed(int base, int index, int shift, int32_t displacement) {
    return (Operand){true, (int8_t)base, (int8_t)index, (uint8_t)shift, {displacement, NULL}};
}
static inline Operand memory(int base, int32_t displacement) { return indexed(base, NO_REGISTER, 0, displacement); }
static inline Operand in_space(const void *link) { return (Operand){true, BASE, NO_REGISTER, 0, {0, link}}; }

typedef uint32_t Label;

/* A place in the code, before the jumps have sizes. */
typedef struct {
    uint32_t bytes_before, jumps_before;
} Mark;

typedef struct {
    uint32_t bytes_before;
    Label target;
    uint32_t growth; /* The size of this jump and all before it. */
    ConditionCode condition;
    bool is_long;
    bool is_padding; /* No jump, but room before the loop at `target`. */
} Jump;

typedef struct {
    Mark at;
    Label to, from;
} Distance;

typedef struct {
    Mark at;
    Relocation relocation;
} PendingRelocation;

/* Starts as {0}. */
typedef struct {
    ByteVec bytes;
    VEC(Mark) labels;
    VEC(Jump) jumps;
    VEC(Distance) distances;
    VEC(PendingRelocation) relocations;
    bool avoids_sse; /* x86_op gives a scalar SSE instruction a VEX prefix. */
} Assembler;

void x86_byte(Assembler *a, uint8_t byte);
/* A one-byte opcode with a register in its low bits. */
void x86_short(Assembler *a, uint32_t opcode, int reg);
void x86_op(Assembler *a, uint32_t opcode, int reg, Operand operand);
/* With a VEX or EVEX prefix, which names a `second` register. */
void x86_vex(Assembler *a, uint32_t opcode, int reg, int second, Operand operand);
/* The flag of an opcode for vectors of so many bytes. */
static inline uint32_t x86_vector_length(uint32_t size) { return size == 64 ? X_ZMM : size == 32 ? X_YMM : 0; }
void x86_clear_high_halves(Assembler *a);
void x86_immediate(Assembler *a, Immediate value, size_t size);
/* 32 bits to be filled in when the code is placed. */
void x86_relocated(Assembler *a, RelocationKind kind, uint32_t target, uint8_t flags);

/* `width` is X_WIDE or 0. */
static inline void x86_alu(Assembler *a, uint32_t width, Alu alu, int reg, Operand operand) {
    x86_op(a, width | alu << 3 | 3, reg, operand);
}
void x86_alu_immediate(Assembler *a, uint32_t width, Alu alu, Operand operand, Immediate value);
void x86_shift(Assembler *a, uint32_t width, Shift shift, int reg, int count);
/* BMI2: shifts `operand` by the register `count`, into `reg`. */
void x86_shift_by(Assembler *a, uint32_t width, Shift shift, int reg, Operand operand, int count);
/* May change the flags. */
void x86_load_number(Assembler *a, int reg, int64_t value);
void x86_load_link(Assembler *a, int reg, const void *link);
void x86_store_immediate(Assembler *a, Operand operand, Immediate value, size_t size);

Label x86_label(Assembler *a);
void x86_bind(Assembler *a, Label label);
void x86_jump(Assembler *a, ConditionCode condition, Label target);
/* Binds a label that a loop may jump back to. A short loop is padded so that it lies in as few cache lines as it can.
 */
void x86_bind_loop(Assembler *a, Label label);
/* 32 bits that say how far `to` lies after `from`. */
void x86_distance(Assembler *a, Label to, Label from);
void x86_load_label(Assembler *a, int reg, Label label);
static inline Mark x86_mark(const Assembler *a) { return (Mark){(uint32_t)a->bytes.count, (uint32_t)a->jumps.count}; }

/* Writes the code and its relocations. Marks have offsets from then on. */
void x86_finish(Assembler *a, CompiledMethod *compiled);
uint32_t x86_offset(const Assembler *a, Mark mark);
void x86_release(Assembler *a);

/* Whether x86_shift_by may be used. */
bool x86_has_bmi2(void);
