/* Verification by type inference (JVMS 4.10.2), for classes from before stack maps.
 *
 * This is a forward data-flow analysis. Each basic block has a saved frame, which is the merge of all that have reached
 * it so far: two classes merge to their nearest common superclass, and types with nothing in common to top, which no
 * instruction can use. A block whose frame has changed runs again, and passes its result on. A merge only ever loses
 * knowledge, and a chain of superclasses is finite, so this reaches a fixed point.
 *
 * Subroutines are the hard part. Merging the frames of all callers of a `finally` block would lose the types of locals
 * that it never touches, and that each caller needs afterwards. So a frame also lists the subroutines that it is in,
 * each with the set of locals written since its jsr. At a ret, those come from the subroutine's frame and the others
 * from the frame at each jsr. Each jsr and ret starts a block, so that its frame is at hand for the other. */
#include "vm/classfile/verifier/internal.h"

static bool is_jsr(Opcode op) { return op == OP_jsr || op == OP_jsr_w; }

static uint32_t *call_at(const Verifier *v, const TypeFrame *frame, size_t index) {
    return frame->calls + index * v->call_size;
}

static const uint32_t *find_call(const Verifier *v, const TypeFrame *frame, uint32_t subroutine) {
    for (uint32_t i = 0; i < frame->call_count; i++)
        if (*call_at(v, frame, i) == subroutine) return call_at(v, frame, i);
    return NULL;
}

static bool has_written(const uint32_t *call, uint32_t local) { return call[1 + local / 32] >> local % 32 & 1; }

/* Returns whether any were new. */
static bool add_writes(const Verifier *v, uint32_t *call, const uint32_t *from) {
    uint32_t added = 0;
    for (uint32_t i = 1; i < v->call_size; i++) {
        added |= from[i] & ~call[i];
        call[i] |= from[i];
    }
    return added;
}

/* Control is in a subroutine only if it is so on every path. Returns whether `known` changed. */
static bool merge_calls(const Verifier *v, TypeFrame *known, const TypeFrame *frame) {
    const uint32_t count = known->call_count;
    bool changed = false;
    known->call_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *call = call_at(v, known, i), *other = find_call(v, frame, *call);
        if (!other) continue;
        uint32_t *kept = memmove(call_at(v, known, known->call_count++), call, v->call_size * sizeof *call);
        changed |= add_writes(v, kept, other);
    }
    return changed || known->call_count != count;
}

static bool merge_slot(Verifier *v, VType *known, VType type) {
    const VType before = *known;
    *known = vtype_merge(v, before, type);
    return *known != before;
}

static bool merge_into(Verifier *v, uint32_t target, const TypeFrame *frame) {
    TypeFrame *known = v->saved[target];
    if (!known) {
        v->marks[target] |= AT_CHANGE;
        return type_frame_save(v, target, frame);
    }
    if (known->depth != frame->depth)
        return VERIFY_FAIL(v, verifier_text(v, "Inconsistent stack height %u != %u", frame->depth, known->depth));
    bool changed = merge_calls(v, known, frame);
    for (uint32_t i = 0; i < known->depth; i++) {
        changed |= merge_slot(v, &known->stack[i], frame->stack[i]);
        if (known->stack[i] == VT_TOP) return VERIFY_FAIL(v, "Mismatched stack types");
    }
    for (uint32_t i = 0; i < known->local_count; i++)
        changed |= merge_slot(v, &known->locals[i], type_frame_local(frame, i));
    changed |= frame->this_is_uninitialized && !known->this_is_uninitialized;
    known->this_is_uninitialized |= frame->this_is_uninitialized;
    if (changed) v->marks[target] |= AT_CHANGE;
    return !v->class_is_missing;
}

static bool fall_into(Verifier *v, uint32_t bci) {
    return bci < v->body->code_length ? merge_into(v, bci, &v->frame)
                                      : VERIFY_FAIL(v, "Falling off the end of the code");
}

/* No uninitialized object enters or leaves a subroutine, which could run the same `new` again: two objects would then
 * have one type. */
static VType unless_new(VType type) { return vtype_sort(type) == SORT_NEW ? VT_TOP : type; }

static bool enter_subroutine(Verifier *v) {
    TypeFrame *frame = &v->frame;
    const uint32_t subroutine = insn_target(&v->insn), exit = v->exits[subroutine];
    if (find_call(v, frame, subroutine)) return VERIFY_FAIL(v, "Recursive call to jsr entry");
    if (exit) v->marks[exit] |= AT_CHANGE; /* Its ret has a new frame to return to. */
    for (uint32_t i = 0; i < frame->local_count; i++) frame->locals[i] = unless_new(frame->locals[i]);
    for (uint32_t i = 0; i < frame->depth; i++) frame->stack[i] = unless_new(frame->stack[i]);
    uint32_t *call = memset(call_at(v, frame, frame->call_count++), 0, v->call_size * sizeof *call);
    *call = subroutine;
    return type_frame_push(v, VTYPE(SORT_RETURN_ADDRESS, subroutine)) && merge_into(v, subroutine, frame);
}

/* After the jsr, the locals that the subroutine did not write are as they were before it (JVMS 4.10.2.5). */
static bool return_to(Verifier *v, const Insn *jsr, const TypeFrame *at_ret, const uint32_t *call) {
    TypeFrame *frame = &v->frame;
    type_frame_restore(v, jsr->bci);
    merge_calls(v, frame, at_ret); /* As on HotSpot, an outer subroutine is left unless every caller is in it. */
    for (uint32_t i = 0; i < v->body->max_locals; i++)
        if (has_written(call, i)) type_frame_set_slot(v, i, unless_new(type_frame_local(at_ret, i)));
    for (uint32_t i = 0; i < at_ret->depth; i++) frame->stack[i] = unless_new(at_ret->stack[i]);
    frame->depth = at_ret->depth;
    frame->this_is_uninitialized &= at_ret->this_is_uninitialized;
    return fall_into(v, jsr->next_bci);
}

static bool leave_subroutine(Verifier *v) {
    const VType address = type_frame_local(&v->frame, insn_local(&v->insn));
    if (vtype_sort(address) != SORT_RETURN_ADDRESS) return VERIFY_FAIL(v, inferred_local_fault(v, address, false));
    const uint32_t subroutine = vtype_bci(address);
    if (v->exits[subroutine] && v->exits[subroutine] != v->insn.bci)
        return VERIFY_FAIL(v, "Multiple returns to single jsr");
    v->exits[subroutine] = (uint16_t)v->insn.bci;
    const TypeFrame *at_ret = v->saved[v->insn.bci];
    for (Insn insn = {0}; insn.next_bci < v->body->code_length;) {
        insn = insn_at(v->insn.code, insn.next_bci);
        if (!is_jsr(insn.op) || insn_target(&insn) != subroutine || !v->saved[insn.bci]) continue;
        const uint32_t *call = find_call(v, at_ret, subroutine);
        if (!call) return VERIFY_FAIL(v, "Illegal return from subroutine");
        if (!return_to(v, &insn, at_ret, call)) return false;
    }
    return true;
}

static bool run_block(Verifier *v, uint32_t bci) {
    type_frame_restore(v, bci);
    do {
        v->insn = insn_at(v->insn.code, bci);
        if (is_jsr(v->insn.op)) return flow_to_handlers(v, merge_into) && enter_subroutine(v);
        if (v->insn.op == OP_ret) return flow_to_handlers(v, merge_into) && leave_subroutine(v);
        if (!flow_through_instruction(v, merge_into)) return false;
        if (op_info[v->insn.op].flags & OPF_STOPS) return true;
        bci = v->insn.next_bci;
    } while (v->marks[bci] == AT_INSTRUCTION);
    return fall_into(v, bci);
}

static bool mark_block(Verifier *v, uint32_t target, const TypeFrame *frame) {
    (void)frame;
    v->marks[target] |= AT_BLOCK;
    return true;
}

/* The static constraints hold for unreachable code too. */
static bool find_blocks(Verifier *v) {
    size_t jsr_count = 0;
    for (uint32_t bci = 0; bci < v->body->code_length; bci = v->insn.next_bci) {
        v->insn = insn_at(v->insn.code, bci);
        if (!check_operands(v) || !flow_to_targets(v, mark_block)) return false;
        if (is_jsr(v->insn.op) || v->insn.op == OP_ret) v->marks[bci] |= AT_BLOCK;
        jsr_count += is_jsr(v->insn.op);
    }
    for (int i = 0; i < v->body->handler_count; i++) v->marks[GET(v->body->handlers)[i].handler] |= AT_BLOCK;
    if (jsr_count) {
        v->frame.calls = arena_allocate(&v->arena, jsr_count * v->call_size * sizeof(uint32_t));
        v->exits = arena_allocate(&v->arena, v->body->code_length * sizeof *v->exits);
    }
    return true;
}

bool infer_types(Verifier *v) {
    if (!find_blocks(v) || !check_handlers(v) || !merge_into(v, 0, &v->frame)) return false;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t bci = 0; bci < v->body->code_length; bci++) {
            if (!(v->marks[bci] & AT_CHANGE)) continue;
            v->marks[bci] &= (uint8_t)~AT_CHANGE;
            changed = true;
            if (!run_block(v, bci)) return false;
        }
    }
    return true;
}
