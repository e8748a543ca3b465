/* An instruction is prefixes, an escape that chooses a map of opcodes, the opcode, a ModRM byte with the address that
 * it describes, and an immediate (Intel's manual, volume 2, chapter 2 and appendix A). One that has touched memory has
 * a ModRM byte unless it is a string instruction, so the only table that it takes is that of the immediates. */
#include "base/x86_access.h"
#include <stdint.h>
#include <string.h>

typedef enum { MAP_PLAIN, MAP_0F, MAP_0F38, MAP_0F3A } OpcodeMap;

enum { OPERAND_SIZE_PREFIX = 0x66, REX_R = 4, REX_W = 8, ZERO_FLAG = 0x40 };

typedef struct {
    OpcodeMap map;
    uint8_t rex, opcode;
    bool has_size_prefix;
    const uint8_t *modrm;
} Instruction;

#define IS_AMONG(byte, bytes) (memchr(bytes, byte, sizeof(bytes) - 1) != NULL)

static Instruction decode(const uint8_t *at) {
    Instruction insn = {MAP_PLAIN};
    for (; IS_AMONG(*at, "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3"); at++)
        insn.has_size_prefix |= *at == OPERAND_SIZE_PREFIX;
    if (*at >> 4 == 4) insn.rex = *at++;
    if (*at == 0x0f) {
        insn.map = at[1] == 0x38 ? MAP_0F38 : at[1] == 0x3a ? MAP_0F3A : MAP_0F;
        at += insn.map == MAP_0F ? 1 : 2;
    } else if (*at == 0xc5) { /* The short VEX. */
        insn.map = MAP_0F;
        at += 2;
    } else if (*at == 0xc4 || *at == 0x62) { /* The long one, and EVEX. */
        insn.map = at[1] & 7;
        at += *at == 0xc4 ? 3 : 4;
    }
    insn.opcode = *at;
    insn.modrm = at + 1;
    return insn;
}

/* A register's number, or more of the opcode. */
static int reg_field(const Instruction *insn) { return *insn->modrm >> 3 & 7; }

static const uint8_t *address_end(const uint8_t *modrm) {
    const int mode = *modrm >> 6;
    const bool has_sib = (*modrm & 7) == 4, lacks_base = mode == 0 && (modrm[has_sib] & 7) == 5;
    return modrm + 1 + has_sib + (mode == 2 || lacks_base ? 4 : mode);
}

static int immediate_size(const Instruction *insn) {
    if (insn->map == MAP_0F) return IS_AMONG(insn->opcode, "\x70\x71\x72\x73\xa4\xac\xba\xc2\xc4\xc5\xc6");
    if (insn->map != MAP_PLAIN) return insn->map == MAP_0F3A;
    if (IS_AMONG(insn->opcode, "\xf6\xf7") && reg_field(insn) > 1) return 0; /* Of these, only `test` has one. */
    if (IS_AMONG(insn->opcode, "\x69\x81\xc7\xf7")) return insn->has_size_prefix && !(insn->rex & REX_W) ? 2 : 4;
    return IS_AMONG(insn->opcode, "\x6b\x80\x83\xc0\xc1\xc6\xf6");
}

static bool is_string_operation(const Instruction *insn) {
    return insn->map == MAP_PLAIN && IS_AMONG(insn->opcode, "\xa4\xa5\xa6\xa7\xaa\xab\xac\xad\xae\xaf");
}

/* Those that use the stack, and the moves that have an address in place of a ModRM byte. */
static bool cannot_be_skipped(const Instruction *insn) {
    const uint8_t opcode = insn->opcode;
    return insn->map == MAP_PLAIN &&
           (opcode >> 4 == 5 || IS_AMONG(opcode, "\x68\x6a\x8f\xa0\xa1\xa2\xa3\xc3\xc9\xe8") ||
            (opcode == 0xff && reg_field(insn) > 1));
}

static bool loads_integer(const Instruction *insn) {
    return insn->map == MAP_PLAIN ? IS_AMONG(insn->opcode, "\x63\x8b")
                                  : insn->map == MAP_0F && IS_AMONG(insn->opcode, "\xb6\xb7\xbe\xbf");
}

bool x86_skip_access(mcontext_t *context) {
    static const uint8_t by_number[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                        REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    greg_t *const registers = context->gregs;
    const Instruction insn = decode((const uint8_t *)registers[REG_RIP]);
    if (cannot_be_skipped(&insn)) return false;
    if (loads_integer(&insn)) registers[by_number[reg_field(&insn) + (insn.rex & REX_R ? 8 : 0)]] = 0;
    if (insn.map == MAP_0F && IS_AMONG(insn.opcode, "\xb0\xb1")) registers[REG_EFL] |= ZERO_FLAG;
    registers[REG_RIP] =
        (greg_t)(is_string_operation(&insn) ? insn.modrm : address_end(insn.modrm) + immediate_size(&insn));
    return true;
}
