#include "vm/compiler/moves.h"
#include "vm/compiler/target.h"

const int8_t *registers_for(const Node *value) {
    if (type_is_vector(value->type)) return target_registers.vectors;
    return type_is_float(value->type) ? target_registers.floats : target_registers.integers;
}

bool register_suits(int reg, const Node *value) {
    for (const int8_t *each = registers_for(value); *each != NO_REGISTER; each++)
        if (*each == reg) return true;
    return false;
}

int8_t register_holding(Node *const *registers, const Node *value) {
    for (int reg = 0; reg < MAX_REGISTERS; reg++)
        if (registers[reg] == value) return reg;
    return NO_REGISTER;
}

static bool same(Location a, Location b) { return a.kind == b.kind && a.index == b.index; }

static bool is_read(const Move *moves, uint32_t count, Location location) {
    for (uint32_t i = 0; i < count; i++)
        if (same(moves[i].from, location)) return true;
    return false;
}

/* Only cycles are left, and the one that this opens is finished before another is. */
static Move break_cycle(Move *moves) {
    const Move saving = {in_register(target_registers.temporary), moves[0].from, moves[0].value};
    moves[0].from = saving.to;
    return saving;
}

/* A move can be made once no waiting one reads its target. When none can, the rest are cycles. Constants read nothing,
 * but may need the temporary register, so they wait at the far end of the result. */
Move *moves_order(Graph *graph, Move *moves, uint32_t *count) {
    const uint32_t capacity = 2 * *count;
    Move *ordered = GRAPH_NEW(graph, Move, capacity);
    uint32_t done = 0, waiting = 0, constants = 0;
    for (uint32_t i = 0; i < *count; i++) {
        if (moves[i].from.kind == IN_CONSTANT)
            ordered[capacity - ++constants] = moves[i];
        else if (!same(moves[i].from, moves[i].to))
            moves[waiting++] = moves[i];
    }
    while (waiting && !graph_is_too_large(graph)) {
        const uint32_t before = done;
        graph->budget.work += (size_t)waiting * waiting;
        for (uint32_t i = waiting; i--;) {
            if (is_read(moves, waiting, moves[i].to)) continue;
            ordered[done++] = moves[i];
            moves[i] = moves[--waiting];
        }
        if (done == before) ordered[done++] = break_cycle(moves);
    }
    for (uint32_t i = constants; i; i--) ordered[done++] = ordered[capacity - i];
    *count = done;
    return ordered;
}
