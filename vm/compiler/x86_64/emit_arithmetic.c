/* Arithmetic and conversions. */
#include "vm/compiler/x86_64/emitter.h"
#include <sys/param.h>

enum { X_SQRT = X_0F | 0x51, X_FROM_INTEGER = X_0F | 0x2a, X_TO_INTEGER = X_0F | 0x2c, X_TO_OTHER_FLOAT = X_0F | 0x5a };

void emit_alu(Emitter *e, Alu alu, int reg, const Node *node, uint32_t index) {
    const Node *value = node->inputs[index];
    if (input_is_immediate(node, index))
        x86_alu_immediate(&e->a, width_of(value), alu, direct(reg), immediate_of(value));
    else
        x86_alu(&e->a, width_of(value), alu, reg, input_operand(node, index));
}

static void apply_float(Emitter *e, const Node *node, int reg, uint32_t index) {
    const uint8_t opcode = node->op == IR_ADD ? 0x58 : node->op == IR_SUB ? 0x5c : node->op == IR_MUL ? 0x59 : 0x5e;
    x86_op(&e->a, scalar_of(node->type) | X_0F | opcode, reg, input_operand(node, index));
}

static void apply(Emitter *e, const Node *node, int reg, uint32_t index) {
    static const Alu alus[] = {
        [IR_ADD] = ALU_ADD, [IR_SUB] = ALU_SUB, [IR_AND] = ALU_AND, [IR_OR] = ALU_OR, [IR_XOR] = ALU_XOR};
    if (type_is_float(node->type)) return apply_float(e, node, reg, index);
    if (node->op == IR_MUL) return x86_op(&e->a, width_of(node) | X_IMUL, reg, input_operand(node, index));
    if (node->op != IR_MIN && node->op != IR_MAX) return emit_alu(e, alus[node->op], reg, node, index);
    emit_alu(e, ALU_CMP, reg, node, index);
    x86_op(&e->a, width_of(node) | X_CMOV | (node->op == IR_MIN ? CC_G : CC_L), reg, input_operand(node, index));
}

/* One or two steps are quicker than a multiplication. */
static bool multiply_by_steps(Emitter *e, const Node *node, int32_t factor) {
    const int from = node->input_regs[0];
    const uint32_t width = width_of(node);
    if (factor == 3 || factor == 5 || factor == 9) {
        x86_op(&e->a, width | X_LEA, node->reg, indexed(from, from, __builtin_ctz((uint32_t)factor - 1), 0));
        return true;
    }
    if (factor == -1) {
        emit_input(e, node->reg, node, 0);
        x86_op(&e->a, width | X_UNARY, UNARY_NEG, direct(node->reg));
        return true;
    }
    const bool adds = powerof2(factor - 1);
    if (factor < 3 || factor == INT32_MAX || !(adds || powerof2(factor + 1)) || !node->block->is_in_loop) return false;
    const int reg = node->reg == from ? R11 : node->reg;
    emit_input(e, reg, node, 0);
    x86_shift(&e->a, width, SHIFT_SHL, reg, __builtin_ctz((uint32_t)(adds ? factor - 1 : factor + 1)));
    emit_alu(e, adds ? ALU_ADD : ALU_SUB, reg, node, 0);
    emit_result(e, node, reg);
    return true;
}

/* The forms that need not overwrite an input. */
static bool emit_three_address(Emitter *e, const Node *node) {
    const int left = node->input_regs[0], right = node->input_regs[1];
    const Immediate value = immediate_of(node->inputs[1]);
    const bool is_immediate = input_is_immediate(node, 1);
    if (node->op == IR_MUL && is_immediate) {
        if (!value.link && multiply_by_steps(e, node, value.value)) return true;
        const bool is_short = value.value == (int8_t)value.value;
        x86_op(&e->a, width_of(node) | (is_short ? 0x6b : 0x69), node->reg, input_operand(node, 0));
        x86_immediate(&e->a, value, is_short ? 1 : 4);
        return true;
    }
    if (node->op == IR_AND && is_immediate && left != NO_REGISTER &&
        (value.value == UINT8_MAX || value.value == UINT16_MAX)) {
        x86_op(&e->a, value.value == UINT8_MAX ? X_MOVZX_BYTE : X_MOVZX_WORD, node->reg, direct(left));
        return true;
    }
    if (node->op != IR_ADD || type_is_float(node->type) || left == NO_REGISTER || left == node->reg ||
        right == node->reg)
        return false;
    if (right == NO_REGISTER && !is_immediate) return false;
    Operand sum = indexed(left, right, 0, 0);
    if (is_immediate) sum.displacement = value;
    x86_op(&e->a, width_of(node) | X_LEA, node->reg, sum);
    return true;
}

static void emit_binary(Emitter *e, const Node *node) {
    if (emit_three_address(e, node)) return;
    const bool overwrites_right = node->input_regs[1] == node->reg && node->input_regs[0] != node->reg;
    if (overwrites_right && ir_op_flags[node->op] & IRF_COMMUTES && !input_is_immediate(node, 0))
        return apply(e, node, node->reg, 0);
    if (overwrites_right && node->op == IR_SUB && !type_is_float(node->type) &&
        (!input_is_immediate(node, 0) || target_fits_immediate(node->inputs[0]))) {
        x86_op(&e->a, width_of(node) | X_UNARY, UNARY_NEG, direct(node->reg));
        return emit_alu(e, ALU_ADD, node->reg, node, 0);
    }
    const int reg = !overwrites_right ? node->reg : type_is_float(node->type) ? XMM15 : R11;
    emit_input(e, reg, node, 0);
    apply(e, node, reg, 1);
    emit_result(e, node, reg);
}

/* Dividing the least value by -1 would fault. */
static void emit_division(Emitter *e, const Node *node) {
    Assembler *a = &e->a;
    const uint32_t width = width_of(node);
    const Label ordinary = x86_label(a), done = x86_label(a);
    x86_alu_immediate(a, width, ALU_CMP, direct(R11), immediate(-1));
    x86_jump(a, CC_NE, ordinary);
    x86_op(a, width | X_UNARY, UNARY_NEG, direct(RAX));
    x86_load_number(a, RDX, 0);
    x86_jump(a, CC_ALWAYS, done);
    x86_bind(a, ordinary);
    x86_short(a, width | 0x99, RAX);
    x86_op(a, width | X_UNARY, UNARY_IDIV, direct(R11));
    x86_bind(a, done);
}

/* For the instructions that write rdx:rax. */
static void emit_double_width(Emitter *e, const Node *node) {
    Assembler *a = &e->a;
    emit_input(e, R11, node, 1);
    emit_input(e, RAX, node, 0);
    if (node->reg != RDX) x86_short(a, 0x50, RDX);
    if (node->op == IR_MUL_HIGH)
        x86_op(a, X_WIDE | X_UNARY, UNARY_IMUL, direct(R11));
    else
        emit_division(e, node);
    emit_result(e, node, node->op == IR_DIV ? RAX : RDX);
    if (node->reg != RDX) x86_short(a, 0x58, RDX);
}

/* By a constant, and with no move ahead of it. */
static bool shift_into_other_register(Emitter *e, const Node *node) {
    enum { X_RORX = X_F2 | X_0F3A | 0xf0 };
    const int from = node->input_regs[0];
    if (from == node->reg || input_is_immediate(node, 0)) return false;
    if (node->op == IR_ROTATE_RIGHT && x86_has_bmi2()) {
        x86_vex(&e->a, width_of(node) | X_RORX, node->reg, 0, input_operand(node, 0));
        x86_byte(&e->a, (uint8_t)node->inputs[1]->bits);
        return true;
    }
    if (node->op != IR_SHL || node->inputs[1]->bits != 1 || from == NO_REGISTER) return false;
    x86_op(&e->a, width_of(node) | X_LEA, node->reg, indexed(from, from, 0, 0));
    return true;
}

static void emit_shift(Emitter *e, const Node *node) {
    Assembler *a = &e->a;
    const Shift shift = node->op == IR_SHL    ? SHIFT_SHL
                        : node->op == IR_SHR  ? SHIFT_SAR
                        : node->op == IR_USHR ? SHIFT_SHR
                                              : SHIFT_ROR;
    /* A constant may be in a register too, but BMI2 cannot rotate by one. */
    if (node_is_constant(node->inputs[1])) {
        if (shift_into_other_register(e, node)) return;
        emit_input(e, node->reg, node, 0);
        return x86_shift(a, width_of(node), shift, node->reg, (int)node->inputs[1]->bits);
    }
    if (x86_has_bmi2()) {
        const int count = node->input_regs[1] == NO_REGISTER ? R11 : node->input_regs[1];
        emit_input(e, count, node, 1);
        if (input_is_immediate(node, 0)) emit_input(e, RAX, node, 0);
        return x86_shift_by(a, width_of(node), shift, node->reg,
                            input_is_immediate(node, 0) ? direct(RAX) : input_operand(node, 0), count);
    }
    const bool borrows = node->input_regs[1] != RCX && node->reg != RCX;
    emit_input(e, RAX, node, 0);
    if (borrows) x86_op(a, X_WIDE | X_MOV, R11, direct(RCX));
    emit_input(e, RCX, node, 1);
    x86_op(a, width_of(node) | 0xd3, shift, direct(RAX));
    if (borrows) x86_op(a, X_WIDE | X_MOV, RCX, direct(R11));
    emit_result(e, node, RAX);
}

static void emit_compare(Emitter *e, const Node *node) {
    Assembler *a = &e->a;
    const bool is_float = type_is_float(node->inputs[0]->type), swapped = is_float && node->bits > 0;
    if (is_float)
        emit_float_compare(e, node, swapped);
    else
        emit_alu(e, ALU_CMP, node->input_regs[0], node, 1);
    x86_op(a, X_SET | (is_float ? CC_A : CC_G), 0, direct(RAX));
    x86_op(a, X_SET | (is_float ? CC_B : CC_L), 0, direct(R11));
    x86_alu(a, 0, ALU_SUB, RAX, direct(R11));
    if (swapped) x86_op(a, X_UNARY, UNARY_NEG, direct(RAX));
    x86_op(a, X_MOVSX_BYTE, node->reg, direct(RAX));
}

static void emit_sign_change(Emitter *e, const Node *node) {
    Assembler *a = &e->a;
    const uint32_t width = width_of(node);
    if (type_is_float(node->type)) {
        enum { ALL_ONES = X_66 | X_0F | 0x76, SHIFT_LANES = X_66 | X_0F | 0x72, LEFT = 6, RIGHT = 2 };
        x86_op(a, ALL_ONES, XMM15, direct(XMM15));
        x86_op(a, SHIFT_LANES + (width != 0), node->op == IR_NEG ? LEFT : RIGHT, direct(XMM15));
        x86_byte(a, node->op != IR_NEG ? 1 : width ? 63 : 31);
        emit_input(e, node->reg, node, 0);
        return x86_op(a, node->op == IR_NEG ? X_XORPS : X_ANDPS, node->reg, direct(XMM15));
    }
    const int reg = node->op == IR_NEG ? node->reg : R11;
    emit_input(e, reg, node, 0);
    x86_op(a, width | X_UNARY, UNARY_NEG, direct(reg));
    if (node->op == IR_ABS) x86_op(a, width | X_CMOV | CC_S, reg, input_operand(node, 0));
    emit_result(e, node, reg);
}

/* The processor gives the least value for NaN and for anything out of range. */
static void emit_to_integer(Emitter *e, const Node *node) {
    Assembler *a = &e->a;
    const JavaType from = node->inputs[0]->type;
    const uint32_t width = width_of(node);
    const Label done = x86_label(a), not_a_number = x86_label(a);
    x86_op(a, scalar_of(from) | width | X_TO_INTEGER, node->reg, input_operand(node, 0));
    x86_alu_immediate(a, width, ALU_CMP, direct(node->reg), immediate(1));
    x86_jump(a, CC_NO, done);
    x86_op(a, X_XORPS, XMM15, direct(XMM15));
    x86_op(a, (from == TYPE_DOUBLE ? X_66 : 0) | X_0F | 0x2e, XMM15, input_operand(node, 0));
    x86_jump(a, CC_P, not_a_number);
    x86_alu_immediate(a, width, ALU_SBB, direct(node->reg), immediate(0));
    x86_jump(a, CC_ALWAYS, done);
    x86_bind(a, not_a_number);
    x86_load_number(a, node->reg, 0);
    x86_bind(a, done);
}

/* A scalar instruction keeps the rest of its register, and so would wait for whatever wrote that last. */
static void emit_into_float(Emitter *e, const Node *node, uint32_t opcode) {
    if (node->input_regs[0] != node->reg) x86_op(&e->a, X_XORPS, node->reg, direct(node->reg));
    x86_op(&e->a, opcode, node->reg, input_operand(node, 0));
}

static void emit_convert(Emitter *e, const Node *node) {
    const Node *value = node->inputs[0];
    const JavaType to = node->value_type;
    if (type_is_float(to))
        return emit_into_float(e, node,
                               type_is_float(value->type) ? scalar_of(value->type) | X_TO_OTHER_FLOAT
                                                          : scalar_of(to) | width_of(value) | X_FROM_INTEGER);
    if (type_is_float(value->type)) return emit_to_integer(e, node);
    const uint32_t opcode = to == TYPE_LONG    ? X_MOVSXD
                            : to == TYPE_BYTE  ? X_MOVSX_BYTE
                            : to == TYPE_SHORT ? X_MOVSX_WORD
                            : to == TYPE_CHAR  ? X_MOVZX_WORD
                                               : X_MOV;
    x86_op(&e->a, opcode, node->reg, input_operand(node, 0));
}

/* The processor gives its second operand for two zeros, so it is asked both ways round. A NaN is passed on as it is. */
static void emit_float_extreme(Emitter *e, const Node *node) {
    enum { X_MINS = X_0F | 0x5d, X_MAXS = X_0F | 0x5f, X_ORPS = X_0F | 0x56, X_UCOMIS = X_0F | 0x2e };
    Assembler *a = &e->a;
    const uint32_t extreme = scalar_of(node->type) | (node->op == IR_MIN ? X_MINS : X_MAXS);
    const uint32_t compare = (node->type == TYPE_DOUBLE ? X_66 : 0) | X_UCOMIS;
    const uint32_t own = node->input_regs[1] == node->reg, other = !own;
    const Label ordered = x86_label(a), chosen = x86_label(a), done = x86_label(a);
    x86_op(a, compare, node->input_regs[0], input_operand(node, 1));
    x86_jump(a, CC_NP, ordered);
    emit_input(e, XMM15, node, 0);
    x86_op(a, compare, XMM15, direct(XMM15));
    x86_jump(a, CC_P, chosen);
    emit_input(e, XMM15, node, 1);
    x86_bind(a, chosen);
    emit_result(e, node, XMM15);
    x86_jump(a, CC_ALWAYS, done);
    x86_bind(a, ordered);
    emit_input(e, XMM15, node, other);
    x86_op(a, extreme, XMM15, input_operand(node, own));
    emit_input(e, node->reg, node, own);
    x86_op(a, extreme, node->reg, input_operand(node, other));
    x86_op(a, node->op == IR_MIN ? X_ORPS : X_ANDPS, node->reg, direct(XMM15));
    x86_bind(a, done);
}

/* One form of the instruction overwrites a factor, and another the addend. */
static void emit_fma(Emitter *e, const Node *node) {
    const uint32_t fma = width_of(node) | X_66 | X_0F38;
    const int8_t *in = node->input_regs;
    if (node->reg == in[0] || node->reg == in[1])
        return x86_vex(&e->a, fma | 0xa9, node->reg, in[node->reg == in[0]], direct(in[2]));
    emit_input(e, node->reg, node, 2);
    x86_vex(&e->a, fma | 0xb9, node->reg, in[0], direct(in[1]));
}

static void emit_round(Emitter *e, const Node *node) {
    x86_vex(&e->a, X_66 | X_0F3A | 0x0b, node->reg, node->input_regs[0], input_operand(node, 0));
    x86_byte(&e->a, (uint8_t)(ROUND_QUIETLY | node->bits));
}

void emit_arithmetic(Emitter *e, const Node *node) {
    const uint32_t width = width_of(node);
    switch (node->op) {
    case IR_MUL_HIGH:
    case IR_DIV:
    case IR_REM: return type_is_float(node->type) ? emit_binary(e, node) : emit_double_width(e, node);
    case IR_SHL ... IR_ROTATE_RIGHT: return emit_shift(e, node);
    case IR_MIN:
    case IR_MAX: return type_is_float(node->type) ? emit_float_extreme(e, node) : emit_binary(e, node);
    case IR_COMPRESS_BITS:
    case IR_EXPAND_BITS:
        return x86_vex(&e->a, width | (node->op == IR_EXPAND_BITS ? X_F2 : X_F3) | X_0F38 | 0xf5, node->reg,
                       node->input_regs[0], input_operand(node, 1));
    case IR_FMA: return emit_fma(e, node);
    case IR_ROUND: return emit_round(e, node);
    case IR_COMPARE: return emit_compare(e, node);
    case IR_NEG:
    case IR_ABS: return emit_sign_change(e, node);
    case IR_SQRT: return emit_into_float(e, node, scalar_of(node->type) | X_SQRT);
    case IR_LEADING_ZEROS: return x86_op(&e->a, width | X_F3 | X_0F | 0xbd, node->reg, input_operand(node, 0));
    case IR_TRAILING_ZEROS: return x86_op(&e->a, width | X_F3 | X_0F | 0xbc, node->reg, input_operand(node, 0));
    case IR_BIT_COUNT: return x86_op(&e->a, width | X_F3 | X_0F | 0xb8, node->reg, input_operand(node, 0));
    case IR_REVERSE_BYTES: emit_input(e, node->reg, node, 0); return x86_short(&e->a, width | X_0F | 0xc8, node->reg);
    case IR_CONVERT: return emit_convert(e, node);
    case IR_REINTERPRET: return emit_input(e, node->reg, node, 0);
    default: return emit_binary(e, node);
    }
}
