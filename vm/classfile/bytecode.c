#include "bytecode.h"

#define AS_INFO(name, code, ...) [code] = {#name, __VA_ARGS__},
const OpInfo op_info[OPCODE_COUNT] = {OPCODES(AS_INFO)};

/* After its padding a switch has its default, then low and high or a count of pairs, then its cases. */
enum { TABLE_HEADER = 12, TABLE_CASE = 4, LOOKUP_HEADER = 8, LOOKUP_CASE = 8 };

const uint8_t format_length[FMT_WIDE + 1] = {
    [FMT_NONE] = 1,  [FMT_U1] = 2,    [FMT_S1] = 2,    [FMT_S2] = 3,    [FMT_LOCAL] = 2,   [FMT_IINC] = 3,
    [FMT_POOL1] = 2, [FMT_POOL2] = 3, [FMT_POOL3] = 4, [FMT_POOL4] = 5, [FMT_OFFSET2] = 3, [FMT_OFFSET4] = 5,
};

static const uint8_t *operands(const Insn *insn) { return insn->code + insn->bci + 1 + insn->wide; }
static uint32_t switch_start(const Insn *insn) { return ALIGN_UP(insn->bci + 1, 4); }
static int32_t switch_word(const Insn *insn, uint32_t index) {
    return (int32_t)read_be32(insn->code + switch_start(insn) + 4 * (size_t)index);
}
static uint32_t switch_cases_start(const Insn *insn) {
    return switch_start(insn) + (insn->op == OP_tableswitch ? TABLE_HEADER : LOOKUP_HEADER);
}
static uint32_t switch_case_size(const Insn *insn) { return insn->op == OP_tableswitch ? TABLE_CASE : LOOKUP_CASE; }

uint32_t insn_variable_end(const uint8_t *code, uint32_t bci) {
    const Insn insn = {.code = code, .bci = bci, .op = code[bci]};
    if (insn.op == OP_wide) return bci + 2 * format_length[op_info[code[bci + 1]].format];
    return switch_cases_start(&insn) + insn_case_count(&insn) * switch_case_size(&insn);
}

static bool switch_fits(const Insn *insn, uint32_t length) {
    if (switch_cases_start(insn) > length) return false;
    const bool is_table = insn->op == OP_tableswitch;
    const int64_t count = is_table ? (int64_t)switch_word(insn, 2) - switch_word(insn, 1) + 1 : switch_word(insn, 1);
    return count >= is_table && switch_cases_start(insn) + count * switch_case_size(insn) <= length;
}

uint32_t insn_checked_end(const uint8_t *code, uint32_t length, uint32_t bci) {
    if (code[bci] >= OPCODE_COUNT) return 0;
    const OperandFormat format = op_info[code[bci]].format;
    if (format == FMT_SWITCH && !switch_fits(&(Insn){.code = code, .bci = bci, .op = code[bci]}, length)) return 0;
    if (format == FMT_WIDE) {
        if (bci + 1 == length || code[bci + 1] >= OPCODE_COUNT) return 0;
        if (code[bci + 1] != OP_iinc && op_info[code[bci + 1]].format != FMT_LOCAL) return 0;
    }
    const uint32_t end = LIKELY(format_length[format]) ? bci + format_length[format] : insn_at(code, bci).next_bci;
    return end <= length ? end : 0;
}

uint16_t insn_local(const Insn *insn) {
    if (op_info[insn->op].format == FMT_NONE)
        return (insn->op - (insn->op < OP_istore_0 ? OP_iload_0 : OP_istore_0)) % 4;
    return insn->wide ? read_be16(operands(insn)) : *operands(insn);
}

int32_t insn_immediate(const Insn *insn) {
    const uint8_t *at = operands(insn);
    switch (op_info[insn->op].format) {
    case FMT_S1: return (int8_t)*at;
    case FMT_S2: return (int16_t)read_be16(at);
    case FMT_IINC: return insn->wide ? (int16_t)read_be16(at + 2) : (int8_t)at[1];
    default: return *at;
    }
}

uint16_t insn_pool_index(const Insn *insn) { return insn->op == OP_ldc ? *operands(insn) : read_be16(operands(insn)); }

uint32_t insn_target(const Insn *insn) {
    if (op_info[insn->op].format == FMT_OFFSET4) return insn->bci + read_be32(operands(insn));
    return insn->bci + (uint32_t)(int16_t)read_be16(operands(insn));
}

uint32_t insn_case_count(const Insn *insn) {
    const uint32_t low_or_count = (uint32_t)switch_word(insn, 1);
    return insn->op == OP_tableswitch ? (uint32_t)switch_word(insn, 2) - low_or_count + 1 : low_or_count;
}

int32_t insn_case_key(const Insn *insn, uint32_t index) {
    return insn->op == OP_tableswitch ? switch_word(insn, 1) + (int32_t)index : switch_word(insn, 2 + 2 * index);
}

uint32_t insn_case_target(const Insn *insn, uint32_t index) {
    return insn->bci + (uint32_t)switch_word(insn, 3 + (insn->op == OP_tableswitch ? index : 2 * index));
}

uint32_t insn_default_target(const Insn *insn) { return insn->bci + (uint32_t)switch_word(insn, 0); }

uint32_t insn_switch_way(const Insn *insn, int32_t key) {
    const uint32_t count = insn_case_count(insn);
    if (insn->op == OP_tableswitch) {
        const uint32_t index = (uint32_t)key - (uint32_t)switch_word(insn, 1);
        return index < count ? index + 1 : 0;
    }
    for (uint32_t low = 0, high = count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        const int32_t found = insn_case_key(insn, middle);
        if (found == key) return middle + 1;
        if (found < key)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}
