/* What each instruction needs and leaves (JVMS 4.10.1.9). Most follow from their row in opcodes.h. */
#include "vm/classfile/verifier/internal.h"

static bool refuse_non_reference(Verifier *v) {
    return type_frame_refuse_operand(v, "Bad type on operand stack", "reference type",
                                     op_info[v->insn.op].flags & OPF_STORE ? "Expecting to find object on stack"
                                                                           : "Expecting to find object/array on stack");
}

/* The older verifier lets an uninitialized object be tested for null, but not compared or locked. */
static bool pop_reference(Verifier *v) {
    VType found;
    if (!type_frame_pop_slot(v, &found)) return false;
    const bool may_be_uninitialized = !v->infers || v->insn.op == OP_ifnull || v->insn.op == OP_ifnonnull;
    return (may_be_uninitialized ? vtype_is_reference(found) : vtype_is_initialized(found)) || refuse_non_reference(v);
}

static bool pop_letter(Verifier *v, char letter) {
    return letter == TYPE_REF ? pop_reference(v) : type_frame_pop(v, vtype_of_letter(letter));
}

static bool apply_row(Verifier *v, const OpInfo *info) {
    for (size_t i = strlen(info->pops); i--;)
        if (!pop_letter(v, info->pops[i])) return false;
    return !info->pushes[0] || type_frame_push(v, vtype_of_letter(info->pushes[0]));
}

const char *inferred_local_fault(Verifier *v, VType found, bool wants_wide) {
    const uint32_t index = insn_local(&v->insn);
    const char *place = wants_wide ? verifier_text(v, "pair %u/%u", index, index + 1) : verifier_text(v, "%u", index);
    if (index + wants_wide >= v->frame.local_count)
        return verifier_text(v, "Accessing value from uninitialized register %s", place);
    if (vtype_sort(found) == SORT_RETURN_ADDRESS && !wants_wide)
        return verifier_text(v, "Cannot load return address from register %s", place);
    return verifier_text(v, "Register %s contains wrong type", place);
}

static bool check_local_holds(Verifier *v, char letter, VType *found) {
    const uint32_t index = insn_local(&v->insn);
    *found = type_frame_local(&v->frame, index);
    const bool is_whole = !vtype_is_wide(*found) || type_frame_local(&v->frame, index + 1) == VT_HALF;
    if (letter == TYPE_REF ? vtype_is_reference(*found) : is_whole && *found == vtype_of_letter(letter)) return true;
    const char *wanted = letter == TYPE_REF ? "reference type" : vtype_text(v, vtype_of_letter(letter));
    return VERIFY_FAIL(v, "Bad local variable type",
                       .inferred = inferred_local_fault(v, *found, type_is_wide((JavaType)letter)),
                       .reason = mismatch_text(v, local_text(v, &v->frame, index), wanted), .frame = &v->frame);
}

static bool apply_store(Verifier *v, char letter) {
    VType type = vtype_of_letter(letter);
    if (letter != TYPE_REF ? !type_frame_pop(v, type) : !type_frame_pop_slot(v, &type)) return false;
    if (letter == TYPE_REF && !vtype_is_reference(type) && vtype_sort(type) != SORT_RETURN_ADDRESS)
        return refuse_non_reference(v);
    if (!check_local(v)) return false;
    type_frame_set_local(v, insn_local(&v->insn), type);
    return true;
}

typedef struct {
    char letters[12]; /* One of them must follow the first bracket. */
    char wanted[16];  /* Empty if several types would do. */
    char inferred[24];
} ArrayKind;

/* Pops null, or an array of that kind. */
static bool pop_array(Verifier *v, const ArrayKind *kind, VType *array) {
    if (!type_frame_pop_slot(v, array)) return false;
    if (*array == VT_NULL || (vtype_is_array(*array) && strchr(kind->letters, vtype_name(*array)->text[1])))
        return true;
    if (!v->infers && !vtype_is_reference(*array)) return refuse_non_reference(v);
    return type_frame_refuse_operand(v, verifier_text(v, "Bad type on operand stack in %s", op_info[v->insn.op].name),
                                     kind->wanted[0] ? kind->wanted : NULL,
                                     verifier_text(v, "Expecting to find array%s on stack", kind->inferred));
}

/* `kind` counts from iaload or iastore. */
static bool pop_array_and_index(Verifier *v, unsigned kind, VType *array) {
    static const ArrayKind kinds[] = {
        {"I", "'[I'", " of ints"},
        {"J", "'[J'", " of longs"},
        {"F", "'[F'", " of floats"},
        {"D", "'[D'", " of doubles"},
        {"L[", "reference type", " of objects or arrays"},
        {"BZ", "", " of bytes or Booleans"},
        {"C", "'[C'", " of chars"},
        {"S", "'[S'", " of shorts"},
    };
    return type_frame_pop(v, VT_INT) && pop_array(v, &kinds[kind], array);
}

static bool apply_array_load(Verifier *v, const OpInfo *info) {
    VType array;
    if (!pop_array_and_index(v, v->insn.op - OP_iaload, &array)) return false;
    if (v->insn.op != OP_aaload) return type_frame_push(v, vtype_of_letter(info->pushes[0]));
    return type_frame_push(v, array == VT_NULL ? VT_NULL : vtype_component(v, array));
}

static bool apply_array_store(Verifier *v, const OpInfo *info) {
    VType array;
    return type_frame_pop(v, v->insn.op == OP_aastore ? VT_OBJECT : vtype_of_letter(info->pops[2])) &&
           pop_array_and_index(v, v->insn.op - OP_iastore, &array);
}

/* Whether the top `slots` slots hold whole values. */
static bool check_whole_values(Verifier *v, uint32_t slots) {
    TypeFrame *frame = &v->frame;
    const uint32_t depth = frame->depth;
    for (uint32_t left = slots; left--;) {
        VType found;
        if (!type_frame_pop_slot(v, &found)) return false;
        if (found == VT_TOP || (found == VT_HALF && !left))
            return type_frame_refuse_operand(v, "Bad type on operand stack", "category1 type",
                                             "Attempt to split long or double on the stack");
    }
    frame->depth = depth;
    return true;
}

static bool discard(Verifier *v, uint32_t slots) {
    if (!check_whole_values(v, slots)) return false;
    v->frame.depth -= slots;
    return true;
}

/* Puts a copy of the top `slots` slots below the `skipped` slots under them. */
static bool duplicate(Verifier *v, uint32_t slots, uint32_t skipped) {
    TypeFrame *frame = &v->frame;
    if (!check_whole_values(v, slots) || !check_whole_values(v, slots + skipped)) return false;
    if (frame->depth + slots > v->body->max_stack) return type_frame_refuse_overflow(v);
    VType *bottom = frame->stack + frame->depth - slots - skipped;
    memmove(bottom + slots, bottom, (slots + skipped) * sizeof *bottom);
    memcpy(bottom, frame->stack + frame->depth, slots * sizeof *bottom);
    frame->depth += slots;
    return true;
}

static bool swap(Verifier *v) {
    if (!check_whole_values(v, 1) || !check_whole_values(v, 2)) return false;
    VType *pair = v->frame.stack + v->frame.depth - 2;
    const VType lower = pair[0];
    pair[0] = pair[1];
    pair[1] = lower;
    return true;
}

static VType constant_type(Verifier *v, uint16_t index) {
    switch (pool_tag(v->cls, index)) {
    case POOL_INTEGER: return VT_INT;
    case POOL_FLOAT: return VT_FLOAT;
    case POOL_LONG: return VT_LONG;
    case POOL_DOUBLE: return VT_DOUBLE;
    case POOL_STRING: return VTYPE_OF("java/lang/String");
    case POOL_CLASS: return VTYPE_OF("java/lang/Class");
    case POOL_METHOD_HANDLE: return VTYPE_OF("java/lang/invoke/MethodHandle");
    case POOL_METHOD_TYPE: return VTYPE_OF("java/lang/invoke/MethodType");
    default: return signature_of_member(v, index)->result;
    }
}

static bool apply_void_return(Verifier *v) {
    if (v->return_type != VT_VOID)
        return VERIFY_FAIL(v, "Method expects a return value", .inferred = "Wrong return type in function");
    return !v->frame.this_is_uninitialized || GET(v->method->name) != SYMBOL("<init>") ||
           VERIFY_FAIL(v, "Constructor must call super() or this() before return",
                       .inferred = "Constructor must call super() or this()");
}

static bool apply_return(Verifier *v, char letter) {
    const VType wanted = v->return_type;
    if (!pop_letter(v, letter)) return false;
    if (vtype_is_assignable(v, v->frame.stack[v->frame.depth], wanted)) return true;
    return type_frame_refuse_operand(v, wanted == VT_VOID ? "Method does not expect a return value" : "Bad return type",
                                     verifier_text(v, "%s (from method signature)", vtype_text(v, wanted)),
                                     "Wrong return type in function");
}

static bool apply_new_array(Verifier *v, unsigned dimensions, VType array) {
    while (dimensions--)
        if (!type_frame_pop(v, VT_INT)) return false;
    return array ? type_frame_push(v, array) : VERIFY_FAIL(v, "Array type name is too long");
}

static VType primitive_array(int operand) {
    return vtype_named(symbol_intern((const char[]){'[', (char)newarray_element_type(operand)}, 2));
}

bool apply_instruction(Verifier *v) {
    const Insn *insn = &v->insn;
    const OpInfo *info = &op_info[insn->op];
    VType type;
    if (info->flags & OPF_LOAD) return check_local_holds(v, info->pushes[0], &type) && type_frame_push(v, type);
    if (info->flags & OPF_STORE) return apply_store(v, info->pops[0]);
    switch (insn->op) {
    case OP_aconst_null: return type_frame_push(v, VT_NULL);
    case OP_ldc ... OP_ldc2_w: return type_frame_push(v, constant_type(v, insn_pool_index(insn)));
    case OP_iaload ... OP_saload: return apply_array_load(v, info);
    case OP_iastore ... OP_sastore: return apply_array_store(v, info);
    case OP_pop ... OP_pop2: return discard(v, 1 + insn->op - OP_pop);
    case OP_dup ... OP_dup_x2: return duplicate(v, 1, insn->op - OP_dup);
    case OP_dup2 ... OP_dup2_x2: return duplicate(v, 2, insn->op - OP_dup2);
    case OP_swap: return swap(v);
    case OP_iinc: return check_local_holds(v, TYPE_INT, &type);
    case OP_jsr:
    case OP_jsr_w:
    case OP_ret: return VERIFY_FAIL(v, verifier_text(v, "Bad instruction: %x", insn->op)); /* Inference never asks. */
    case OP_ireturn ... OP_areturn: return apply_return(v, info->pops[0]);
    case OP_return: return apply_void_return(v);
    case OP_getstatic ... OP_putfield: return apply_field_access(v);
    case OP_invokevirtual ... OP_invokedynamic: return apply_invocation(v);
    case OP_new: return type_frame_push(v, VTYPE(SORT_NEW, insn->bci));
    case OP_newarray: return apply_new_array(v, 1, primitive_array(insn_immediate(insn)));
    case OP_anewarray: return apply_new_array(v, 1, vtype_array_of(v, vtype_of_class(v, insn_pool_index(insn))));
    case OP_multianewarray:
        return apply_new_array(v, insn->code[insn->bci + 3], vtype_of_class(v, insn_pool_index(insn)));
    case OP_arraylength:
        return pop_array(v, &(ArrayKind){.letters = "ZBCSIJFDL["}, &type) && type_frame_push(v, VT_INT);
    case OP_athrow: return type_frame_pop_object(v, VT_THROWABLE, "Can only throw Throwable objects");
    case OP_checkcast:
        return type_frame_pop(v, VT_OBJECT) && type_frame_push(v, vtype_of_class(v, insn_pool_index(insn)));
    case OP_instanceof: return type_frame_pop(v, VT_OBJECT) && type_frame_push(v, VT_INT);
    default: return apply_row(v, info);
    }
}
