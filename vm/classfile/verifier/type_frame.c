/* The types in the locals and on the operand stack. A long or double counts only while both of its slots are intact, so
 * a store need not look at its neighbours. */
#include "vm/classfile/verifier/internal.h"

/* A method can have 65,535 locals at each of some 20,000 targets. No compiler's comes near this limit. */
enum { MAX_SAVED_WORDS = 64 << 20 };

void type_frame_set_slot(Verifier *v, uint32_t index, VType type) {
    TypeFrame *frame = &v->frame;
    while (frame->local_count <= index) frame->locals[frame->local_count++] = VT_TOP;
    v->locals_changed |= frame->locals[index] != type || frame->call_count;
    frame->locals[index] = type;
    for (size_t i = 0; i < frame->call_count; i++) frame->calls[i * v->call_size + 1 + index / 32] |= 1u << index % 32;
}

void type_frame_set_local(Verifier *v, uint32_t index, VType type) {
    type_frame_set_slot(v, index, type);
    if (vtype_is_wide(type)) type_frame_set_slot(v, index + 1, VT_HALF);
}

void type_frame_enter_method(Verifier *v) {
    const Method *method = v->method;
    VType *slots = arena_allocate(&v->arena, ((size_t)v->body->max_locals + v->body->max_stack) * sizeof *slots);
    v->frame = (TypeFrame){.locals = slots, .stack = slots + v->body->max_locals};
    v->call_size = 1 + (v->body->max_locals + 31u) / 32;
    if (!(method->access & ACC_STATIC)) {
        v->frame.this_is_uninitialized = GET(method->name) == SYMBOL("<init>") && v->cls->super_index;
        type_frame_set_slot(v, 0, v->frame.this_is_uninitialized ? VT_UNINITIALIZED_THIS : v->this_type);
    }
    const Signature *signature = signature_parse(v, GET(method->descriptor));
    for (uint32_t i = 0; i < signature->count; i++)
        type_frame_set_local(v, v->frame.local_count, signature->parameters[i]);
    v->return_type = signature->result;
}

void type_frame_replace(Verifier *v, VType from, VType to) {
    TypeFrame *frame = &v->frame;
    for (uint32_t i = 0; i < frame->local_count; i++)
        if (frame->locals[i] == from) type_frame_set_slot(v, i, to);
    for (uint32_t i = 0; i < frame->depth; i++)
        if (frame->stack[i] == from) frame->stack[i] = to;
}

bool type_frame_refuse_overflow(Verifier *v) {
    return VERIFY_FAIL(v, "Operand stack overflow", .inferred = "Stack size too large",
                       .reason = "Exceeded max stack size.", .frame = &v->frame);
}

bool type_frame_refuse_operand(Verifier *v, const char *problem, const char *wanted, const char *inferred) {
    return VERIFY_FAIL(v, problem, .inferred = inferred, .frame = &v->frame,
                       .reason = mismatch_text(v, operand_text(v, &v->frame, v->frame.depth), wanted));
}

bool type_frame_push(Verifier *v, VType type) {
    TypeFrame *frame = &v->frame;
    if (frame->depth + vtype_is_wide(type) >= v->body->max_stack) return type_frame_refuse_overflow(v);
    frame->stack[frame->depth++] = type;
    if (vtype_is_wide(type)) frame->stack[frame->depth++] = VT_HALF;
    return true;
}

bool type_frame_pop_slot(Verifier *v, VType *found) {
    if (!v->frame.depth)
        return VERIFY_FAIL(v, "Operand stack underflow", .inferred = "Unable to pop operand off an empty stack",
                           .reason = "Attempt to pop empty stack.", .frame = &v->frame);
    *found = v->frame.stack[--v->frame.depth];
    return true;
}

__attribute__((cold)) static bool refuse_type(Verifier *v, VType found, VType wanted, const char *inferred) {
    const char *text = vtype_text(v, wanted);
    if (!vtype_is_named(wanted))
        inferred = verifier_text(v, "Expecting to find %s on stack", text);
    else if (!vtype_is_initialized(found))
        inferred = "Expecting to find object/array on stack";
    return type_frame_refuse_operand(v, "Bad type on operand stack", text, inferred);
}

bool type_frame_pop_object(Verifier *v, VType wanted, const char *inferred) {
    VType found = VT_TOP;
    if (!type_frame_pop_slot(v, &found)) return false;
    if (!vtype_is_wide(wanted)) return vtype_is_assignable(v, found, wanted) || refuse_type(v, found, wanted, inferred);
    const bool is_half = found == VT_HALF;
    /* HotSpot has returns, fields and calls take the halves one by one. */
    if (!v->infers && v->insn.op >= OP_ireturn &&
        !(is_half && v->frame.depth && v->frame.stack[v->frame.depth - 1] == wanted))
        return type_frame_refuse_operand(v, "Bad type on operand stack", half_text(wanted), NULL);
    if (!is_half && v->infers) return refuse_type(v, found, wanted, inferred);
    return type_frame_pop_slot(v, &found) && ((is_half && found == wanted) || refuse_type(v, found, wanted, inferred));
}

bool type_frame_pop(Verifier *v, VType wanted) {
    return type_frame_pop_object(v, wanted, "Incompatible argument to function");
}

/* Copies what `from` holds into the arrays of `to`. */
static void copy_frame(const Verifier *v, TypeFrame *to, const TypeFrame *from) {
    memcpy(to->locals, from->locals, from->local_count * sizeof(VType));
    memcpy(to->stack, from->stack, from->depth * sizeof(VType));
    if (from->call_count) memcpy(to->calls, from->calls, (size_t)from->call_count * v->call_size * sizeof(uint32_t));
    to->local_count = from->local_count;
    to->depth = from->depth;
    to->call_count = from->call_count;
    to->this_is_uninitialized = from->this_is_uninitialized;
}

bool type_frame_save(Verifier *v, uint32_t bci, const TypeFrame *frame) {
    const size_t words = frame->local_count + frame->depth + (size_t)frame->call_count * v->call_size;
    v->saved_words += words;
    if (v->saved_words > MAX_SAVED_WORDS) return VERIFY_FAIL(v, "Method is too complex to verify");
    TypeFrame *copy = v->saved[bci] = arena_allocate(&v->arena, sizeof *copy + words * sizeof(uint32_t));
    copy->locals = (VType *)(copy + 1);
    copy->stack = copy->locals + frame->local_count;
    copy->calls = copy->stack + frame->depth;
    copy_frame(v, copy, frame);
    return true;
}

void type_frame_restore(Verifier *v, uint32_t bci) {
    copy_frame(v, &v->frame, v->saved[bci]);
    v->depth_before = v->frame.depth;
    v->locals_changed = true;
}
