/* Verification by type checking (JVMS 4.10.1): one pass, with the frame at every target given by the stack map. */
#include "vm/verifier/internal.h"
#include <stdio.h>

static bool slot_suits(Verifier *v, uint32_t target, VType found, VType wanted) {
    if (vtype_is_assignable(v, found, wanted)) return true;
    char problem[64];
    snprintf(problem, sizeof problem, "Inconsistent stackmap frames at branch target %u", target);
    return verifier_mismatch(v, problem, found, vtype_text(wanted));
}

static bool match_stack_map(Verifier *v, uint32_t target, const TypeFrame *frame) {
    const TypeFrame *wanted = v->saved[target];
    if (!wanted) return VERIFY_FAIL(v, "Expecting a stackmap frame at branch target %u", target);
    if (frame->depth != wanted->depth) return VERIFY_FAIL(v, "Inconsistent stack size at branch target %u", target);
    for (uint32_t i = 0; i < wanted->local_count; i++)
        if (!slot_suits(v, target, type_frame_local(frame, i), wanted->locals[i])) return false;
    for (uint32_t i = 0; i < wanted->depth; i++)
        if (!slot_suits(v, target, frame->stack[i], wanted->stack[i])) return false;
    return !frame->this_is_uninitialized || wanted->this_is_uninitialized ||
           VERIFY_FAIL(v, "The stackmap frame at branch target %u takes `this` as initialized", target);
}

bool check_types(Verifier *v) {
    if (!check_handlers(v) || !check_variable_ranges(v) || !read_stack_map(v)) return false;
    bool falls_through = true;
    for (uint32_t bci = 0; bci < v->method->code_length; bci = v->insn.next_bci) {
        v->insn = insn_at(v->insn.code, bci);
        if (v->saved[bci]) {
            if (falls_through && !match_stack_map(v, bci, &v->frame)) return false;
            type_frame_restore(v, bci);
        } else if (!falls_through) {
            return VERIFY_FAIL(v, "Expecting a stack map frame");
        }
        if (!check_operands(v) || !flow_through_instruction(v, match_stack_map)) return false;
        falls_through = !(op_info[v->insn.op].flags & OPF_STOPS);
    }
    return !falls_through || VERIFY_FAIL(v, "Control flow falls through code end");
}
