/* Verification by type checking (JVMS 4.10.1): one pass, with the frame at every target given by the stack map. */
#include "vm/classfile/verifier/internal.h"

/* NULL if `frame` may pass for `wanted`. */
static const char *misfit_reason(Verifier *v, const TypeFrame *frame, const TypeFrame *wanted) {
    if (frame->depth != wanted->depth) return "Current frame's stack size doesn't match stackmap.";
    for (uint32_t i = 0; i < wanted->local_count; i++)
        if (!vtype_is_assignable(v, type_frame_local(frame, i), wanted->locals[i]))
            return mismatch_text(v, local_text(v, frame, i), local_text(v, wanted, i));
    for (uint32_t i = 0; i < wanted->depth; i++)
        if (!vtype_is_assignable(v, frame->stack[i], wanted->stack[i]))
            return mismatch_text(v, operand_text(v, frame, i), operand_text(v, wanted, i));
    return frame->this_is_uninitialized && !wanted->this_is_uninitialized
               ? "Current frame's flags are not assignable to stack map frame's."
               : NULL;
}

/* Only the frame for a handler is not the verifier's own. */
static bool match_target(Verifier *v, uint32_t target, const TypeFrame *frame) {
    const TypeFrame *wanted = v->saved[target];
    const char *reason = misfit_reason(v, frame, wanted);
    return !reason ||
           VERIFY_FAIL(v,
                       verifier_text(v, "%s %u",
                                     frame == &v->frame ? "Inconsistent stackmap frames at branch target"
                                                        : "Stack map does not match the one at exception handler",
                                     target),
                       .reason = reason, .frame = frame, .map = wanted, .target = target,
                       .is_at_target = frame->depth == wanted->depth);
}

static bool match_next(Verifier *v, uint32_t bci) {
    const char *reason = misfit_reason(v, &v->frame, v->saved[bci]);
    return !reason || VERIFY_FAIL(v, "Instruction type does not match stack map", .reason = reason, .frame = &v->frame,
                                  .map = v->saved[bci], .target = bci);
}

bool check_types(Verifier *v) {
    if (!check_handlers(v) || !check_variable_ranges(v) || !read_stack_map(v)) return false;
    bool falls_through = true;
    for (uint32_t bci = 0; bci < v->body->code_length; bci = v->insn.next_bci) {
        v->insn = insn_at(v->insn.code, bci);
        v->depth_before = v->frame.depth;
        if (v->saved[bci]) {
            if (falls_through && !match_next(v, bci)) return false;
            type_frame_restore(v, bci);
        } else if (!falls_through) {
            return VERIFY_FAIL(v, "Expecting a stack map frame");
        }
        if (!check_operands(v) || !flow_through_instruction(v, match_target)) return false;
        falls_through = !(op_info[v->insn.op].flags & OPF_STOPS);
    }
    return !falls_through ||
           VERIFY_FAIL(v, "Control flow falls through code end", .target = v->body->code_length, .is_at_target = true);
}
