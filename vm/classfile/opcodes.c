#include "opcodes.h"

#define AS_INFO(name, code, ...) [code] = {#name, __VA_ARGS__},
const OpInfo op_info[OPCODE_COUNT] = {OPCODES(AS_INFO)};
