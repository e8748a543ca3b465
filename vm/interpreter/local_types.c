/* A forward analysis, from the arguments on. A local loses its type where two paths disagree. */
#include "vm/interpreter/local_types.h"
#include "bytecode.h"

typedef struct {
    Budget *budget;
    const Flow *flow;
    JavaType **at_start; /* Of each block. NULL until it is reached. */
    Bits *pending;
} Analysis;

static void store(JavaType *types, uint32_t local, JavaType type) {
    if (local && type_is_wide(types[local - 1])) types[local - 1] = TYPE_NONE;
    types[local] = type;
    if (type_is_wide(type)) types[local + 1] = TYPE_NONE;
}

static void reach(const Analysis *a, uint32_t bci, const JavaType *types) {
    const uint32_t index = a->flow->block_index[bci], count = a->flow->body->max_locals;
    JavaType *known = a->at_start[index];
    if (!known) {
        known = a->at_start[index] = memcpy(BUDGET_NEW(a->budget, JavaType, count + 1), types, count * sizeof *types);
        bits_add(a->pending, index);
    }
    for (uint32_t local = 0; local < count; local++) {
        if (known[local] == types[local] || known[local] == TYPE_NONE) continue;
        known[local] = TYPE_NONE;
        bits_add(a->pending, index);
    }
    a->budget->work += count;
}

static void reach_handlers(const Analysis *a, uint32_t bci, const JavaType *types) {
    const MethodBody *body = a->flow->body;
    for (uint32_t i = 0; i < body->handler_count; i++) {
        const ExceptionHandler *handler = &GET(body->handlers)[i];
        if (bci >= handler->start && bci < handler->end) reach(a, handler->handler, types);
    }
}

/* Leaves in `types` what holds at `end`, which is in the block or just past it. */
static void follow(const Analysis *a, const FlowBlock *block, uint32_t end, JavaType *types) {
    memcpy(types, a->at_start[block - a->flow->blocks], a->flow->body->max_locals * sizeof *types);
    reach_handlers(a, block->start, types);
    for (uint32_t bci = block->start; bci < end;) {
        const Insn insn = insn_at(a->flow->body->code, bci);
        bci = insn.next_bci;
        if (!(op_info[insn.op].flags & OPF_STORE)) continue;
        store(types, insn_local(&insn), (JavaType)op_info[insn.op].pops[0]);
        if (bci < block->end) reach_handlers(a, bci, types);
    }
}

const JavaType *local_types_at(Budget *budget, const Flow *flow, uint32_t bci) {
    const uint32_t words = bits_words(flow->block_count);
    const Analysis a = {budget, flow, BUDGET_NEW(budget, JavaType *, flow->block_count),
                        BUDGET_NEW(budget, Bits, words)};
    JavaType *const types = BUDGET_NEW(budget, JavaType, flow->body->max_locals + 1U);
    const char *shape = GET(body_method(flow->body)->shape)->text;
    for (uint32_t i = 0, local = 0; shape[i]; local += 1U + type_is_wide((JavaType)shape[i++]))
        store(types, local, type_widened((JavaType)shape[i]));
    reach(&a, 0, types);
    for (uint32_t index; (index = bits_next(a.pending, words, 0)) != UINT32_MAX;) {
        if (budget_is_spent(budget)) return NULL;
        const FlowBlock *block = &flow->blocks[index];
        bits_remove(a.pending, index);
        follow(&a, block, block->end, types);
        for (uint32_t i = 0; i < block->successor_count; i++) reach(&a, block->successors[i]->start, types);
    }
    if (!a.at_start[flow->block_index[bci]]) return NULL;
    follow(&a, flow_block_at(flow, bci), bci, types);
    return types;
}
