/* Register allocation, in one linear scan over the blocks.
 *
 * The scan keeps a table of what each register holds, and visits each node once. It brings the inputs that must be in
 * registers there, and picks one for the result. When none is free it evicts the value whose next use is farthest
 * away, which is Belady's rule for caches.
 *
 * Registers are indeed only a cache. In SSA form a value never changes, so one that is ever needed from memory can be
 * stored to its slot once, where it is made, and its life can be split anywhere. The scan just sets Node.is_spilled
 * when it finds that it needs a value that no register has, and lists the evictions; spills.c places the stores.
 * Constants are made again instead. A frame state takes a value from wherever it is, so it never causes a reload.
 *
 * A call destroys all registers, and a vector loop those for floats. Each block starts with the table of its likeliest
 * predecessor. At a merge it drops what the others would have to reload too often, and at a loop's header it loads
 * ahead what the loop will use. The tables at the two ends of an edge may then differ, and slots.c adds the moves that
 * reconcile them.
 *
 * A result that only the next node reads may pass through the target's result register, which is never allocated.
 *
 * At each safepoint the scan lists the live references, each in one place: its register, or else its slot. */
#include "vm/compiler/moves.h"
#include "vm/compiler/passes.h"
#include "vm/compiler/target.h"

static const uint32_t NEVER = UINT32_MAX;
/* A loop is entered with this many registers of each class free, for its short-lived values. */
enum { LOOP_HEADROOM = 3 };
/* That is taken to be enough for a loop of this many positions, which is half as many nodes. */
enum { LONGEST_TIGHT_LOOP = 48 };

typedef struct {
    Graph *graph;
    Block *block;
    uint32_t position;
    uint32_t next_call; /* In this block, after `position`. */
    Node *registers[MAX_REGISTERS];
    uint32_t pinned;        /* Registers that hold the current node's inputs. */
    uint32_t unstored;      /* As in Block. */
    Node **link;            /* Leads to the current node, or to the first of those that pass a result on to it. */
    Node *passing;          /* In the result register, for the current node only. */
    VEC(Node *) references; /* Includes all that are live. */
} Allocator;

static uint32_t next_use(Node *value, uint32_t after) {
    while (value->uses && value->uses->position <= after) value->uses = value->uses->later;
    return value->uses ? value->uses->position : NEVER;
}

static uint32_t bit_of(int reg) { return 1U << (uint32_t)reg % MAX_REGISTERS; }

static void release(Allocator *a, int reg) {
    if (a->registers[reg]) a->registers[reg]->current_reg = NO_REGISTER;
    a->registers[reg] = NULL;
}

/* At the current node, which leaves the register alone until the position `from`. */
static void evict(Allocator *a, int reg, uint32_t from) {
    if (a->unstored & bit_of(reg) && a->registers[reg]->last_use >= from)
        VEC_PUSH(&a->graph->evictions, (Eviction){a->registers[reg], a->block, a->link, (int8_t)reg});
    a->unstored &= ~bit_of(reg);
    release(a, reg);
}

static void occupy(Allocator *a, int8_t reg, Node *value) {
    release(a, reg);
    a->registers[reg] = value;
    value->current_reg = reg;
}

static void release_all(Allocator *a) {
    for (int reg = 0; reg < MAX_REGISTERS; reg++) release(a, reg);
}

static bool is_free(const Allocator *a, int reg, uint32_t at) {
    return !a->registers[reg] || a->registers[reg]->last_use < at;
}

static uint32_t free_count(const Allocator *a, const Node *value) {
    uint32_t count = 0;
    for (const int8_t *reg = registers_for(value); *reg != NO_REGISTER; reg++) count += !a->registers[*reg];
    return count;
}

/* The register that its phi has, or that another of that phi's inputs has, saves a move on the edge. */
static int8_t preferred_register(const Node *value) {
    const Node *phi = value->phi_user;
    if (phi && phi->reg != NO_REGISTER) return phi->reg;
    if (value->hint != NO_REGISTER && !type_is_float(value->type)) return value->hint;
    if (phi && phi->hint != NO_REGISTER && !type_is_float(value->type)) return phi->hint;
    for (uint32_t i = 0; phi && i < phi->input_count && i < 4; i++)
        if (phi->inputs[i]->reg != NO_REGISTER && phi->inputs[i]->reg != target_registers.result)
            return phi->inputs[i]->reg;
    return NO_REGISTER;
}

/* A register whose value is not needed from `at` on, or else the one whose value is needed last. */
static int8_t choose_register(Allocator *a, const Node *value, uint32_t at, int8_t second_choice) {
    const int8_t choices[] = {preferred_register(value), second_choice};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (register_suits(choices[i], value) && is_free(a, choices[i], at)) return choices[i];
    int8_t victim = NO_REGISTER;
    uint32_t farthest = 0;
    for (const int8_t *reg = registers_for(value); *reg != NO_REGISTER; reg++) {
        if (is_free(a, *reg, at)) return *reg;
        const uint32_t use = next_use(a->registers[*reg], a->position);
        if (a->pinned >> *reg & 1 || use <= farthest) continue;
        victim = *reg;
        farthest = use;
    }
    ASSERT(victim != NO_REGISTER, "a node has more inputs than there are registers");
    return victim;
}

static void need_from_home(Node *value) { value->is_spilled = !node_is_constant(value); }

static bool wants_register(const Allocator *a, const Node *node, uint32_t index) {
    Node *value = node->inputs[index];
    const InputPolicy policy = target_input_policy(node, index);
    if (node_is_constant(value))
        return policy == INPUT_REGISTER || (policy != INPUT_ANYWHERE && !target_fits_immediate(value));
    if (policy <= INPUT_IMMEDIATE) return true;
    if (node->op == IR_CALL || node->op == IR_GOTO || node->op == IR_KEEP_ALIVE || node->op == IR_VECTOR_LOOP)
        return false;
    return next_use(value, a->position) < (a->next_call < a->block->end ? a->next_call : a->block->end);
}

static void place_inputs(Allocator *a, Node *node) {
    node->input_regs = GRAPH_NEW(a->graph, int8_t, node->input_count);
    a->pinned = 0;
    for (uint32_t i = 0; i < node->input_count; i++)
        if (node->inputs[i]->current_reg != NO_REGISTER) a->pinned |= 1U << node->inputs[i]->current_reg;
    for (uint32_t i = 0; i < node->input_count; i++) {
        Node *value = node->inputs[i];
        if (value == a->passing) {
            node->input_regs[i] = target_registers.result;
            continue;
        }
        if (value->current_reg == NO_REGISTER) {
            need_from_home(value);
            if (wants_register(a, node, i)) {
                const int8_t reg = choose_register(a, value, a->position, NO_REGISTER);
                evict(a, reg, a->position);
                occupy(a, reg, value);
                a->pinned |= 1U << value->current_reg;
                ASSERT(i < 8 * sizeof node->reloads, "too many inputs want registers");
                node->reloads |= (uint8_t)(1U << i);
            }
        }
        node->input_regs[i] = value->current_reg;
    }
}

/* A callee takes its arguments over, but a stub counts on its caller to keep its operands alive. */
static void record_references(Allocator *a, const Node *node) {
    FrameState *state = node->state;
    const uint32_t from = a->position + (node->op == IR_CALL);
    size_t kept = 0;
    state->spilled_references = GRAPH_NEW(a->graph, Node *, a->references.count);
    for (size_t i = 0; i < a->references.count; i++) {
        Node *value = a->references.items[i];
        if (value->last_use < from) continue;
        a->references.items[kept++] = value;
        if (value->current_reg == NO_REGISTER)
            need_from_home(state->spilled_references[state->spilled_reference_count++] = value);
        else
            state->reference_registers |= 1U << value->current_reg;
    }
    a->references.count = kept;
}

static void record_state(Allocator *a, const Node *node) {
    FrameState *state = node->state;
    for (StateValue *entry = state->values; entry < state->values + state->value_count; entry++) {
        entry->reg = node_is_constant(entry->value) ? NO_REGISTER : entry->value->current_reg;
        if (entry->reg == NO_REGISTER) need_from_home(entry->value);
    }
    if (node_is_safepoint(node)) record_references(a, node);
}

/* Whether nothing but the next node would find the result in a register. */
static bool may_pass(const Allocator *a, Node *node) {
    const Node *next = node->next;
    if (type_is_float(node->type) || !next) return false;
    const bool would_move_twice =
        node->op != IR_CALL && node->op != IR_STUB && (next->op == IR_CALL || next->op == IR_GOTO);
    for (uint32_t i = 0; i < next->input_count; i++)
        if (next->inputs[i] == node && (would_move_twice || !target_reads_result_register(next))) return false;
    if (node->last_use <= next->position || next->op == IR_CALL) return true;
    return a->next_call != NEVER && next_use(node, next->position) > a->next_call;
}

static void place_result(Allocator *a, Node *node) {
    const bool arrives_in_register =
        node->op == IR_PARAMETER && node->bits < TARGET_ARGUMENT_REGISTERS && !type_is_float(node->type);
    if (!arrives_in_register && may_pass(a, node)) {
        node->reg = target_registers.result;
        a->passing = node;
        return;
    }
    /* A slow path still needs the state, so only code without one may write over it. */
    const uint32_t at = a->position + (node->op == IR_STUB ? 0 : 2);
    const int8_t first_input = node->input_count ? node->input_regs[0] : NO_REGISTER;
    node->reg =
        arrives_in_register ? target_registers.arguments[node->bits] : choose_register(a, node, at, first_input);
}

static uint32_t next_call_from(const Node *node) {
    while (node && node->op != IR_CALL) node = node->next;
    return node ? node->position : NEVER;
}

static void allocate_node(Allocator *a, Node *node) {
    a->position = node->position;
    for (const int8_t *reg = target_destroyed_floats(node); *reg != NO_REGISTER; reg++) evict(a, *reg, a->position);
    place_inputs(a, node);
    a->passing = NULL;
    if (node->op == IR_CALL) {
        for (int reg = 0; reg < MAX_REGISTERS; reg++) evict(a, reg, a->position + 1);
        a->next_call = next_call_from(node->next);
    }
    if (node->type != TYPE_VOID) place_result(a, node);
    const bool takes_register = node->type != TYPE_VOID && a->passing != node;
    if (takes_register && node->op == IR_STUB) evict(a, node->reg, a->position);
    if (node->state) record_state(a, node);
    if (takes_register) {
        evict(a, node->reg, a->position + 2);
        occupy(a, node->reg, node);
        a->unstored |= bit_of(node->reg);
    }
    if (node->type == TYPE_REF) VEC_PUSH(&a->references, node);
}

static void extend_life(Node *value, uint32_t position) {
    if (position > value->live_until) value->live_until = position;
}

/* Sets last_use for every value that the block meets: NEVER if it outlives the block. */
static void find_last_uses(Allocator *a, const Block *block) {
    const Graph *graph = a->graph;
    a->references.count = 0;
    FOR_BITS(index, block->live_in, graph->live_words) {
        if (graph->globals[index]->type == TYPE_REF) VEC_PUSH(&a->references, graph->globals[index]);
        a->graph->budget.work += sizeof(Node *);
    }
    FOR_NODES(phi, block->phis) {
        if (phi->type == TYPE_REF) VEC_PUSH(&a->references, phi);
    }
    FOR_NODES(node, block->first) {
        for (uint32_t i = 0; i < node_operand_count(node); i++) {
            Node *value = *node_operand(node, i);
            extend_life(value, value->last_use = node->position + (i >= node->input_count));
        }
    }
    FOR_BITS(index, block->live_out, graph->live_words) {
        graph->globals[index]->last_use = NEVER;
        extend_life(graph->globals[index], block->end);
    }
}

static const Block *likeliest_predecessor(const Block *block) {
    const Block *best = block->predecessors[0];
    for (uint32_t i = 1; i < block->predecessor_count; i++) {
        const Block *other = block->predecessors[i];
        if (other->exit_registers && other->frequency > best->frequency) best = other;
    }
    return best;
}

/* Where registers are lost anyway: at the next call, or for a loop without one, at its last back edge that matters. */
static uint32_t horizon_of(const Block *block) {
    uint32_t loop_end = 0;
    for (uint32_t i = 1; block->is_loop_header && i < block->predecessor_count; i++) {
        const Block *latch = block->predecessors[i];
        if (latch->is_cold == block->is_cold && latch->end > loop_end) loop_end = latch->end;
    }
    return loop_end && loop_end < block->next_call ? loop_end : block->next_call;
}

/* Keeping a value in a register makes each predecessor that lacks it load it. */
static bool is_worth_keeping(Node *value, const Block *block, uint32_t horizon) {
    const uint32_t use = next_use(value, block->start);
    if (block->is_loop_header) return use <= horizon;
    float lacking = 0;
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        if (register_holding(block->predecessors[i]->exit_registers, value) == NO_REGISTER)
            lacking += block->predecessors[i]->frequency;
    if (lacking <= 0) return true;
    const bool is_used_soon = block->is_in_loop || (use != NEVER && use <= horizon);
    return is_used_soon && lacking < block->frequency / 3;
}

static void place_phis(Allocator *a, const Block *block, const Block *source, uint32_t horizon) {
    uint32_t index = 0;
    FOR_NODES(phi, block->phis) {
        const int8_t arriving = register_holding(source->exit_registers, source->last->inputs[index++]);
        if (arriving != NO_REGISTER && !a->registers[arriving]) occupy(a, phi->reg = arriving, phi);
    }
    FOR_NODES(phi, block->phis) {
        if (phi->reg != NO_REGISTER) continue;
        if (free_count(a, phi) && next_use(phi, block->start) <= horizon)
            occupy(a, phi->reg = choose_register(a, phi, 0, NO_REGISTER), phi);
        else
            need_from_home(phi);
    }
}

static void preload_for_loop(Allocator *a, const Block *header, uint32_t horizon) {
    FOR_BITS(index, header->live_in, a->graph->live_words) {
        Node *value = a->graph->globals[index];
        if (value->current_reg == NO_REGISTER && next_use(value, header->start) <= horizon &&
            free_count(a, value) > LOOP_HEADROOM)
            occupy(a, choose_register(a, value, 0, NO_REGISTER), value);
    }
}

/* What a tight loop does not use may stay in the registers that it has to spare, which saves a spill and a reload. */
static void keep_through_loop(Allocator *a, const Block *header, const Block *source, uint32_t horizon) {
    if (horizon >= header->next_call || horizon - header->start > LONGEST_TIGHT_LOOP) return;
    for (int reg = 0; reg < MAX_REGISTERS; reg++) {
        Node *value = source->exit_registers[reg];
        if (is_live_into(value, header) && value->current_reg == NO_REGISTER && !a->registers[reg] &&
            free_count(a, value) > LOOP_HEADROOM)
            occupy(a, reg, value);
    }
}

/* What a loop's back edges bring has come through its header, and so was stored if it was on the way in. */
static void find_unstored(Allocator *a, const Block *block) {
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const Block *from = block->predecessors[i];
        for (uint32_t left = from->unstored; left; left &= left - 1) {
            const int8_t reg = from->exit_registers[__builtin_ctz(left)]->current_reg;
            if (reg != NO_REGISTER) a->unstored |= bit_of(reg);
        }
    }
    FOR_NODES(phi, block->phis) {
        if (phi->reg != NO_REGISTER) a->unstored |= bit_of(phi->reg);
    }
}

static Node **snapshot(Allocator *a) {
    return memcpy(GRAPH_NEW(a->graph, Node *, MAX_REGISTERS), a->registers, sizeof a->registers);
}

static void start_block(Allocator *a, Block *block) {
    release_all(a);
    a->block = block;
    a->position = block->start;
    a->pinned = a->unstored = 0;
    a->next_call = next_call_from(block->first);
    find_last_uses(a, block);
    if (!block->predecessor_count) return;
    const Block *source = likeliest_predecessor(block);
    ASSERT(source->exit_registers, "a block is listed before its first predecessor");
    const bool is_merge = source->last->op == IR_GOTO;
    const uint32_t horizon = horizon_of(block);
    for (int reg = 0; reg < MAX_REGISTERS; reg++) {
        Node *value = source->exit_registers[reg];
        if (is_live_into(value, block) && (!is_merge || is_worth_keeping(value, block, horizon))) occupy(a, reg, value);
    }
    if (!is_merge) return;
    place_phis(a, block, source, horizon);
    if (block->is_loop_header) {
        preload_for_loop(a, block, horizon);
        keep_through_loop(a, block, source, horizon);
    }
    block->entry_registers = snapshot(a);
    a->graph->budget.work += block->predecessor_count * sizeof a->registers;
}

static void allocate_block(Allocator *a, Block *block) {
    start_block(a, block);
    find_unstored(a, block);
    for (Node **link = &block->first; *link && !graph_is_too_large(a->graph); link = &(*link)->next) {
        if (!a->passing) a->link = link;
        allocate_node(a, *link);
    }
    block->exit_registers = snapshot(a);
    block->last_link = a->link;
    block->unstored = a->unstored;
}

bool pass_allocate_registers(Graph *graph) {
    Allocator a = {.graph = graph};
    FOR_BLOCKS(block, graph) {
        allocate_block(&a, block);
        if (graph_is_too_large(graph)) break;
    }
    free(a.references.items);
    return !graph_is_too_large(graph);
}
