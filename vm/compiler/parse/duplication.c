/* Choosing the bytecode that is parsed more than once, because each copy has a constant where a single one would have a
 * phi. These are only guesses at what pays: the result is right whatever they say. */
#include "vm/compiler/parse/builder.h"

enum {
    LONGEST_WAY_TO_TEST = 3, /* In instructions. */
    MOST_UNROLLED_TURNS = 8,
    MOST_UNROLLED_SIZE = 320, /* Bytes of bytecode, in all turns. */
    LARGEST_RESTARTED_SIZE = 600,
    MOST_NODES_BEFORE_UNROLLING = 2000,
};
static const uint32_t NO_SLOT = UINT32_MAX;

static Insn insn_after(const Insn *insn) { return insn_at(insn->code, insn->next_bci); }
static bool is_load(Opcode op) { return op_info[op].flags & OPF_LOAD; }
static bool is_small_literal(Opcode op) { return (op >= OP_iconst_m1 && op <= OP_iconst_5) || op == OP_bipush; }

static bool tests_one_value(Opcode op) {
    return (op >= OP_ifeq && op <= OP_ifle) || op == OP_ifnull || op == OP_ifnonnull;
}

/* Moves `insn` past those that only pass a value on. Gives the slot in which the top operand is then to be found. */
static uint32_t follow_value(const Scope *scope, Insn *insn, uint32_t top) {
    uint32_t slot = top - 1, stored_local = NO_SLOT, stored_slot = NO_SLOT;
    for (int i = 0; i < LONGEST_WAY_TO_TEST && insn->next_bci < scope->block->end; i++, *insn = insn_after(insn)) {
        if (is_load(insn->op)) {
            slot = insn_local(insn) == stored_local ? stored_slot : insn_local(insn);
        } else if (op_info[insn->op].flags & OPF_STORE) {
            stored_local = insn_local(insn);
            stored_slot = slot;
        } else if (insn->op != OP_dup) {
            break;
        }
    }
    return slot;
}

/* An inlined predicate's result is tested straight away. Hot code also looks past a local, and at switches. */
bool is_worth_splitting(const Builder *b, const Edge *edges) {
    const Scope *scope = b->scope;
    Insn insn = scope->insn;
    if (insn.op >= OP_ireturn && insn.op <= OP_return) return !scope->lock;
    const bool looks_far = b->graph->request.is_hot;
    const uint32_t slot = looks_far ? follow_value(scope, &insn, edges->top) : edges->top - 1;
    if (slot >= edges->top ||
        insn.bci != scope->block->last - (is_small_literal(insn.op) ? insn.next_bci - insn.bci : 0))
        return false;
    const bool compares = is_small_literal(insn.op) && op_is_conditional(insn_after(&insn).op);
    if (!tests_one_value(insn.op) && !(looks_far && (compares || op_is_switch(insn.op)))) return false;
    uint32_t constants = 0, others = 0;
    bool differs = false;
    for (const Edge *edge = edges; edge; edge = edge->next) {
        ++*(edge->slots[slot] && node_is_constant(edge->slots[slot]) ? &constants : &others);
        differs |= edge->slots[slot] != edges->slots[slot];
    }
    return constants && (differs || !looks_far) && (others <= 1 || !op_is_switch(insn.op));
}

/* 0 if it has an inner loop. */
static uint32_t size_of_loop(const Scope *scope, const FlowBlock *header) {
    uint32_t size = 0;
    for (uint32_t order = header->order; order <= header->loop_end; order++) {
        const FlowBlock *block = scope->flow.order[order];
        if (block != header && block->is_loop_header) return 0;
        size += block->end - block->start;
    }
    return size;
}

static const Node *loaded_on_all(const Edge *edges, const Insn *insn) {
    const Node *value = is_load(insn->op) ? edges->slots[insn_local(insn)] : NULL;
    for (const Edge *edge = edges; value && edge; edge = edge->next)
        if (edge->slots[insn_local(insn)] != value) return NULL;
    return value;
}

/* Moves `insn` past those that push an int. False unless that is the same constant on all edges. */
static bool read_constant(const Edge *edges, Insn *insn, int64_t *number) {
    const Insn first = *insn;
    if (!is_small_literal(first.op) && !is_load(first.op)) return false;
    *insn = insn_after(insn);
    if (is_small_literal(first.op)) {
        *number = first.op == OP_bipush ? insn_immediate(&first) : (int32_t)first.op - OP_iconst_0;
        return true;
    }
    const Node *value = loaded_on_all(edges, &first);
    if (value && insn->op == OP_arraylength && node_is_new_array(value)) {
        value = value->inputs[1];
        *insn = insn_after(insn);
    }
    if (!value || !node_is_number(value) || value->type != TYPE_INT) return false;
    *number = value->bits;
    return true;
}

/* How often `for (...; i < limit; i++)` is still to turn. Negative if that is unknown. */
static int64_t turns_left(const Edge *edges, Insn insn) {
    int64_t counter, limit;
    const bool is_known = read_constant(edges, &insn, &counter) && read_constant(edges, &insn, &limit);
    return is_known && insn.op == OP_if_icmpge ? limit - counter : -1;
}

/* A switch on patterns is a loop, which starts at the first label and goes round only when a guard fails. */
static bool starts_pattern_switch(const Scope *scope, const Edge *edges, Insn insn) {
    if (!is_load(insn.op) || !op_is_switch(scope->body->code[scope->block->last])) return false;
    insn = insn_after(&insn);
    int64_t label;
    return read_constant(edges, &insn, &label) && insn.op == OP_invokedynamic;
}

bool is_worth_unrolling(const Builder *b, const Edge *edges, uint32_t turn) {
    const Scope *scope = b->scope;
    if (scope->flow.is_irreducible || edges->block->is_cold) return false;
    /* The way to its back edge traps, so no loop is left. */
    if (!turn && b->graph->request.speculates && size_of_loop(scope, scope->block) && !loop_has_turned(b)) return true;
    if (!b->graph->request.is_hot ||
        (!turn && b->graph->node_count - b->first_budgeted_node > MOST_NODES_BEFORE_UNROLLING))
        return false;
    const int64_t left = turns_left(edges, scope->insn);
    if (left < 0 && (turn || !starts_pattern_switch(scope, edges, scope->insn))) return false;
    const uint32_t size = size_of_loop(scope, scope->block);
    if (left < 0) return size && size <= LARGEST_RESTARTED_SIZE;
    return size && turn + left <= MOST_UNROLLED_TURNS && (turn + left) * size <= MOST_UNROLLED_SIZE;
}
