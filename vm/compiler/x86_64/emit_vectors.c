/* Vector loops and the operations of the Vector API, in AVX2 or AVX-512. rax counts the turns, and r11 is where a loop
 * ends. A vector of narrow lanes fills the low part of its register. The last three registers are scratch. With AVX-512
 * a last round does the turns that fill no vector, under the mask k1, and k2 is scratch. */
#include "vm/compiler/x86_64/emitter.h"
#include <sys/param.h>
#include <sys/platform/x86.h>

enum { XMM_SIZE = 16, YMM_SIZE = 32, ZMM_SIZE = 64 };
enum { SCRATCH_A = 13, SCRATCH_B, SCRATCH_C, LAST_ROUND_MASK = 1, SCRATCH_MASK };

enum {
    V_0F = X_66 | X_0F,
    V_38 = X_66 | X_0F38,
    V_3A = X_66 | X_0F3A,
    W_0F = X_WIDE | V_0F, /* For lanes of eight bytes. */
    W_38 = X_WIDE | V_38,
    V_MOVE = X_F3 | X_0F | 0x6f,
    V_MOVE_TO = X_F3 | X_0F | 0x7f,
    V_AND = V_0F | 0xdb,
    V_OR = V_0F | 0xeb,
    V_XOR = V_0F | 0xef,
};
enum { ARE_UNORDERED = 3, ARE_ORDERED = 7, IS_GREATER = 14 }; /* Of floats. */

typedef enum { BYTES, SHORTS, INTS, LONGS, FLOATS, DOUBLES, LANE_KINDS } LaneKind;

/* One instruction does these. For IR_COMPARE of integers it tests for greater, and a shift is by a vector. */
static const uint32_t opcodes[IR_REVERSE_BYTES + 1][LANE_KINDS] = {
    [IR_ADD] = {V_0F | 0xfc, V_0F | 0xfd, V_0F | 0xfe, W_0F | 0xd4, X_0F | 0x58, W_0F | 0x58},
    [IR_SUB] = {V_0F | 0xf8, V_0F | 0xf9, V_0F | 0xfa, W_0F | 0xfb, X_0F | 0x5c, W_0F | 0x5c},
    [IR_MUL] = {0, V_0F | 0xd5, V_38 | 0x40, X_EVEX | W_38 | 0x40, X_0F | 0x59, W_0F | 0x59},
    [IR_DIV] = {[FLOATS] = X_0F | 0x5e, W_0F | 0x5e},
    [IR_AND] = {V_AND, V_AND, V_AND, V_AND, V_AND, V_AND},
    [IR_OR] = {V_OR, V_OR, V_OR, V_OR, V_OR, V_OR},
    [IR_XOR] = {V_XOR, V_XOR, V_XOR, V_XOR, V_XOR, V_XOR},
    [IR_SHL] = {[INTS] = V_38 | 0x47, W_38 | 0x47},
    [IR_SHR] = {[INTS] = V_38 | 0x46, X_EVEX | W_38 | 0x46},
    [IR_USHR] = {[INTS] = V_38 | 0x45, W_38 | 0x45},
    [IR_MIN] = {V_38 | 0x38, V_0F | 0xea, V_38 | 0x39, X_EVEX | W_38 | 0x39, X_0F | 0x5d, W_0F | 0x5d},
    [IR_MAX] = {V_38 | 0x3c, V_0F | 0xee, V_38 | 0x3d, X_EVEX | W_38 | 0x3d, X_0F | 0x5f, W_0F | 0x5f},
    [IR_FMA] = {[FLOATS] = V_38 | 0xb8, W_38 | 0xb8},
    [IR_COMPARE] = {V_0F | 0x64, V_0F | 0x65, V_0F | 0x66, W_38 | 0x37, X_0F | 0xc2, W_0F | 0xc2},
    [IR_ABS] = {V_38 | 0x1c, V_38 | 0x1d, V_38 | 0x1e, X_EVEX | W_38 | 0x1f},
    [IR_SQRT] = {[FLOATS] = X_0F | 0x51, W_0F | 0x51},
    [IR_ROUND] = {[DOUBLES] = X_WIDE | V_3A | 0x09},
    [IR_LEADING_ZEROS] = {[INTS] = X_EVEX | V_38 | 0x44, X_EVEX | W_38 | 0x44},
    [IR_BIT_COUNT] = {[INTS] = X_EVEX | V_38 | 0x55, X_EVEX | W_38 | 0x55},
    [IR_REVERSE_BYTES] = {[INTS] = V_38 | 0x00, V_38 | 0x00},
};

/* By what they read and what they make. Those to integers are wrong for NaN and for large values. */
static const uint32_t conversions[LANE_KINDS][LANE_KINDS] = {
    [BYTES] = {[SHORTS] = V_38 | 0x20, [INTS] = V_38 | 0x21},
    [SHORTS] = {[INTS] = V_38 | 0x23},
    [INTS] = {[LONGS] = V_38 | 0x25, [FLOATS] = X_0F | 0x5b, [DOUBLES] = X_F3 | X_0F | 0xe6},
    [LONGS] = {[FLOATS] = X_EVEX | X_WIDE | X_0F | 0x5b, [DOUBLES] = X_EVEX | X_WIDE | X_F3 | X_0F | 0xe6},
    [FLOATS] = {[INTS] = X_F3 | X_0F | 0x5b, [DOUBLES] = X_0F | 0x5a},
    [DOUBLES] = {[INTS] = W_0F | 0xe6, [LONGS] = X_EVEX | W_0F | 0x7a, [FLOATS] = W_0F | 0x5a},
};
enum { WITH_ZEROS = 0x10 }; /* Added to an opcode that extends integers. */

static LaneKind kind_of(JavaType type) {
    return type_is_float(type) ? (type == TYPE_FLOAT ? FLOATS : DOUBLES) : (LaneKind)__builtin_ctz(type_size(type));
}

static bool is_shift(IrOp op) { return op >= IR_SHL && op <= IR_USHR; }

static bool narrows(const VectorStep *step) {
    return !type_is_float(step->type) && !type_is_float(step->source) &&
           type_size(step->type) < type_size(step->source);
}

/* The first processors with AVX-512 slow their clock for it. They lack VBMI2. */
bool target_masks_vectors(void) {
    return CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512VL) && CPU_FEATURE_ACTIVE(AVX512BW) &&
           CPU_FEATURE_ACTIVE(AVX512DQ) && CPU_FEATURE_ACTIVE(AVX512CD) && CPU_FEATURE_ACTIVE(AVX512_VBMI2) &&
           CPU_FEATURE_ACTIVE(AVX512_VPOPCNTDQ) && x86_has_bmi2();
}

static bool exists(uint32_t opcode) { return opcode && (!(opcode & X_EVEX) || target_masks_vectors()); }

uint32_t target_vector_size(void) {
    return !CPU_FEATURE_ACTIVE(AVX2) ? 0 : target_masks_vectors() ? ZMM_SIZE : YMM_SIZE;
}
uint32_t target_api_vector_size(void) {
    const bool has_bit_operations = target_supports(IR_COMPRESS_BITS) && target_supports(IR_BIT_COUNT) &&
                                    target_supports(IR_LEADING_ZEROS) && target_supports(IR_TRAILING_ZEROS);
    return has_bit_operations && target_supports(IR_FMA) ? target_vector_size() : 0;
}
int target_vector_registers(void) { return SCRATCH_A; }

bool target_supports_step(const VectorStep *step) {
    const LaneKind kind = kind_of(step->type);
    if (is_shift(step->op)) return kind >= (step->input_count == 1 ? SHORTS : INTS);
    switch (step->op) {
    case IR_CONSTANT ... IR_PHI:
    case IR_SELECT:
    case IR_REINTERPRET:
    case IR_LOAD:
    case IR_STORE:
    case IR_CHECK: return true;
    case IR_CONVERT: return narrows(step) || exists(conversions[kind_of(step->source)][kind]);
    case IR_MUL:
    case IR_MIN:
    case IR_MAX:
    case IR_ABS: return opcodes[step->op][kind];
    default: return step->op < COUNT_OF(opcodes) && exists(opcodes[step->op][kind]);
    }
}

typedef struct {
    Emitter *e;
    const Node *node;
    const VectorKernel *kernel;
    int copy;                      /* Of the body, in the unrolled loop. */
    uint32_t length;               /* X_ZMM, X_YMM or 0, for the current step. */
    bool is_masked;                /* In the last round. */
    Label stops[VECTOR_UNROLLING]; /* By copy. */
} Vectors;

static uint32_t size_of(const Vectors *v, JavaType type) { return v->kernel->lanes * type_size(type); }
static uint32_t length_of(const Vectors *v, JavaType type) { return x86_vector_length(size_of(v, type)); }

static const VectorStep *input_of(const Vectors *v, const VectorStep *step, int index) {
    return &v->kernel->steps[step->inputs[index]];
}
static int register_of(const Vectors *v, const VectorStep *step) {
    return step->reg + (step_is_accumulator(step) ? v->copy : 0);
}
static int input_register(const Vectors *v, const VectorStep *step, int index) {
    return register_of(v, input_of(v, step, index));
}

static void apply(const Vectors *v, uint32_t opcode, int to, int left, int right) {
    x86_vex(&v->e->a, v->length | opcode, to, left, direct(right));
}
static void apply_with(const Vectors *v, uint32_t opcode, int to, int left, int right, int byte) {
    apply(v, opcode, to, left, right);
    x86_byte(&v->e->a, (uint8_t)byte);
}
static void apply_to_one(const Vectors *v, uint32_t opcode, int to, int from) { apply(v, opcode, to, 0, from); }
static void copy(const Vectors *v, int to, int from) {
    if (to != from) apply_to_one(v, V_MOVE, to, from);
}
static void clear(const Vectors *v, int reg) { apply(v, V_XOR, reg, reg, reg); }
/* For AVX-512 the last byte is a truth table of the three operands, the first of which is overwritten. */
static void blend(const Vectors *v, int to, int mask, int yes, int no) {
    enum { LOGIC = V_3A | 0x25 };
    if (v->length != X_ZMM) return apply_with(v, V_3A | 0x4c, to, no, yes, mask << 4);
    if (to == yes) return apply_with(v, LOGIC, to, mask, no, 0xe2);
    if (to == no) return apply_with(v, LOGIC, to, mask, yes, 0xb8);
    copy(v, to, mask);
    apply_with(v, LOGIC, to, yes, no, 0xca);
}
static void shift_by(const Vectors *v, IrOp op, LaneKind kind, int to, int from, int64_t count) {
    const uint32_t opcode = kind != LONGS ? V_0F | (0x70 + kind) : op == IR_SHR ? X_EVEX | W_0F | 0x72 : W_0F | 0x73;
    apply_with(v, opcode, op == IR_SHL ? 6 : op == IR_SHR ? 4 : 2, to, from, (int)count);
}
static void take_high_half(const Vectors *v, int to, int from) {
    apply_with(v, V_3A | (v->length == X_ZMM ? 0x3b : 0x39), from, 0, to, 1);
}

/* Drops so many blocks of 16 bytes. Gives the register that has the rest, followed by zeros. */
static int drop_blocks(const Vectors *v, int to, int from, uint32_t count) {
    enum { JOIN_LONGS = X_WIDE | V_3A | 0x03 };
    const uint32_t half = v->length == X_ZMM ? 2 : 1;
    if (!count) return from;
    if (count == half) {
        take_high_half(v, to, from);
    } else {
        clear(v, SCRATCH_C);
        if (count == 2 * half) return SCRATCH_C;
        apply_with(v, JOIN_LONGS, to, SCRATCH_C, from, 2 * (int)count);
    }
    return to;
}

/* Drops the first bytes, and fills up with zeros. The processor moves bytes only within a block. */
static void slide(const Vectors *v, int to, int from, uint32_t count) {
    enum { SHIFT_BYTES = V_0F | 0x73, RIGHT = 3, JOIN_BYTES = V_3A | 0x0f };
    if (!v->length) return apply_with(v, SHIFT_BYTES, RIGHT, to, from, (int)count);
    if (count % XMM_SIZE == 0) return copy(v, to, drop_blocks(v, to, from, count / XMM_SIZE));
    const int low = drop_blocks(v, SCRATCH_A, from, count / XMM_SIZE);
    apply_with(v, JOIN_BYTES, to, drop_blocks(v, SCRATCH_B, from, count / XMM_SIZE + 1), low, (int)(count % XMM_SIZE));
}

/* A move for a mask, which has a bit for each lane of that type. */
static uint32_t masked_move(uint32_t move, JavaType type) {
    const uint32_t size = type_size(type);
    return X_EVEX | X_MASK_1 | (move & ~X_F3) | (size < 4 ? X_F2 : X_F3) | (size == 2 || size == 8 ? X_WIDE : 0);
}

/* Makes a lane all ones if the comparison holds. Only floats have a `predicate`. */
static void compare_with(const Vectors *v, uint32_t opcode, LaneKind kind, int to, int left, int right, int predicate) {
    static const uint32_t from_mask[] = {0x28, X_WIDE | 0x28, 0x38, X_WIDE | 0x38, 0x38, X_WIDE | 0x38};
    apply(v, opcode, v->length == X_ZMM ? SCRATCH_MASK : to, left, right);
    if (kind >= FLOATS) x86_byte(&v->e->a, (uint8_t)predicate);
    if (v->length == X_ZMM) apply_to_one(v, X_F3 | X_0F38 | from_mask[kind], to, SCRATCH_MASK);
}
static void compare_floats(const Vectors *v, LaneKind kind, int to, int left, int right, int predicate) {
    compare_with(v, opcodes[IR_COMPARE][kind], kind, to, left, right, predicate);
}

/* Arithmetic. */

static void find_negative_longs(const Vectors *v, int to, int from) {
    clear(v, to);
    apply(v, opcodes[IR_COMPARE][LONGS], to, to, from);
}

static void multiply_longs(const Vectors *v, int to, int left, int right) {
    enum { LOW_HALVES = V_0F | 0xf4 };
    shift_by(v, IR_USHR, LONGS, SCRATCH_A, left, 32);
    apply(v, LOW_HALVES, SCRATCH_A, SCRATCH_A, right);
    shift_by(v, IR_USHR, LONGS, SCRATCH_B, right, 32);
    apply(v, LOW_HALVES, SCRATCH_B, SCRATCH_B, left);
    apply(v, opcodes[IR_ADD][LONGS], SCRATCH_A, SCRATCH_A, SCRATCH_B);
    shift_by(v, IR_SHL, LONGS, SCRATCH_A, SCRATCH_A, 32);
    apply(v, LOW_HALVES, SCRATCH_B, left, right);
    apply(v, opcodes[IR_ADD][LONGS], to, SCRATCH_A, SCRATCH_B);
}

/* This instruction orders the zeros as Java does, but passes over a NaN. A sum does not. */
static void choose_by_range(const Vectors *v, IrOp op, LaneKind kind, int to, int left, int right) {
    enum { RANGE = X_EVEX | V_3A | 0x50, KEEPS_SIGN = 4 };
    apply_with(v, X_EVEX | opcodes[IR_COMPARE][kind], SCRATCH_MASK, left, right, ARE_UNORDERED);
    apply_with(v, RANGE | (kind == DOUBLES ? X_WIDE : 0), SCRATCH_A, left, right, KEEPS_SIGN | (op == IR_MAX));
    apply(v, X_EVEX | X_MASK_2 | opcodes[IR_ADD][kind], SCRATCH_A, left, right);
    copy(v, to, SCRATCH_A);
}

/* The processor gives its second operand for two zeros and for a NaN. */
static void choose_floats(const Vectors *v, IrOp op, LaneKind kind, int to, int left, int right) {
    if (target_masks_vectors()) return choose_by_range(v, op, kind, to, left, right);
    apply(v, opcodes[op][kind], SCRATCH_A, left, right);
    apply(v, opcodes[op][kind], SCRATCH_B, right, left);
    apply(v, op == IR_MIN ? V_OR : V_AND, SCRATCH_A, SCRATCH_A, SCRATCH_B);
    compare_floats(v, kind, SCRATCH_B, right, right, ARE_UNORDERED);
    blend(v, SCRATCH_A, SCRATCH_B, right, SCRATCH_A);
    compare_floats(v, kind, SCRATCH_B, left, left, ARE_UNORDERED);
    blend(v, to, SCRATCH_B, left, SCRATCH_A);
}

/* Leaves SCRATCH_C alone. */
static void combine(const Vectors *v, IrOp op, LaneKind kind, int to, int left, int right) {
    if ((op == IR_MIN || op == IR_MAX) && kind >= FLOATS) return choose_floats(v, op, kind, to, left, right);
    if (exists(opcodes[op][kind])) return apply(v, opcodes[op][kind], to, left, right);
    if (op == IR_MUL) return multiply_longs(v, to, left, right);
    apply(v, opcodes[IR_COMPARE][LONGS], SCRATCH_A, left, right);
    blend(v, to, SCRATCH_A, op == IR_MAX ? left : right, op == IR_MAX ? right : left);
}

/* The step may have made doubles, whose bits are taken as they are. */
static bool holds_ints(const VectorStep *longs) {
    if (longs->op == IR_CONSTANT) return !longs->slope && longs->bits == (int32_t)longs->bits;
    return longs->op == IR_CONVERT && longs->source == TYPE_INT && longs->type == TYPE_LONG;
}

static void emit_binary(const Vectors *v, const VectorStep *step) {
    const int left = input_register(v, step, 0), right = input_register(v, step, 1);
    if (step->op == IR_MUL && step->type == TYPE_LONG && holds_ints(input_of(v, step, 0)) &&
        holds_ints(input_of(v, step, 1)))
        return apply(v, W_38 | 0x28, step->reg, left, right);
    combine(v, step->op, kind_of(step->type), step->reg, left, right);
}

/* AVX2 has no signed shift of longs, so the negative ones are inverted around an unsigned one. */
static void emit_shift(const Vectors *v, const VectorStep *step) {
    const LaneKind kind = kind_of(step->type);
    const bool inverts = step->op == IR_SHR && kind == LONGS && !target_masks_vectors();
    const IrOp op = inverts ? IR_USHR : step->op;
    const int from = inverts ? SCRATCH_B : input_register(v, step, 0), to = inverts ? SCRATCH_B : step->reg;
    if (inverts) {
        find_negative_longs(v, SCRATCH_A, input_register(v, step, 0));
        apply(v, V_XOR, SCRATCH_B, SCRATCH_A, input_register(v, step, 0));
    }
    if (step->input_count == 1)
        shift_by(v, op, kind, to, from, step->bits);
    else
        apply(v, opcodes[op][kind], to, from, input_register(v, step, 1));
    if (inverts) apply(v, V_XOR, step->reg, SCRATCH_A, SCRATCH_B);
}

static void emit_abs(const Vectors *v, const VectorStep *step) {
    const int from = input_register(v, step, 0);
    const uint32_t opcode = opcodes[IR_ABS][kind_of(step->type)];
    if (exists(opcode)) return apply_to_one(v, opcode, step->reg, from);
    find_negative_longs(v, SCRATCH_A, from);
    apply(v, V_XOR, SCRATCH_B, SCRATCH_A, from);
    apply(v, opcodes[IR_SUB][LONGS], step->reg, SCRATCH_B, SCRATCH_A);
}

static void emit_fma(const Vectors *v, const VectorStep *step) {
    copy(v, SCRATCH_A, input_register(v, step, 2));
    apply(v, opcodes[IR_FMA][kind_of(step->type)], SCRATCH_A, input_register(v, step, 0), input_register(v, step, 1));
    copy(v, step->reg, SCRATCH_A);
}

/* By condition, and by whether it holds of unordered floats. */
static const uint8_t predicates[][2] = {
    [IF_EQ] = {0, 8}, [IF_NE] = {12, 4}, [IF_LT] = {1, 9}, [IF_GE] = {13, 5}, [IF_GT] = {14, 6}, [IF_LE] = {2, 10}};

static void emit_compare(const Vectors *v, const VectorStep *step) {
    static const uint32_t are_equal[] = {V_0F | 0x74, V_0F | 0x75, V_0F | 0x76, W_38 | 0x29};
    const LaneKind kind = kind_of(step->type);
    const bool is_float = type_is_float(step->type);
    compare_with(v, !is_float && step->condition == IF_EQ ? are_equal[kind] : opcodes[IR_COMPARE][kind], kind,
                 step->reg, input_register(v, step, 0), input_register(v, step, 1),
                 is_float ? predicates[step->condition][step->bits] : 0);
}

/* Conversions. */

/* Keeps the low half of each lane. Packing saturates, so the high half is first made its sign. Uses SCRATCH_C. */
static void halve(Vectors v, LaneKind kind, int to, int from) {
    enum { SHUFFLE = X_0F | 0xc6, EVEN_INTS = 0x88 };
    static const uint8_t truncations[] = {[SHORTS] = 0x30, [INTS] = 0x33, [LONGS] = 0x35};
    if (target_masks_vectors()) return apply_to_one(&v, X_EVEX | X_F3 | X_0F38 | truncations[kind], from, to);
    if (kind != LONGS) {
        shift_by(&v, IR_SHL, kind, to, from, 4 << kind);
        shift_by(&v, IR_SHR, kind, to, to, 4 << kind);
        from = to;
    }
    const int high = v.length ? SCRATCH_C : from;
    if (v.length) take_high_half(&v, high, from);
    v.length = 0;
    if (kind == LONGS)
        apply_with(&v, SHUFFLE, to, from, high, EVEN_INTS);
    else
        apply(&v, kind == INTS ? V_0F | 0x6b : V_0F | 0x63, to, from, high);
}

/* The processor gives the least integer for NaN and for anything out of range. */
static void emit_to_integers(const Vectors *v, const VectorStep *step) {
    const LaneKind kind = kind_of(step->source), made = kind_of(step->type);
    const bool halves = type_size(step->type) < type_size(step->source);
    const int from = input_register(v, step, 0);
    Vectors integers = *v;
    integers.length = length_of(v, step->type);
    apply_to_one(v, conversions[kind][made], SCRATCH_A, from);
    clear(v, SCRATCH_B);
    compare_floats(v, kind, SCRATCH_B, from, SCRATCH_B, IS_GREATER);
    if (halves) halve(*v, LONGS, SCRATCH_B, SCRATCH_B);
    apply(&integers, V_AND, SCRATCH_B, SCRATCH_B, SCRATCH_A);
    shift_by(&integers, IR_SHR, made, SCRATCH_B, SCRATCH_B, 8 * type_size(step->type) - 1);
    apply(&integers, V_XOR, SCRATCH_A, SCRATCH_A, SCRATCH_B);
    compare_floats(v, kind, SCRATCH_B, from, from, ARE_ORDERED);
    if (halves) halve(*v, LONGS, SCRATCH_B, SCRATCH_B);
    apply(&integers, V_AND, step->reg, SCRATCH_A, SCRATCH_B);
}

static void emit_convert(Vectors v, const VectorStep *step) {
    const int from = input_register(&v, step, 0);
    v.length = MAX(v.length, length_of(&v, step->source));
    if (narrows(step)) return halve(v, kind_of(step->source), step->reg, from);
    if (type_is_float(step->source) && !type_is_float(step->type)) return emit_to_integers(&v, step);
    apply_to_one(&v, conversions[kind_of(step->source)][kind_of(step->type)], step->reg, from);
}

/* Scalars and memory. */

static void broadcast_r11(const Vectors *v, const VectorStep *step) {
    static const uint8_t by_size[] = {[1] = 0x78, [2] = 0x79, [4] = 0x58, [8] = 0x59};
    x86_vex(&v->e->a, X_WIDE | X_MOVD, step->reg, 0, direct(R11));
    const uint32_t size = type_size(step->type);
    apply_to_one(v, (size == 8 && v->length == X_ZMM ? W_38 : V_38) | by_size[size], step->reg, step->reg);
}

/* Lanes that differ lie in the code, which jumps over them. */
static void emit_constant(const Vectors *v, const VectorStep *step) {
    Assembler *a = &v->e->a;
    if (!step->slope) {
        x86_load_number(a, R11, step->bits);
        return broadcast_r11(v, step);
    }
    const Label lanes = x86_label(a), past = x86_label(a);
    x86_load_label(a, R11, lanes);
    x86_vex(a, v->length | V_MOVE, step->reg, 0, memory(R11, 0));
    x86_jump(a, CC_ALWAYS, past);
    x86_bind(a, lanes);
    for (uint32_t i = 0, size = type_size(step->type); i < size_of(v, step->type); i++)
        x86_byte(a, (uint8_t)((step->bits + i / size * step->slope) >> i % size * 8));
    x86_bind(a, past);
}

static Operand address_of(const Vectors *v, const VectorStep *step, JavaType element) {
    const int lanes = (int)v->kernel->lanes, size = (int)type_size(element);
    const int lowest = v->kernel->descends ? 1 - (v->copy + 1) * lanes : v->copy * lanes;
    return indexed(v->node->input_regs[step->operand], RAX, __builtin_ctz((uint32_t)size),
                   (int32_t)step->bits + lowest * size);
}

static void emit_load(const Vectors *v, const VectorStep *step) {
    const bool extends = type_size(step->source) < type_size(step->type);
    const uint32_t size = size_of(v, step->type);
    ASSERT(size >= XMM_SIZE, "a load would read past its lanes");
    const uint32_t opcode =
        extends ? conversions[kind_of(step->source)][kind_of(step->type)] + (step->source == TYPE_CHAR ? WITH_ZEROS : 0)
        : v->is_masked ? masked_move(V_MOVE, step->type)
                       : V_MOVE;
    x86_vex(&v->e->a, v->length | opcode | (v->is_masked ? X_EVEX | X_MASK_1 | X_ZEROING : 0), step->reg, 0,
            address_of(v, step, step->source));
}

static void emit_store(const Vectors *v, const VectorStep *step) {
    const uint32_t size = size_of(v, step->type);
    const uint32_t opcode = v->is_masked ? masked_move(V_MOVE_TO, step->type)
                            : size == 4  ? X_MOVD_TO
                            : size == 8  ? V_0F | 0xd6
                                         : V_MOVE_TO;
    x86_vex(&v->e->a, v->length | opcode, input_register(v, step, 0), 0, address_of(v, step, step->type));
}

static void test_mask(const Vectors *v, int mask) { x86_vex(&v->e->a, X_WIDE | X_0F | 0x98, mask, 0, direct(mask)); }

static void emit_stop(const Vectors *v, const VectorStep *step) {
    static const uint32_t find_set_lanes[] = {V_38 | 0x26, W_38 | 0x26, V_38 | 0x27, W_38 | 0x27};
    static const uint32_t compare_integers[] = {V_3A | 0x3f, X_WIDE | V_3A | 0x3f, V_3A | 0x1f, X_WIDE | V_3A | 0x1f};
    static const uint8_t integer_predicates[] = {[IF_EQ] = 0, [IF_NE] = 4, [IF_GT] = 6, [IF_LE] = 2};
    const LaneKind kind = kind_of(step->type);
    const uint32_t to_mask = X_EVEX | (v->is_masked ? X_MASK_1 : 0);
    const int lanes = input_register(v, step, 0);
    if (step->input_count == 2) {
        apply_with(v, to_mask | (kind >= FLOATS ? opcodes[IR_COMPARE][kind] : compare_integers[kind]), SCRATCH_MASK,
                   lanes, input_register(v, step, 1),
                   kind >= FLOATS ? predicates[step->condition][step->bits] : integer_predicates[step->condition]);
        test_mask(v, SCRATCH_MASK);
    } else if (target_masks_vectors()) {
        apply(v, to_mask | find_set_lanes[kind], SCRATCH_MASK, lanes, lanes);
        test_mask(v, SCRATCH_MASK);
    } else {
        apply_to_one(v, V_38 | 0x17, lanes, lanes);
    }
    x86_jump(&v->e->a, CC_NE, v->stops[v->copy]);
}

static void emit_step(Vectors *v, const VectorStep *step) {
    const LaneKind kind = kind_of(step->type);
    v->length = length_of(v, step->type);
    switch (step->op) {
    case IR_CONSTANT: return emit_constant(v, step);
    case IR_PARAMETER: emit_input(v->e, R11, v->node, step->operand); return broadcast_r11(v, step);
    case IR_PHI: return;
    case IR_SHL ... IR_USHR: return emit_shift(v, step);
    case IR_FMA: return emit_fma(v, step);
    case IR_COMPARE: return emit_compare(v, step);
    case IR_SELECT:
        return blend(v, step->reg, input_register(v, step, 0), input_register(v, step, 1), input_register(v, step, 2));
    case IR_ABS: return emit_abs(v, step);
    case IR_SQRT:
    case IR_LEADING_ZEROS:
    case IR_BIT_COUNT: return apply_to_one(v, opcodes[step->op][kind], step->reg, input_register(v, step, 0));
    case IR_ROUND:
        return apply_with(v, opcodes[IR_ROUND][kind], step->reg, 0, input_register(v, step, 0),
                          (int)step->bits | ROUND_QUIETLY);
    case IR_CONVERT: return emit_convert(*v, step);
    case IR_REINTERPRET:
        return apply_to_one(v, conversions[INTS][LONGS] + WITH_ZEROS, step->reg, input_register(v, step, 0));
    case IR_LOAD: return emit_load(v, step);
    case IR_STORE: return emit_store(v, step);
    case IR_CHECK: return emit_stop(v, step);
    default: return emit_binary(v, step);
    }
}

/* The Vector API. */

static void emit_byte_signs(const Vectors *v, int to, int from) {
    enum { SIGNS = V_0F | 0xd7, SIGNS_TO_MASK = X_F3 | X_0F38 | 0x29, FROM_MASK = X_WIDE | X_F2 | X_0F | 0x93 };
    if (v->length != X_ZMM) return apply_to_one(v, SIGNS, to, from);
    apply_to_one(v, SIGNS_TO_MASK, SCRATCH_MASK, from);
    x86_vex(&v->e->a, FROM_MASK, to, 0, direct(SCRATCH_MASK));
}

/* The node is the last step of a kernel, after one for each input. */
void emit_vector_operation(Emitter *e, const Node *node) {
    VectorKernel kernel = {.lanes = (LaneDetail){.bits = node->bits}.count};
    for (uint32_t i = 0; i < node->input_count; i++)
        kernel.steps[i] = (VectorStep){.op = IR_NOTHING, .reg = node->input_regs[i]};
    const VectorStep step = vector_step_of(node);
    const int from = kernel.steps[0].reg;
    Vectors v = {.e = e, .node = node, .kernel = &kernel};
    v.length = length_of(&v, step.type);
    switch (node->variant) {
    case VECTOR_LOW_BYTES: return emit_vector_access(e, vector_type(kernel.lanes), false, node->reg, direct(from));
    case VECTOR_SLIDE: return slide(&v, node->reg, from, (uint32_t)step.bits);
    case VECTOR_FIRST_LONG: return x86_vex(&e->a, X_WIDE | X_MOVD_TO, from, 0, direct(node->reg));
    case VECTOR_BYTE_SIGNS: return emit_byte_signs(&v, node->reg, from);
    default: return emit_step(&v, &step);
    }
}

/* The loops. */

#define FOR_STEPS(step, kernel)                                                                           \
    for (const VectorStep *step = (kernel)->steps; step < (kernel)->steps + (kernel)->step_count; step++) \
        if (step->is_used)

static void set_phi(Vectors *v, const VectorStep *phi, int input) {
    v->length = length_of(v, phi->type);
    if (v->is_masked)
        apply_to_one(v, masked_move(V_MOVE, phi->type), register_of(v, phi), input_register(v, phi, input));
    else
        copy(v, register_of(v, phi), input_register(v, phi, input));
}

static void emit_invariants(Vectors *v) {
    FOR_STEPS(step, v->kernel) {
        if (step->is_invariant) emit_step(v, step);
        for (; step->op == IR_PHI && v->copy < (step->accumulates ? VECTOR_UNROLLING : 1); v->copy++)
            set_phi(v, step, 0);
        v->copy = 0;
    }
}

static void emit_body(Vectors *v) {
    FOR_STEPS(step, v->kernel) {
        if (!step->is_invariant) emit_step(v, step);
    }
    FOR_STEPS(step, v->kernel) {
        if (step->op == IR_PHI) set_phi(v, step, 1);
    }
}

static void advance(const Vectors *v, int32_t turns) {
    x86_alu_immediate(&v->e->a, X_WIDE, v->kernel->descends ? ALU_SUB : ALU_ADD, direct(RAX), immediate(turns));
}

/* Runs for as long as the turns that are left fill `copies` vectors. */
static void emit_loop(Vectors *v, int copies) {
    Assembler *a = &v->e->a;
    const int32_t turns = copies * (int32_t)v->kernel->lanes;
    const Label again = x86_label(a), done = x86_label(a);
    emit_input(v->e, R11, v->node, 0);
    x86_alu_immediate(a, 0, ALU_AND, direct(R11), immediate(-turns));
    if (v->kernel->descends) x86_op(a, X_WIDE | X_UNARY, UNARY_NEG, direct(R11));
    x86_alu(a, X_WIDE, ALU_CMP, RAX, direct(R11));
    x86_jump(a, CC_E, done);
    x86_bind_loop(a, again);
    for (; v->copy < copies; v->copy++) emit_body(v);
    v->copy = 0;
    advance(v, turns);
    x86_alu(a, X_WIDE, ALU_CMP, RAX, direct(R11));
    x86_jump(a, CC_NE, again);
    x86_bind(a, done);
}

/* The first turns are the high lanes of a loop that descends. */
static void set_last_round_mask(const Vectors *v) {
    enum { ZERO_HIGH_BITS = X_WIDE | X_0F38 | 0xf5, TO_MASK = X_WIDE | X_F2 | X_0F | 0x92 };
    Assembler *a = &v->e->a;
    const Immediate lanes = immediate((int32_t)v->kernel->lanes);
    emit_input(v->e, R11, v->node, 0);
    x86_alu_immediate(a, 0, ALU_AND, direct(R11), immediate(lanes.value - 1));
    x86_load_number(a, RAX, -1);
    x86_vex(a, ZERO_HIGH_BITS, RAX, R11, direct(RAX));
    if (v->kernel->descends) {
        x86_op(a, X_UNARY, UNARY_NEG, direct(R11));
        x86_alu_immediate(a, 0, ALU_ADD, direct(R11), lanes);
        x86_shift_by(a, X_WIDE, SHIFT_SHL, RAX, direct(RAX), R11);
    }
    x86_vex(a, TO_MASK, LAST_ROUND_MASK, 0, direct(RAX));
}

static void emit_last_round(Vectors v) {
    Assembler *a = &v.e->a;
    const Label done = x86_label(a);
    test_mask(&v, LAST_ROUND_MASK);
    x86_jump(a, CC_E, done);
    v.is_masked = true;
    emit_body(&v);
    x86_bind(a, done);
}

/* The copies before the one that has stopped have run too. */
static void emit_turns_run(const Vectors *v) {
    Assembler *a = &v->e->a;
    const Label done = x86_label(a);
    emit_input(v->e, RAX, v->node, 0);
    x86_jump(a, CC_ALWAYS, done);
    for (int copy = VECTOR_UNROLLING; copy--;) {
        x86_bind(a, v->stops[copy]);
        if (copy) advance(v, (int32_t)v->kernel->lanes);
    }
    if (v->kernel->descends) x86_op(a, X_UNARY, UNARY_NEG, direct(RAX));
    x86_bind(a, done);
    x86_op(a, X_MOV, v->node->reg, direct(RAX));
}

/* Folds the copies into one, and then that onto its low half, until one lane is left. */
static void emit_reduction(Vectors *v, const VectorStep *accumulator) {
    const IrOp op = v->kernel->reduction;
    const LaneKind kind = kind_of(accumulator->type);
    const int reg = accumulator->reg;
    v->length = length_of(v, accumulator->type);
    for (int i = 1; i < VECTOR_UNROLLING; i++) combine(v, op, kind, reg, reg, reg + i);
    for (uint32_t half = size_of(v, accumulator->type) / 2; half >= type_size(accumulator->type); half /= 2) {
        slide(v, SCRATCH_C, reg, half);
        v->length = x86_vector_length(half);
        combine(v, op, kind, reg, reg, SCRATCH_C);
    }
    if (type_is_float(accumulator->type))
        copy(v, v->node->reg - XMM0, reg);
    else
        x86_vex(&v->e->a, width_of(v->node) | X_MOVD_TO, reg, 0, direct(v->node->reg));
}

/* The scalar instructions have no VEX prefix, and are slow until the high halves have been cleared. */
void emit_vector_loop(Emitter *e, const Node *node) {
    Vectors v = {.e = e, .node = node, .kernel = node->kernel};
    for (int copy = 0; copy < VECTOR_UNROLLING; copy++) v.stops[copy] = x86_label(&e->a);
    emit_invariants(&v);
    if (target_masks_vectors()) set_last_round_mask(&v);
    x86_load_number(&e->a, RAX, 0);
    emit_loop(&v, VECTOR_UNROLLING);
    emit_loop(&v, 1);
    if (target_masks_vectors()) emit_last_round(v);
    if (v.kernel->may_stop) emit_turns_run(&v);
    FOR_STEPS(step, v.kernel) {
        if (step_is_accumulator(step)) emit_reduction(&v, step);
    }
    x86_clear_high_halves(&e->a);
}
