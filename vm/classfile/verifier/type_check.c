/* Verification by type checking (JVMS 4.10.1).
 *
 * The class file declares, in its StackMapTable, the types in the locals and on the stack wherever two paths meet: at
 * each branch target and handler. So nothing has to be found out, only checked, and one pass in the order of the code
 * will do. It keeps a current frame, and applies each instruction to it. Where control leaves for a target, the current
 * frame must be assignable to the declared one, slot by slot. Where the pass arrives at a target, it makes the same
 * check if the instruction before falls through, and then goes on with the declared frame, which may know less.
 *
 * A wrong declaration cannot let bad code through: every path into a frame is checked against it, and all code after it
 * relies on nothing else. Types are never merged, so a class is loaded only to prove one assignment. */
#include "vm/classfile/attributes.h"
#include "vm/classfile/reader.h"
#include "vm/classfile/verifier/internal.h"
#include "vm/options/release.h"

/* Expanding the StackMapTable attribute (JVMS 4.7.4). Each frame is built in Verifier.frame from the one before. */

enum { ONE_ITEM = 64, RESERVED = 128, ONE_ITEM_EXTENDED = 247, SAME_EXTENDED = 251, FULL = 255 };
enum { ITEM_OBJECT = 7, ITEM_UNINITIALIZED };

/* The table does not suit the code. A class of version 50 may still pass by inference, but not with a malformed one. */
static bool misfit(Verifier *v, const char *problem) {
    return FORMAT_FAIL(v, verifier_text(v, "StackMapTable format error: %s", problem));
}

static bool malformed(Verifier *v, const char *problem) {
    v->stack_map_is_malformed = true;
    return VERIFY_FAIL(v, verifier_text(v, "StackMapTable format error: %s", problem), .is_format_error = true);
}

static bool read_type(Verifier *v, Reader *in, VType *type) {
    static const VType simple[ITEM_OBJECT] = {
        VT_TOP, VT_INT, VT_FLOAT, VT_DOUBLE, VT_LONG, VT_NULL, VT_UNINITIALIZED_THIS};
    const uint8_t tag = reader_u1(in);
    if (tag > ITEM_UNINITIALIZED) return malformed(v, "bad verification type");
    const uint16_t operand = tag >= ITEM_OBJECT ? reader_u2(in) : 0;
    if (tag == ITEM_OBJECT) {
        if (operand >= v->cls->pool_count || pool_tag(v->cls, operand) != POOL_CLASS)
            return malformed(v, "bad class index");
        *type = vtype_of_class(v, operand);
    } else if (tag == ITEM_UNINITIALIZED) {
        if (!verifier_is_instruction(v, operand) || v->insn.code[operand] != OP_new)
            return misfit(v, "bad offset for Uninitialized");
        *type = VTYPE(SORT_NEW, operand);
    } else {
        *type = simple[tag];
    }
    return true;
}

static bool append_types(Verifier *v, Reader *in, unsigned count, VType *slots, uint32_t *used, uint32_t limit) {
    bool fits = true;
    while (count-- && !in->overrun) {
        VType type = VT_TOP;
        if (!read_type(v, in, &type)) return false;
        fits &= *used + vtype_is_wide(type) < limit;
        if (!fits) continue;
        slots[(*used)++] = type;
        if (vtype_is_wide(type)) slots[(*used)++] = VT_HALF;
    }
    return fits || in->overrun || misfit(v, "bad type array size");
}

static bool append_locals(Verifier *v, Reader *in, unsigned count) {
    return append_types(v, in, count, v->frame.locals, &v->frame.local_count, v->body->max_locals);
}

static bool append_stack(Verifier *v, Reader *in, unsigned count) {
    return append_types(v, in, count, v->frame.stack, &v->frame.depth, v->body->max_stack);
}

static bool chop_locals(Verifier *v, unsigned count) {
    TypeFrame *frame = &v->frame;
    while (count--) {
        if (!frame->local_count) return misfit(v, "bad type array size");
        frame->local_count -= 1 + (frame->locals[frame->local_count - 1] == VT_HALF);
    }
    return true;
}

static bool read_frame_types(Verifier *v, Reader *in, uint8_t kind) {
    v->frame.depth = 0;
    if (kind < ONE_ITEM) return true;
    if (kind < RESERVED || kind == ONE_ITEM_EXTENDED) return append_stack(v, in, 1);
    if (kind < ONE_ITEM_EXTENDED) return malformed(v, "reserved frame type");
    if (kind <= SAME_EXTENDED) return chop_locals(v, SAME_EXTENDED - kind);
    if (kind < FULL) return append_locals(v, in, kind - SAME_EXTENDED);
    v->frame.local_count = 0;
    return append_locals(v, in, reader_u2(in)) && append_stack(v, in, reader_u2(in));
}

static bool contains(const VType *types, uint32_t count, VType type) {
    for (uint32_t i = 0; i < count; i++)
        if (types[i] == type) return true;
    return false;
}

static int offset_delta(Reader *in, uint8_t kind) { return kind < RESERVED ? kind % ONE_ITEM : reader_u2(in); }

static bool read_stack_map(Verifier *v) {
    const Bytes table = attributes_find(v->cls, v->body->attributes, SYMBOL("StackMapTable"));
    if (!table.length) return true;
    TypeFrame *frame = &v->frame;
    Reader in = reader_of(table);
    const int count = reader_u2(&in);
    for (int i = 0, bci = -1; i < count; i++) {
        const uint8_t kind = reader_u1(&in);
        bci += 1 + offset_delta(&in, kind);
        if (!read_frame_types(v, &in, kind)) return false;
        if (in.overrun) break;
        frame->this_is_uninitialized = contains(frame->locals, frame->local_count, VT_UNINITIALIZED_THIS) ||
                                       contains(frame->stack, frame->depth, VT_UNINITIALIZED_THIS);
        v->depth_before = frame->depth;
        if (!verifier_is_instruction(v, (uint32_t)bci))
            return VERIFY_FAIL(v, "StackMapTable error: bad offset", .reason = "Invalid stackmap specification.",
                               .frame = frame, .target = (uint32_t)bci, .frame_is_of_map = true);
        if (!type_frame_save(v, (uint32_t)bci, frame)) return false;
    }
    if (count) type_frame_enter_method(v);
    if (reader_is_done(&in) || (!count && !in.overrun && vm_release->reads_stack_maps_lazily)) return true;
    return malformed(v, in.overrun && !(count && vm_release->reads_stack_maps_lazily)
                            ? "access beyond the end of attribute"
                            : "wrong attribute size");
}

static void write_types(Reader *in, FILE *out, unsigned count) {
    static const char names[][18] = {"Top",  "Integer",           "Float",  "Double",       "Long",
                                     "Null", "UninitializedThis", "Object", "Uninitialized"};
    for (unsigned i = 0; i < count && !in->overrun; i++) {
        const uint8_t tag = reader_u1(in);
        if (i) fputc(',', out);
        tag > ITEM_UNINITIALIZED ? fprintf(out, "BAD:%u", tag) : fputs(names[tag], out);
        if (tag == ITEM_OBJECT || tag == ITEM_UNINITIALIZED) fprintf(out, "[#%u]", reader_u2(in));
    }
}

static const char *frame_kind_name(uint8_t kind) {
    if (kind < RESERVED) return kind < ONE_ITEM ? "same_frame" : "same_locals_1_stack_item_frame";
    if (kind == ONE_ITEM_EXTENDED) return "same_locals_1_stack_item_extended";
    if (kind <= SAME_EXTENDED) return kind < SAME_EXTENDED ? "chop_frame" : "same_frame_extended";
    return kind < FULL ? "append_frame" : "full_frame";
}

static void write_frame_types(Reader *in, FILE *out, uint8_t kind) {
    if (kind < ONE_ITEM || kind == SAME_EXTENDED) return;
    fputc(',', out);
    if (kind <= ONE_ITEM_EXTENDED) {
        write_types(in, out, 1);
    } else if (kind < SAME_EXTENDED) {
        fprintf(out, "%d", SAME_EXTENDED - kind);
    } else if (kind < FULL) {
        write_types(in, out, kind - SAME_EXTENDED);
    } else {
        fputc('{', out);
        write_types(in, out, reader_u2(in));
        fputs("},{", out);
        write_types(in, out, reader_u2(in));
        fputc('}', out);
    }
}

/* As the class file has it, up to where it stops making sense. */
void write_stack_map(const Verifier *v, FILE *out) {
    const Bytes table = attributes_find(v->cls, v->body->attributes, SYMBOL("StackMapTable"));
    if (!table.length) return;
    Reader in = reader_of(table);
    fputs("  Stackmap Table:\n", out);
    for (int count = reader_u2(&in), bci = -1; count && reader_left(&in) && bci <= UINT16_MAX; count--) {
        const uint8_t kind = reader_u1(&in);
        if (kind >= RESERVED && kind < ONE_ITEM_EXTENDED) return;
        bci += 1 + offset_delta(&in, kind);
        fprintf(out, "    %s(@%d", frame_kind_name(kind), bci);
        write_frame_types(&in, out, kind);
        fputs(")\n", out);
    }
}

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

/* `frame` is Verifier.frame for a branch, and a copy with the exception on its stack for a handler. */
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
