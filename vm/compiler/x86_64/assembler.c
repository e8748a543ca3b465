#include "vm/compiler/x86_64/assembler.h"

enum { SHORT_JUMP_SIZE = 2, SIZING_ROUNDS = 8 };
enum { LINE_SIZE = 64, MOST_PADDING = 31, LONGEST_PADDED_LOOP = 2 * LINE_SIZE };

static bool fits_byte(int64_t value) { return value == (int8_t)value; }
static bool is_short(Immediate value) { return !value.link && fits_byte(value.value); }

void x86_byte(Assembler *a, uint8_t byte) { VEC_PUSH(&a->bytes, byte); }

static void put(Assembler *a, int64_t value, size_t size) {
    memcpy(VEC_EXTEND(&a->bytes, sizeof value), &value, sizeof value);
    a->bytes.count -= sizeof value - size;
}

void x86_relocated(Assembler *a, RelocationKind kind, uint32_t target, uint8_t flags) {
    VEC_PUSH(&a->relocations, (PendingRelocation){x86_mark(a), {0, target, kind, flags}});
    put(a, 0, sizeof(uint32_t));
}

void x86_immediate(Assembler *a, Immediate value, size_t size) {
    if (value.link)
        x86_relocated(a, RELOCATE_LINK, space_offset(value.link), 0);
    else
        put(a, value.value, size);
}

static uint32_t high_bit(int reg) { return reg != NO_REGISTER && reg & 8; }

static void put_opcode(Assembler *a, uint32_t opcode, int reg, const Operand *operand) {
    const uint32_t rex =
        (opcode & X_WIDE ? 8U : 0) | high_bit(reg) << 2 | high_bit(operand->index) << 1 | high_bit(operand->base);
    const bool names_new_byte = opcode & X_BYTE && (reg >= RSP || (!operand->is_memory && operand->base >= RSP));
    if (opcode >> 16) x86_byte(a, (uint8_t)(opcode >> 16));
    if (rex || names_new_byte) x86_byte(a, (uint8_t)(0x40 | rex));
    if (opcode & X_0F) x86_byte(a, 0x0f);
    x86_byte(a, (uint8_t)opcode);
}

void x86_short(Assembler *a, uint32_t opcode, int reg) {
    const Operand operand = direct(reg);
    put_opcode(a, opcode | (reg & 7), 0, &operand);
}

static void put_operands(Assembler *a, int reg, Operand operand, bool may_be_short) {
    const int base = operand.base & 7;
    const Immediate displacement = operand.displacement;
    const bool needs_none = !displacement.value && !displacement.link && base != RBP;
    const int mode = !operand.is_memory ? 3 : needs_none ? 0 : may_be_short && is_short(displacement) ? 1 : 2;
    const bool has_index_byte = operand.is_memory && (operand.index != NO_REGISTER || base == RSP);
    x86_byte(a, (uint8_t)(mode << 6 | (reg & 7) << 3 | (has_index_byte ? RSP : base)));
    if (has_index_byte)
        x86_byte(a,
                 (uint8_t)(operand.shift << 6 | (operand.index == NO_REGISTER ? RSP : operand.index & 7) << 3 | base));
    if (mode == 1 || mode == 2) x86_immediate(a, displacement, mode == 1 ? 1 : 4);
}

static bool is_sse(uint32_t opcode) {
    const uint8_t last = (uint8_t)opcode;
    const bool is_hint = last >= 0x18 && last <= 0x1f; /* A prefetch or a nop. */
    return opcode & X_0F && last >= 0x10 && last < 0x80 && !is_hint && last >> 4 != (uint8_t)X_CMOV >> 4;
}

/* What makes the VEX form do the same: the register that the instruction also reads, or that a shift writes. */
static int second_register(uint32_t opcode, int reg, Operand operand) {
    switch ((uint8_t)opcode) {
    case 0x10 ... 0x11: return operand.is_memory ? 0 : (uint8_t)opcode == 0x10 ? reg : operand.base;
    case 0x28 ... 0x29:
    case 0x2c ... 0x2f:
    case 0x6e ... 0x6f:
    case 0x7e ... 0x7f: return 0;
    case 0x71 ... 0x73: return operand.base;
    default: return reg;
    }
}

void x86_clear_high_halves(Assembler *a) { put(a, 0x77f8c5, 3); }

void x86_op(Assembler *a, uint32_t opcode, int reg, Operand operand) {
    if (a->avoids_sse && is_sse(opcode)) return x86_vex(a, opcode, reg, second_register(opcode, reg, operand), operand);
    put_opcode(a, opcode, reg, &operand);
    put_operands(a, reg, operand, true);
}

/* What the VEX and EVEX prefixes share: two bytes, which hold register numbers inverted. */
static uint32_t vex_fields(uint32_t opcode, int reg, int second, const Operand *operand) {
    const uint32_t legacy = opcode & 0xff0000, prefix = legacy == X_66   ? 1
                                                        : legacy == X_F3 ? 2
                                                        : legacy == X_F2 ? 3
                                                                         : 0;
    const uint32_t map = opcode & X_0F ? 1 : opcode >> 11 & 3;
    const uint32_t high_bits = ~(high_bit(reg) << 2 | high_bit(operand->index) << 1 | high_bit(operand->base)) & 7;
    return high_bits << 5 | map | ((opcode & X_WIDE ? 0x80 : 0) | (~(uint32_t)second & 15) << 3 | prefix) << 8;
}

/* After EVEX, a short displacement would count whole operands. */
void x86_vex(Assembler *a, uint32_t opcode, int reg, int second, Operand operand) {
    enum { LOW_REGISTERS = 0x080410 };
    const bool is_evex = opcode & (X_EVEX | X_ZMM);
    const uint32_t fields = vex_fields(opcode, reg, second, &operand), length = opcode >> 13 & 3;
    x86_byte(a, is_evex ? 0x62 : 0xc4);
    if (is_evex)
        put(a, fields | LOW_REGISTERS | ((opcode & X_ZEROING ? 0x80 : 0) | length << 5 | (opcode >> 24 & 7)) << 16, 3);
    else
        put(a, fields | length << 10, 2);
    x86_byte(a, (uint8_t)opcode);
    put_operands(a, reg, operand, !is_evex);
}

void x86_shift_by(Assembler *a, uint32_t width, Shift shift, int reg, Operand operand, int count) {
    const uint32_t prefix = shift == SHIFT_SHL ? X_66 : shift == SHIFT_SAR ? X_F3 : X_F2;
    x86_vex(a, width | prefix | X_0F38 | 0xf7, reg, count, operand);
}

void x86_alu_immediate(Assembler *a, uint32_t width, Alu alu, Operand operand, Immediate value) {
    if (!is_short(value) && !operand.is_memory && operand.base == RAX)
        x86_short(a, width | alu << 3 | 5, RAX);
    else
        x86_op(a, width | (is_short(value) ? 0x83 : 0x81), alu, operand);
    x86_immediate(a, value, is_short(value) ? 1 : 4);
}

void x86_shift(Assembler *a, uint32_t width, Shift shift, int reg, int count) {
    x86_op(a, width | (count == 1 ? 0xd1 : 0xc1), shift, direct(reg));
    if (count != 1) x86_byte(a, (uint8_t)count);
}

void x86_load_number(Assembler *a, int reg, int64_t value) {
    if (!value) return x86_alu(a, 0, ALU_XOR, reg, direct(reg));
    if (value < 0 && value >= INT32_MIN) return x86_store_immediate(a, direct(reg), immediate((int32_t)value), 8);
    const bool is_wide = value != (uint32_t)value;
    x86_short(a, is_wide ? X_WIDE | 0xb8 : 0xb8, reg);
    put(a, value, is_wide ? 8 : 4);
}

void x86_load_link(Assembler *a, int reg, const void *link) {
    x86_short(a, 0xb8, reg);
    x86_immediate(a, (Immediate){0, link}, 4);
}

void x86_store_immediate(Assembler *a, Operand operand, Immediate value, size_t size) {
    x86_op(a, size == 1 ? 0xc6 : size == 2 ? X_66 | 0xc7 : size == 4 ? 0xc7 : X_WIDE | 0xc7, 0, operand);
    x86_immediate(a, value, size < 4 ? size : 4);
}

Label x86_label(Assembler *a) {
    VEC_PUSH(&a->labels, (Mark){0});
    return (Label)a->labels.count - 1;
}

void x86_bind(Assembler *a, Label label) { a->labels.items[label] = x86_mark(a); }

void x86_jump(Assembler *a, ConditionCode condition, Label target) {
    VEC_PUSH(&a->jumps, (Jump){.bytes_before = (uint32_t)a->bytes.count, .target = target, .condition = condition});
}

void x86_bind_loop(Assembler *a, Label label) {
    VEC_PUSH(&a->jumps, (Jump){.bytes_before = (uint32_t)a->bytes.count, .target = label, .is_padding = true});
    x86_bind(a, label);
}

void x86_distance(Assembler *a, Label to, Label from) {
    VEC_PUSH(&a->distances, (Distance){x86_mark(a), to, from});
    put(a, 0, sizeof(uint32_t));
}

/* The address is relative to the next instruction. */
void x86_load_label(Assembler *a, int reg, Label label) {
    const Label next = x86_label(a);
    put_opcode(a, X_WIDE | X_LEA, reg, &(Operand){.base = NO_REGISTER, .index = NO_REGISTER});
    x86_byte(a, (uint8_t)((reg & 7) << 3 | RBP));
    x86_distance(a, label, next);
    x86_bind(a, next);
}

uint32_t x86_offset(const Assembler *a, Mark mark) {
    return mark.bytes_before + (mark.jumps_before ? a->jumps.items[mark.jumps_before - 1].growth : 0);
}

static int32_t reach(const Assembler *a, const Jump *jump) {
    return (int32_t)(x86_offset(a, a->labels.items[jump->target]) - (jump->bytes_before + jump->growth));
}

static uint32_t jump_size(const Jump *jump) {
    return jump->is_padding ? 0 : !jump->is_long ? SHORT_JUMP_SIZE : jump->condition == CC_ALWAYS ? 5 : 6;
}

static uint32_t padding_at(const Assembler *a, const Jump *padding, uint32_t offset) {
    const uint32_t to_next_line = -offset % LINE_SIZE;
    uint32_t growth = 0;
    for (const Jump *jump = padding + 1; to_next_line <= MOST_PADDING && jump < a->jumps.items + a->jumps.count;
         jump++) {
        const uint32_t size = jump->bytes_before - padding->bytes_before + (growth += jump_size(jump));
        if (size > LONGEST_PADDED_LOOP) break;
        if (jump->target == padding->target) return (size - 1) % LINE_SIZE >= to_next_line ? to_next_line : 0;
    }
    return 0;
}

/* Jumps start short and only grow. If that does not settle soon, they all do. */
static void size_jumps(Assembler *a) {
    Jump *const jumps = a->jumps.items;
    for (int round = 0, grew = true; grew; round++) {
        uint32_t growth = 0;
        for (Jump *jump = jumps; jump < jumps + a->jumps.count; jump++)
            jump->growth = growth +=
                jump->is_padding ? padding_at(a, jump, jump->bytes_before + growth) : jump_size(jump);
        grew = false;
        for (size_t i = 0; i < a->jumps.count; i++)
            if (!jumps[i].is_long && (round == SIZING_ROUNDS || !fits_byte(reach(a, &jumps[i]))))
                grew = jumps[i].is_long = true;
    }
}

/* Long no-ops, and then the short one with up to three prefixes. */
static uint8_t *write_padding(uint8_t *out, const uint8_t *end) {
    static const uint8_t longest[] = {0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0};
    while (end - out >= (ptrdiff_t)sizeof longest) out = mempcpy(out, longest, sizeof longest);
    for (int prefixes = 0; out < end; out++) *out = out + 1 == end || ++prefixes % 4 == 0 ? 0x90 : 0x66;
    return out;
}

static uint8_t *write_jump(const Assembler *a, const Jump *jump, uint8_t *out) {
    const int32_t distance = reach(a, jump);
    const bool always = jump->condition == CC_ALWAYS;
    if (jump->is_long && !always) *out++ = 0x0f;
    *out++ = (uint8_t)(always ? (jump->is_long ? 0xe9 : 0xeb) : (jump->is_long ? 0x80 : 0x70) | jump->condition);
    return mempcpy(out, &distance, jump->is_long ? 4 : 1);
}

void x86_finish(Assembler *a, CompiledMethod *compiled) {
    size_jumps(a);
    uint8_t *out = VEC_EXTEND(&compiled->code, x86_offset(a, x86_mark(a)));
    size_t copied = 0;
    for (size_t i = 0; i < a->jumps.count; i++) {
        const Jump *jump = &a->jumps.items[i];
        out = mempcpy(out, a->bytes.items + copied, jump->bytes_before - copied);
        out = jump->is_padding ? write_padding(out, compiled->code.items + jump->bytes_before + jump->growth)
                               : write_jump(a, jump, out);
        copied = jump->bytes_before;
    }
    memcpy(out, a->bytes.items + copied, a->bytes.count - copied);
    for (size_t i = 0; i < a->distances.count; i++) {
        const Distance *distance = &a->distances.items[i];
        const uint32_t value =
            x86_offset(a, a->labels.items[distance->to]) - x86_offset(a, a->labels.items[distance->from]);
        memcpy(compiled->code.items + x86_offset(a, distance->at), &value, sizeof value);
    }
    for (size_t i = 0; i < a->relocations.count; i++) {
        PendingRelocation *pending = &a->relocations.items[i];
        pending->relocation.at = x86_offset(a, pending->at);
        VEC_PUSH(&compiled->relocations, pending->relocation);
    }
}

void x86_release(Assembler *a) {
    free(a->bytes.items);
    free(a->labels.items);
    free(a->jumps.items);
    free(a->distances.items);
    free(a->relocations.items);
}
