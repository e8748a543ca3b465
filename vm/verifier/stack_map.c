/* Expanding the StackMapTable attribute (JVMS 4.7.4). Each frame is built in Verifier.frame from the one before. */
#include "vm/classfile/attributes.h"
#include "vm/classfile/reader.h"
#include "vm/verifier/internal.h"

enum { ONE_ITEM = 64, RESERVED = 128, ONE_ITEM_EXTENDED = 247, SAME_EXTENDED = 251, FULL = 255 };
enum { ITEM_OBJECT = 7, ITEM_UNINITIALIZED };

/* The table does not suit the code. A class of version 50 may still pass by inference, but not with a malformed one. */
static bool misfit(Verifier *v, const char *problem) {
    return FORMAT_FAIL(v, "StackMapTable format error: %s", problem);
}

static bool malformed(Verifier *v, const char *problem) {
    v->stack_map_is_malformed = true;
    return misfit(v, problem);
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
    return append_types(v, in, count, v->frame.locals, &v->frame.local_count, v->method->max_locals);
}

static bool append_stack(Verifier *v, Reader *in, unsigned count) {
    return append_types(v, in, count, v->frame.stack, &v->frame.depth, v->method->max_stack);
}

static bool chop_locals(Verifier *v, unsigned count) {
    TypeFrame *frame = &v->frame;
    while (count--) {
        if (!frame->local_count) return malformed(v, "bad chop");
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

bool read_stack_map(Verifier *v) {
    const Bytes table = attributes_find(v->cls, v->method->code_attributes, SYMBOL("StackMapTable"));
    if (!table.length) return true;
    TypeFrame *frame = &v->frame;
    Reader in = reader_of(table);
    const int count = reader_u2(&in);
    for (int i = 0, bci = -1; i < count; i++) {
        const uint8_t kind = reader_u1(&in);
        bci += 1 + (kind < RESERVED ? kind % ONE_ITEM : reader_u2(&in));
        if (!read_frame_types(v, &in, kind)) return false;
        if (in.overrun) break;
        if (!verifier_is_instruction(v, (uint32_t)bci))
            return VERIFY_FAIL(v, "StackMapTable error: bad offset %d", bci);
        frame->this_is_uninitialized = contains(frame->locals, frame->local_count, VT_UNINITIALIZED_THIS) ||
                                       contains(frame->stack, frame->depth, VT_UNINITIALIZED_THIS);
        if (!type_frame_save(v, (uint32_t)bci, frame)) return false;
    }
    if (count) type_frame_enter_method(v);
    return reader_is_done(&in) || malformed(v, "wrong attribute size");
}
