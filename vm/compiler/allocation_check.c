/* The debug build's proof that registers, slots and reference maps are allocated correctly.
 *
 * It runs the allocated code symbolically. The state of the machine says which value each register and each word of
 * the frame holds. A node must find each operand where the allocator says that it is, and then writes its result over
 * whatever was there. Where paths merge, a place keeps its value only if all paths agree, and blocks are run again
 * until no entry state changes. States only ever lose values, so a fault seen on an early visit is a real one. Two
 * live values that share a slot, a lost move and a register that a call destroys all show as a missing operand.
 *
 * A loop makes new instances of its values, and the old ones need no killing: on the path that first enters the loop
 * no place holds them, so the merge at the header forgets them.
 *
 * A reference map must name one place for each live reference, and nothing else. Liveness is found anew for that, and
 * shares nothing with liveness.c. Other copies of a reference may stay outside the map, and so may an address within
 * its object, because the collector does not move what a root refers to. */
#include "vm/compiler/moves.h"
#include "vm/compiler/passes.h"
#include "vm/compiler/target.h"

typedef VEC(const Node *) Nodes;

typedef struct {
    const Graph *graph;
    Arena arena;           /* Not the graph's, whose budget must be the same in every build. */
    size_t place_count;    /* The registers, and then the words of the frame by slot number. */
    const Node **places;   /* The value in each place, or NULL. */
    const Node ***entries; /* By block index: `places` on entry, or NULL until the block is reached. */
    bool *is_pending;      /* By block index. */
    Nodes *live_at;        /* By the id of a safepoint: the references and addresses that it must preserve. */
    const Node *node;      /* The one being run. */
} Checker;

#define CHECKER_NEW(c, Type, count) ((Type *)arena_allocate(&(c)->arena, sizeof(Type) * (count)))

static void require(const Checker *c, bool holds, const Node *value, const char *what) {
    if (holds) return;
    graph_print(c->graph, stderr);
    fatal("register allocation is wrong at v%u in block b%u: v%u %s", c->node->id, c->node->block->index, value->id,
          what);
}

/* Liveness, of what the collector cares about. Sets are indexed by node id. */

typedef struct {
    uint32_t words;
    Bits *live;         /* At the point that the backward walk has reached. */
    Bits **live_in;     /* By block index. */
    const Node **by_id; /* Filled for each member of a set. */
    Nodes nodes;
} Liveness;

static void add_operands(Liveness *l, const Node *node, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        const Node *value = *node_operand(node, i);
        if (node_is_constant(value) || (value->type != TYPE_REF && value->op != IR_ADDRESS)) continue;
        bits_add(l->live, value->id);
        l->by_id[value->id] = value;
    }
}

/* A callee takes over its arguments. A stub's operands stay its caller's concern. True if the block's set grew. */
static bool walk_backwards(Checker *c, Liveness *l, const Block *block) {
    memset(l->live, 0, l->words * sizeof(Bits));
    for (uint32_t i = 0; i < block->successor_count; i++)
        bits_merge(l->live, l->live_in[block->successors[i]->index], NULL, l->words);
    FOR_NODES(node, block->first) VEC_PUSH(&l->nodes, node);
    while (l->nodes.count) {
        const Node *node = l->nodes.items[--l->nodes.count];
        bits_remove(l->live, node->id);
        add_operands(l, node, node->op == IR_CALL ? node->input_count : 0, node_operand_count(node));
        if (node_is_safepoint(node)) {
            c->live_at[node->id].count = 0;
            FOR_BITS(id, l->live, l->words) VEC_PUSH(&c->live_at[node->id], l->by_id[id]);
        }
        add_operands(l, node, 0, node->input_count);
    }
    FOR_NODES(phi, block->phis) bits_remove(l->live, phi->id);
    return bits_merge(l->live_in[block->index], l->live, NULL, l->words);
}

static void find_live_references(Checker *c) {
    const Graph *graph = c->graph;
    const uint32_t words = bits_words(graph->node_count);
    Liveness l = {.words = words,
                  .live = CHECKER_NEW(c, Bits, words),
                  .live_in = CHECKER_NEW(c, Bits *, graph->blocks.count),
                  .by_id = CHECKER_NEW(c, const Node *, graph->node_count)};
    FOR_BLOCKS(block, graph) l.live_in[block->index] = CHECKER_NEW(c, Bits, words);
    for (bool again = true; again;) {
        again = false;
        for (size_t index = graph->blocks.count; index--;) {
            const Block *block = graph->blocks.items[index];
            again |= walk_backwards(c, &l, block) && block->is_loop_header;
        }
    }
    free(l.nodes.items);
}

/* The machine. A wide value in a slot takes that word and those before. */

static uint32_t word_count(Location location, const Node *value) {
    return location.kind == IN_SLOT ? type_words(value->type) : 1;
}

static const Node **place_at(const Checker *c, Location location, const Node *value) {
    const bool exists = location.kind == IN_REGISTER
                            ? location.index < MAX_REGISTERS
                            : location.index >= word_count(location, value) && location.index <= c->graph->slot_count;
    require(c, exists, value, "has no register and no slot");
    return &c->places[location.index + (location.kind == IN_SLOT ? MAX_REGISTERS : 0)];
}

static void read_value(const Checker *c, Location location, const Node *value) {
    if (location.kind == IN_CONSTANT) return;
    const Node **place = place_at(c, location, value);
    for (uint32_t i = 0; i < word_count(location, value); i++)
        require(c, *place-- == value, value,
                location.kind == IN_SLOT ? "is not in its slot" : "is not in its register");
}

static void write_value(const Checker *c, Location location, const Node *value) {
    const Node **place = place_at(c, location, value);
    for (uint32_t i = 0; i < word_count(location, value); i++) *place-- = value;
}

static void move_value(const Checker *c, Location to, Location from, const Node *value) {
    read_value(c, from, value);
    write_value(c, to, value);
}

static void spill(const Checker *c, const Node *value) {
    if (node_is_spilled_at_once(value)) move_value(c, location_of(value, NO_REGISTER), in_register(value->reg), value);
}

/* Running nodes. */

static void read_input(const Checker *c, const Node *node, uint32_t index) {
    const Node *value = node->inputs[index];
    const int reg = node->input_regs[index];
    const InputPolicy policy = target_input_policy(node, index);
    bool is_allowed;
    if (reg == target_registers.result)
        is_allowed = target_reads_result_register(node);
    else if (reg != NO_REGISTER)
        is_allowed = register_suits(reg, value);
    else if (node_is_constant(value))
        is_allowed = policy == INPUT_ANYWHERE || (policy != INPUT_REGISTER && target_fits_immediate(value));
    else
        is_allowed = policy >= INPUT_OPERAND;
    require(c, is_allowed, value, "is in a place that the instruction cannot take it from");
    read_value(c, location_of(value, reg), value);
}

static bool contains(const Nodes *nodes, const Node *value) {
    for (size_t i = 0; i < nodes->count; i++)
        if (nodes->items[i] == value) return true;
    return false;
}

static bool is_mapped(const Checker *c, const FrameState *state, const Node *reference) {
    for (int reg = 0; reg < MAX_REGISTERS; reg++)
        if (state->reference_registers >> reg & 1 && c->places[reg] == reference) return true;
    for (uint32_t i = 0; i < state->spilled_reference_count; i++) {
        const Node *spilled = state->spilled_references[i];
        if (*place_at(c, location_of(spilled, NO_REGISTER), spilled) == reference) return true;
    }
    return false;
}

static void check_reference_map(const Checker *c, const Node *safepoint) {
    const FrameState *state = safepoint->state;
    const Nodes *live = &c->live_at[safepoint->id];
    uint32_t unexplained = (uint32_t)__builtin_popcount(state->reference_registers) + state->spilled_reference_count;
    for (size_t i = 0; i < live->count; i++) {
        const Node *value = live->items[i];
        if (value->op == IR_ADDRESS) {
            require(c, node_is_constant(value->inputs[0]) || contains(live, value->inputs[0]), value,
                    "is an address that outlives its reference");
        } else {
            require(c, is_mapped(c, state, value), value, "is a live reference that the map lacks");
            unexplained--;
        }
    }
    require(c, !unexplained, safepoint, "has a map with more than the live references");
}

static bool arrives_in_register(const Node *node) {
    return node->op == IR_PARAMETER && node->bits < TARGET_ARGUMENT_REGISTERS;
}

/* Any node may use the scratch registers before it reaches its state. */
static void run_node(Checker *c, const Node *node) {
    c->node = node;
    if (node->op == IR_SPILL)
        return move_value(c, location_of(node->inputs[0], NO_REGISTER), in_register(node->input_regs[0]),
                          node->inputs[0]);
    for (uint32_t i = 0; node->reloads >> i; i++)
        if (node->reloads >> i & 1)
            move_value(c, in_register(node->input_regs[i]), location_of(node->inputs[i], NO_REGISTER), node->inputs[i]);
    for (const int8_t *reg = target_destroyed_floats(node); *reg != NO_REGISTER; reg++) c->places[*reg] = NULL;
    for (uint32_t i = 0; i < node->input_count; i++) read_input(c, node, i);
    if (arrives_in_register(node)) read_value(c, in_register(target_registers.arguments[node->bits]), node);
    for (uint32_t i = 0; node->op == IR_GOTO && i < node->block->move_count; i++) {
        const Move *move = &node->block->moves[i];
        move_value(c, move->to, move->from, move->value);
    }
    c->places[target_registers.result] = c->places[target_registers.temporary] = NULL;
    if (node->op == IR_CALL) memset(c->places, 0, MAX_REGISTERS * sizeof *c->places);
    for (uint32_t i = 0; node->state && i < node->state->value_count; i++) {
        const StateValue *entry = &node->state->values[i];
        read_value(c, location_of(entry->value, entry->reg), entry->value);
    }
    if (node_is_safepoint(node)) check_reference_map(c, node);
    if (node->type == TYPE_VOID) return;
    require(c, node->reg == target_registers.result || register_suits(node->reg, node), node,
            "is made in a register of the wrong kind");
    write_value(c, in_register(node->reg), node);
    spill(c, node);
}

/* The inputs come from the phis, so that those of the jump are checked too. */
static void define_phis(const Checker *c, const Block *from, const Block *block) {
    uint32_t edge = 0;
    while (block->predecessors[edge] != from) edge++;
    FOR_NODES(phi, block->phis) read_value(c, location_of(phi, phi->reg), phi->inputs[edge]);
    FOR_NODES(phi, block->phis) write_value(c, location_of(phi, phi->reg), phi);
}

static void flow_into(Checker *c, const Block *block) {
    const Node **entry = c->entries[block->index];
    if (!entry) {
        entry = c->entries[block->index] = CHECKER_NEW(c, const Node *, c->place_count);
        memcpy(entry, c->places, c->place_count * sizeof *entry);
        c->is_pending[block->index] = true;
    }
    for (size_t i = 0; i < c->place_count; i++) {
        if (!entry[i] || entry[i] == c->places[i]) continue;
        entry[i] = NULL;
        c->is_pending[block->index] = true;
    }
}

/* A back edge polls before the header has spilled its phis. */
static void run_block(Checker *c, const Block *block) {
    memcpy(c->places, c->entries[block->index], c->place_count * sizeof *c->places);
    Node *rest = block->first;
    c->node = rest;
    if (rest->op == IR_POLL) {
        run_node(c, rest);
        rest = rest->next;
    }
    FOR_NODES(phi, block->phis) spill(c, phi);
    FOR_NODES(node, rest) run_node(c, node);
    if (block->last->op == IR_GOTO) define_phis(c, block, block->successors[0]);
    for (uint32_t i = 0; i < block->successor_count; i++) flow_into(c, block->successors[i]);
}

static void run_graph(Checker *c) {
    const Block *entry = c->graph->blocks.items[0];
    FOR_NODES(node, entry->first) {
        if (arrives_in_register(node)) c->places[target_registers.arguments[node->bits]] = node;
    }
    flow_into(c, entry);
    for (bool again = true; again;) {
        again = false;
        FOR_BLOCKS(block, c->graph) {
            if (!c->is_pending[block->index]) continue;
            c->is_pending[block->index] = false;
            run_block(c, block);
            again = true;
        }
    }
}

void allocation_check(const Graph *graph) {
    Checker c = {.graph = graph, .place_count = MAX_REGISTERS + graph->slot_count + 1};
    c.places = CHECKER_NEW(&c, const Node *, c.place_count);
    c.entries = CHECKER_NEW(&c, const Node **, graph->blocks.count);
    c.is_pending = CHECKER_NEW(&c, bool, graph->blocks.count);
    c.live_at = CHECKER_NEW(&c, Nodes, graph->node_count);
    find_live_references(&c);
    run_graph(&c);
    for (uint32_t id = 0; id < graph->node_count; id++) free(c.live_at[id].items);
    arena_release(&c.arena);
}
