/* The instructions that use a field or a method, with the rules for protected members and for constructors. */
#include "hierarchy.h"
#include "vm/classfile/names.h"
#include "vm/classfile/verifier/internal.h"

#define WRONG_RECEIVER "Incompatible object argument for function call"
#define WRONG_VALUE "Bad type in putfield/putstatic"

typedef struct {
    VType owner;
    uint16_t index; /* In the pool. */
    const Symbol *name, *descriptor;
    const Signature *signature;
} Member;

static Member member_of(Verifier *v) {
    const uint16_t index = insn_pool_index(&v->insn);
    const uint16_t owner = pool_entry(v->cls, index)->first;
    return (Member){v->insn.op == OP_invokedynamic ? VT_TOP : vtype_of_class(v, owner), index,
                    pool_member_name(v->cls, index), pool_member_descriptor(v->cls, index),
                    signature_of_member(v, index)};
}

static const char *owner_text(Verifier *v, const Member *member) {
    return verifier_text(v, "%s (constant pool %u)", vtype_text(v, member->owner), member->index);
}

/* Whether the member is a protected one of a superclass in another run-time package. */
static bool is_protected_elsewhere(const Verifier *v, const Member *member) {
    const Class *named = verifier_superclass_named(v, member->owner);
    if (!named) return false;
    if (member->descriptor->text[0] == '(') {
        const Method *method = class_find_method(named, member->name, member->descriptor);
        return method && method->access & ACC_PROTECTED && !class_same_package(GET(method->owner), v->cls);
    }
    const Field *field = class_find_field(named, member->name, member->descriptor);
    return field && field->access & ACC_PROTECTED && !class_same_package(GET(field->owner), v->cls);
}

/* JVMS 4.10.1.8: such a member may be used only on objects of the current class. */
static bool may_use_on(Verifier *v, const Member *member, VType object) {
    if (object == v->this_type || !is_protected_elsewhere(v, member)) return true;
    if (vtype_is_array(object) && member->owner == VT_OBJECT && member->name == SYMBOL("clone")) return true;
    return object != VT_OBJECT && vtype_is_assignable(v, object, v->this_type);
}

static bool pop_receiver(Verifier *v, const Member *member) {
    const Opcode op = v->insn.op;
    if (!type_frame_pop_object(v, member->owner,
                               op_is_invoke(op) ? WRONG_RECEIVER : "Incompatible type for getting or setting field"))
        return false;
    return may_use_on(v, member, v->frame.stack[v->frame.depth]) ||
           type_frame_refuse_operand(v, verifier_text(v, "Bad access to protected data in %s", op_info[op].name),
                                     vtype_text(v, v->this_type), "Bad access to protected data");
}

/* A constructor may set its own class's fields before it calls super(). */
static bool pop_putfield_receiver(Verifier *v, const Member *field) {
    TypeFrame *frame = &v->frame;
    if (frame->depth && frame->stack[frame->depth - 1] == VT_UNINITIALIZED_THIS && field->owner == v->this_type &&
        class_declared_field(v->cls, field->name, field->descriptor))
        frame->stack[frame->depth - 1] = v->this_type;
    if (v->infers || !frame->depth || vtype_is_assignable(v, frame->stack[frame->depth - 1], field->owner))
        return pop_receiver(v, field);
    frame->depth--;
    return type_frame_refuse_operand(v, "Bad type on operand stack in putfield", owner_text(v, field), NULL);
}

bool apply_field_access(Verifier *v) {
    const Member field = member_of(v);
    const VType type = field.signature->result;
    if (v->insn.op == OP_getstatic) return type_frame_push(v, type);
    if (v->insn.op == OP_putstatic) return type_frame_pop_object(v, type, WRONG_VALUE);
    if (vtype_is_array(field.owner))
        return VERIFY_FAIL(v,
                           verifier_text(v, "Expecting reference to class in class %s at constant pool index %u",
                                         CLASS_JAVA_NAME(v->cls), field.index),
                           .reason = mismatch_text(v, owner_text(v, &field), NULL));
    if (v->insn.op == OP_getfield) return pop_receiver(v, &field) && type_frame_push(v, type);
    return type_frame_pop_object(v, type, WRONG_VALUE) && pop_putfield_receiver(v, &field);
}

static bool construct_this(Verifier *v, const Member *constructor) {
    const uint16_t super_index = v->cls->super_index;
    if (constructor->owner != v->this_type && (!super_index || constructor->owner != vtype_of_class(v, super_index)))
        return VERIFY_FAIL(v, "Bad <init> method call", .inferred = "Call to wrong initialization method",
                           .reason = mismatch_text(v, vtype_text(v, constructor->owner), vtype_text(v, v->this_type)));
    type_frame_replace(v, VT_UNINITIALIZED_THIS, v->this_type);
    v->frame.this_is_uninitialized = false;
    return true;
}

static bool construct_new(Verifier *v, const Member *constructor, VType object) {
    const Insn allocation = insn_at(v->insn.code, vtype_bci(object));
    const uint16_t index = insn_pool_index(&allocation); /* A stack map may name a `new` that is yet to be checked. */
    const bool names_class = index < v->cls->pool_count && pool_tag(v->cls, index) == POOL_CLASS;
    if (!names_class || vtype_of_class(v, index) != constructor->owner)
        return VERIFY_FAIL(v, "Call to wrong <init> method", .inferred = "Call to wrong initialization method",
                           .reason = names_class ? mismatch_text(v, constant_text(v, index), owner_text(v, constructor))
                                                 : NULL);
    if (!may_use_on(v, constructor, constructor->owner))
        return VERIFY_FAIL(v, "Bad access to protected <init> method", .inferred = "Bad access to protected data",
                           .reason = mismatch_text(v, constant_text(v, index), vtype_text(v, v->this_type)));
    type_frame_replace(v, object, constructor->owner);
    return true;
}

static bool apply_constructor(Verifier *v, const Member *constructor) {
    VType object;
    if (!type_frame_pop_slot(v, &object)) return false;
    if (object == VT_UNINITIALIZED_THIS) return construct_this(v, constructor);
    if (vtype_sort(object) == SORT_NEW) return construct_new(v, constructor, object);
    return type_frame_refuse_operand(v, "Bad operand type when invoking <init>", NULL,
                                     "Expecting to find uninitialized object on stack");
}

static bool apply_receiver(Verifier *v, const Member *method) {
    switch (v->insn.op) {
    case OP_invokevirtual: return pop_receiver(v, method);
    case OP_invokeinterface: return type_frame_pop_object(v, method->owner, WRONG_RECEIVER);
    case OP_invokespecial:
        return method->name->text[0] == '<'
                   ? apply_constructor(v, method)
                   : type_frame_pop_object(v, v->this_type, "Incompatible object argument for invokespecial");
    default: return true;
    }
}

bool apply_invocation(Verifier *v) {
    const Member method = member_of(v);
    const Signature *signature = method.signature;
    for (uint32_t i = signature->count; i--;)
        if (!type_frame_pop(v, signature->parameters[i])) return false;
    return apply_receiver(v, &method) && (signature->result == VT_VOID || type_frame_push(v, signature->result));
}
