#include "vm/classfile/flow.h"
#include "bytecode.h"

enum { UNVISITED, ON_PATH, VISITED };

static bool is_jsr(const Insn *insn) { return insn->op == OP_jsr || insn->op == OP_jsr_w; }
static bool reads_local(const Insn *insn) {
    return op_info[insn->op].flags & OPF_LOAD || insn->op == OP_iinc || insn->op == OP_ret;
}
static bool writes_local(const Insn *insn) { return op_info[insn->op].flags & OPF_STORE || insn->op == OP_iinc; }

/* A jsr counts as falling through, which keeps alive what is read after its subroutine returns. */
static bool falls_through(const Insn *insn) { return !(op_info[insn->op].flags & OPF_STOPS) || is_jsr(insn); }

static uint32_t target_count(const Insn *insn) {
    return op_is_switch(insn->op) ? insn_case_count(insn) + 1 : !!(op_info[insn->op].flags & OPF_BRANCH);
}

static uint32_t target_at(const Insn *insn, uint32_t index) {
    return op_is_switch(insn->op) ? insn_way_target(insn, index) : insn_target(insn);
}

/* A long block is cut, or asking flow_live_at for each of its instructions would take quadratic time. */
static void find_blocks(Budget *budget, Flow *flow) {
    enum { LONGEST_BLOCK = 256 };
    const MethodBody *body = flow->body;
    uint16_t *starts = flow->block_index = BUDGET_NEW(budget, uint16_t, body->code_length + 1U);
    starts[0] = true;
    for (uint32_t bci = 0, start = 0; bci < body->code_length;) {
        const Insn insn = insn_at(body->code, bci);
        bci = insn.next_bci;
        if (!(op_info[insn.op].flags & (OPF_BRANCH | OPF_STOPS)) && bci - start < LONGEST_BLOCK) continue;
        starts[start = bci] = true;
        for (uint32_t i = 0, count = target_count(&insn); i < count; i++) starts[target_at(&insn, i)] = true;
    }
    for (uint32_t i = 0; i < body->handler_count; i++) {
        const ExceptionHandler *handler = &GET(body->handlers)[i];
        starts[handler->start] = starts[handler->end] = starts[handler->handler] = true;
    }
    for (uint32_t bci = 0; bci < body->code_length; bci++) flow->block_count += starts[bci];
    flow->blocks = BUDGET_NEW(budget, FlowBlock, flow->block_count);
    for (uint32_t bci = 0, count = 0; bci < body->code_length; bci++) {
        if (starts[bci]) flow->blocks[count++].start = bci;
        flow->blocks[count - 1].end = bci + 1;
        flow->block_index[bci] = (uint16_t)(count - 1);
    }
}

/* Adds to `read` what the rest of `block` reads before writing, and to `stored` what it writes. */
static Insn scan_locals(const Flow *flow, const FlowBlock *block, uint32_t bci, Bits *read, Bits *stored) {
    for (;;) {
        const Insn insn = insn_at(flow->body->code, bci);
        if (reads_local(&insn) && !bits_has(stored, insn_local(&insn))) bits_add(read, insn_local(&insn));
        if (writes_local(&insn)) bits_add(stored, insn_local(&insn));
        bci = insn.next_bci;
        if (bci >= block->end) return insn;
    }
}

static bool covers(const ExceptionHandler *handler, const FlowBlock *block) {
    return block->start >= handler->start && block->start < handler->end;
}

static void describe_block(Budget *budget, Flow *flow, FlowBlock *block) {
    block->live_in = BUDGET_NEW(budget, Bits, 5 * (size_t)flow->words);
    block->live_out = block->live_in + flow->words;
    block->stored = block->live_out + flow->words;
    block->handler_live = block->stored + flow->words;
    block->maybe_unset = block->handler_live + flow->words;
    block->loop_end = UINT32_MAX;
    const Insn last = scan_locals(flow, block, block->start, block->live_in, block->stored);
    block->last = last.bci;
    flow->has_subroutines |= is_jsr(&last);
    block->successor_count = target_count(&last);
    const uint32_t handler_count = flow->reaches_handlers ? flow->body->handler_count : 0;
    block->successors = BUDGET_NEW(budget, FlowBlock *, block->successor_count + 1 + handler_count);
    for (uint32_t i = 0; i < block->successor_count; i++)
        block->successors[i] = flow_block_at(flow, target_at(&last, i));
    if (falls_through(&last) && block->end < flow->body->code_length)
        block->successors[block->successor_count++] = block + 1;
    for (uint32_t i = 0; i < handler_count; i++) {
        const ExceptionHandler *handler = &GET(flow->body->handlers)[i];
        if (covers(handler, block)) block->successors[block->successor_count++] = flow_block_at(flow, handler->handler);
    }
}

/* Follows `block` up to `end`. `unset` has the locals that may hold no reference, and `ever_unset`, which may be NULL,
 * gains those that a store makes so. */
static void follow_stores(const Flow *flow, const FlowBlock *block, uint32_t end, Bits *unset, Bits *ever_unset) {
    memcpy(unset, block->maybe_unset, flow->words * sizeof *unset);
    for (uint32_t bci = block->start; bci < end;) {
        const Insn insn = insn_at(flow->body->code, bci);
        bci = insn.next_bci;
        if (!(op_info[insn.op].flags & OPF_STORE)) continue;
        const JavaType type = (JavaType)op_info[insn.op].pops[0];
        (type == TYPE_REF ? bits_remove : bits_add)(unset, insn_local(&insn));
        if (type_is_wide(type)) bits_add(unset, insn_local(&insn) + 1U);
        if (ever_unset) bits_merge(ever_unset, unset, NULL, flow->words);
    }
}

static void reach_with(const Flow *flow, FlowBlock *block, const Bits *unset, Bits *pending) {
    if (!bits_merge(block->maybe_unset, unset, NULL, flow->words) && block->has_types) return;
    block->has_types = true;
    bits_add(pending, (uint32_t)(block - flow->blocks));
}

/* A forward analysis, from the arguments on. */
static void find_unset_locals(Budget *budget, const Flow *flow) {
    const MethodBody *body = flow->body;
    const uint32_t pending_words = bits_words(flow->block_count);
    Bits *const unset = BUDGET_NEW(budget, Bits, 2 * (size_t)flow->words + pending_words);
    Bits *const ever_unset = unset + flow->words, *const pending = ever_unset + flow->words;
    for (uint32_t local = 0; local < body->max_locals; local++) bits_add(unset, local);
    const char *shape = GET(body_method(body)->shape)->text;
    for (uint32_t i = 0, local = 0; shape[i]; local += 1U + type_is_wide((JavaType)shape[i++]))
        if (shape[i] == TYPE_REF) bits_remove(unset, local);
    reach_with(flow, flow->blocks, unset, pending);
    for (uint32_t index; (index = bits_next(pending, pending_words, 0)) != UINT32_MAX && !budget_is_spent(budget);) {
        const FlowBlock *block = &flow->blocks[index];
        bits_remove(pending, index);
        memcpy(ever_unset, block->maybe_unset, flow->words * sizeof *ever_unset);
        follow_stores(flow, block, block->end, unset, ever_unset);
        for (uint32_t i = 0; i < block->successor_count; i++) reach_with(flow, block->successors[i], unset, pending);
        for (uint32_t i = 0; i < body->handler_count; i++)
            if (covers(&GET(body->handlers)[i], block))
                reach_with(flow, flow_block_at(flow, GET(body->handlers)[i].handler), ever_unset, pending);
        budget->work += (size_t)(flow->words + 1) * (block->end - block->start + body->handler_count);
    }
}

static void add_references(const Flow *flow, Bits *live, const Bits *unset) {
    for (uint32_t local = 0; local < flow->body->max_locals; local++)
        if (!bits_has(unset, local)) bits_add(live, local);
}

static void make_references_live(Budget *budget, const Flow *flow) {
    find_unset_locals(budget, flow);
    for (FlowBlock *block = flow->blocks; block < flow->blocks + flow->block_count; block++) {
        if (block->has_types && !budget_is_spent(budget)) add_references(flow, block->live_in, block->maybe_unset);
        budget->work += flow->body->max_locals;
    }
}

static bool spread_handler_liveness(Budget *budget, const Flow *flow) {
    bool changed = false;
    for (uint32_t i = 0; i < flow->body->handler_count && !budget_is_spent(budget); i++) {
        const ExceptionHandler *handler = &GET(flow->body->handlers)[i];
        const Bits *live = flow_block_at(flow, handler->handler)->live_in;
        for (FlowBlock *block = flow_block_at(flow, handler->start); block <= flow_block_at(flow, handler->end - 1U);
             block++) {
            block->is_covered = true;
            bits_merge(block->handler_live, live, NULL, flow->words);
            changed |= bits_merge(block->live_in, live, NULL, flow->words);
            budget->work += flow->words + 1;
        }
    }
    return changed;
}

static void find_liveness(Budget *budget, const Flow *flow) {
    for (bool changed = true; changed && !budget_is_spent(budget);) {
        changed = spread_handler_liveness(budget, flow);
        for (uint32_t index = flow->block_count; index--;) {
            FlowBlock *block = &flow->blocks[index];
            for (uint32_t i = 0; i < block->successor_count; i++)
                bits_merge(block->live_out, block->successors[i]->live_in, NULL, flow->words);
            changed |= bits_merge(block->live_in, block->live_out, block->stored, flow->words);
            budget->work += (size_t)(flow->words + 1) * (block->successor_count + 1);
        }
    }
}

/* A depth-first walk that marks the targets of retreating edges, and counts the other edges into each block. */
static void find_loop_headers(Budget *budget, const Flow *flow, FlowBlock *entry) {
    typedef struct {
        FlowBlock *block;
        uint32_t next;
    } Step;
    Step *const path = BUDGET_NEW(budget, Step, flow->block_count);
    path[0].block = entry;
    entry->visit = ON_PATH;
    for (uint32_t length = 1; length;) {
        Step *step = &path[length - 1];
        if (step->next == step->block->successor_count) {
            step->block->visit = VISITED;
            length--;
            continue;
        }
        FlowBlock *successor = step->block->successors[step->next++];
        if (successor->visit == ON_PATH)
            successor->is_loop_header = true;
        else
            successor->unordered_predecessors++;
        if (successor->visit != UNVISITED) continue;
        successor->visit = ON_PATH;
        path[length++] = (Step){successor, 0};
    }
}

static FlowBlock *common_dominator(FlowBlock *a, FlowBlock *b) {
    while (a != b) {
        if (a->order > b->order)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

/* Always takes the earliest ready block, which keeps the source's order and so its loops in one piece. */
static void order_blocks(Budget *budget, Flow *flow, FlowBlock *entry) {
    const uint32_t words = bits_words(flow->block_count);
    Bits *ready = BUDGET_NEW(budget, Bits, words);
    flow->order = BUDGET_NEW(budget, FlowBlock *, flow->block_count);
    bits_add(ready, (uint32_t)(entry - flow->blocks));
    for (uint32_t index; (index = bits_next(ready, words, 0)) != UINT32_MAX;) {
        bits_remove(ready, index);
        FlowBlock *block = &flow->blocks[index];
        flow->order[block->order = flow->order_count++] = block;
        block->is_reachable = true;
        for (uint32_t i = 0; i < block->successor_count; i++) {
            FlowBlock *next = block->successors[i];
            if (!next->unordered_predecessors) {
                flow->is_irreducible |= common_dominator(next, block) != next;
                next->loop_end = block->order;
                continue;
            }
            next->dominator = next->dominator ? common_dominator(next->dominator, block) : block;
            if (!--next->unordered_predecessors) bits_add(ready, (uint32_t)(next - flow->blocks));
        }
    }
}

/* A loop is taken to be the run of blocks from its header to its last back edge, or to the end of any loop that starts
 * in between. Inner loops go first, and so keep their blocks. */
static void measure_loop(Budget *budget, const Flow *flow, FlowBlock *header) {
    Bits *stored = BUDGET_NEW(budget, Bits, flow->words);
    for (uint32_t order = header->order; order <= header->loop_end; order++) {
        const FlowBlock *block = flow->order[order];
        if (block->is_loop_header && block->loop_end > header->loop_end) header->loop_end = block->loop_end;
        bits_merge(stored, block->stored, NULL, flow->words);
        budget->work += flow->words + 1;
    }
    for (uint32_t order = header->order; order <= header->loop_end; order++)
        if (flow->order[order]->loop_end == UINT32_MAX) flow->order[order]->loop_end = header->loop_end;
    if (!flow->is_irreducible) header->loop_stored = stored;
}

static bool only_throws(const Flow *flow, const FlowBlock *block) {
    if (block->is_covered || block->is_loop_header) return false;
    for (uint32_t i = 0; i < block->successor_count; i++)
        if (!block->successors[i]->only_throws) return false;
    return block->successor_count || flow->body->code[block->last] == OP_athrow;
}

/* The end of a subroutine counts too, as where it leads is not known. */
static bool leads_to_return(const Flow *flow, const FlowBlock *block) {
    for (uint32_t i = 0; i < block->successor_count; i++)
        if (block->successors[i]->may_return) return true;
    return block->may_recover || (!block->successor_count && flow->body->code[block->last] != OP_athrow);
}

static void note_recovery(Budget *budget, const Flow *flow, const FlowBlock *returning) {
    for (uint32_t i = 0; i < flow->body->handler_count; i++) {
        const ExceptionHandler *handler = &GET(flow->body->handlers)[i];
        if (handler->handler != returning->start) continue;
        for (uint32_t index = flow->block_index[handler->start]; index <= flow->block_index[handler->end - 1U]; index++)
            flow->blocks[index].may_recover = true;
        budget->work += flow->block_index[handler->end - 1U] - flow->block_index[handler->start] + 1U;
    }
    budget->work += flow->body->handler_count;
}

static void find_returns(Budget *budget, const Flow *flow) {
    for (bool changed = true; changed && !budget_is_spent(budget);) {
        changed = false;
        for (uint32_t index = flow->block_count; index-- && !budget_is_spent(budget);) {
            FlowBlock *block = &flow->blocks[index];
            budget->work += block->successor_count + 1;
            if (block->may_return || !leads_to_return(flow, block)) continue;
            block->may_return = changed = true;
            note_recovery(budget, flow, block);
        }
    }
}

bool flow_find_liveness(Budget *budget, const MethodBody *body, FlowOptions options, Flow *flow) {
    *flow = (Flow){.body = body, .words = bits_words(body->max_locals), .reaches_handlers = options.reaches_handlers};
    find_blocks(budget, flow);
    for (uint32_t i = 0; i < flow->block_count && !budget_is_spent(budget); i++)
        describe_block(budget, flow, &flow->blocks[i]);
    flow->keeps_references = options.keeps_references && !flow->has_subroutines && !budget_is_spent(budget);
    if (flow->keeps_references) make_references_live(budget, flow);
    find_liveness(budget, flow);
    return !budget_is_spent(budget);
}

bool flow_analyze(Budget *budget, const MethodBody *body, uint32_t entry_bci, FlowOptions options, Flow *flow) {
    if (!flow_find_liveness(budget, body, options, flow)) return false;
    if (body->handler_count) find_returns(budget, flow);
    find_loop_headers(budget, flow, flow_block_at(flow, entry_bci));
    order_blocks(budget, flow, flow_block_at(flow, entry_bci));
    for (uint32_t order = flow->order_count; order-- && !budget_is_spent(budget);) {
        FlowBlock *block = flow->order[order];
        if (block->is_loop_header) measure_loop(budget, flow, block);
        block->only_throws = only_throws(flow, block);
    }
    return !budget_is_spent(budget);
}

const Bits *flow_live_at(Budget *budget, const Flow *flow, const FlowBlock *block, uint32_t bci) {
    if (bci == block->start) return block->live_in;
    Bits *live = BUDGET_NEW(budget, Bits, 2 * (size_t)flow->words), *stored = live + flow->words;
    scan_locals(flow, block, bci, live, stored);
    bits_merge(live, block->live_out, stored, flow->words);
    bits_merge(live, block->handler_live, NULL, flow->words);
    budget->work += block->end - bci;
    if (flow->keeps_references) {
        Bits *unset = stored;
        follow_stores(flow, block, bci, unset, NULL);
        add_references(flow, live, unset);
        budget->work += bci - block->start + flow->body->max_locals;
    }
    return live;
}

/* The type that `block` reads from `local`: TYPE_VOID if it writes it first, TYPE_NONE if it leaves it alone. */
static JavaType first_access(const Flow *flow, const FlowBlock *block, uint32_t local) {
    for (uint32_t bci = block->start; bci < block->end;) {
        const Insn insn = insn_at(flow->body->code, bci);
        if (reads_local(&insn) && insn_local(&insn) == local)
            return insn.op == OP_iinc ? TYPE_INT : (JavaType)op_info[insn.op].pushes[0];
        if (writes_local(&insn) && insn_local(&insn) == local) return TYPE_VOID;
        bci = insn.next_bci;
    }
    return TYPE_NONE;
}

/* Verified code reads one type from a live local on every path, so any read will do. */
JavaType flow_local_type(Budget *budget, const Flow *flow, FlowBlock *block, uint32_t local) {
    const uint32_t words = bits_words(flow->block_count);
    Bits *reached = BUDGET_NEW(budget, Bits, 2 * (size_t)words), *pending = reached + words;
    for (;;) {
        bits_add(reached, (uint32_t)(block - flow->blocks));
        const JavaType type = bits_has(block->live_in, local) ? first_access(flow, block, local) : TYPE_VOID;
        if (type != TYPE_VOID && type != TYPE_NONE) return type;
        for (uint32_t i = 0; type == TYPE_NONE && i < block->successor_count; i++)
            bits_add(pending, (uint32_t)(block->successors[i] - flow->blocks));
        for (uint32_t i = 0; bits_has(block->handler_live, local) && i < flow->body->handler_count; i++) {
            const ExceptionHandler *handler = &GET(flow->body->handlers)[i];
            if (covers(handler, block)) bits_add(pending, flow->block_index[handler->handler]);
        }
        for (uint32_t i = 0; i < words; i++) pending[i] &= ~reached[i];
        const uint32_t next = bits_next(pending, words, 0);
        ASSERT(next != UINT32_MAX, "live local %u is never read", local);
        block = &flow->blocks[next];
    }
}
