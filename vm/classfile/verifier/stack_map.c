/* Expanding the StackMapTable attribute (JVMS 4.7.4). Each frame is built in Verifier.frame from the one before. */
#include "vm/classfile/attributes.h"
#include "vm/classfile/reader.h"
#include "vm/classfile/verifier/internal.h"
#include "vm/options/release.h"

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

bool read_stack_map(Verifier *v) {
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
