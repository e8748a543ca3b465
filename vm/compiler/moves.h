/* Moving values between registers and memory, all at once. */
#pragma once
#include "vm/compiler/ir.h"

typedef enum __attribute__((packed)) { IN_REGISTER, IN_SLOT, IN_OUTGOING_ARGUMENT, IN_CONSTANT } LocationKind;

typedef struct {
    LocationKind kind;
    uint16_t index;
} Location;

typedef struct Move {
    Location to, from;
    const Node *value;
} Move;

static inline Location in_register(int reg) { return (Location){IN_REGISTER, (uint16_t)reg}; }
/* `reg`, or for NO_REGISTER wherever else the value can be had. */
static inline Location location_of(const Node *value, int reg) {
    return reg != NO_REGISTER ? in_register(reg)
                              : (Location){node_is_constant(value) ? IN_CONSTANT : IN_SLOT, value->slot};
}

/* Turns simultaneous moves into ones that can be made in turn, with constants last. Scrambles `moves`. */
Move *moves_order(Graph *graph, Move *moves, uint32_t *count);

/* Those that may be allocated to `value`, as a list of TargetRegisters. */
const int8_t *registers_for(const Node *value);
bool register_suits(int reg, const Node *value);
/* In a block's entry or exit registers. NO_REGISTER if there is none. */
int8_t register_holding(Node *const *registers, const Node *value);
